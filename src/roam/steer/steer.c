// Turns what the brain says, or the gap if the brain has led nowhere, into a course and a speed.
#include "roam/steer/steer.h"

#include "mlp/brain.h"
#include "roam/steer/observation.h"

#define TRUST_SECONDS LONG_STALL // After so long a stall, the agent takes the gap whatever its brain says.
#define DODGING_ANGLE 0.25f      // A course this many radians off the aim is a swerve.
#define ROUTE_GAIN 0.5f // The route follower that a brain of rays adds to: share of the top turn rate per radian.

static cas_steering steering_for(float turn, float brake) {
    return (cas_steering){clampf(turn, 0.0f, 1.0f), clampf(-turn, 0.0f, 1.0f), brake};
}

static steer_result take_turn(const decision_context *context, const guidance *guide, cas_steering outputs,
                              float turn) {
    float speed = minf(guide->top_speed, context->def->max_speed * (1.0f - outputs.brake));
    return (steer_result){.desired = {cas_turned(context->motion->heading, turn), speed, guide->leeway},
                          .outputs = outputs};
}

// `swerve` is how far the brain has led the agent off its aim.
static steer_result with_readings(steer_result result, const decision_context *context, const sensor_readings *seen,
                                  float swerve) {
    int32_t aim = seen->walls.count - 1;
    result.free_ahead = free_in(seen, aim);
    if (fabsf(swerve) > DODGING_ANGLE) {
        hindrance traffic = context->neighbors->count > 0 ? HINDRANCE_AGENT : HINDRANCE_MOVING_OBSTACLE;
        result.swerve = seen->traffic.free[aim] < seen->walls.free[aim] ? traffic : HINDRANCE_OBSTACLE;
    }
    return result;
}

// The two turn outputs are shares of the top turn rate, which add to what a route follower wants.
static steer_result steer_by_rays(const decision_context *context, const steer_request *request, float aim_bearing) {
    sensor_readings seen;
    float inputs[CAS_MAX_SENSORS];
    cas_observe_rays(context, request, &seen, inputs);
    cas_steering outputs = cas_brain_decide(request->brain, inputs, context->level->simd);
    float lean = outputs.left - outputs.right;
    float turn = FULL_TURN_ANGLE * clampf(ROUTE_GAIN * clampf(aim_bearing, -1.0f, 1.0f) + lean, -1.0f, 1.0f);
    guidance guide = *request->guide;
    if (has_destination(request->goal)) { // The follower turns so gently that it would circle its goal at full speed.
        float rate = ROUTE_GAIN * FULL_TURN_ANGLE * turn_gain(context->def);
        float radius =
            maxf(widest_turn_to_target(request->goal, context->def, context->motion), context->def->min_turn_radius);
        guide.top_speed = minf(guide.top_speed, 0.7f * rate * minf(radius, CAS_MAX_LENGTH));
    }
    return with_readings(take_turn(context, &guide, outputs, turn), context, &seen, lean);
}

// The two turn outputs are shares of half a turn, from the heading to the course.
static steer_result steer_by_pilot(const decision_context *context, const steer_request *request, float aim_bearing) {
    sensor_readings seen;
    float inputs[MAX_PILOT_INPUTS];
    cas_observe_pilot(context, request, &seen, aim_bearing, inputs);
    int32_t aim = seen.walls.count - 1;
    const float *extras = inputs + 2 * aim;
    cas_steering outputs = request->goal->stalled < TRUST_SECONDS
                               ? cas_brain_decide(request->brain, inputs, context->level->simd)
                               : steering_for(extras[INPUT_GAP_BEARING], extras[INPUT_GAP_SHORTNESS]);
    // A brain may let a few degrees pass, which the way to a place corrects and a bare direction never does.
    bool drifts = !has_destination(request->goal) && free_in(&seen, aim) >= context->range;
    float turn = CAS_PI * (drifts ? extras[INPUT_GAP_BEARING] : outputs.left - outputs.right);
    return with_readings(take_turn(context, request->guide, outputs, turn), context, &seen, turn - aim_bearing);
}

steer_result cas_steer(const decision_context *context, const steer_request *request) {
    float aim_bearing = bearing_of(context->motion, request->guide->aim.direction);
    if (has_flag(context->def, CAS_AGENT_NO_BRAIN)) {
        return take_turn(context, request->guide, steering_for(aim_bearing / CAS_PI, 0.0f), aim_bearing);
    }
    if (cas_brain_def_of(request->brain)->inputs == CAS_INPUTS_RAYS) {
        return steer_by_rays(context, request, aim_bearing);
    }
    return steer_by_pilot(context, request, aim_bearing);
}
