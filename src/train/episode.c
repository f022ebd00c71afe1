// Playing an episode, and what a brain earns in it.
#include "train/episode.h"

#define SEARCH_NODES 2048
#define SEARCH_BUDGET \
    1000000000                 // No learner waits for a path, so it makes no difference which tiles a play finds built.
#define PLANNING_SECONDS 1e-6f // A step in which agents plan and hardly move.

// Progress at top speed earns 1. Against that:
#define CONTACT_COST 0.5f // For touching anything.
#define CLOSE_COST 0.05f  // For having no room at all. It fades out at FULL_ROOM.
#define JERK_COST 0.25f   // For changing the turn rate by the vehicle's limit at every step.
#define TURN_COST 0.05f   // For turning at that limit.
#define SWING_COST 0.15f  // For each swing a second from one side to the other.
#define SLAM_COST 0.04f   // For braking as hard as it can.
#define FULL_ROOM 3.0f    // In radii.
#define SWING_SHARE 0.15f // Of the top turn rate: less than this is no swing.

typedef struct tally {
    float first_distance;
    float room;
    float closeness;
    float turning;
    float jerk;
    float slams;
    float haste;
    float swings;
    float last_turn;
    float side;
    int32_t steps;
    bool touched;
    bool arrived;
} tally;

cas_status cas_episode_open(episode *run, const cas_world *world) {
    cas_crowd_def def;
    CAS_TRY(cas_crowd_def_init(&def, sizeof def));
    def.capacity = MAX_CAST;
    def.search_nodes = SEARCH_NODES;
    def.search_budget = SEARCH_BUDGET;
    return cas_crowd_create(world, &def, &run->crowd, NULL);
}

cas_status cas_episode_add_learner(episode *run, const cas_agent_def *def, place at, vec2 heading, place goal) {
    cas_crowd *crowd = run->crowd;
    cas_agent_def own = *def;
    own.brain = NULL;
    own.flags &= ~(uint32_t)(CAS_AGENT_PAUSED | CAS_AGENT_HOST_MOVES | CAS_AGENT_NO_BRAIN | CAS_AGENT_EXPLORE);
    cas_pose pose = {axes_point(crowd->axes, at.at, at.height), axes_point(crowd->axes, heading, 0.0f)};
    cas_agent_id id;
    CAS_TRY(cas_agent_add(crowd, &own, pose, &id, NULL));
    run->learner_count++;
    return cas_agent_set_goal(crowd, id, cas_goal_seek(axes_point(crowd->axes, goal.at, goal.height)));
}

cas_status cas_crowd_add_extra(cas_crowd *crowd, place at, float radius, float tall, vec2 velocity) {
    cas_agent_def def;
    CAS_TRY(cas_agent_def_init(&def, sizeof def));
    def.flags = CAS_AGENT_NO_BRAIN | CAS_AGENT_NO_GUARD;
    def.radius = clampf(radius, MIN_OPTION, MAX_OPTION);
    def.height = clampf(tall, MIN_OPTION, MAX_OPTION);
    def.step_height = 0.0f;
    def.max_speed = minf(v2_length(velocity), MAX_OPTION);
    def.max_accel = MAX_OPTION;
    def.max_brake = MAX_OPTION;
    def.collider_mask = 0;
    def.groups = CAS_ALL_BITS;
    def.avoid_mask = 0;
    cas_vec3 along = axes_point(crowd->axes, v2_unit_or(velocity, (vec2){1.0f, 0.0f}), 0.0f);
    cas_agent_id id;
    CAS_TRY(cas_agent_add(crowd, &def, (cas_pose){axes_point(crowd->axes, at.at, at.height), along}, &id, NULL));
    return cas_agent_set_goal(crowd, id, cas_goal_velocity(v3_scale(along, def.max_speed)));
}

static void give_brain(cas_crowd *crowd, const cas_brain *brain) {
    for (int32_t index = 0; index < crowd->slots.count; index++) {
        crowd->agents[index].def.brain = brain;
    }
}

// A learner that has arrived is out of everyone's way.
static bool retire_if_done(agent *learner) {
    if (has_settled(&learner->goal)) {
        learner->def.groups = 0;
        learner->def.avoid_mask = 0;
        learner->def.flags |= CAS_AGENT_PAUSED;
    }
    return has_settled(&learner->goal);
}

void cas_episode_begin(episode *run, const cas_brain *brain, int32_t warm_up) {
    cas_crowd *crowd = run->crowd;
    give_brain(crowd, brain);
    for (int32_t step = 0; step < warm_up; step++) {
        (void)cas_crowd_step(crowd, run->step_seconds);
        for (int32_t index = 0; index < run->learner_count; index++) {
            retire_if_done(&crowd->agents[index]);
        }
    }
    memcpy(run->start, crowd->agents, (size_t)crowd->slots.count * sizeof(agent));
}

// From its rim to the nearest thing, as it was before the last step.
static float room_of(const cas_crowd *crowd, int32_t index, float moved) {
    const agent *learner = &crowd->agents[index];
    const agent_body *me = &crowd->grid.bodies[crowd->grid.places[index]];
    float room = minf(learner->vehicle.clearance + moved, FULL_ROOM * learner->def.radius);
    const agent_body *found[NEIGHBOR_ROOM];
    int32_t count = CAS_PICK_KERNEL(cas_grid_find, crowd->host->simd)(&crowd->grid, me->at, me->radius + room, found);
    for (int32_t i = 0; i < count; i++) { // An episode has fewer agents than fit.
        const agent_body *other = found[i];
        if (avoids(me, other)) {
            room = minf(room, v2_distance(other->at, me->at) - me->radius - other->radius);
        }
    }
    return maxf(room / learner->def.radius, 0.0f);
}

static void count_step(tally *sum, const episode *run, int32_t index) {
    const cas_crowd *crowd = run->crowd;
    const agent *learner = &crowd->agents[index];
    float room = room_of(crowd, index, fabsf(learner->vehicle.motion.speed) * run->step_seconds);
    float closeness = 1.0f - room / FULL_ROOM;
    float turn = learner->vehicle.motion.turn_rate / learner->def.max_turn_rate;
    sum->room += room;
    sum->closeness += closeness * closeness * closeness;
    float pace = learner->vehicle.motion.speed / maxf(learner->def.max_speed, MIN_OPTION);
    sum->haste += pace * pace;
    sum->turning += fabsf(turn);
    sum->jerk += fabsf(turn - sum->last_turn);
    sum->slams += learner->vehicle.motion.brake * learner->vehicle.motion.brake;
    if (fabsf(turn) > SWING_SHARE) {
        sum->swings += turn * sum->side < 0.0f ? 1.0f : 0.0f;
        sum->side = turn;
    }
    sum->last_turn = turn;
    sum->touched = sum->touched || learner->status.activity == CAS_ACTIVITY_OVERLAPPING;
    sum->steps++;
}

static float distance_to_go(const cas_crowd *crowd, int32_t index) {
    const agent *learner = &crowd->agents[index];
    return cas_distance_to_go(&learner->goal, &crowd->nav.map.corners, learner->vehicle.motion.here.at);
}

static void add_score(cas_trainer_score *score, const episode *run, int32_t index, const tally *sum, manner taste) {
    const agent *learner = &run->crowd->agents[index];
    float steps = (float)maxi(sum->steps, 1);
    float seconds = steps * run->step_seconds;
    float gained = sum->first_distance - (sum->arrived ? 0.0f : distance_to_go(run->crowd, index));
    float pace = clampf(gained / (maxf(learner->def.max_speed, MIN_OPTION) * seconds), -1.0f, 1.0f);
    float roughness = (JERK_COST * sum->jerk + TURN_COST * sum->turning + SLAM_COST * sum->slams) / steps +
                      SWING_COST * sum->swings / seconds;
    // A pace below 1 makes haste cost something too, and the best speed is then pace / (1 - pace) of the top one.
    float effort = 0.5f * maxf(1.0f - taste.pace, 0.0f) * sum->haste / steps;
    float share = 1.0f / (float)run->learner_count;
    score->reward += share * (taste.pace * pace - effort - taste.clearance * CLOSE_COST * sum->closeness / steps -
                              taste.smoothness * roughness - (sum->touched ? CONTACT_COST : 0.0f));
    score->arrived += sum->arrived && !sum->touched ? share : 0.0f;
    score->pace += share * pace;
    score->clearance += share * sum->room / steps;
    score->turning += share * sum->turning / steps;
}

cas_trainer_score cas_episode_play(episode *run, const cas_brain *brain, manner taste) {
    cas_crowd *crowd = run->crowd;
    memcpy(crowd->agents, run->start, (size_t)crowd->slots.count * sizeof(agent));
    give_brain(crowd, brain);
    cas_crowd_forget_paths(crowd);
    (void)cas_crowd_step(crowd, PLANNING_SECONDS);

    tally sums[MAX_LEARNERS] = {0};
    for (int32_t index = 0; index < run->learner_count; index++) {
        sums[index].first_distance = distance_to_go(crowd, index);
    }
    int32_t driving = run->learner_count;
    for (int32_t step = 0; step < run->step_count && driving > 0; step++) {
        (void)cas_crowd_step(crowd, run->step_seconds);
        for (int32_t index = 0; index < run->learner_count; index++) {
            if (!sums[index].arrived) {
                count_step(&sums[index], run, index);
                sums[index].arrived = retire_if_done(&crowd->agents[index]);
                driving -= sums[index].arrived;
            }
        }
    }
    cas_trainer_score score = {0};
    for (int32_t index = 0; index < run->learner_count; index++) {
        add_score(&score, run, index, &sums[index], taste);
    }
    return score;
}

void cas_episode_close(episode *run) {
    cas_crowd_destroy(run->crowd);
    cas_world_destroy(run->own_world);
    run->crowd = NULL;
    run->own_world = NULL;
    run->learner_count = 0;
}
