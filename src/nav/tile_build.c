// Builds a tile's lattice: first its nodes, then its straight links, then its diagonal ones. Each of those goes a block
// of columns at a time, and looks only at what is near that block.
#include "base/assertion.h"
#include "nav/tile.h"

enum { BLOCK_EFFORT = 25 };

void cas_builder_begin(tile_builder *builder, const tile_key *key, uint32_t transients) {
    builder->head = (tile){.key = *key, .transients = transients, .layers = 1};
    builder->busy = 1;
    builder->done = 0;
    memset(builder->nodes, 0, TILE_COLUMNS * sizeof *builder->nodes);
    memset(builder->heights, 0, TILE_COLUMNS * sizeof *builder->heights);
}

static void add_node(tile_builder *builder, const survey *level, int32_t node, vec2 column, spot found) {
    if (node >= builder->head.layers * TILE_COLUMNS) {
        CAS_ASSERT(builder->head.layers < MAX_LAYERS);
        int32_t first = builder->head.layers++ * TILE_COLUMNS;
        memset(builder->nodes + first, 0, TILE_COLUMNS * sizeof *builder->nodes);
        memset(builder->heights + first, 0, TILE_COLUMNS * sizeof *builder->heights);
    }
    vec2 steps = v2_scale(v2_sub(found.where.at, column), 2.0f * SPOT_STEPS / level->pitch);
    builder->nodes[node] =
        (lattice_node){.x = (int8_t)nearest_step(steps.x),
                       .y = (int8_t)nearest_step(steps.y),
                       .room = (uint8_t)(1 + (int32_t)(found.room / level->body.comfort * (FULL_ROOM - 1)))};
    builder->heights[node] = level->body.grounded ? found.where.height : 0.0f;
}

static void place_nodes(tile_builder *builder, survey *level, int32_t column) {
    const body_class *body = &level->body;
    vec2 at = column_point(&builder->head.key, column_x(column), column_y(column));
    float heights[MAX_LAYERS] = {body->feet};
    int32_t count = 1;
    if (body->grounded) {
        count = cas_ground_storeys(&level->near, at, ground_range(body), heights, MAX_LAYERS);
    }
    int32_t node = column;
    for (int32_t i = 0; i < count; i++) {
        spot found = cas_survey_find_spot(level, (place){at, heights[i]}, body->comfort, 0.5f * level->pitch);
        if (found.room >= 0.0f) {
            add_node(builder, level, node, at, found);
            node += TILE_COLUMNS;
        }
    }
}

static bool are_roomy_and_level(const lattice *grid, int32_t node, int32_t other) {
    const body_class *body = &grid->key->body;
    return grid->nodes[node].room == FULL_ROOM && grid->nodes[other].room == FULL_ROOM &&
           (!grid->heights ||
            fabsf(grid->heights[node] - grid->heights[other]) <= minf(body->step_height, body->max_drop));
}

static bool is_in_place(const lattice *grid, int32_t node) {
    return grid->nodes[node].x == 0 && grid->nodes[node].y == 0;
}

static bool is_surely_free(const lattice *grid, int32_t node, int32_t other, int32_t direction) {
    if (!are_roomy_and_level(grid, node, other)) {
        return false;
    }
    if (direction % 2 == 0) {
        int32_t x = 2 * SPOT_STEPS * direction_x[direction] + grid->nodes[other].x - grid->nodes[node].x;
        int32_t y = 2 * SPOT_STEPS * direction_y[direction] + grid->nodes[other].y - grid->nodes[node].y;
        return (float)(x * x + y * y) <= SURE_LINK * SURE_LINK * 4 * SPOT_STEPS * SPOT_STEPS;
    }
    // No obstacle fits inside a cell whose four sides are free, unless its corners have moved apart.
    if (!is_in_place(grid, node) || !is_in_place(grid, other)) {
        return false;
    }
    for (int32_t turn = -1; turn <= 1; turn += 2) {
        if (!has_two_way_link(grid, node, direction + turn)) {
            return false;
        }
        int32_t beside = next_node(grid, node, direction + turn);
        if (!is_in_place(grid, beside) || !are_roomy_and_level(grid, node, beside) ||
            !has_two_way_link(grid, beside, direction - turn)) {
            return false;
        }
    }
    return true;
}

// Whether there is a link from one node to another. If it is a squeeze, the first of them loses its room.
static bool can_walk(const lattice *grid, survey *level, int32_t first, int32_t second, bool has_other_way) {
    place from = node_spot(grid, first).where;
    place to = node_spot(grid, second).where;
    float room = SQUEEZE * level->body.comfort;
    bool roomy = mini(grid->nodes[first].room, grid->nodes[second].room) > SQUEEZED_ROOM;
    bend way;
    if (has_other_way) {
        return cas_survey_reaches(level, from, to, roomy ? room : 0.0f);
    }
    if (roomy && cas_survey_connects(level, from, to, room, &way)) {
        return true;
    }
    if (!cas_survey_connects(level, from, to, 0.0f, &way)) {
        return false;
    }
    if (roomy) {
        grid->nodes[first].room = SQUEEZED_ROOM;
    }
    return true;
}

static void link_node(const lattice *grid, survey *level, int32_t node, int32_t direction) {
    int32_t other = next_node(grid, node, direction);
    if (!has_node(grid, other) || next_node(grid, other, direction ^ 4) != node) {
        return;
    }
    bool there = true;
    bool back = true;
    if (!is_surely_free(grid, node, other, direction)) {
        float rise = grid->heights ? fabsf(grid->heights[other] - grid->heights[node]) : 0.0f;
        if (rise > level->body.max_drop + level->body.height + 2.0f * level->pitch) {
            return;
        }
        bool has_other_way = has_way_round(grid, node, direction);
        there = can_walk(grid, level, node, other, has_other_way);
        back = rise > SKIN * level->body.radius ? can_walk(grid, level, other, node, has_other_way) : there;
    }
    grid->nodes[node].links |= (uint8_t)((uint32_t)there << direction);
    grid->nodes[other].links |= (uint8_t)((uint32_t)back << (direction ^ 4));
}

static void link_column(const lattice *grid, survey *level, int32_t column, int32_t first_direction) {
    for (int32_t direction = first_direction; direction < DIRECTIONS / 2; direction += 2) {
        for (int32_t node = column; has_node(grid, node) && !leaves_tile(column, direction); node += TILE_COLUMNS) {
            link_node(grid, level, node, direction);
        }
    }
}

static void build_block(tile_builder *builder, survey *level, const view *whole) {
    int32_t phase = builder->done / BLOCKS;
    int32_t left = builder->done % BLOCKS_ACROSS * BLOCK;
    int32_t bottom = builder->done % BLOCKS / BLOCKS_ACROSS * BLOCK;
    lattice grid = lattice_in(builder);
    spend(level, BLOCK_EFFORT);
    if (!level->body.grounded) { // On the ground, what stands in the way differs with every node's height.
        float reach = (phase == PLACE_NODES ? 2.75f : 4.0f) * level->pitch + level->body.comfort;
        spend(level, mini(whole->count, VIEW_CAPACITY) / 2);
        cas_view_narrow(&level->area, whole, column_point(grid.key, left + BLOCK / 2, bottom + BLOCK / 2), reach);
    }
    for (int32_t y = bottom; y < mini(bottom + BLOCK, TILE_SIDE); y++) {
        for (int32_t x = left; x < mini(left + BLOCK, TILE_SIDE); x++) {
            if (phase == PLACE_NODES) {
                place_nodes(builder, level, y * TILE_SIDE + x);
            } else {
                link_column(&grid, level, y * TILE_SIDE + x, phase == LINK_DIAGONAL);
            }
        }
    }
}

bool cas_builder_run(tile_builder *builder, survey *level) {
    if (!level->body.grounded) {
        vec2 center = column_point(&builder->head.key, TILE_CELLS / 2, TILE_CELLS / 2);
        cas_view_move(&level->near, (place){center, level->body.feet}, TILE_CELLS * level->pitch + level->body.comfort);
    }
    view whole = level->near;
    do {
        build_block(builder, level, &whole);
    } while (++builder->done < BUILD_PIECES && cas_survey_has_budget(level));
    cas_survey_has_budget(level);
    builder->head.outdated |= level->area.work.moving_hits + level->near.work.moving_hits > 0;
    return builder->done >= BUILD_PIECES;
}
