// How a place joins the lattice of its tile.
#include "nav/tile.h"

#define FULL_COMFORT 0.999f // Allows for rounding, but not for room that was only felt for.

static bool is_surely_joined(const survey *level, spot first, spot second) {
    return minf(first.room, second.room) >= FULL_COMFORT * level->body.comfort &&
           fabsf(first.where.height - second.where.height) <= SKIN * level->body.radius &&
           v2_distance(first.where.at, second.where.at) <= SURE_LINK * level->pitch;
}

static void join_column(survey *level, const lattice *grid, spot from, flood_way way, int32_t column,
                        joint_list *joints) {
    place where = from.where;
    int32_t node = node_at_height(grid, column, where.height);
    if (!has_node(grid, node)) {
        return;
    }
    place there = node_spot(grid, node).where;
    bend unused;
    if (is_surely_joined(level, from, node_spot(grid, node)) ||
        (way == FROM_SOURCES ? cas_survey_connects(level, where, there, 0.0f, &unused)
                             : cas_survey_connects(level, there, where, 0.0f, &unused))) {
        float pitches = minf(v2_distance(where.at, there.at) / level->pitch, TILE_CELLS);
        float weight = grid->weights ? (float)grid->weights[node] / UNIT_WEIGHT : 1.0f;
        joints->costs[joints->count] = (int16_t)(STRAIGHT_COST * pitches * weight);
        joints->nodes[joints->count++] = node;
    }
}

// Tries the corners of the place's cell, and if none will do, the ring round those.
joint_list cas_join_lattice(survey *level, const lattice *grid, spot from, flood_way way) {
    vec2 cells = v2_scale(v2_sub(from.where.at, column_point(grid->key, 0, 0)), 1.0f / level->pitch);
    int32_t left = (int32_t)clampf(cells.x, 0.0f, TILE_CELLS - 1);
    int32_t bottom = (int32_t)clampf(cells.y, 0.0f, TILE_CELLS - 1);
    joint_list joints = {.count = 0};
    for (int32_t ring = 0; ring < 2 && joints.count == 0; ring++) {
        for (int32_t y = maxi(bottom - ring, 0); y <= mini(bottom + 1 + ring, TILE_CELLS); y++) {
            for (int32_t x = maxi(left - ring, 0); x <= mini(left + 1 + ring, TILE_CELLS); x++) {
                if (ring == 0 || x < left || x > left + 1 || y < bottom || y > bottom + 1) {
                    join_column(level, grid, from, way, y * TILE_SIDE + x, &joints);
                }
            }
        }
    }
    return joints;
}

void cas_spread_joints(tile_ways *ways, survey *level, const lattice *grid, const joint_list *joints, flood_way way,
                       way_limit limit) {
    cas_ways_begin(ways, level, grid);
    for (int32_t i = 0; i < joints->count; i++) {
        cas_ways_add_source(ways, joints->nodes[i], joints->costs[i]);
    }
    spend(level, cas_ways_spread(ways, way, limit));
}
