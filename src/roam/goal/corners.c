// Pulls the way that a search has found taut, so that a few corners are left of its many nodes.
#include "roam/goal/search.h"

#define PULL_COST 3 // In places.

// How wide a berth is tried, as shares of the comfortable room, and how many points farther each must see than the one
// before to be preferred.
static const float berths[] = {1.0f, 0.35f, 0.0f};
#define WORTH_A_SHAVE 4

int32_t cas_pick_visible(view *sight, const place *points, int32_t count, float slack) {
    float radius = swept_radius(sight->def, sight->origin.at);
    int32_t best = -1;
    for (size_t i = 0; i < sizeof berths / sizeof *berths && (best < 0 || best + WORTH_A_SHAVE < count); i++) {
        int32_t seen =
            cas_view_last_visible(sight, points, count, radius + berths[i] * comfortable_room(sight->def), slack);
        best = best < 0 || seen >= best + WORTH_A_SHAVE ? seen : best;
    }
    return best;
}

void cas_search_trace_back(search *hunt, path_kind kind) {
    search_state *now = &hunt->now;
    int32_t after = NO_NODE;
    int32_t node = now->best;
    for (int32_t left = now->node_count; node != NO_NODE && left > 0; left--) {
        int32_t before = hunt->nodes[node].link;
        hunt->nodes[node].link = after;
        after = node;
        node = before;
    }
    now->phase = SEARCH_PULLING;
    now->path_kind = (int32_t)kind;
    now->best = 0;
    now->corners[0] = now->start;
    now->corner_count = 1;
}

// Ends the leg at the farthest node in sight. If that is the last node, or there is no room for more, ends the path.
static void add_corner(search *hunt) {
    search_state *now = &hunt->now;
    const search_node *node = &hunt->nodes[now->best];
    now->corners[now->corner_count++] = node->where;
    if (node->link == NO_NODE) {
        now->phase = SEARCH_FOUND;
    } else if (now->corner_count == MAX_CORNERS) {
        now->phase = SEARCH_FOUND;
        now->path_kind = PATH_PARTIAL;
    }
}

search_work cas_search_pull(search *hunt, const cas_world *world, const cas_agent_def *def) {
    search_state *now = &hunt->now;
    place points[FAN_WIDTH];
    int32_t nodes[FAN_WIDTH];
    int32_t count = 0;
    for (int32_t node = hunt->nodes[now->best].link; node != NO_NODE && count < FAN_WIDTH;
         node = hunt->nodes[node].link) {
        points[count] = hunt->nodes[node].where;
        nodes[count++] = node;
    }
    if (count == 0) {
        add_corner(hunt);
        return (search_work){1, 0};
    }

    place corner = now->corners[now->corner_count - 1];
    vec2 reached = hunt->nodes[now->best].where.at;
    view sight;
    cas_view_open(&sight, world, def, corner, 0.0f);
    int32_t seen = cas_pick_visible(&sight, points, count, 0.0f);
    if (seen < 0 && reached.x == corner.at.x && reached.y == corner.at.y) {
        seen = 0; // The search itself got this far.
    }
    if (seen >= 0) {
        now->best = nodes[seen];
    }
    if (seen < count - 1) {
        add_corner(hunt);
    }
    return work_of(&sight, PULL_COST);
}
