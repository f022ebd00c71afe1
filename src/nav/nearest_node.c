// Finds the node that is nearest to a point.
#include "nav/nav_map.h"

nearest_scan cas_scan_begin(const body_class *body, place point, float distance, ground_rectangle within) {
    return (nearest_scan){.point = point,
                          .start = point.at,
                          .best = {point, -1.0f},
                          .distance = distance,
                          .low = tile_at(body, within.low),
                          .high = tile_at(body, within.high)};
}

// A ring's tiles go round it a side at a time.
static tile_coords tile_on_ring(tile_coords center, int32_t ring, int32_t along) {
    int32_t side = ring > 0 ? along / (2 * ring) : 0;
    int32_t offset = ring > 0 ? along % (2 * ring) - ring : 0;
    int32_t sign = side < 2 ? 1 : -1;
    return side % 2 == 0 ? (tile_coords){center.x + sign * ring, center.y + sign * offset}
                         : (tile_coords){center.x - sign * offset, center.y + sign * ring};
}

bool cas_scan_next_tile(nearest_scan *scan, const body_class *body, tile_coords *at) {
    tile_coords center = tile_at(body, scan->point.at);
    center.x = maxi(mini(center.x, scan->high.x), scan->low.x);
    center.y = maxi(mini(center.y, scan->high.y), scan->low.y);
    float width = TILE_CELLS * lattice_pitch(body);
    for (; scan->ring <= MAX_RINGS && (float)(scan->ring - 1) * width < scan->distance; scan->ring++, scan->along = 0) {
        for (; scan->along < maxi(8 * scan->ring, 1); scan->along++) {
            const tile_key key = {*body, tile_on_ring(center, scan->ring, scan->along)};
            if (key.at.x >= scan->low.x && key.at.x <= scan->high.x && key.at.y >= scan->low.y &&
                key.at.y <= scan->high.y && rectangle_distance(tile_square(&key), scan->point.at) < scan->distance) {
                *at = key.at;
                return true;
            }
        }
    }
    return false;
}

void cas_scan_tile(nearest_scan *scan, const lattice *grid, const tile_ways *ways) {
    float straight = v2_distance(scan->start, scan->point.at);
    for (int32_t node = 0; node < grid->count; node++) {
        if (has_node(grid, node) && (!ways || cost_of_way(ways, node) < UNREACHED)) {
            spot here = node_spot(grid, node);
            float round =
                v2_distance(scan->start, here.where.at) + v2_distance(here.where.at, scan->point.at) - straight;
            float distance =
                distance_for(&grid->key->body, here.where, scan->point) + scan->reluctance * maxf(round, 0.0f);
            if (distance < scan->distance) {
                scan->best = here;
                scan->distance = distance;
            }
        }
    }
    scan->along++;
}
