// The rules of the sack race. All three racers are libcas runners, and the player's changes lane only on order.
#include "race.h"

#include "check.h"

#define PLAYER_SPEED 11.0f // Metres a second.
#define COUNTDOWN 3.0f     // Seconds.
#define FIRST_ROW 28.0f    // Metres from the start to the first bales.
#define LAST_ROW 15.0f     // Metres before the finish that are kept clear.
#define ORDER_LIFE 0.5f    // Seconds for which a key press waits until the change is safe.
#define STUMBLE_TIME 1.0f  // Seconds.
#define STUMBLE_PACE 0.3f  // Of its speed.

static const race_level levels[LEVELS] = {
    {"Village fair", 180, 22, 0.3f, 9.6f, 0.3f, CAS_RUNNER_MISTAKES},
    {"County show", 240, 16, 0.6f, 10.1f, 0.65f, 0},
    {"Grand final", 300, 12, 0.75f, 10.7f, 1, 0},
};

// A level is the same each time, so that it can be learnt. Returns a number from 0 to 1.
static float next_random(uint32_t *state) {
    *state = *state * 1664525U + 1013904223U;
    return (float)(*state >> 8) / (float)(1U << 24);
}

static void add_bale(sack_race *race, int lane, float distance) {
    cas_pose pose;
    CHECK(cas_track_get_pose(race->track, (float)lane, (double)distance, &pose));
    cas_vec3 center = {pose.position.x, BALE_HALF.y, pose.position.z};
    CHECK(cas_collider_add(race->world, NULL, cas_shape_box(center, BALE_HALF, (cas_quat){0, 0, 0, 1}), NULL));
    race->bales[race->bale_count++] = center;
}

// Each row has an open lane next to the last row's, and a bale where that was, so nobody can just run straight.
static void lay_out_bales(sack_race *race) {
    const race_level *rules = race->rules;
    uint32_t random = 7U + (uint32_t)race->level;
    int open = 1;
    int rows = SDL_min((int)((rules->length - FIRST_ROW - LAST_ROW) / rules->gap) + 1, MAX_BALES / 2);
    for (int row = 0; row < rows; row++) {
        int last = open;
        int outer = next_random(&random) < 0.5f ? 0 : 2;
        open = last == 1 ? outer : 1;
        bool is_double = next_random(&random) < rules->double_share;
        for (int lane = 0; lane < LANES; lane++) {
            if (lane == last || (is_double && lane != open)) {
                add_bale(race, lane, FIRST_ROW + rules->gap * (float)row);
            }
        }
    }
}

static cas_runner_def options_of(const sack_race *race, int who) {
    const racer *runner = &race->racers[who];
    cas_runner_def def;
    cas_runner_def_init(&def, sizeof def);
    def.user_data = (uint64_t)who;
    def.max_side_speed = 12;
    def.max_brake = 24; // Late braking leaves the player time to dodge at full speed.
    if (who == PLAYER) {
        def.max_speed = PLAYER_SPEED;
        def.max_accel = 8; // A quicker start, so that no rival is alongside and in the way at the first bales.
        def.flags = race->autopilot ? 0 : CAS_RUNNER_KEEP_LANE;
    } else {
        def.max_speed = race->rules->rival_speed - 0.3f * (float)(who - 1);
        def.skill = race->rules->rival_skill;
        def.flags = race->classic ? CAS_RUNNER_CLASSIC : race->rules->rival_flags;
    }
    def.max_speed *= runner->stumble > 0 ? STUMBLE_PACE : 1;
    // Each stops a little sooner than the one who finished before it, so that all get over the line.
    float run_out = 3.0f * (float)(RACERS - race_place_of(race, who));
    def.flags |= runner->state.distance > (double)(race->rules->length + run_out) ? CAS_RUNNER_PAUSED : 0;
    return def;
}

static void update_options(sack_race *race) {
    for (int who = 0; who < RACERS; who++) {
        cas_runner_def def = options_of(race, who);
        CHECK(cas_runner_set_def(race->track, race->racers[who].id, &def, NULL));
    }
}

static void read_states(sack_race *race) {
    for (racer *runner = race->racers; runner < race->racers + RACERS; runner++) {
        CHECK(cas_runner_get_state(race->track, runner->id, &runner->state, sizeof runner->state));
    }
}

void race_start(sack_race *race) {
    static const int start_lanes[RACERS] = {1, 0, 2};
    race_end(race);
    *race = (sack_race){
        .level = race->level,
        .classic = race->classic,
        .autopilot = race->autopilot,
        .shows_plans = race->shows_plans,
        .rules = &levels[race->level],
        .racers = {{.name = "You", .shirt = 0xe63946},
                   {.name = "Blue", .shirt = 0x2f7de1},
                   {.name = "Violet", .shirt = 0x9b5de5}},
        .time = -COUNTDOWN,
    };
    cas_world_def world_def;
    cas_world_def_init(&world_def, sizeof world_def);
    world_def.axes = CAS_AXES_Y_UP_LEFT_HANDED;
    CHECK(cas_world_create(&world_def, &race->world, NULL));

    cas_track_def track_def;
    cas_track_def_init(&track_def, sizeof track_def);
    track_def.lane_count = LANES;
    track_def.lane_width = LANE_WIDTH;
    track_def.finish = (double)race->rules->length;
    CHECK(cas_track_create(race->world, &track_def, &race->track, NULL));

    lay_out_bales(race);
    for (int who = 0; who < RACERS; who++) {
        cas_runner_def def = options_of(race, who);
        CHECK(cas_runner_add(race->track, &def, start_lanes[who], 0, &race->racers[who].id, NULL));
    }
    read_states(race);
    SDL_Log("Level %d: %s", race->level + 1, race->rules->name);
}

void race_end(sack_race *race) {
    cas_track_destroy(race->track);
    cas_world_destroy(race->world);
}

void race_steer(sack_race *race, int direction) {
    race->order = direction;
    race->order_time = race->time;
}

static void carry_out_order(sack_race *race) {
    const racer *player = &race->racers[PLAYER];
    int lane = player->state.lane + race->order;
    if (race->order == 0 || lane < 0 || lane >= LANES || race->time > race->order_time + ORDER_LIFE) {
        race->order = 0;
        return;
    }
    int32_t accepted;
    CHECK(cas_runner_change_lane(race->track, player->id, lane, &accepted));
    if (accepted) {
        race->order = 0;
        SDL_Log("You change to lane %d", lane);
    }
}

static void hear_events(sack_race *race) {
    cas_runner_event events[8 * RACERS];
    int32_t count;
    CHECK(cas_track_get_events(race->track, events, sizeof *events, COUNT_OF(events), &count));
    for (int32_t i = 0; i < count && i < COUNT_OF(events); i++) {
        int who = (int)events[i].user_data;
        racer *runner = &race->racers[who];
        if (events[i].kind == CAS_RUNNER_EVENT_HIT && runner->stumble <= 0 && runner->finish_time == 0) {
            runner->stumble = STUMBLE_TIME;
            runner->bumps++;
        } else if (events[i].kind == CAS_RUNNER_EVENT_FINISH) {
            runner->finish_time = race->time;
            SDL_Log("%d. %s, %.2f s", race_place_of(race, who) + 1, runner->name, (double)race->time);
        }
    }
}

void race_step(sack_race *race) {
    race->time += PLAY_STEP;
    if (race->time <= 0) {
        return;
    }
    for (int who = 0; who < RACERS; who++) {
        race->racers[who].stumble -= PLAY_STEP;
    }
    update_options(race);
    carry_out_order(race);
    CHECK(cas_track_step(race->track, PLAY_STEP));
    read_states(race);
    hear_events(race);
}

// Finishers come first, by their times, and then the rest by how far they have come.
static double standing(const sack_race *race, int who) {
    const racer *runner = &race->racers[who];
    return runner->finish_time > 0 ? -1 / (double)runner->finish_time
                                   : (double)race->rules->length - runner->state.distance;
}

int race_place_of(const sack_race *race, int who) {
    int place = 0;
    for (int other = 0; other < RACERS; other++) {
        double lead = standing(race, who) - standing(race, other);
        place += lead > 0 || (lead == 0 && other < who);
    }
    return place;
}
