// The guard's promise on random levels with heights: whatever the brain, the vehicle and the time step, nobody touches
// anything, leaves the ground or drops too far.
#include "roam/crowd/crowd.h"

#include "hostile.h"
#include "site.h"

#include "base/random.h"

#define HALF_SIDE 11.0f // Of the floor, which has no walls round it.

enum { TERRACES = 4, CLUTTER = 8, BODIES = 3, AGENTS = 9, STEPS = 300, PLACING_TRIES = 2000 };

static cas_vec3 random_point(uint64_t *random, float reach) {
    float x = random_between(random, -reach, reach);
    return at(x, random_between(random, -reach, reach));
}

// Stairs or a ramp up to a storey, which is a shelf or a solid block. Some are too steep for some bodies.
static void add_terrace(site *scene, uint64_t *random) {
    cas_vec3 foot = random_point(random, 0.7f * HALF_SIDE);
    float width = random_between(random, 1.2f, 4.0f);
    float top = random_between(random, 0.6f, 3.2f);
    float run = top / random_between(random, 0.2f, 0.8f);
    foot.z -= 0.5f * run;
    if (random_below(random, 2) == 0) {
        int32_t steps = (int32_t)(top / random_between(random, 0.14f, 0.3f));
        site_add_stairs(scene, foot, width, top / (float)steps, run / (float)steps, steps);
    } else {
        site_add_ramp(scene, foot, 0, atan2f(top, run), hypotf(top, run), width, random_between(random, 0.02f, 0.4f));
    }
    float half = random_between(random, 0.5f * width, 3.5f);
    float under = random_below(random, 3) == 0 ? 0 : top - random_between(random, 0.02f, 0.4f);
    site_add_box(scene, (cas_vec3){foot.x - half, under, foot.z + run},
                 (cas_vec3){foot.x + half, top, foot.z + run + random_between(random, 2, 5)});
}

// A kerb, a beam, a post or a slab that leans, at any angle.
static void add_clutter(site *scene, uint64_t *random) {
    cas_vec3 foot = random_point(random, HALF_SIDE);
    float bearing = random_between(random, -PI, PI);
    float length = random_between(random, 2, 8);
    float width = random_between(random, 0.05f, 3);
    float share = random_between(random, 0, 1);
    switch (random_below(random, 4)) {
    case 0:
        site_add_ramp(scene, (cas_vec3){foot.x, 0.05f + share, foot.z}, bearing, 0, length, width, 0.1f + share);
        break;
    case 1:
        site_add_ramp(scene, (cas_vec3){foot.x, 1.2f + 3 * share, foot.z}, bearing, 0, length, 0.3f * width, 0.2f);
        break;
    case 2:
        site_add_ramp(scene, (cas_vec3){foot.x, 5, foot.z}, bearing, 0, 0.05f + share, 0.2f * width, 5);
        break;
    default:
        site_add_ramp(scene, foot, bearing, 0.1f + share, length, width + 1, 0.1f);
    }
}

static cas_agent_def random_body(uint64_t *random) {
    cas_agent_def def = random_vehicle(random);
    def.flags |= CAS_AGENT_FOLLOW_GROUND;
    def.radius = random_between(random, 0.2f, 0.7f);
    def.height = random_between(random, 1.2f, 2.2f);
    def.step_height = random_between(random, 0.15f, 0.45f);
    def.max_drop = random_below(random, 3) == 0 ? random_between(random, 0.5f, 1.2f) : def.step_height;
    def.max_slope = random_between(random, 0.4f, 0.75f);
    return def;
}

// On top of the floor or of some level box, with room to spare, and within the bounds of nothing else.
static bool find_start(const site *scene, const cas_agent_def *def, uint64_t *random, cas_vec3 *start) {
    *start = random_point(random, HALF_SIDE);
    const site_box *base = &scene->boxes[random_below(random, scene->box_count)];
    start->y = base->high.y;
    float room = 1.5f * def->radius;
    bool free = base->shape.kind == CAS_SHAPE_AABB && start->x > base->low.x + room && start->x < base->high.x - room &&
                start->z > base->low.z + room && start->z < base->high.z - room;
    for (const site_box *box = scene->boxes; free && box < scene->boxes + scene->box_count; box++) {
        free = box == base || start->x < box->low.x - room || start->x > box->high.x + room ||
               start->z < box->low.z - room || start->z > box->high.z + room || start->y >= box->high.y ||
               start->y + def->height + 0.1f < box->low.y;
    }
    for (int32_t i = 0; free && i < scene->count; i++) {
        free = distance_between(scene->states[i].position, *start) > room + scene->defs[i].radius;
    }
    return free;
}

static void add_agents(site *scene, cas_brain *brains[TEMPERS], uint64_t *random, uint32_t flags) {
    cas_agent_def bodies[BODIES];
    for (int32_t i = 0; i < BODIES; i++) {
        bodies[i] = random_body(random);
        bodies[i].flags |= flags;
    }
    for (int32_t tries = 0; scene->count < AGENTS && tries < AGENTS * PLACING_TRIES; tries++) {
        cas_agent_def def = bodies[scene->count % BODIES];
        def.brain = scene->count % 4 < TEMPERS ? brains[scene->count % 4] : NULL;
        cas_vec3 start;
        if (find_start(scene, &def, random, &start)) {
            site_send(scene, &def, start, random_point(random, HALF_SIDE));
        }
    }
    assert_int_equal(scene->count, AGENTS);
}

// To any storey, at another agent, or straight on whatever is there.
static void send_someone_elsewhere(site *scene, uint64_t *random) {
    cas_vec3 where = v3_step(scene->boxes[random_below(random, scene->box_count)].high, scene->drift, scene->time);
    const cas_goal goals[] = {cas_goal_seek(where), cas_goal_velocity(random_point(random, 15)),
                              cas_goal_pursue(scene->states[0].position, scene->states[0].velocity)};
    cas_agent_id id = scene->ids[random_below(random, scene->count)];
    assert_ok(cas_agent_set_goal(scene->crowd, id, goals[random_below(random, COUNT_OF(goals))]));
}

// Briefly enough that the way between two steps is nearly straight, as the judge takes it to be.
static void shove_someone(site *scene, uint64_t *random, int32_t step) {
    int32_t number = step / 8 % scene->count;
    cas_vec3 offset = random_point(random, 0.3f * scene->defs[number].radius);
    assert_ok(cas_agent_slide(scene->crowd, scene->ids[number], offset, NULL));
    site_step(scene, 0); // The judge takes the slide by itself.
    if (step % 8 == 0) {
        cas_agent_id id = scene->ids[(number + 2) % scene->count];
        assert_ok(cas_agent_push(scene->crowd, id, random_point(random, 1.5f), 2));
    }
}

typedef struct trial {
    site_form form;
    bool flawed;
    bool moving;
    bool shoved;
    uint32_t flags;
} trial;

typedef struct findings {
    int32_t broken;  // Levels on which the promise was.
    float least_gap; // In radii.
    float climbed;   // By all agents.
    float misplaced; // The most by which patches and colliders differ on the height of the feet.
} findings;

static bool is_sound(const site *scene) {
    return scene->least_gap >= -0.01f && scene->least_spacing >= -0.01f && scene->in_the_air == 0 &&
           scene->worst_drop <= 1.01f;
}

static float height_of_feet(const site *scene, int32_t number, patch_cache *patches) {
    const agent *self = &scene->crowd->agents[scene->ids[number].index];
    place feet = self->vehicle.motion.here;
    ground_contact contact;
    view sight;
    cas_view_init(&sight, (level_access){.world = scene->world, .patches = patches}, &self->def, NULL);
    cas_ground_follow(&sight, &feet, &contact, feet.at, 0.0f);
    return feet.height;
}

static void stampede(trial kind, uint64_t seed, findings *found) {
    uint64_t random = random_stream(seed, 0);
    site *scene = site_create(kind.form, NULL);
    scene->flaws = kind.flawed ? seed : 0;
    scene->drift = kind.moving ? at(1.5f, -1) : at(0, 0);
    site_add_box(scene, (cas_vec3){-HALF_SIDE, -1, -HALF_SIDE}, at(HALF_SIDE, HALF_SIDE));
    for (int32_t i = 0; i < TERRACES + CLUTTER; i++) {
        (i < TERRACES ? add_terrace : add_clutter)(scene, &random);
    }
    site_open(scene);
    cas_brain *brains[TEMPERS];
    for (int32_t i = 0; i < TEMPERS; i++) {
        brains[i] = hostile_brain((temper)i, &random);
    }
    add_agents(scene, brains, &random, kind.flags);
    for (int32_t step = 0; step < STEPS && is_sound(scene); step++) {
        if (step % 4 == 0) {
            send_someone_elsewhere(scene, &random);
        }
        if (kind.shoved) {
            shove_someone(scene, &random, step);
        }
        float before = scene->states[step % AGENTS].position.y;
        site_step(scene, random_between(&random, 1.0f / 240, 0.1f));
        found->climbed += AGENTS * fmaxf(scene->states[step % AGENTS].position.y - before, 0);
        found->misplaced =
            fmaxf(found->misplaced, fabsf(height_of_feet(scene, step % AGENTS, NULL) -
                                          height_of_feet(scene, step % AGENTS, scene->crowd->level.patches)));
    }
    if (!is_sound(scene) && kind.flags == 0) {
        print_error("Seed %d at %.2f s: gap %.3f, spacing %.3f, in the air %d, drop %.2f\n", (int)seed,
                    (double)scene->time, (double)scene->least_gap, (double)scene->least_spacing, scene->in_the_air,
                    (double)scene->worst_drop);
    }
    found->broken += !is_sound(scene);
    found->least_gap = fminf(found->least_gap, scene->least_gap);
    site_destroy(scene);
    for (int32_t i = 0; i < TEMPERS; i++) {
        cas_brain_destroy(brains[i]);
    }
}

static findings try_levels(trial kind, int32_t count) {
    findings found = {.least_gap = INFINITY};
    for (uint64_t seed = 1; seed <= (uint64_t)count; seed++) {
        stampede(kind, seed, &found);
    }
    return found;
}

// It also checks that the agents climbed, and came near to things. Some levels offer little to climb, so that is
// asked only of the whole set.
static void expect_promise(trial kind, int32_t levels) {
    findings found = try_levels(kind, test_trials(levels));
    assert_int_equal(found.broken, 0);
    assert_at_most(found.misplaced, 0.01f);
    if (test_trials(levels) >= levels) {
        assert_at_most(found.least_gap, 0.1f);
        assert_at_least(found.climbed, 0.5f * (float)levels);
    }
}

TEST(the_promise_holds_on_boxes) {
    expect_promise((trial){.form = AS_COLLIDERS}, 12);
}

TEST(the_promise_holds_on_meshes_with_cracks_slivers_doubled_triangles_and_mixed_winding) {
    expect_promise((trial){.form = AS_MESH, .flawed = true}, 12);
}

TEST(the_promise_holds_under_pushes_and_slides) {
    expect_promise((trial){.form = AS_COLLIDERS, .shoved = true}, 8);
    expect_promise((trial){.form = AS_MESH, .flawed = true, .shoved = true}, 8);
}

TEST(the_promise_holds_aboard_boxes_that_move) {
    expect_promise((trial){.form = AS_COLLIDERS, .moving = true}, 6);
}

TEST(the_promise_holds_aboard_a_mesh_that_moves) {
    expect_promise((trial){.form = AS_MESH, .moving = true}, 6);
}

TEST(the_same_brains_break_it_without_the_guard) {
    int32_t levels = test_trials(3);
    assert_at_least(try_levels((trial){.form = AS_MESH, .flags = CAS_AGENT_NO_GUARD}, levels).broken, mini(levels, 3));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_promise_holds_on_boxes),
        cmocka_unit_test(the_promise_holds_on_meshes_with_cracks_slivers_doubled_triangles_and_mixed_winding),
        cmocka_unit_test(the_promise_holds_under_pushes_and_slides),
        cmocka_unit_test(the_promise_holds_aboard_boxes_that_move),
        cmocka_unit_test(the_promise_holds_aboard_a_mesh_that_moves),
        cmocka_unit_test(the_same_brains_break_it_without_the_guard),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
