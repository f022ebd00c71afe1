// A game that was written for libcas 1.0, and is never edited. It asserts only what every later release promises, so it
// knows nothing of trajectories. It passes each struct that can grow in each way that the API takes one.
#include <cas/cas.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) expect((condition), #condition, __LINE__)
#define OK(call) EXPECT((call) == CAS_OK)

enum { PAIR = 2, MAX_EVENTS = 32, MAX_BYTES = 1 << 20, STEPS = 1500 };

static const float step_seconds = 0.02f;
static const cas_vec3 post = {0, 1, 10};
static unsigned char bytes[MAX_BYTES];

static void expect(int holds, const char *text, int line) {
    if (!holds) {
        fprintf(stderr, "program.c:%d: %s does not hold\n", line, text);
        exit(EXIT_FAILURE);
    }
}

static int near(float value, float expected) {
    return value > expected - 1e-4f && value < expected + 1e-4f;
}

// The post's radius is 1. A character may come within a hundredth of its own radius.
static int clear_of_post(cas_vec3 feet, float radius) {
    float x = feet.x - post.x;
    float z = feet.z - post.z;
    float reach = 1 + 0.99f * radius;
    return x * x + z * z >= reach * reach;
}

static cas_world *make_world(const cas_host *host) {
    cas_world_def def;
    OK(cas_world_def_init(&def, sizeof def));
    def.host = host;
    cas_world *world;
    OK(cas_world_create(&def, &world, NULL));

    cas_collider_def collider;
    OK(cas_collider_def_init(&collider, sizeof collider));
    cas_collider_id id;
    cas_shape shape = cas_shape_sphere(post, 1);
    OK(cas_world_add_colliders(world, &collider, &shape, 1, &id));
    OK(cas_collider_remove(world, id));
    EXPECT(cas_collider_remove(world, id) == CAS_ERROR_ID);
    OK(cas_collider_add(world, &collider, shape, &id));
    OK(cas_collider_get_def(world, id, &collider, sizeof collider));
    EXPECT(collider.size == sizeof collider && collider.layers == 1);
    collider.user_data = 7;
    OK(cas_collider_set_def(world, id, &collider));

    cas_ray ray = {{0, 1, 0}, {0, 0, 2}, 100, 0.5f};
    cas_world_hit found;
    OK(cas_world_cast(world, &ray, NULL, &found));
    EXPECT(found.hit.kind == CAS_HIT_SURFACE && found.user_data == 7);
    EXPECT(near(found.hit.distance, 8.5f) && near(found.hit.normal.z, -1));
    return world;
}

static void race(const cas_world *world) {
    cas_track_def track_def;
    OK(cas_track_def_init(&track_def, sizeof track_def));
    track_def.finish = 40;
    cas_track *track;
    OK(cas_track_create(world, &track_def, &track, NULL));

    cas_runner_def def;
    cas_runner_id ids[PAIR];
    OK(cas_runner_def_init(&def, sizeof def));
    for (int32_t i = 0; i < PAIR; i++) {
        OK(cas_runner_add(track, &def, i, -10, &ids[i], NULL));
        OK(cas_runner_get_def(track, ids[i], &def, sizeof def));
        def.user_data = (uint64_t)i + 1;
        OK(cas_runner_set_def(track, ids[i], &def, NULL));
    }

    uint64_t finishers = 0;
    cas_runner_state states[PAIR];
    for (int32_t step = 0; step < STEPS; step++) {
        cas_runner_event events[MAX_EVENTS];
        int32_t count;
        OK(cas_track_step(track, step_seconds));
        OK(cas_track_get_states(track, ids, PAIR, states, sizeof *states));
        EXPECT(states[1].user_data == 2 && clear_of_post(states[1].position, def.radius));
        OK(cas_track_get_events(track, events, sizeof *events, MAX_EVENTS, &count));
        for (int32_t i = 0; i < count && i < MAX_EVENTS; i++) {
            EXPECT(events[i].user_data == 1 || events[i].user_data == 2);
            finishers += events[i].kind == CAS_RUNNER_EVENT_FINISH ? events[i].user_data : 0;
        }
    }
    OK(cas_runner_get_state(track, ids[1], &states[1], sizeof *states));
    EXPECT(finishers == 1 + 2 && states[1].distance >= track_def.finish);
    cas_track_destroy(track);
}

// The second agent has the brain from the file, and nothing in its way.
static void roam(const cas_world *world, const cas_brain *brain) {
    cas_crowd_def crowd_def;
    OK(cas_crowd_def_init(&crowd_def, sizeof crowd_def));
    cas_crowd *crowd;
    OK(cas_crowd_create(world, &crowd_def, &crowd, NULL));

    cas_agent_def def;
    cas_agent_id ids[PAIR];
    OK(cas_agent_def_init(&def, sizeof def));
    OK(cas_agent_def_set_vehicle(&def, CAS_VEHICLE_WALKER, 1));
    for (int32_t i = 0; i < PAIR; i++) {
        float x = 50 * (float)i;
        OK(cas_agent_add(crowd, &def, (cas_pose){{x, 0, 0}, {0, 0, 1}}, &ids[i], NULL));
        OK(cas_agent_set_goal(crowd, ids[i], cas_goal_arrive((cas_vec3){x, 0, 20})));
        OK(cas_agent_get_def(crowd, ids[i], &def, sizeof def));
        def.user_data = (uint64_t)i + 1;
        def.brain = i == 1 ? brain : NULL;
        OK(cas_agent_set_def(crowd, ids[i], &def, NULL));
    }
    size_t size;
    OK(cas_crowd_save(crowd, bytes, sizeof bytes, &size));
    OK(cas_crowd_restore(crowd, bytes, size, &brain, 1, NULL));

    uint64_t arrivals = 0;
    cas_agent_state states[PAIR];
    for (int32_t step = 0; step < STEPS; step++) {
        cas_agent_event events[MAX_EVENTS];
        int32_t count;
        OK(cas_crowd_step(crowd, step_seconds));
        OK(cas_crowd_get_states(crowd, ids, PAIR, states, sizeof *states));
        EXPECT(states[1].user_data == 2 && clear_of_post(states[0].position, def.radius));
        OK(cas_crowd_get_events(crowd, events, sizeof *events, MAX_EVENTS, &count));
        for (int32_t i = 0; i < count && i < MAX_EVENTS; i++) {
            EXPECT(events[i].user_data == 1 || events[i].user_data == 2);
            arrivals |= events[i].kind == CAS_AGENT_EVENT_ARRIVED ? events[i].user_data : 0;
        }
    }
    OK(cas_agent_get_state(crowd, ids[1], &states[1], sizeof *states));
    EXPECT(arrivals == (1 | 2) && states[1].activity == CAS_ACTIVITY_ARRIVED);

    cas_error error;
    def.radius = -1;
    EXPECT(cas_agent_set_def(crowd, ids[0], &def, &error) == CAS_ERROR_RANGE && strcmp(error.field, "radius") == 0);
    cas_crowd_destroy(crowd);
}

// The file has two rays, a left and a right one, and one linear layer:
// turn left = 1 - right ray, turn right = 1 - left ray, brake = (2 - both rays) / 4. Its turn gain is a half.
static cas_brain *load_brain(const cas_host *host, const char *path) {
    FILE *file = fopen(path, "rb");
    EXPECT(file != NULL);
    size_t size = fread(bytes, 1, sizeof bytes, file);
    EXPECT(fclose(file) == 0);
    cas_brain *loaded;
    OK(cas_brain_load(host, bytes, size, &loaded, NULL));

    cas_brain_def def;
    OK(cas_brain_def_init(&def, sizeof def));
    OK(cas_brain_get_def(loaded, &def, sizeof def));
    EXPECT(def.inputs == CAS_INPUTS_RAYS && def.sensor_count == 2 && near(def.sensor_angles[0], 0.5f));
    cas_brain *copy;
    OK(cas_brain_create(host, &def, &copy, NULL));
    cas_brain_destroy(loaded);

    const float readings[] = {0.25f, 0.5f};
    cas_steering steering;
    OK(cas_brain_steer(copy, readings, 2, &steering));
    EXPECT(near(steering.left, 0.25f) && near(steering.right, 0.375f) && near(steering.brake, 0.3125f));
    return copy;
}

static void train(const cas_host *host) {
    const float inputs[] = {0, 1};
    const float outputs[] = {1, 0};
    cas_table table = {inputs, outputs, 2, 1, 1};
    cas_fit_def fit_def;
    cas_fit_report report;
    cas_brain *brain;
    OK(cas_fit_def_init(&fit_def, sizeof fit_def));
    OK(cas_table_fit(&table, &fit_def, &brain, &report, NULL));
    EXPECT(report.worst_error <= fit_def.target_error);
    cas_brain_destroy(brain);

    cas_agent_def vehicle;
    OK(cas_agent_def_init(&vehicle, sizeof vehicle));
    cas_trainer_def def;
    OK(cas_trainer_def_init(&def, sizeof def));
    def.host = host;
    def.vehicle = &vehicle;
    cas_trainer *trainer;
    cas_trainer_score score;
    OK(cas_trainer_create(&def, &trainer, NULL));
    OK(cas_trainer_evaluate(trainer, NULL, &score, sizeof score));
    EXPECT(score.arrived > 0 && score.arrived <= 1);
    cas_trainer_destroy(trainer);
}

int main(int argc, char **argv) {
    EXPECT(argc == 2 && cas_version() / 10000 == 1);
    cas_host host;
    OK(cas_host_init(&host, sizeof host));
    cas_world *world = make_world(&host);
    cas_brain *brain = load_brain(&host, argv[1]);
    race(world);
    roam(world, brain);
    train(&host);
    cas_brain_destroy(brain);
    cas_world_destroy(world);
    return EXIT_SUCCESS;
}
