// Four karts race three laps of a circuit that two buses use too. Y is up.
//
//     kart_circuit [REPLAY.html]
#include "check.h"
#include "replay/replay.h"

#include <stdbool.h>

#define STEP (1.0f / 60) // Seconds.

enum { LAPS = 3, KARTS = 4, BUS_LANE = 2, MAX_FRAMES = 180 * 60 };

// The corners only. `smoothing` makes a bend of each, and the last two make a hairpin.
static const cas_vec3 corners[] = {{0, 0, 0},    {150, 0, 0},   {150, 0, -100}, {80, 0, -100},
                                   {40, 0, -45}, {-60, 0, -45}, {-60, 0, 0}};
static const char *const names[KARTS] = {"Red", "Blue", "Green", "Gold"};

// The quickest kart starts last.
static cas_runner_def kart_def(int32_t number) {
    cas_runner_def def;
    cas_runner_def_init(&def, sizeof def);
    def.flags = CAS_RUNNER_WHEELED | CAS_RUNNER_FACE_VELOCITY;
    def.radius = 0.7f;
    def.length = 2.2f;
    def.max_speed = 20 + (float)number;
    def.max_side_speed = 5;
    def.max_side_accel = 12;
    def.grip = 10 + 0.5f * (float)number;
    def.comfort_brake = 10;
    def.time_gap = 0.2f;
    return def;
}

static cas_runner_def bus_def(void) {
    cas_runner_def def;
    cas_runner_def_init(&def, sizeof def);
    def.flags = CAS_RUNNER_WHEELED | CAS_RUNNER_FACE_VELOCITY | CAS_RUNNER_KEEP_LANE;
    def.radius = 1.25f;
    def.length = 12;
    def.max_speed = 11;
    def.max_accel = 1.5f;
    def.max_brake = 6;
    def.grip = 3;
    def.comfort_brake = 2;
    def.time_gap = 1;
    def.zone_mask = 0; // The boost pad is not for buses.
    return def;
}

static void add_vehicles(cas_track *track, cas_replay *replay) {
    for (int32_t i = 0; i < KARTS + 2; i++) {
        bool is_kart = i < KARTS;
        cas_runner_def def = is_kart ? kart_def(i) : bus_def();
        def.user_data = (uint64_t)i;
        double start = is_kart ? -4.0 * (i + 1) : 70 + 220.0 * (i - KARTS);
        cas_runner_id id;
        CHECK(cas_runner_add(track, &def, is_kart ? i % 2 : BUS_LANE, start, &id, NULL));
        CHECK(cas_replay_describe(replay, def.user_data, is_kart ? names[i] : "Bus", NULL));
    }
}

static void add_boost_pad(cas_track *track) {
    cas_zone_def def;
    cas_zone_def_init(&def, sizeof def);
    def.kind = CAS_ZONE_SPEED_SCALE;
    def.start = 25;
    def.length = 40;
    def.lanes = 1u << 1;
    def.value = 1.3f;
    CHECK(cas_zone_add(track, &def, NULL, NULL));
}

// A lap's length is known only once the corners are smoothed, so the track is made twice.
static cas_track *make_circuit(const cas_world *world, cas_track_def *def) {
    cas_track_def_init(def, sizeof *def);
    def->flags = CAS_TRACK_CLOSED;
    def->points = corners;
    def->point_count = COUNT_OF(corners);
    def->smoothing = 28;
    def->lane_width = 4;
    cas_track *track;
    double lap;
    CHECK(cas_track_create(world, def, &track, NULL));
    CHECK(cas_track_get_length(track, &lap));
    cas_track_destroy(track);
    def->finish = LAPS * lap;
    CHECK(cas_track_create(world, def, &track, NULL));
    return track;
}

// Announces the karts that crossed the line in the last step, and returns how many of them have finished.
static int32_t announce(const cas_track *track, float time) {
    cas_runner_event events[64];
    int32_t count;
    int32_t finished = 0;
    CHECK(cas_track_get_events(track, events, sizeof *events, COUNT_OF(events), &count));
    for (int32_t i = 0; i < count && i < COUNT_OF(events); i++) {
        if (events[i].kind == CAS_RUNNER_EVENT_FINISH && events[i].user_data < KARTS) {
            cas_standing standing;
            CHECK(cas_runner_get_standing(track, events[i].runner, &standing));
            printf("%d. %-5s %.2f s, %.0f m behind the one ahead\n", standing.rank, names[events[i].user_data],
                   (double)time, standing.gap);
            finished++;
        }
    }
    return finished;
}

int main(int argc, char **argv) {
    cas_world *world;
    CHECK(cas_world_create(NULL, &world, NULL));
    cas_track_def def;
    cas_track *track = make_circuit(world, &def);
    cas_replay_def recording = {.title = "Kart circuit", .world = world, .track = track, .track_def = &def};
    cas_replay *replay;
    CHECK(cas_replay_create(&recording, &replay));
    add_boost_pad(track);
    add_vehicles(track, replay);

    int32_t finished = 0;
    CHECK(cas_replay_record(replay, 0));
    for (int32_t frame = 1; frame <= MAX_FRAMES && finished < KARTS; frame++) {
        float time = (float)frame * STEP;
        CHECK(cas_track_step(track, STEP));
        finished += announce(track, time);
        CHECK(cas_replay_record(replay, (double)time));
    }
    printf("%d of %d karts finished, with %d contacts.\n", finished, KARTS, cas_replay_count_contacts(replay));

    const char *path = argc > 1 ? argv[1] : "kart_circuit.html";
    if (!cas_replay_save(replay, path)) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    cas_replay_destroy(replay);
    cas_track_destroy(track);
    cas_world_destroy(world);
    return 0;
}
