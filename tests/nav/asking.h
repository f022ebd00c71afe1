// What the tests of navigators share.
#ifndef CAS_TESTS_ASKING_H
#define CAS_TESTS_ASKING_H

#include "roam/yard.h"

enum { MAX_TEST_CORNERS = 8192 };

typedef struct found_path {
    cas_path path;
    cas_vec3 corners[MAX_TEST_CORNERS];
} found_path;

static inline cas_nav *make_nav(const cas_world *world) {
    cas_nav *nav;
    assert_ok(cas_nav_create(world, NULL, &nav, NULL));
    return nav;
}

// The answer lasts until the next call.
static inline const found_path *ask_path(cas_nav *nav, const cas_agent_def *body, cas_vec3 from, cas_vec3 to) {
    static found_path found;
    assert_ok(cas_nav_find_path(nav, body, from, to, &found.path, found.corners, MAX_TEST_CORNERS));
    assert_in_range(found.path.corner_count, 2, MAX_TEST_CORNERS);
    return &found;
}

static inline cas_nav_state nav_state(const cas_nav *nav) {
    cas_nav_state state;
    assert_ok(cas_nav_get_state(nav, &state, sizeof state));
    return state;
}

static inline cas_vec3 point_between(cas_vec3 from, cas_vec3 to, float share) {
    return at(from.x + share * (to.x - from.x), from.z + share * (to.z - from.z));
}

// The least distance from a path to a yard's blocks.
static inline float least_room(const yard *scene, const found_path *found) {
    float least = INFINITY;
    for (const cas_vec3 *to = found->corners + 1; to < found->corners + found->path.corner_count; to++) {
        int32_t parts = 1 + (int32_t)(20.0f * distance_between(to[-1], *to));
        for (int32_t part = 0; part <= parts; part++) {
            least = fminf(least, yard_room(scene, point_between(to[-1], *to, (float)part / (float)parts)));
        }
    }
    return least;
}

#endif
