// The last stage of building a patch: in each cell and on each storey, what a body must keep out of.
#include "nav/patch_builder.h"

#define CELL_RIM 0.01f    // In cells. Faces are clipped this far outside a cell, so that none is lost between two.
#define MOST_SINKING 0.2f // In heights: how far the body may sink into stairs to keep its head off a ceiling.

enum { CORNERS = 4, MAX_PIECE_POINTS = 12, PIECE_EFFORT = 14, GROUND_EFFORT = 5 };

// Corner i of a cell leads to the next one along way i.
static const int8_t corner_x[CORNERS] = {0, 1, 1, 0};
static const int8_t corner_y[CORNERS] = {0, 0, 1, 1};

// One storey of a cell: the nodes between which a point can walk both ways.
typedef struct cell_ground {
    int32_t x;
    int32_t y;
    int32_t nodes[CORNERS];  // Or NO_GROUND.
    float floors[CORNERS];   // At each corner, the highest of the nodes' planes.
    float treads[CORNERS];   // The lowest of them.
    float ceilings[CORNERS]; // What the head may reach there.
    float lowest;            // Of the floors,
    float highest;           // and of the ceilings.
    bool level;
    cell_hull hull;
} cell_ground;

static vec2 corner_point(const patch_builder *builder, const cell_ground *ground, int32_t corner) {
    return grid_point(builder, ground->x + corner_x[corner], ground->y + corner_y[corner]);
}

// Follows the links round the cell from one corner, counter-clockwise if `turn` is 1, and clockwise if it is 3.
static void follow_links(const patch_builder *builder, cell_ground *ground, int32_t corner, int32_t turn) {
    for (int32_t sides = 0; sides < CORNERS; sides++) {
        const ground_node *from = &builder->nodes[ground->nodes[corner]];
        int32_t next = (corner + turn) % CORNERS;
        int32_t way = turn == 1 ? corner : next ^ 2;
        int32_t link = from->links[way];
        if (link == NO_GROUND) {
            return;
        }
        ground->hull.open |= 1u << next;
        ground->level = ground->level &&
                        fabsf(builder->nodes[link].height - from->height) <= LEVEL_SLOPE * builder->head.key.body.cell;
        if (builder->nodes[link].links[way ^ 2] != ground->nodes[corner]) {
            ground->hull.open |= 1u << (next + turn) % CORNERS; // What lies beyond is for that storey to say.
            ground->hull.low = minf(ground->hull.low, builder->nodes[link].height);
            ground->hull.high = maxf(ground->hull.high, builder->nodes[link].height);
            return;
        }
        if (ground->nodes[next] != NO_GROUND) {
            return;
        }
        ground->nodes[next] = link;
        corner = next;
    }
}

static void measure_ground(const patch_builder *builder, cell_ground *ground) {
    const patch_class *body = &builder->head.key.body;
    float head = -FLT_MAX;
    for (int32_t i = 0; i < CORNERS; i++) {
        ground->floors[i] = -FLT_MAX;
        ground->treads[i] = FLT_MAX;
    }
    for (int32_t corner = 0; corner < CORNERS; corner++) {
        if (ground->nodes[corner] == NO_GROUND) {
            continue;
        }
        const ground_node *node = &builder->nodes[ground->nodes[corner]];
        vec2 rise = v2_scale(gradient_at(builder, node), body->cell);
        for (int32_t i = 0; i < CORNERS; i++) {
            vec2 offset = {(float)(corner_x[i] - corner_x[corner]), (float)(corner_y[i] - corner_y[corner])};
            ground->floors[i] = maxf(ground->floors[i], node->height + v2_dot(rise, offset));
            ground->treads[i] = minf(ground->treads[i], node->height + v2_dot(rise, offset));
        }
        head = maxf(head, node->near_high - minf(body->step_height, MOST_SINKING * body->height));
        ground->hull.low = minf(ground->hull.low, node->low);
        ground->hull.high = maxf(ground->hull.high, node->high);
        ground->level = ground->level && maxf(fabsf(rise.x), fabsf(rise.y)) <= LEVEL_SLOPE * body->cell;
    }
    ground->lowest = FLT_MAX;
    ground->highest = -FLT_MAX;
    for (int32_t i = 0; i < CORNERS; i++) {
        ground->ceilings[i] = maxf(ground->floors[i], head) + body->height - SAME_HEIGHT * body->cell;
        ground->lowest = minf(ground->lowest, ground->floors[i]);
        ground->highest = maxf(ground->highest, ground->ceilings[i]);
    }
}

// Bars the corners that cannot be walked to, and the places where the ways to them break off.
static void bar_ledges(const patch_builder *builder, cell_ground *ground, ground_rectangle cell) {
    for (int32_t corner = 0; corner < CORNERS; corner++) {
        vec2 outer = {corner_x[corner] ? cell.high.x : cell.low.x, corner_y[corner] ? cell.high.y : cell.low.y};
        if (!(ground->hull.open >> corner & 1u)) {
            cas_point_set_add(&ground->hull.barred, outer);
        }
        for (int32_t side = 0; side < 2 && ground->nodes[corner] != NO_GROUND; side++) {
            const ground_node *node = &builder->nodes[ground->nodes[corner]];
            int32_t way = (corner + side) % GRID_WAYS;
            if (node->links[way] == NO_GROUND) {
                vec2 end = v2_step(corner_point(builder, ground, corner), (vec2){way_x[way], way_y[way]},
                                   node->reaches[way] * builder->head.key.body.cell);
                ground->hull.top = node->one_way >> way & 1u ? ground->hull.top : NO_TOP;
                cas_point_set_add(&ground->hull.barred, way % 2 ? (vec2){outer.x, end.y} : (vec2){end.x, outer.y});
            }
        }
    }
}

// A convex part of a face. Each point has its x, its y, its height, and how far it is above the step height and below
// the head.
enum { X, Y, HEIGHT, ABOVE_STEP, BELOW_HEAD, COORDINATES };

typedef struct piece {
    float points[MAX_PIECE_POINTS][COORDINATES];
    int32_t count;
} piece;

// Keeps the part in which `sign` times a coordinate is at least `sign` times the limit.
static void clip_piece(piece *part, int32_t coordinate, float sign, float limit) {
    float inside[MAX_PIECE_POINTS];
    bool cut = false;
    for (int32_t i = 0; i < part->count; i++) {
        inside[i] = sign * (part->points[i][coordinate] - limit);
        cut = cut || inside[i] < 0.0f;
    }
    if (!cut) {
        return;
    }
    piece whole = *part;
    part->count = 0;
    for (int32_t i = 0; i < whole.count && part->count + 2 <= MAX_PIECE_POINTS; i++) {
        int32_t next = i + 1 < whole.count ? i + 1 : 0;
        if (inside[i] >= 0.0f) {
            memcpy(part->points[part->count++], whole.points[i], sizeof *whole.points);
        }
        if ((inside[i] >= 0.0f) != (inside[next] >= 0.0f)) {
            float share = inside[i] / (inside[i] - inside[next]);
            for (int32_t k = 0; k < COORDINATES; k++) {
                part->points[part->count][k] =
                    whole.points[i][k] + share * (whole.points[next][k] - whole.points[i][k]);
            }
            part->points[part->count++][coordinate] = limit;
        }
    }
}

static float between_corners(const float values[CORNERS], vec2 shares) {
    float near = values[0] + shares.x * (values[1] - values[0]);
    float far = values[3] + shares.x * (values[2] - values[3]);
    return near + shares.y * (far - near);
}

static void bar_slice(patch_builder *builder, cell_ground *ground, const face *one, ground_rectangle cell) {
    const patch_class *body = &builder->head.key.body;
    piece part = {.count = 3};
    for (int32_t i = 0; i < 3; i++) {
        part.points[i][X] = one->corners[i].x;
        part.points[i][Y] = one->corners[i].y;
        part.points[i][HEIGHT] = one->heights[i];
    }
    clip_piece(&part, X, 1.0f, cell.low.x);
    clip_piece(&part, X, -1.0f, cell.high.x);
    clip_piece(&part, Y, 1.0f, cell.low.y);
    clip_piece(&part, Y, -1.0f, cell.high.y);
    for (int32_t i = 0; i < part.count; i++) {
        float *point = part.points[i];
        vec2 shares = v2_scale(v2_sub((vec2){point[X], point[Y]}, corner_point(builder, ground, 0)), 1.0f / body->cell);
        float above = point[HEIGHT] - between_corners(ground->floors, shares);
        ground->level = ground->level && (!one->walkable || above <= SAME_HEIGHT * body->cell ||
                                          above > body->step_height + SAME_HEIGHT * body->cell);
        point[ABOVE_STEP] = above - body->step_height - SAME_HEIGHT * body->cell;
        point[BELOW_HEAD] = between_corners(ground->ceilings, shares) - point[HEIGHT];
    }
    clip_piece(&part, ABOVE_STEP, 1.0f, 0.0f);
    clip_piece(&part, BELOW_HEAD, 1.0f, 0.0f);
    for (int32_t i = 0; i < part.count; i++) {
        ground->hull.top = maxf(ground->hull.top, part.points[i][HEIGHT]);
        cas_point_set_add(&ground->hull.barred, v2_flush((vec2){part.points[i][X], part.points[i][Y]}));
    }
    builder->effort += PIECE_EFFORT;
}

// Whether a face is plainly no obstacle, and does not make level ground uneven. Most are the ground itself.
static bool is_out_of_the_way(const patch_builder *builder, const cell_ground *ground, const face *one) {
    const patch_class *body = &builder->head.key.body;
    float low = SAME_HEIGHT * body->cell + (one->walkable && ground->level ? 0.0f : body->step_height);
    if (one->high <= ground->lowest + low || one->low >= ground->highest) {
        return true;
    }
    bool below = !one->upright;
    for (int32_t i = 0; i < CORNERS && below; i++) {
        below = one->base + v2_dot(one->gradient, corner_point(builder, ground, i)) <= ground->floors[i] + low;
    }
    return below;
}

// Whether the feet may rest on a face in a cell, or it may keep the head from rising with them.
static bool matters_to_feet(const patch_builder *builder, const cell_ground *ground, const face *one) {
    const patch_class *body = &builder->head.key.body;
    float same = SAME_HEIGHT * body->cell;
    bool under_ground = true;
    bool overhead = true;
    float lowest = FLT_MAX;
    for (int32_t i = 0; i < CORNERS; i++) {
        float height = one->upright ? one->low : face_height(one, corner_point(builder, ground, i));
        under_ground = under_ground && height < ground->treads[i] - same;
        overhead = overhead && height > ground->floors[i] + body->step_height + same;
        lowest = minf(lowest, height);
    }
    return !under_ground && (one->walkable || overhead) && lowest <= ground->highest + body->step_height;
}

static void list_triangles(patch_builder *builder, const cell_ground *ground, face_list faces) {
    band heights = {minf(minf(ground->treads[0], ground->treads[1]), minf(ground->treads[2], ground->treads[3])) -
                        SAME_HEIGHT * builder->head.key.body.cell,
                    ground->highest + builder->head.key.body.step_height};
    for (const uint16_t *index = faces.first; index < faces.end && !builder->head.dense; index++) {
        const bounded_face *one = &builder->faces[*index];
        if (!one->listed && bands_meet((band){one->is.low, one->is.high}, heights) &&
            matters_to_feet(builder, ground, &one->is)) {
            cas_patch_add_triangle(builder, *index);
        }
    }
}

static void outline_ground(patch_builder *builder, cell_ground *ground) {
    float cell_width = builder->head.key.body.cell;
    ground_rectangle square = {corner_point(builder, ground, 0), corner_point(builder, ground, 2)};
    ground_rectangle cell = rectangle_grown(square, CELL_RIM * cell_width);
    measure_ground(builder, ground);
    const patch_class *body = &builder->head.key.body;
    ground->hull.top = body->max_drop > body->step_height ? ground->lowest + body->step_height : NO_TOP;
    bar_ledges(builder, ground, cell);
    face_list faces = faces_in_cell(builder, ground->x, ground->y);
    for (const uint16_t *index = faces.first; index < faces.end; index++) {
        if (!is_out_of_the_way(builder, ground, &builder->faces[*index].is)) {
            bar_slice(builder, ground, &builder->faces[*index].is, cell);
        }
    }
    list_triangles(builder, ground, faces);
    ground->hull.cell = cell;
    ground->hull.low -= SAME_HEIGHT * cell_width;
    ground->hull.high += SAME_HEIGHT * cell_width;
    if (ground->hull.barred.count > 0) {
        cas_patch_add_hull(builder, &ground->hull);
    }
    if (!ground->level) {
        cas_patch_add_slope(builder, (ground_box){square, {ground->hull.low, ground->hull.high}});
    }
    builder->effort += GROUND_EFFORT;
}

static void outline_cell(patch_builder *builder, int32_t x, int32_t y) {
    int32_t columns[CORNERS];
    uint64_t done[CORNERS] = {0}; // A bit for each storey of each corner.
    for (int32_t corner = 0; corner < CORNERS; corner++) {
        columns[corner] = (y + corner_y[corner]) * GRID_SIDE + x + corner_x[corner];
    }
    for (int32_t corner = 0; corner < CORNERS; corner++) {
        int32_t first = builder->first_nodes[columns[corner]];
        for (int32_t node = first; node < builder->first_nodes[columns[corner] + 1]; node++) {
            if (done[corner] >> (node - first) & 1u) {
                continue;
            }
            cell_ground ground; // Its points are too many to clear.
            ground.x = x;
            ground.y = y;
            ground.hull.open = 1u << corner;
            ground.hull.low = FLT_MAX;
            ground.hull.high = -FLT_MAX;
            ground.level = true;
            ground.hull.barred.count = 0;
            for (int32_t i = 0; i < CORNERS; i++) {
                ground.nodes[i] = i == corner ? node : NO_GROUND;
            }
            follow_links(builder, &ground, corner, 1);
            follow_links(builder, &ground, corner, CORNERS - 1);
            for (int32_t i = 0; i < CORNERS; i++) {
                done[i] |= ground.nodes[i] == NO_GROUND
                               ? 0
                               : (uint64_t)1 << (ground.nodes[i] - builder->first_nodes[columns[i]]);
            }
            outline_ground(builder, &ground);
        }
    }
}

void cas_patch_outline(patch_builder *builder) {
    builder->rim_count = 0;
    for (int32_t y = PATCH_BORDER; y < PATCH_BORDER + PATCH_CELLS; y++) {
        for (int32_t x = PATCH_BORDER; x < PATCH_BORDER + PATCH_CELLS; x++) {
            outline_cell(builder, x, y);
        }
    }
    cas_patch_finish_edges(builder);
}
