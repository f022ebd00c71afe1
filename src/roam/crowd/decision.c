// A decision: the agent looks round and renews its desired velocity. schedule.h says how often. Driving and the guard
// run at every step.
#include "mlp/brain.h"
#include "roam/crowd/crowd.h"

// An agent whose way is free puts its next decision off until it could have driven a share of that way.
#define FREE_SHARE 0.4f
#define TURNING_FREE_SHARE 0.2f // While it has yet to come round to its course,
#define ON_COURSE 0.95f         // within this cosine.
#define CROWD_SHARE 0.75f       // Of those, where others soon get in the way.

// Its way counts as longer than to a point that it will only pass, and as shorter than to the end, where it must brake.
#define PAST_AIM 1.6f
#define SHORT_OF_END 0.75f

#define STANDSTILL 0.15f   // Below this share of the speed that it wants, an agent says what holds it
#define HELD_SECONDS 0.25f // after so long a stall.

// What a decision's context points to.
typedef struct surroundings {
    view sight;
    moving_obstacles moving;
    neighbor_list neighbors;
    area_view areas;
    bool areas_near;
} surroundings;

typedef struct decision {
    stage_outcomes outcomes;
    float free_distance; // How far the agent may drive before the next, if that is more than usual.
} decision;

float cas_sensor_range(const cas_crowd *crowd, const agent *self) {
    return cas_brain_def_of(brain_of(crowd, self))->sensor_range * sight_range(&self->def);
}

float cas_view_reach(const cas_agent_def *def, vec2 at, float range) {
    return range + 1.01f * (swept_radius(def, at) + comfortable_room(def));
}

void cas_look_round(view *sight, place here, float range) {
    const cas_agent_def *def = sight->def;
    view_limit_climb(sight, stopping_distance(def, def->max_speed));
    cas_view_move(sight, here, cas_view_reach(def, here.at, range));
}

static void survey_surroundings(const cas_crowd *crowd, agent *self, const agent_body *me, float range,
                                surroundings *around) {
    const cas_agent_def *def = &self->def;
    const motion *now = &self->vehicle.motion;
    view_from_vehicle(&around->sight, &self->vehicle, def, &crowd->level);
    cas_look_round(&around->sight, now->here, range);
    cas_vehicle_note_level(&self->vehicle, &around->sight, &crowd->level);

    around->moving.count = 0;
    around->sight.moving = &around->moving;
    cas_view_find_movers(&around->sight, range / maxf(def->max_speed, CAS_TINY), &around->moving);
    cas_find_neighbors(&crowd->grid, crowd->level.simd, me, now->heading, range, &around->neighbors, &around->moving);
    open_areas(&around->areas, crowd->world, def, now->here.height, NULL);
    around->areas_near = cas_areas_focus(&around->areas, square_round(me->at, maxf(range, sight_range(def))));
}

static void step_aside(const decision_context *context, agent *self, aim_point aim) {
    self->steer = (steer_state){.desired = cas_step_aside(context, &self->recover, aim), .aim = aim.point};
}

static void stand_still(agent *self) {
    desire_stop(&self->steer, &self->vehicle.motion);
    self->steer.outputs = (cas_steering){0.0f, 0.0f, 1.0f};
    cas_goal_wait(&self->goal);
    cas_recover_wait(&self->recover);
}

static float free_distance(const decision_context *context, const agent *self, const guidance *guide,
                           float free_ahead) {
    aim_point aim = guide->aim;
    if (context->moving->count > 0 || context->areas_near || self->goal.stalled > 0.0f) {
        return 0.0f;
    }
    vec2 heading = context->motion->heading;
    bool on_course = minf(v2_dot(self->steer.desired.course, heading), v2_dot(aim.direction, heading)) > ON_COURSE;
    float share = (on_course ? FREE_SHARE : TURNING_FREE_SHARE) * (is_in_crowd(context) ? CROWD_SHARE : 1.0f);
    return share * minf(free_ahead, minf(PAST_AIM * aim.distance, SHORT_OF_END * guide->remaining));
}

static hindrance find_holder(const decision_context *context, const agent *self, const guidance *guide) {
    if (self->goal.stalled < HELD_SECONDS || fabsf(context->motion->speed) > STANDSTILL * guide->top_speed) {
        return HINDRANCE_NONE;
    }
    // With a path, a wall ahead is only one that it has yet to turn away from.
    hindrance holder = cas_find_holder(context, guide->aim.direction);
    bool turning = has_path(&self->goal.path) && self->goal.stalled < patience_of(&self->def);
    return holder == HINDRANCE_OBSTACLE && turning ? HINDRANCE_NONE : holder;
}

static void steer(const cas_crowd *crowd, const decision_context *context, agent *self, const guidance *guide,
                  float top_speed, decision *made) {
    steer_request request = steer_request_for(crowd, self, guide);
    self->remote.bend = guide->bend;
    self->remote.top_speed = guide->top_speed;
    steer_result steered = cas_steer(context, &request);
    if (cas_stop_circling(context, &self->recover, &self->goal, guide, steered.free_ahead)) {
        steered.desired.course = guide->aim.direction;
    }
    steered.desired.speed = minf(steered.desired.speed, top_speed);
    steered.desired.course = cas_course_among_areas(context, &self->goal, guide, steered.desired.course);
    desired_velocity desired =
        cas_three_point_turn(context, &self->recover, &self->goal, steered.desired, self->guard.halted);
    self->steer = (steer_state){desired, guide->aim.point, steered.outputs};
    made->outcomes.holder = find_holder(context, self, guide);
    made->outcomes.swerve = steered.swerve;
    made->free_distance = free_distance(context, self, guide, steered.free_ahead);
}

static drive_intent join_group(const cas_crowd *crowd, const decision_context *context, agent *self, guidance *guide) {
    goal_state *goal = &self->goal;
    bool comes_to_rest =
        has_settled(goal) || (!is_moving(goal, &self->def) &&
                              (goal->kind == CAS_GOAL_PURSUE || (goal->kind == CAS_GOAL_ARRIVE && on_last_leg(goal))));
    gathering_outcome outcome = comes_to_rest && guide->top_speed > 0.0f
                                    ? cas_gather(context, goal, guide, (settled_goals){goal_point_of, crowd->agents})
                                    : GATHERING_APPROACHES;
    if (outcome == GATHERING_RESTS) {
        follow_goal(self, cas_goal_rest(goal, &self->def, context->motion));
        guide->top_speed = 0.0f;
    }
    return outcome == GATHERING_APPROACHES && !has_settled(goal) ? DRIVE_INSISTS : DRIVE_GENTLY;
}

// The speed that those ahead of it allow.
static float wait_for_others(const decision_context *context, agent *self, const guidance *guide) {
    cas_take_turns(context, &self->recover, guide);
    if (guide->top_speed == 0.0f || holds_back(&self->recover)) {
        return 0.0f;
    }
    return cas_speed_in_line(context, &self->recover, guide->aim.direction);
}

static decision pursue_goal(const cas_crowd *crowd, const decision_context *context, agent *self, float allowed_speed) {
    target_choice target = cas_choose_target(context, &self->goal);
    follow_goal(self, target.change);
    guidance guide = cas_guide(context, &self->goal, minf(target.top_speed, allowed_speed), target.keep);
    drive_intent drive = join_group(crowd, context, self, &guide);
    decision made = {.outcomes = {.target = target.status, .way = guide.status}};
    if (has_flag(&self->def, CAS_AGENT_EXPLORE)) {
        diversion perturbed = cas_explore(context, &self->recover, &self->goal, &guide);
        guide.aim = perturbed.taken ? perturbed.aim : guide.aim;
        made.outcomes.exploring = perturbed.taken;
    }
    cas_time_stall(context, &self->goal, &guide);
    float top_speed = wait_for_others(context, self, &guide);
    diversion to_side = cas_keep_right(context, &guide);
    guide.aim = to_side.taken ? to_side.aim : guide.aim;

    diversion aside = cas_give_way(context, &self->recover, &self->goal, &guide, self->steer.aim,
                                   top_speed > 0.0f ? drive : DRIVE_WAITS);
    diversion back = cas_back_off(context, &self->recover, &self->goal, self->steer.aim, self->guard.halted);
    if (aside.taken) {
        cas_goal_make_room(&self->goal);
        if (aside.for_good) {
            cas_goal_give_up_place(&self->goal, &self->def, context->motion);
        }
        step_aside(context, self, aside.aim);
    } else if (back.taken) {
        made.outcomes.holder =
            cas_find_holder(context, guide.aim.direction) == HINDRANCE_AGENT ? HINDRANCE_AGENT : HINDRANCE_NONE;
        step_aside(context, self, back.aim);
    } else if (top_speed > 0.0f) {
        steer(crowd, context, self, &guide, top_speed, &made);
    } else {
        made.outcomes.way = guide.top_speed > 0.0f && guide.status != WAY_BLOCKED ? WAY_QUEUING : guide.status;
        self->steer.aim = guide.aim.point;
        self->steer.desired.leeway = guide.leeway;
        stand_still(self);
        if (self->goal.kind == CAS_GOAL_PURSUE && self->goal.gathered && self->def.min_turn_radius == 0.0f) {
            self->steer.desired.course = guide.aim.direction; // It faces its quarry.
        }
    }
    made.outcomes.recovery = (recover_mode)self->recover.mode;

    if (context->moving->count > 0 && !has_flag(&self->def, CAS_AGENT_NO_GUARD)) {
        dodge_result dodged = cas_dodge(context, self->steer.desired, self->goal.stalled);
        self->steer.desired = dodged.desired;
        made.outcomes.dodge = dodged.kind;
    }
    return made;
}

static decision run_stages(const cas_crowd *crowd, const decision_context *context, agent *self, float allowed_speed) {
    if (is_immobile(self) || is_pushed(self)) {
        cas_leave_queue(&self->goal);
        self->goal.gathered = false;
        stand_still(self);
        cas_recover_pause(&self->recover);
        return (decision){.outcomes.paused = true};
    }
    diversion out = cas_escape(context, &self->recover, self->steer.aim);
    if (out.taken) {
        cas_leave_queue(&self->goal);
        cas_goal_evict(&self->goal, &self->def, (place){out.aim.point, context->motion->here.height});
        step_aside(context, self, out.aim);
        return (decision){.outcomes.recovery = (recover_mode)self->recover.mode};
    }
    if (has_flag(&self->def, CAS_AGENT_NO_RETURN)) {
        cas_goal_give_up_place(&self->goal, &self->def, context->motion);
    }
    return pursue_goal(crowd, context, self,
                       self->goal.pace > 0.0f ? minf(allowed_speed, self->goal.pace) : allowed_speed);
}

void cas_decide(const cas_crowd *crowd, agent *self, const agent_body *me, float step_seconds) {
    schedule_state *schedule = &self->schedule;
    if (schedule->put_down) {
        cas_vehicle_land(&self->vehicle, &self->def, &crowd->level);
    }
    if (has_flag(&self->def, CAS_AGENT_FOLLOW_GROUND) && has_flag(&self->def, CAS_AGENT_HOST_MOVES)) {
        cas_vehicle_feel_ground(&self->vehicle, &self->def, &crowd->level);
    }
    if (self->goal.path.next != NO_CORNER) { // The guide will want it.
        prefetch(&crowd->level.corners->corners[self->goal.path.next]);
    }
    float range = cas_sensor_range(crowd, self);
    surroundings around;
    survey_surroundings(crowd, self, me, range, &around);
    random_source random = {crowd->def.seed, me->index, schedule->draws};
    transient_view seen;
    const transient_source *transients = open_transients(crowd, (int32_t)me->index, &seen);
    decision_context context = {.def = &self->def,
                                .motion = &self->vehicle.motion,
                                .me = me,
                                .level = &crowd->level,
                                .grid = &crowd->grid,
                                .neighbors = &around.neighbors,
                                .moving = &around.moving,
                                .transients = transients,
                                .transients_near =
                                    transients && cas_transients_among(&seen, &around.neighbors, &around.moving),
                                .areas = &around.areas,
                                .areas_near = around.areas_near,
                                .sight = &around.sight,
                                .random = &random,
                                .seconds = maxf(decision_period(&self->def), step_seconds),
                                .elapsed = maxf(schedule->elapsed, step_seconds),
                                .range = range,
                                .clearance = self->vehicle.clearance};
    float lead = 2.0f * context.seconds; // The next decision may come most of a step late.
    float allowed = cas_speed_among_areas(&context, self->vehicle.motion.heading, self->vehicle.motion.speed, lead);
    decision made = run_stages(crowd, &context, self, allowed);
    desired_velocity *desired = &self->steer.desired;
    allowed = minf(allowed, cas_speed_among_areas(&context, desired->course, desired->speed, lead));
    desired->speed = clampf(desired->speed, -allowed, allowed);
    self->status = cas_derive_activity(&made.outcomes);
    if (desired->speed > 0.0f) {
        cas_vehicle_look_ahead(&self->vehicle, &around.sight, desired->course, range);
    }

    schedule_next(schedule, &self->def, made.free_distance, step_seconds);
    self->vehicle.unmapped |= (uint32_t)around.sight.work.missed;
    schedule->draws = random.draws;
    schedule->casts = (uint16_t)mini(around.sight.work.casts, UINT16_MAX);
}
