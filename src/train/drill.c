// Playing a drill, and what a brain earns in it.
#include "train/drill.h"

#define SEARCH_NODES 8192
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

cas_status cas_drill_open(drill *lesson, const cas_world *world) {
    cas_crowd_def def;
    CAS_TRY(cas_crowd_def_init(&def, sizeof def));
    def.capacity = MAX_CAST;
    def.search_nodes = SEARCH_NODES;
    return cas_crowd_create(world, &def, &lesson->crowd, NULL);
}

cas_status cas_drill_add_pupil(drill *lesson, const cas_agent_def *def, place at, vec2 heading, place goal) {
    cas_crowd *crowd = lesson->crowd;
    cas_agent_def own = *def;
    own.brain = NULL;
    own.flags &= ~(uint32_t)(CAS_AGENT_PAUSED | CAS_AGENT_HOST_MOVES | CAS_AGENT_NO_BRAIN | CAS_AGENT_EXPLORE);
    cas_pose pose = {axes_point(crowd->axes, at.at, at.height), axes_point(crowd->axes, heading, 0.0f)};
    cas_agent_id id;
    CAS_TRY(cas_agent_add(crowd, &own, pose, &id, NULL));
    lesson->pupil_count++;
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

// A pupil that has arrived is out of everyone's way.
static bool retire_if_done(agent *pupil) {
    if (has_mark(pupil, MARK_DONE)) {
        pupil->def.groups = 0;
        pupil->def.avoid_mask = 0;
        pupil->def.flags |= CAS_AGENT_PAUSED;
    }
    return has_mark(pupil, MARK_DONE);
}

void cas_drill_begin(drill *lesson, const cas_brain *brain, int32_t warm_up) {
    cas_crowd *crowd = lesson->crowd;
    give_brain(crowd, brain);
    int32_t budget = crowd->def.search_budget;
    crowd->def.search_budget = MAX_PUPILS * SEARCH_NODES;
    (void)cas_crowd_step(crowd, PLANNING_SECONDS);
    crowd->def.search_budget = budget;
    for (int32_t step = 0; step < warm_up; step++) {
        (void)cas_crowd_step(crowd, lesson->step_seconds);
        for (int32_t index = 0; index < lesson->pupil_count; index++) {
            retire_if_done(&crowd->agents[index]);
        }
    }
    memcpy(lesson->start, crowd->agents, (size_t)crowd->slots.count * sizeof(agent));
}

// From its rim to the nearest thing, as it was before the last step.
static float room_of(const cas_crowd *crowd, int32_t index, float moved) {
    const agent *pupil = &crowd->agents[index];
    const body *me = &crowd->grid.bodies[crowd->grid.places[index]];
    float room = minf(pupil->clearance + moved, FULL_ROOM * pupil->def.radius);
    const body *found[NEIGHBOR_ROOM];
    int32_t count = crowd->find_bodies(&crowd->grid, me->at, me->radius + room, found);
    for (int32_t i = 0; i < count; i++) { // A drill has fewer agents than fit.
        const body *other = found[i];
        if (avoids(me, other)) {
            room = minf(room, v2_distance(other->at, me->at) - me->radius - other->radius);
        }
    }
    return maxf(room / pupil->def.radius, 0.0f);
}

static void count_step(tally *sum, const drill *lesson, int32_t index) {
    const cas_crowd *crowd = lesson->crowd;
    const agent *pupil = &crowd->agents[index];
    float room = room_of(crowd, index, fabsf(pupil->motion.speed) * lesson->step_seconds);
    float closeness = 1.0f - room / FULL_ROOM;
    float turn = pupil->motion.turn_rate / pupil->def.max_turn_rate;
    sum->room += room;
    sum->closeness += closeness * closeness * closeness;
    float pace = pupil->motion.speed / maxf(pupil->def.max_speed, MIN_OPTION);
    sum->haste += pace * pace;
    sum->turning += fabsf(turn);
    sum->jerk += fabsf(turn - sum->last_turn);
    sum->slams += pupil->motion.brake * pupil->motion.brake;
    if (fabsf(turn) > SWING_SHARE) {
        sum->swings += turn * sum->side < 0.0f ? 1.0f : 0.0f;
        sum->side = turn;
    }
    sum->last_turn = turn;
    sum->touched = sum->touched || pupil->activity == CAS_ACTIVITY_OVERLAPPING;
    sum->steps++;
}

static void add_score(cas_trainer_score *score, const drill *lesson, int32_t index, const tally *sum, manner taste) {
    const agent *pupil = &lesson->crowd->agents[index];
    float steps = (float)maxi(sum->steps, 1);
    float seconds = steps * lesson->step_seconds;
    float gained = cas_distance_to_go(&lesson->start[index]) - (sum->arrived ? 0.0f : cas_distance_to_go(pupil));
    float pace = clampf(gained / (maxf(pupil->def.max_speed, MIN_OPTION) * seconds), -1.0f, 1.0f);
    float roughness = (JERK_COST * sum->jerk + TURN_COST * sum->turning + SLAM_COST * sum->slams) / steps +
                      SWING_COST * sum->swings / seconds;
    // A pace below 1 makes haste cost something too, and the best speed is then pace / (1 - pace) of the top one.
    float effort = 0.5f * maxf(1.0f - taste.pace, 0.0f) * sum->haste / steps;
    float share = 1.0f / (float)lesson->pupil_count;
    score->reward += share * (taste.pace * pace - effort - taste.clearance * CLOSE_COST * sum->closeness / steps -
                              taste.smoothness * roughness - (sum->touched ? CONTACT_COST : 0.0f));
    score->arrived += sum->arrived && !sum->touched ? share : 0.0f;
    score->pace += share * pace;
    score->clearance += share * sum->room / steps;
    score->turning += share * sum->turning / steps;
}

cas_trainer_score cas_drill_play(drill *lesson, const cas_brain *brain, manner taste) {
    cas_crowd *crowd = lesson->crowd;
    memcpy(crowd->agents, lesson->start, (size_t)crowd->slots.count * sizeof(agent));
    give_brain(crowd, brain);
    crowd->turns = (crowd_turns){0};
    for (int32_t queue = 0; queue < QUEUE_COUNT; queue++) {
        crowd->searches[queue].now.phase = SEARCH_IDLE;
    }

    tally sums[MAX_PUPILS] = {0};
    int32_t driving = lesson->pupil_count;
    for (int32_t step = 0; step < lesson->step_count && driving > 0; step++) {
        (void)cas_crowd_step(crowd, lesson->step_seconds);
        for (int32_t index = 0; index < lesson->pupil_count; index++) {
            if (!sums[index].arrived) {
                count_step(&sums[index], lesson, index);
                sums[index].arrived = retire_if_done(&crowd->agents[index]);
                driving -= sums[index].arrived;
            }
        }
    }
    cas_trainer_score score = {0};
    for (int32_t index = 0; index < lesson->pupil_count; index++) {
        add_score(&score, lesson, index, &sums[index], taste);
    }
    return score;
}

void cas_drill_close(drill *lesson) {
    cas_crowd_destroy(lesson->crowd);
    cas_world_destroy(lesson->own_world);
    lesson->crowd = NULL;
    lesson->own_world = NULL;
    lesson->pupil_count = 0;
}
