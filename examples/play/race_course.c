// Lays out a level of the sack race. Bales and hurdles are colliders, and coins are zones.
#include "race.h"

#include "check.h"

#define FIRST_ROW 28.0f // Metres from the start to the first bales.
#define LAST_ROW 15.0f  // Metres before the finish that are kept clear.
#define COIN_GAP 1.5f   // Metres.
#define COIN_WORTH 0.1f // Seconds that a rival gives up for one.

enum { HURDLE_EVERY = 3, TRAIL_COINS = 3 };

// A level is the same each time, so that it can be learnt. Returns a number from 0 to 1.
static float next_random(uint32_t *state) {
    *state = *state * 1664525U + 1013904223U;
    return (float)(*state >> 8) / (float)(1U << 24);
}

static void add_prop(sack_race *race, prop_kind kind, int lane, float distance) {
    cas_pose pose;
    CHECK(cas_track_get_pose(race->track, (float)lane, (double)distance, &pose));
    if (kind == PROP_COIN) {
        cas_zone_def def;
        cas_zone_def_init(&def, sizeof def);
        def.user_data = (uint64_t)race->prop_count;
        def.start = (double)distance;
        def.lanes = 1U << lane;
        def.value = COIN_WORTH;
        CHECK(cas_zone_add(race->track, &def, NULL, NULL));
    } else {
        // A hurdle is a collider like any other, but low enough to jump.
        cas_vec3 half = kind == PROP_BALE ? BALE_HALF : HURDLE_HALF;
        cas_vec3 center = {pose.position.x, half.y, pose.position.z};
        CHECK(cas_collider_add(race->world, NULL, cas_shape_box(center, half, (cas_quat){0, 0, 0, 1}), NULL));
    }
    race->props[race->prop_count++] = (prop){kind, lane, pose.position, false};
}

// A row of bales has an open lane next to the last row's, and a bale where that was, so nobody can just run straight.
// Returns that lane.
static int add_bales(sack_race *race, float distance, int last, uint32_t *random) {
    int outer = next_random(random) < 0.5f ? 0 : 2;
    int open = last == 1 ? outer : 1;
    bool is_double = next_random(random) < race->rules->double_share;
    for (int lane = 0; lane < LANES; lane++) {
        if (lane == last || (is_double && lane != open)) {
            add_prop(race, PROP_BALE, lane, distance);
        }
    }
    return open;
}

void race_lay_out(sack_race *race) {
    const race_level *rules = race->rules;
    uint32_t random = 7U + (uint32_t)race->level;
    int open = 1;
    int rows =
        SDL_min((int)((rules->length - FIRST_ROW - LAST_ROW) / rules->gap) + 1, MAX_PROPS / (LANES + TRAIL_COINS));
    for (int row = 0; row < rows; row++) {
        float distance = FIRST_ROW + rules->gap * (float)row;
        if (row % HURDLE_EVERY == 1) {
            for (int lane = 0; lane < LANES; lane++) {
                add_prop(race, PROP_HURDLE, lane, distance);
            }
            continue;
        }
        open = add_bales(race, distance, open, &random);
        int lane = (int)(next_random(&random) * LANES);
        for (int i = -1; row % HURDLE_EVERY == 2 && i < TRAIL_COINS - 1; i++) {
            add_prop(race, PROP_COIN, lane, distance + 0.5f * rules->gap + COIN_GAP * (float)i);
        }
    }
}
