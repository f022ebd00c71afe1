// The rules of the sack race. All three racers are libcas runners, and the player's changes lane and jumps only on
// order.
#include "race.h"

#include "check.h"

#define PLAYER_SPEED 11.0f // Metres a second.
#define COUNTDOWN 3.0f     // Seconds.
#define ORDER_LIFE 0.5f    // Seconds for which a key press waits until it is safe.
#define JUMP_REACH 1.0f    // Metres, which is enough for a hurdle and not for a bale.
#define COIN_PACE 0.003f   // Of its speed: what each coin adds.
#define STUMBLE_TIME 1.0f  // Seconds.
#define STUMBLE_PACE 0.3f  // Of its speed.

static const race_level levels[LEVELS] = {
    {"Village fair", 180, 22, 0.3f, 9.6f, 0.3f, CAS_RUNNER_MISTAKES},
    {"County show", 240, 16, 0.6f, 10.1f, 0.65f, 0},
    {"Grand final", 300, 12, 0.75f, 10.7f, 1, 0},
};

static cas_runner_def options_of(const sack_race *race, int who) {
    const racer *runner = &race->racers[who];
    cas_runner_def def;
    cas_runner_def_init(&def, sizeof def);
    def.user_data = (uint64_t)who;
    def.max_side_speed = 12;
    def.max_brake = 24; // Late braking leaves the player time to dodge at full speed.
    def.jump.reach = JUMP_REACH;
    if (who == PLAYER) {
        def.max_speed = PLAYER_SPEED;
        def.max_accel = 8; // A quicker start, so that no rival is alongside and in the way at the first bales.
        def.flags = race->autopilot ? 0 : CAS_RUNNER_KEEP_LANE;
    } else {
        def.max_speed = race->rules->rival_speed - 0.3f * (float)(who - 1);
        def.skill = race->rules->rival_skill;
        def.flags = race->classic ? CAS_RUNNER_CLASSIC : race->rules->rival_flags;
    }
    def.max_speed *= runner->stumble > 0 ? STUMBLE_PACE : 1 + COIN_PACE * (float)runner->coins;
    // Each stops a little sooner than the one who finished before it, so that all get over the line.
    if (runner->finish_time > 0) {
        float run_out = 3.0f * (float)(RACERS - race_place_of(race, who));
        def.flags |= runner->state.distance > (double)(race->rules->length + run_out) ? CAS_RUNNER_PAUSED : 0;
    }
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

    race_lay_out(race);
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

void race_order(sack_race *race, cas_order order) {
    race->order = order;
    race->order_left = ORDER_LIFE;
}

static void carry_out_order(sack_race *race) {
    if (race->order_left > 0) {
        int32_t refusal;
        CHECK(cas_runner_order(race->track, race->racers[PLAYER].id, (int32_t)race->order, &refusal));
        race->order_left = refusal == CAS_REFUSAL_NONE || refusal == CAS_REFUSAL_NO_LANE ? 0 : race->order_left;
    }
}

static void take_coin(sack_race *race, racer *runner, cas_zone_id coin) {
    cas_zone_def def;
    CHECK(cas_zone_get_def(race->track, coin, &def, sizeof def));
    race->props[def.user_data].is_taken = true;
    runner->coins++;
    SDL_Log("Coins: %s %d", runner->name, runner->coins);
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
        } else if (events[i].kind == CAS_RUNNER_EVENT_PICKUP) {
            take_coin(race, runner, events[i].zone);
        } else if (events[i].kind == CAS_RUNNER_EVENT_CHANGE_BEGUN && who == PLAYER) {
            SDL_Log("You change to lane %d", events[i].lane);
        } else if (events[i].kind == CAS_RUNNER_EVENT_MOVE_BEGUN && who == PLAYER) {
            SDL_Log("You jump");
        } else if (events[i].kind == CAS_RUNNER_EVENT_FINISH) {
            runner->finish_time = race->time;
            SDL_Log("%d. %s, %.2f s", race_place_of(race, who) + 1, runner->name, (double)race->time);
        }
    }
}

void race_step(sack_race *race) {
    race->time += PLAY_STEP;
    race->order_left -= PLAY_STEP;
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

int race_place_of(const sack_race *race, int who) {
    cas_standing standing;
    CHECK(cas_runner_get_standing(race->track, race->racers[who].id, &standing));
    return standing.rank - 1;
}
