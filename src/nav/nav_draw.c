// The debug drawing of tiles and their graph.
#include "nav/navigator.h"

#include "geometry/shape.h"
#include "nav/strokes.h"

static void draw_outline(drawing *out, const lattice *grid) {
    float height = grid->heights ? grid->heights[TILE_COLUMNS / 2] : grid->key->body.feet;
    for (int32_t side = 0; side < SIDE_COUNT; side++) {
        int32_t first = side_column(side, 0);
        int32_t last = side_column(side, TILE_CELLS);
        add_stroke(out, CAS_STROKE_TILE, (place){column_point(grid->key, column_x(first), column_y(first)), height},
                   (place){column_point(grid->key, column_x(last), column_y(last)), height}, 0.0f);
    }
}

// Diagonal links are drawn only where there is no way round by straight ones.
static void draw_links(drawing *out, const lattice *grid) {
    for (int32_t node = 0; node < grid->count; node++) {
        for (int32_t direction = 0; direction < DIRECTIONS; direction++) {
            bool once = direction < DIRECTIONS / 2 || !has_two_way_link(grid, node, direction);
            if (has_link(grid, node, direction) && once &&
                !(direction < DIRECTIONS / 2 && has_way_round(grid, node, direction))) {
                add_stroke(out, CAS_STROKE_LATTICE, node_spot(grid, node).where,
                           node_spot(grid, next_node(grid, node, direction)).where, 0.0f);
            }
        }
    }
}

static void draw_graph(drawing *out, tile *one, const lattice *grid) {
    const portal *portals = portals_of(one);
    const int16_t *costs = portal_costs_of(one);
    int32_t count = one->portal_count;
    for (int32_t from = 0; from < count; from++) {
        place here = node_spot(grid, portals[from].node).where;
        add_stroke(out, CAS_STROKE_PORTAL, here, here, one->key.body.radius);
        const link_end *end = portals[from].side == SIDE_LINK ? link_end_at(one, from) : NULL;
        if (end && end->which == 0) {
            add_stroke(out, CAS_STROKE_LINK, end->here.where, end->far, 0.0f);
        }
        for (int32_t to = 0; to < from; to++) {
            if (costs[from * count + to] < UNREACHED || costs[to * count + from] < UNREACHED) {
                add_stroke(out, CAS_STROKE_GRAPH, here, node_spot(grid, portals[to].node).where, 0.0f);
            }
        }
    }
}

cas_status cas_nav_draw(const cas_nav *nav, cas_vec3 low, cas_vec3 high, cas_stroke *strokes, int32_t capacity,
                        int32_t *count) {
    CAS_TRY(nav && count ? check_array(strokes, capacity) : CAS_ERROR_NULL);
    CAS_TRY(check_corners(low, high));
    drawing out = {cas_world_axes(nav->map.world), strokes, capacity, 0};
    ground_rectangle area = {axes_ground(out.axes, low), axes_ground(out.axes, high)};
    for (tile *one = cas_cache_next(&nav->map.cache, NULL); one; one = cas_cache_next(&nav->map.cache, one)) {
        if (rectangles_meet(area, tile_square(&one->key))) {
            lattice grid = lattice_of(one);
            draw_outline(&out, &grid);
            draw_links(&out, &grid);
            draw_graph(&out, one, &grid);
        }
    }
    *count = out.count;
    return CAS_OK;
}
