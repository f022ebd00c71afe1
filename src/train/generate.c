// Makes up episodes. Lengths here are in radii of the episode's vehicle, and most learners drive along +x.
#include "base/random.h"
#include "train/episode.h"

#define FIELD_LENGTH 40.0f
#define FIELD_WIDTH 15.0f // To either side.
#define LONERS 5          // Learners that cross a field at once, unseen by each other.
#define LONER_STEPS 170
#define CROWD_STEPS 360

typedef enum layout { CLUTTER, POSTS, MOVING_OBSTACLES, RING, CORRIDOR, DOOR, CROSSING } layout;

typedef struct recipe {
    layout kind;
    uint32_t flags; // Stages are switched off in some episodes, so that the brain cannot lean on them.
    bool car;
} recipe;

static const recipe recipes[EPISODE_KINDS] = {
    {CLUTTER, 0, false},
    {RING, 0, false},
    {POSTS, CAS_AGENT_NO_DETOUR, false},
    {CORRIDOR, 0, false},
    {POSTS, CAS_AGENT_NO_GUARD, false},
    {MOVING_OBSTACLES, CAS_AGENT_NO_GUARD, false},
    {CLUTTER, 0, true},
    {CROSSING, 0, false},
    {POSTS, 0, false},
    {DOOR, 0, false},
    {CLUTTER, CAS_AGENT_NO_GUARD, false},
    {RING, 0, false},
};

typedef struct builder {
    episode *run;
    cas_agent_def def;
    uint64_t *random;
    cas_status status; // The first failure.
} builder;

static float between(const builder *make, float low, float high) {
    return random_between(make->random, low, high);
}

static vec2 anywhere(const builder *make, vec2 low, vec2 high) {
    float x = between(make, low.x, high.x);
    return (vec2){x, between(make, low.y, high.y)};
}

static void note(builder *make, cas_status status) {
    make->status = make->status == CAS_OK ? status : make->status;
}

static void add_shape(builder *make, cas_shape shape) {
    note(make, cas_collider_add(make->run->own_world, NULL, shape, NULL));
}

static cas_vec3 raised(const builder *make, vec2 point, float share) {
    return (cas_vec3){point.x * make->def.radius, point.y * make->def.radius, share * make->def.height};
}

static void add_post(builder *make, vec2 center, float radius) {
    add_shape(make,
              cas_shape_capsule(raised(make, center, 0.0f), raised(make, center, 1.0f), radius * make->def.radius));
}

static void add_box(builder *make, vec2 center, vec2 half, float angle) {
    vec2 turn = cas_direction_of(0.5f * angle);
    add_shape(make, cas_shape_box(raised(make, center, 0.5f), raised(make, half, 1.0f),
                                  (cas_quat){0.0f, 0.0f, turn.y, turn.x}));
}

static void add_sides(builder *make, float half_width) {
    add_box(make, (vec2){0.0f, half_width + 0.5f}, (vec2){2.0f * FIELD_LENGTH, 0.5f}, 0.0f);
    add_box(make, (vec2){0.0f, -half_width - 0.5f}, (vec2){2.0f * FIELD_LENGTH, 0.5f}, 0.0f);
}

// It starts up to `askew` radians off the way to its goal.
static void add_learner(builder *make, vec2 start, vec2 goal, float askew) {
    vec2 heading = cas_turned(v2_unit_or(v2_sub(goal, start), (vec2){1.0f, 0.0f}), between(make, -askew, askew));
    place from = {v2_scale(start, make->def.radius), 0.0f};
    note(make, cas_episode_add_learner(make->run, &make->def, from, heading,
                                       (place){v2_scale(goal, make->def.radius), 0.0f}));
}

static void add_loners(builder *make, float askew) {
    make->def.groups = 0;
    make->run->step_count = LONER_STEPS;
    add_sides(make, FIELD_WIDTH);
    for (int32_t i = 0; i < LONERS; i++) {
        vec2 sides = anywhere(make, (vec2){-10.0f, -10.0f}, (vec2){10.0f, 10.0f});
        add_learner(make, (vec2){0.0f, sides.x}, (vec2){FIELD_LENGTH, sides.y}, askew);
    }
}

static vec2 in_field(const builder *make) {
    return anywhere(make, (vec2){8.0f, -FIELD_WIDTH}, (vec2){FIELD_LENGTH - 8.0f, FIELD_WIDTH});
}

static void lay_clutter(builder *make) {
    int32_t count = make->def.min_turn_radius > 0.0f ? 6 : 8 + random_below(make->random, 14);
    for (int32_t i = 0; i < count; i++) {
        vec2 center = in_field(make);
        vec2 size = anywhere(make, (vec2){0.1f, 0.05f}, (vec2){4.0f, 2.5f});
        if (i % 3 == 0) {
            add_post(make, center, size.y);
        } else {
            add_box(make, center, (vec2){size.x, i % 3 == 1 ? size.y : 0.05f}, between(make, 0.0f, CAS_PI));
        }
    }
    add_loners(make, 1.5f);
}

// Clumps of thin posts, with narrow ways between them.
static void lay_posts(builder *make) {
    int32_t clumps = 14 + random_below(make->random, 22);
    for (int32_t clump = 0; clump < clumps; clump++) {
        vec2 at = in_field(make);
        for (int32_t left = 1 + random_below(make->random, 5); left > 0; left--) {
            add_post(make, at, between(make, 0.15f, 0.5f));
            at = v2_step(at, cas_direction_of(between(make, -CAS_PI, CAS_PI)), 0.9f);
        }
    }
    add_loners(make, 0.3f);
}

static void lay_moving_obstacles(builder *make) {
    add_loners(make, 0.3f);
    float seconds = make->def.radius / maxf(make->def.max_speed, MIN_OPTION); // To drive one radius.
    for (int32_t i = 0; i < 7; i++) {
        // Each is timed to be in the field when the learners are.
        vec2 meeting = in_field(make);
        vec2 direction = cas_direction_of(between(make, -CAS_PI, CAS_PI));
        float pace = between(make, 0.15f, 0.75f);
        vec2 start = v2_step(meeting, direction, -pace * (meeting.x + 3.0f));
        float radius = between(make, 0.5f, 2.2f) * make->def.radius;
        if (start.x > 6.0f) {
            note(make, cas_crowd_add_extra(make->run->crowd, (place){v2_scale(start, make->def.radius), 0.0f}, radius,
                                           make->def.height, v2_scale(direction, pace * make->def.radius / seconds)));
        }
    }
}

static void lay_ring(builder *make) {
    int32_t count = 6 + random_below(make->random, 27);
    float size = between(make, 9.0f, 12.0f) + 0.25f * (float)count;
    for (int32_t i = 0; i < count; i++) {
        vec2 at = v2_scale(cas_direction_of(2.0f * CAS_PI * (float)i / (float)count), size);
        add_learner(make, at, v2_scale(at, -1.0f), 0.05f);
    }
}

// A block of learners that passes through the origin, heading `way`.
static void add_block(builder *make, vec2 way, int32_t rows, int32_t columns) {
    const float spacing = 3.1f;
    for (int32_t i = 0; i < rows * columns; i++) {
        int32_t column = i / rows;
        vec2 at = {-9.0f - spacing * (float)column, spacing * ((float)(i % rows) - 0.5f * (float)(rows - 1))};
        at = v2_add(at, anywhere(make, (vec2){-0.4f, -0.4f}, (vec2){0.4f, 0.4f}));
        add_learner(make, v2_rotate(at, way), v2_rotate((vec2){at.x + 32.0f, at.y}, way), 0.05f);
    }
}

static void lay_blocks(builder *make, layout kind) {
    int32_t rows = 2 + random_below(make->random, 4);
    vec2 second = {-1.0f, 0.0f};
    if (kind == CORRIDOR) {
        add_sides(make, 1.55f * (float)rows + between(make, 0.7f, 1.8f));
    } else if (kind == DOOR) {
        float half = between(make, 1.5f, 3.2f);
        add_box(make, (vec2){0.0f, half + 15.0f}, (vec2){0.5f, 15.0f}, 0.0f);
        add_box(make, (vec2){0.0f, -half - 15.0f}, (vec2){0.5f, 15.0f}, 0.0f);
        if (rows > 3) {
            add_block(make, (vec2){1.0f, 0.0f}, rows, 2);
            return;
        }
        rows = 2;
    } else {
        second = cas_direction_of(between(make, 1.6f, 2.6f));
    }
    add_block(make, (vec2){1.0f, 0.0f}, rows, kind == DOOR ? 2 : 4);
    add_block(make, second, rows, kind == DOOR ? 2 : 4);
}

// A vehicle of radius 1, from a stroller that stops on the spot to a racer that needs eight radii.
static void invent_vehicle(builder *make, bool nimble, bool car) {
    cas_agent_def *def = &make->def;
    float wildness = between(make, 0.0f, 1.0f);
    wildness *= nimble ? 0.3f * wildness : wildness;
    float stop = (0.5f + 7.0f * wildness) * between(make, 0.7f, 1.3f);
    float turn_radius = (0.8f + 4.5f * sqrtf(wildness)) * between(make, 0.6f, 1.1f);
    def->radius = 1.0f;
    def->height = 2.0f;
    def->max_speed = (3.5f + 14.0f * wildness) * between(make, 0.7f, 1.3f);
    def->max_reverse = 0.3f * def->max_speed;
    def->max_brake = def->max_speed * def->max_speed / (2.0f * stop);
    def->max_accel = def->max_brake * between(make, 0.4f, 0.7f);
    def->max_turn_rate = def->max_speed / turn_radius;
    def->min_turn_radius = car ? between(make, 2.5f, 4.5f) : 0.0f;
    def->arrive_radius = car ? 2.5f : 1.0f;
}

cas_status cas_episode_generate(episode *run, const cas_host *host, const cas_agent_def *vehicle, int32_t number,
                                uint64_t *random) {
    recipe plan = recipes[number % EPISODE_KINDS];
    builder make = {.run = run, .status = CAS_OK};
    make.random = random;
    CAS_TRY(cas_agent_def_init(&make.def, sizeof make.def));
    if (vehicle) {
        make.def = *vehicle;
    } else {
        bool nimble = plan.kind != CLUTTER && plan.kind != MOVING_OBSTACLES && random_below(random, 4) > 0;
        invent_vehicle(&make, nimble, plan.car);
    }
    make.def.flags = plan.flags | (make.def.flags & CAS_AGENT_SIDESTEP);
    make.def.collider_mask = CAS_ALL_BITS;
    make.def.groups = 1;
    make.def.avoid_mask = 1;
    // A step for each decision is enough for a loner. Among others, the guard slows agents more the longer the step is.
    run->step_seconds = cas_decision_period(&make.def) * (plan.kind >= RING ? 0.5f : 1.0f);
    run->step_count = CROWD_STEPS;

    cas_world_def world;
    CAS_TRY(cas_world_def_init(&world, sizeof world));
    world.axes = CAS_AXES_Z_UP_RIGHT_HANDED;
    world.host = host;
    CAS_TRY(cas_world_create(&world, &run->own_world, NULL));
    CAS_TRY(cas_episode_open(run, run->own_world));

    static void (*const lay[])(builder *) = {lay_clutter, lay_posts, lay_moving_obstacles, lay_ring};
    if (plan.kind <= RING) {
        lay[plan.kind](&make);
    } else {
        lay_blocks(&make, plan.kind);
    }
    return make.status;
}
