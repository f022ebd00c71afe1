// Four runners race over three lanes, past crates and a slow cart. Y is up, and the track runs along +z.
//
//     lane_race [REPLAY.html]
#include "check.h"
#include "replay/replay.h"

#define STEP (1.0f / 60) // Seconds.
#define CART_SPEED 4.0f  // Metres a second.

enum { LENGTH = 240, CART_START = 130, MAX_FRAMES = 90 * 60 };

static const struct {
    const char *name;
    float speed;
    int32_t lane;
    double start;
} runners[] = {{"Hare", 11, 0, -4}, {"Fox", 10.5f, 2, -4}, {"Badger", 9.5f, 0, 0}, {"Hedgehog", 9, 2, 0}};

static cas_vec3 place(const cas_track *track, int32_t lane, double distance) {
    cas_pose pose;
    CHECK(cas_track_get_pose(track, (float)lane, distance, &pose));
    return (cas_vec3){pose.position.x, pose.position.y + 1, pose.position.z};
}

// A row of the level every 14 m, where # is a crate.
static void add_crates(cas_world *world, const cas_track *track) {
    static const char rows[][4] = {"#..", ".##", "#.#", "##.", ".#.", "#.#", ".##"};
    for (int32_t row = 0; row < COUNT_OF(rows); row++) {
        for (int32_t lane = 0; lane < 3; lane++) {
            if (rows[row][lane] == '#') {
                cas_vec3 center = place(track, lane, 25 + 14 * row);
                cas_shape crate = cas_shape_box(center, (cas_vec3){1.1f, 1, 0.7f}, (cas_quat){0, 0, 0, 1});
                CHECK(cas_collider_add(world, NULL, crate, NULL));
            }
        }
    }
}

static void add_runners(cas_track *track, cas_replay *replay) {
    for (int32_t i = 0; i < COUNT_OF(runners); i++) {
        cas_runner_def def;
        cas_runner_def_init(&def, sizeof def);
        def.max_speed = runners[i].speed;
        def.user_data = (uint64_t)i;
        cas_runner_id id;
        CHECK(cas_runner_add(track, &def, runners[i].lane, runners[i].start, &id, NULL));
        CHECK(cas_replay_describe(replay, def.user_data, runners[i].name, NULL));
    }
}

// Announces those who crossed the line in the last step, and returns how many have done so in all.
static int32_t announce(const cas_track *track, int32_t finished, float time) {
    cas_runner_event events[32];
    int32_t count;
    CHECK(cas_track_get_events(track, events, sizeof *events, COUNT_OF(events), &count));
    for (int32_t i = 0; i < count && i < COUNT_OF(events); i++) {
        if (events[i].kind == CAS_RUNNER_EVENT_FINISH) {
            printf("%d. %-9s %.2f s\n", ++finished, runners[events[i].user_data].name, (double)time);
        }
    }
    return finished;
}

int main(int argc, char **argv) {
    cas_world *world;
    CHECK(cas_world_create(NULL, &world, NULL));
    cas_track_def def;
    cas_track_def_init(&def, sizeof def);
    def.finish = LENGTH;
    cas_track *track;
    CHECK(cas_track_create(world, &def, &track, NULL));
    cas_replay_def recording = {.title = "Lane race", .world = world, .track = track, .track_def = &def};
    cas_replay *replay;
    CHECK(cas_replay_create(&recording, &replay));

    add_crates(world, track);
    add_runners(track, replay);
    cas_collider_id cart;
    CHECK(cas_collider_add(world, NULL, cas_shape_sphere(place(track, 0, CART_START), 1.2f), &cart));

    int32_t finished = 0;
    CHECK(cas_replay_record(replay, 0));
    for (int32_t frame = 1; frame <= MAX_FRAMES && finished < COUNT_OF(runners); frame++) {
        float time = (float)frame * STEP;
        CHECK(cas_track_step(track, STEP));
        finished = announce(track, finished, time);

        // The game moves the cart, as it would a player. Its velocity lets the runners see where it will be.
        cas_shape moved = cas_shape_sphere(place(track, 0, (double)(CART_START + CART_SPEED * time)), 1.2f);
        CHECK(cas_collider_move(world, cart, moved, (cas_vec3){0, 0, CART_SPEED}));
        CHECK(cas_replay_record(replay, (double)time));
    }
    printf("%d of %d runners finished, with %d contacts.\n", finished, COUNT_OF(runners),
           cas_replay_count_contacts(replay));

    const char *path = argc > 1 ? argv[1] : "lane_race.html";
    if (!cas_replay_save(replay, path)) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    cas_replay_destroy(replay);
    cas_track_destroy(track);
    cas_world_destroy(world);
    return 0;
}
