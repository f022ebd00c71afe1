// Line of sight as far as a lattice shows it. It follows the links that are nearest to a line, so it finds most walls
// for a small part of what a sweep on the ground costs. What it lets pass must still be swept.
#include "nav/tile.h"

enum { ROUNDING_BIAS = 2 }; // In pitches. It keeps a position above zero, where a cast rounds down.

static int32_t step_towards(int32_t column, float position) {
    return mini(maxi((int32_t)(position + 0.5f + ROUNDING_BIAS) - ROUNDING_BIAS - column, -1), 1);
}

// The direction of a step by -1, 0 or 1 along each axis.
static int32_t direction_of_step(int32_t x, int32_t y) {
    static const int8_t directions[3][3] = {{5, 6, 7}, {4, 0, 0}, {3, 2, 1}};
    return directions[y + 1][x + 1];
}

// The node that a step leads to, or -1. A diagonal link may be missing where two straight ones have more room.
static int32_t step_from(const lattice *grid, int32_t node, int32_t direction) {
    if (has_link(grid, node, direction)) {
        return tied_node(grid, node, ties_of(grid, node), direction);
    }
    return has_way_round(grid, node, direction) ? next_node(grid, node, direction) : -1;
}

// A node that has moved to get its full room has an obstacle straight behind it. `line` is of unit length.
static bool passes_obstacle(const lattice *grid, int32_t node, vec2 from, vec2 line, float room) {
    lattice_node one = grid->nodes[node];
    vec2 moved = {(float)one.x, (float)one.y};
    if (one.room < FULL_ROOM || (one.x == 0 && one.y == 0)) {
        return true;
    }
    const body_class *body = &grid->key->body;
    float radius = 0.5f * lattice_pitch(body);
    vec2 obstacle = v2_step(node_spot(grid, node).where.at, moved, -(radius + body->comfort) / v2_length(moved));
    vec2 local = v2_unrotate(v2_sub(obstacle, from), line);
    return local.x <= 0.0f || fabsf(local.y) >= radius + room;
}

float cas_lattice_sight(const lattice *grid, int32_t node, place to, float room) {
    const body_class *body = &grid->key->body;
    float pitch = lattice_pitch(body);
    vec2 from = node_spot(grid, node).where.at;
    vec2 offset = v2_sub(to.at, from);
    float longer = maxf(fabsf(offset.x), fabsf(offset.y));
    int32_t steps = (int32_t)minf(longer / pitch - 0.5f, TILE_SIDE);
    if (steps < 1) {
        return FLT_MAX;
    }
    vec2 stride = v2_scale(offset, 1.0f / longer);
    vec2 line = v2_unit_or(offset, stride);
    vec2 start = v2_scale(v2_sub(from, column_point(grid->key, 0, 0)), 1.0f / pitch);
    int32_t x = column_x(node);
    int32_t y = column_y(node);
    for (int32_t step = 1; step <= steps; step++) {
        vec2 at = v2_step(start, stride, (float)step);
        int32_t by_x = step_towards(x, at.x);
        int32_t by_y = step_towards(y, at.y);
        x += by_x;
        y += by_y;
        if (x < 0 || y < 0 || x > TILE_CELLS || y > TILE_CELLS) {
            return FLT_MAX;
        }
        node = by_x != 0 || by_y != 0 ? step_from(grid, node, direction_of_step(by_x, by_y)) : node;
        if (node < 0 || !passes_obstacle(grid, node, from, line, room)) {
            return ((float)step - 0.5f) * pitch * v2_length(stride);
        }
    }
    bool other_storey = grid->heights && fabsf(grid->heights[node] - to.height) > body->height;
    return other_storey ? 0.0f : FLT_MAX;
}
