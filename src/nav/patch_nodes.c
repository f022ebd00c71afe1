// The second stage of building a patch: where a point can stand in each column, and whether it can walk to the next.
#include "nav/patch_builder.h"

#define ON_FACE 1e-3f // In cells: a point this near to a face is on it, so that none slips between two.

enum {
    TRACE_STEPS = 8,                // From one column to the next, where the ground is not plainly the same.
    MAX_CROSSINGS = 4 * MAX_STOREYS // Of one upright line with faces.
};
enum { NODE_EFFORT = 6, PROBE_EFFORT = 3, FACES_PER_EFFORT = 3 };

// Where an upright line meets a face.
typedef struct crossing {
    float height;
    int32_t face;
    bool exact; // Otherwise it meets only the face's overhang.
} crossing;

typedef struct crossings {
    crossing items[MAX_CROSSINGS];
    int32_t count;
} crossings;

static float depth_inside(const bounded_face *one, vec2 point) {
    return minf(minf(v2_dot(one->inward[0], point) - one->offset[0], v2_dot(one->inward[1], point) - one->offset[1]),
                v2_dot(one->inward[2], point) - one->offset[2]);
}

// Lists them from the top down. Beyond a sharp corner the lines of its sides lead far from a face, so its bounds count.
static void cross_faces(patch_builder *builder, face_list faces, vec2 point, float lowest, crossings *found) {
    float cell = builder->head.key.body.cell;
    found->count = 0;
    builder->effort += PROBE_EFFORT + (int32_t)(faces.end - faces.first) / FACES_PER_EFFORT;
    for (const uint16_t *index = faces.first; index < faces.end && !builder->faces[*index].is.upright; index++) {
        const bounded_face *one = &builder->faces[*index];
        float depth = depth_inside(one, point);
        float rim = (one->is.walkable ? OVERHANG : ON_FACE) * cell;
        if ((depth < -rim) | (one->is.high < lowest) || !rectangles_meet(one->bounds, square_round(point, rim))) {
            continue;
        }
        if (found->count == MAX_CROSSINGS) {
            builder->overflowed = true;
            return;
        }
        crossing made = {face_height(&one->is, point), *index, depth >= -ON_FACE * cell};
        int32_t at = found->count++;
        for (; at > 0 && found->items[at - 1].height < made.height; at--) {
            found->items[at] = found->items[at - 1];
        }
        found->items[at] = made;
    }
}

// Whether there is room above it, and it is not inside a solid. What is too steep but no higher than a step is no bar.
// One overhang covers another, or the underside of a slab would be ground in every crack.
static bool has_headroom(const patch_builder *builder, const crossings *found, int32_t at) {
    const patch_class *body = &builder->head.key.body;
    float same = SAME_HEIGHT * body->cell;
    for (int32_t above = at - 1; above >= 0; above--) {
        const face *over = &builder->faces[found->items[above].face].is;
        float gap = found->items[above].height - found->items[at].height;
        if ((found->items[above].exact || !found->items[at].exact) &&
            gap > (over->walkable ? same : body->step_height + same)) {
            return gap >= body->height - same && over->side != FACE_ON_TOP;
        }
    }
    return true;
}

// An overhang is ground only where there is no other.
static bool has_exact_ground(const patch_builder *builder, const crossings *found, int32_t at) {
    const patch_class *body = &builder->head.key.body;
    for (const crossing *other = found->items; other < found->items + found->count; other++) {
        if (other->exact && builder->faces[other->face].is.walkable &&
            fabsf(other->height - found->items[at].height) <= two_way_step(body)) {
            return true;
        }
    }
    return false;
}

// Lists the places between two heights where a point can stand, from the top down. Returns how many.
static int32_t find_ground(patch_builder *builder, face_list faces, vec2 point, vec2 range,
                           crossing ground[MAX_STOREYS]) {
    const patch_class *body = &builder->head.key.body;
    crossings found;
    cross_faces(builder, faces, point, range.x - two_way_step(body), &found);
    int32_t count = 0;
    for (int32_t at = 0; at < found.count && count < MAX_STOREYS; at++) {
        crossing one = found.items[at];
        bool repeats = count > 0 && ground[count - 1].height - one.height <= two_way_step(body);
        if (builder->faces[one.face].is.walkable && one.height >= range.x && one.height <= range.y && !repeats &&
            has_headroom(builder, &found, at) && (one.exact || !has_exact_ground(builder, &found, at))) {
            ground[count++] = one;
        }
    }
    builder->overflowed = builder->overflowed || count == MAX_STOREYS;
    return count;
}

static void place_nodes(patch_builder *builder) {
    int32_t count = 0;
    for (int32_t column = 0; column < GRID_COLUMNS; column++) {
        int32_t x = column % GRID_SIDE;
        int32_t y = column / GRID_SIDE;
        crossing ground[MAX_STOREYS];
        int32_t storeys = find_ground(builder, faces_in_cell(builder, x, y), grid_point(builder, x, y),
                                      (vec2){-FLT_MAX, FLT_MAX}, ground);
        builder->first_nodes[column] = count;
        builder->overflowed = builder->overflowed || count + storeys > MAX_PATCH_NODES;
        for (int32_t i = 0; i < storeys && !builder->overflowed; i++) {
            float height = flush_tiny(ground[i].height);
            builder->nodes[count++] = (ground_node){.height = height,
                                                    .face = ground[i].face,
                                                    .links = {NO_GROUND, NO_GROUND, NO_GROUND, NO_GROUND},
                                                    .low = height,
                                                    .high = height};
        }
    }
    builder->first_nodes[GRID_COLUMNS] = count;
    builder->effort += count * NODE_EFFORT;
}

// The node of a column that is within a two-way step of a height, or NO_GROUND.
static int32_t node_near(const patch_builder *builder, int32_t column, float height) {
    int32_t best = NO_GROUND;
    float least = two_way_step(&builder->head.key.body);
    for (int32_t node = builder->first_nodes[column]; node < builder->first_nodes[column + 1]; node++) {
        float gap = fabsf(builder->nodes[node].height - height);
        best = gap <= least ? node : best;
        least = minf(least, gap);
    }
    return best;
}

// How many strides it is from a point to the rim of a face's overhang.
static float strides_to_rim(const bounded_face *one, vec2 point, vec2 stride, float rim) {
    float least = FLT_MAX;
    for (int32_t i = 0; i < 3; i++) {
        float outward = -v2_dot(one->inward[i], stride);
        if (outward > ON_FACE * rim) {
            least = minf(least, (v2_dot(one->inward[i], point) - one->offset[i] + rim) / outward);
        }
    }
    return least;
}

// Of a cell's faces, those that a walk along one of its sides can cross above a height.
static face_list faces_along(patch_builder *builder, face_list faces, vec2 from, vec2 to, float lowest) {
    float rim = (OVERHANG + ON_FACE) * builder->head.key.body.cell;
    ground_rectangle way = rectangle_union(square_round(from, rim), square_round(to, rim));
    uint16_t *end = builder->traced;
    for (const uint16_t *index = faces.first; index < faces.end && !builder->faces[*index].is.upright; index++) {
        const bounded_face *one = &builder->faces[*index];
        *end = *index;
        end += one->is.high >= lowest && rectangles_meet(one->bounds, way);
    }
    builder->effort += (int32_t)(faces.end - faces.first) / FACES_PER_EFFORT;
    return (face_list){builder->traced, end};
}

// Walks towards the next column in short strides. It finds every riser of a stair, and the exact place of a ledge.
static void trace_link(patch_builder *builder, ground_node *from, int32_t x, int32_t y, int32_t way) {
    const patch_class *body = &builder->head.key.body;
    vec2 stride = v2_scale((vec2){way_x[way], way_y[way]}, body->cell / TRACE_STEPS);
    vec2 point = grid_point(builder, x, y);
    float same = SAME_HEIGHT * body->cell;
    float highest = from->height + body->step_height + body->cell * body->steepest + same;
    float crease = body->steepest * body->cell / TRACE_STEPS; // What the next slope may add within a stride.
    face_list faces = faces_along(builder, faces_in_cell(builder, x + mini(way_x[way], 0), y + mini(way_y[way], 0)),
                                  point, v2_step(point, stride, TRACE_STEPS),
                                  from->height - (TRACE_STEPS + 1) * (body->max_drop + 2.0f * (crease + same)));
    crossing at = {from->height, from->face, true};
    for (int32_t done = 0; done < TRACE_STEPS; done++) {
        const bounded_face *under = &builder->faces[at.face];
        float expected = at.height + v2_dot(under->is.gradient, stride);
        vec2 range = {minf(expected, at.height) - maxf(body->max_drop, crease) - same,
                      minf(maxf(expected, at.height) + maxf(body->step_height, crease) + same, highest)};
        crossing ground[MAX_STOREYS];
        if (find_ground(builder, faces, v2_add(point, stride), range, ground) == 0) {
            float last = clampf(strides_to_rim(under, point, stride, OVERHANG * body->cell), 0.0f, 1.0f);
            from->reaches[way] = ((float)done + last) / TRACE_STEPS;
            range = (vec2){range.y, at.height + body->max_drop + crease};
            if (body->max_drop > body->step_height &&
                find_ground(builder, faces, v2_add(point, stride), range, ground) > 0) {
                from->one_way |= 1u << way;
            }
            return;
        }
        at = ground[0];
        point = v2_add(point, stride);
    }
    from->links[way] = (int16_t)node_near(builder, (y + way_y[way]) * GRID_SIDE + x + way_x[way], at.height);
    from->reaches[way] = 1.0f;
}

static void link_node(patch_builder *builder, ground_node *from, int32_t x, int32_t y, int32_t way) {
    const patch_class *body = &builder->head.key.body;
    vec2 offset = v2_scale((vec2){way_x[way], way_y[way]}, body->cell);
    int32_t next = node_near(builder, (y + way_y[way]) * GRID_SIDE + x + way_x[way],
                             from->height + v2_dot(gradient_at(builder, from), offset));
    if (next != NO_GROUND) {
        const ground_node *to = &builder->nodes[next];
        if (fabsf(to->height - v2_dot(gradient_at(builder, to), offset) - from->height) <= two_way_step(body)) {
            from->links[way] = (int16_t)next;
            return;
        }
    }
    trace_link(builder, from, x, y, way);
}

static void link_column(patch_builder *builder, int32_t column) {
    int32_t x = column % GRID_SIDE;
    int32_t y = column / GRID_SIDE;
    for (int32_t way = 0; way < GRID_WAYS; way++) {
        if (x + way_x[way] < 0 || x + way_x[way] > GRID_CELLS || y + way_y[way] < 0 || y + way_y[way] > GRID_CELLS) {
            continue;
        }
        for (int32_t node = builder->first_nodes[column]; node < builder->first_nodes[column + 1]; node++) {
            link_node(builder, &builder->nodes[node], x, y, way);
        }
    }
}

// Hands each node's range of heights on to the next one along `way`. It goes against that, so none is handed on twice.
static void spread_heights(patch_builder *builder, int32_t way) {
    int32_t count = builder->first_nodes[GRID_COLUMNS];
    for (int32_t i = 0; i < count; i++) {
        const ground_node *from = &builder->nodes[way < 2 ? count - 1 - i : i];
        if (from->links[way] != NO_GROUND) {
            ground_node *to = &builder->nodes[from->links[way]];
            to->low = minf(to->low, from->low);
            to->high = maxf(to->high, from->high);
        }
    }
}

void cas_patch_find_nodes(patch_builder *builder) {
    place_nodes(builder);
    for (int32_t column = 0; column < GRID_COLUMNS && !builder->overflowed; column++) {
        link_column(builder, column);
    }
    for (int32_t round = 0; round < PATCH_BORDER; round++) {
        for (int32_t node = 0; node < builder->first_nodes[GRID_COLUMNS]; node++) {
            builder->nodes[node].near_high = builder->nodes[node].high;
        }
        for (int32_t way = 0; way < GRID_WAYS; way++) {
            spread_heights(builder, way);
        }
    }
}
