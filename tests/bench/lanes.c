// What a runner costs for each step at 60 Hz, in races of 100 to 10,000 runners of the same density.
#include "levels.h"

#include "base/maths.h"
#include "base/random.h"

#include <stdio.h>
#include <stdlib.h>

#define LANES 4
#define LANE_WIDTH 3.0f
#define TRACK_PER_RUNNER 8.0 // Metres, so each lane has a runner every 32 m.
#define ROW_GAP 20.0         // Metres between rows of obstacles. A row blocks one or two lanes.
#define START_GAP 6.0        // Metres into its row's stretch that a runner starts, clear of the obstacles at 2.
#define CAR_GAP 50.0         // Metres between cars.
#define CAR_SPEED 5.0f
#define POINT_GAP 2.0   // Metres between the points of a curved track.
#define SMOOTHING 12.0f // Metres, which leaves the points as far apart as they were.
#define COIN_GAP 10.0   // Metres between coins,
#define ZONE_GAP 100.0  // and between other zones.
#define RUN_OUT 300.0   // Metres of obstacles beyond the leading runner.
#define STEP (1.0f / 60.0f)
#define WARM_STEPS 180
#define TIMED_STEPS 300
#define RENEW_STEPS 30
#define LIGHT_STEPS 120 // For which a light is red, and then green.
#define MOST_ZONES 1024
#define MOST_MICROSECONDS 1.0
#define MOST_GROWTH 1.5 // Of the time for each runner, from 100 runners to 10,000. Linear growth gives 1.

// Flags. With everything on, every runner has every option, and the track has smoothing, zones and things to jump.
typedef enum race_kind { HURDLES = 0, TRAFFIC = 1, CIRCUIT = 2, EVERYTHING = 4 } race_kind;

typedef struct bench_race {
    cas_world *world;
    cas_track *track;
    cas_runner_id *runners;
    cas_collider_id *cars;
    int32_t car_count;
} bench_race;

static cas_shape ball_at(const bench_race *race, int32_t lane, double distance) {
    cas_pose pose;
    BENCH_OK(cas_track_get_pose(race->track, (float)lane, distance, &pose));
    pose.position.y += 1.0f;
    return cas_shape_sphere(pose.position, 1.0f);
}

// A ring that winds in and out by 10 m every 200 m.
static cas_vec3 *circuit_points(double length, int32_t count) {
    cas_vec3 *points = bench_allocate(count, sizeof *points);
    for (int32_t i = 0; i < count; i++) {
        double angle = 2.0 * (double)CAS_PI * i / count;
        double radius = length / (2.0 * (double)CAS_PI) + 10.0 * sin(angle * floor(length / 200.0));
        points[i] = (cas_vec3){(float)(radius * cos(angle)), 0.0f, (float)(radius * sin(angle))};
    }
    return points;
}

static void make_track(bench_race *race, uint32_t kind, double length) {
    cas_track_def def;
    BENCH_OK(cas_track_def_init(&def, sizeof def));
    def.lane_count = LANES;
    def.lane_width = LANE_WIDTH;
    def.smoothing = kind & EVERYTHING ? SMOOTHING : 0.0f;
    def.point_count = kind & CIRCUIT ? (int32_t)(length / POINT_GAP) : 0;
    def.flags = kind & CIRCUIT ? CAS_TRACK_CLOSED : 0;
    cas_vec3 *points = kind & CIRCUIT ? circuit_points(length, def.point_count) : NULL;
    def.points = points;
    BENCH_OK(cas_world_create(NULL, &race->world, NULL));
    BENCH_OK(cas_track_create(race->world, &def, &race->track, NULL));
    free(points);
}

static void add_zones(const bench_race *race, double length, uint64_t *random) {
    cas_zone_def def;
    BENCH_OK(cas_zone_def_init(&def, sizeof def));
    for (int32_t i = 0; i < (int32_t)(length / COIN_GAP); i++) {
        def.start = i * COIN_GAP;
        def.lanes = 1u << random_below(random, LANES);
        BENCH_OK(cas_zone_add(race->track, &def, NULL, NULL));
    }
    def.length = 15.0f;
    for (int32_t i = 0; i < (int32_t)(length / ZONE_GAP); i++) {
        def.start = i * ZONE_GAP;
        def.lanes = 1u << random_below(random, LANES);
        def.kind = CAS_ZONE_SPEED_SCALE + i % 3;
        def.value = def.kind == CAS_ZONE_SPEED_SCALE ? 1.3f : 8.0f;
        BENCH_OK(cas_zone_add(race->track, &def, NULL, NULL));
    }
}

// Puts back the coins that have been taken and switches the lights, which is the game's work.
static void renew_zones(const bench_race *race, int32_t step) {
    static cas_zone_id ids[MOST_ZONES];
    int32_t count;
    BENCH_OK(cas_track_list_zones(race->track, ids, MOST_ZONES, &count));
    for (int32_t i = 0; i < mini(count, MOST_ZONES); i++) {
        cas_zone_def def;
        BENCH_OK(cas_zone_get_def(race->track, ids[i], &def, sizeof def));
        def.flags = def.kind == CAS_ZONE_STOP_LINE && (step / LIGHT_STEPS + i) % 2 ? CAS_ZONE_OFF : 0;
        BENCH_OK(cas_zone_set_def(race->track, ids[i], &def, NULL));
    }
}

static void turn_everything_on(cas_runner_def *def) {
    def->flags = CAS_RUNNER_FACE_VELOCITY | CAS_RUNNER_WHEELED;
    def->jump.reach = 1.5f;
    def->slide.reach = 1.0f;
    def->length = 2.0f;
    def->max_side_accel = 20.0f;
    def->grip = 1.0f;
    def->time_gap = 0.3f;
    def->comfort_brake = 8.0f;
    def->mover_brake = 14.0f;
}

static bench_race make_race(uint32_t kind, int32_t runner_count) {
    bench_race race = {0};
    uint64_t random = 1;
    double length = runner_count * TRACK_PER_RUNNER + RUN_OUT;
    make_track(&race, kind, length);
    for (int32_t row = 0; !(kind & TRAFFIC) && row < (int32_t)(length / ROW_GAP); row++) {
        for (int32_t i = 0; i < 2; i++) {
            cas_shape ball = ball_at(&race, random_below(&random, LANES), row * ROW_GAP + 2.0);
            ball.a.y -= kind & EVERYTHING ? 1.2f * (float)i : 0.0f;
            BENCH_OK(cas_collider_add(race.world, NULL, ball, NULL));
        }
    }
    race.car_count = kind & TRAFFIC ? (int32_t)(length / CAR_GAP) * 2 : 0;
    race.cars = bench_allocate(race.car_count + 1, sizeof *race.cars);
    for (int32_t i = 0; i < race.car_count; i++) {
        BENCH_OK(cas_collider_add(race.world, NULL, ball_at(&race, 0, i * CAR_GAP), &race.cars[i]));
    }
    cas_runner_def def;
    BENCH_OK(cas_runner_def_init(&def, sizeof def));
    if (kind & EVERYTHING) {
        turn_everything_on(&def);
        add_zones(&race, length, &random);
    }
    race.runners = bench_allocate(runner_count, sizeof *race.runners);
    for (int32_t i = 0; i < runner_count; i++) {
        def.max_speed = random_between(&random, 7.0f, 12.0f);
        double start = floor(i * TRACK_PER_RUNNER / ROW_GAP) * ROW_GAP + START_GAP;
        BENCH_OK(cas_runner_add(race.track, &def, i % LANES, start, &race.runners[i], NULL));
    }
    return race;
}

// Each pair of lanes has its own line of cars, which keep to one lane or the other.
static void move_cars(const bench_race *race, float time) {
    for (int32_t i = 0; i < race->car_count; i++) {
        int32_t place = i / 2;
        double distance = place * CAR_GAP + (i % 2) * 20.0 + 3.0 + (double)(CAR_SPEED * time);
        BENCH_OK(cas_collider_move(race->world, race->cars[i], ball_at(race, i % 2 * 2 + place % 2, distance),
                                   (cas_vec3){0.0f, 0.0f, CAR_SPEED}));
    }
}

// A race that has jammed would be cheap to step, so each row says how fast its runners go.
static double mean_speed(const bench_race *race, int32_t runner_count) {
    double sum = 0.0;
    for (int32_t i = 0; i < runner_count; i++) {
        cas_runner_state state;
        BENCH_OK(cas_runner_get_state(race->track, race->runners[i], &state, sizeof state));
        sum += (double)state.speed;
    }
    return sum / runner_count;
}

// Microseconds for each runner and step. Moving the cars is the game's work, and is not timed.
static double time_race(uint32_t kind, int32_t runner_count, double *speed) {
    bench_race race = make_race(kind, runner_count);
    int32_t timed = bench_quick() ? 10 : TIMED_STEPS;
    double seconds = 0.0;
    for (int32_t step = bench_quick() ? 0 : -WARM_STEPS; step < timed; step++) {
        move_cars(&race, (float)(step + WARM_STEPS) * STEP);
        if (step % RENEW_STEPS == 0) {
            renew_zones(&race, step + WARM_STEPS);
        }
        double start = bench_seconds();
        BENCH_OK(cas_track_step(race.track, STEP));
        seconds += step >= 0 ? bench_seconds() - start : 0.0;
    }
    *speed = mean_speed(&race, runner_count);
    cas_track_destroy(race.track);
    cas_world_destroy(race.world);
    free(race.runners);
    free(race.cars);
    return 1e6 * seconds / ((double)timed * runner_count);
}

static double report_race(const char *name, uint32_t kind, int32_t runner_count) {
    char row[80];
    (void)snprintf(row, sizeof row, "Lanes, %s, %d runners", name, (int)runner_count);
    if (!bench_wanted(row)) {
        return 0.0;
    }
    double speed;
    double microseconds = time_race(kind, runner_count, &speed);
    char note[80];
    (void)snprintf(note, sizeof note, "for each runner and step, at %.1f m/s", speed);
    bench_report_figure(row, microseconds, "us", 0.0, MOST_MICROSECONDS, note);
    return microseconds;
}

BENCH_ROWS(lanes) {
    double few = report_race("hurdles", HURDLES, 100);
    report_race("hurdles", HURDLES, 1000);
    double many = report_race("hurdles", HURDLES, 10000);
    if (few > 0.0 && many > 0.0) {
        bench_report_figure("Lanes, growth from 100 to 10000", many / few, "x", 0.0, MOST_GROWTH, "1 is linear");
    }
    report_race("traffic", TRAFFIC, 1000);
    report_race("curved circuit", CIRCUIT, 1000);
    report_race("everything on, hurdles", EVERYTHING, 1000);
    report_race("everything on, traffic", EVERYTHING | TRAFFIC, 1000);
    report_race("everything on, curved circuit", EVERYTHING | CIRCUIT, 1000);
}
