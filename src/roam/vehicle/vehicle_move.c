// Moving: where a command takes the vehicle. It turns first, and then drives straight.
#include "base/assertion.h"
#include "roam/vehicle/vehicle.h"

vec2 cas_turned(vec2 heading, float turn) {
    float square = turn * turn;
    vec2 small = {1.0f - square * (0.5f - square * (1.0f / 24)),
                  turn * (1.0f - square * (1.0f / 6 - square * (1.0f / 120)))};
    vec2 next = v2_rotate(heading, square < SMALL_TURN_SQUARED ? small : cas_direction_of(turn));
    return v2_flush(v2_scale(next, 1.5f - 0.5f * v2_dot(next, next))); // One Newton step keeps its length at one.
}

static float turn_to_face(vehicle_state *vehicle, const cas_agent_def *def, const vec2 *aim, float seconds) {
    motion *now = &vehicle->motion;
    vec2 way = aim ? v2_sub(*aim, now->here.at) : now->facing;
    vec2 wanted = v2_unit_or(vehicle->ordered_facing, way);
    float share = minf(turn_gain(def) * seconds, 1.0f);
    float most = def->max_turn_rate * seconds;
    float turn = flush_tiny(clampf(cas_angle_of(v2_unrotate(wanted, now->facing)) * share, -most, most));
    now->facing = cas_turned(now->facing, turn);
    return turn;
}

static void follow_ground(vehicle_state *vehicle, const cas_agent_def *def, const level_facts *level, vec2 next,
                          float seconds) {
    motion *now = &vehicle->motion;
    float run = fabsf(now->speed) * seconds;
    vehicle->level_reach = maxf(vehicle->level_reach - run, 0.0f);
    bool rests = run == 0.0f && vehicle->revision == level->revision && level->top_speed == 0.0f && !level->hosted;
    if (!rests && !is_on_level_ground(vehicle, level, def->radius) &&
        place_in_strip(vehicle, level, next) >= minf(vehicle->strip.length, vehicle->strip.level_length)) {
        view sight;
        view_from_vehicle(&sight, vehicle, def, level);
        cas_ground_follow(&sight, &now->here, &vehicle->ground, next, maxf(def->max_speed * seconds, run));
    }
}

void cas_move(vehicle_state *vehicle, const cas_agent_def *def, const level_facts *level, const command *order,
              const vec2 *aim, float seconds) {
    motion *now = &vehicle->motion;
    float per_second = 1.0f / seconds;
    CAS_ASSERT(seconds > 0.0f && def->max_brake > 0.0f);
    float slowing = (fabsf(now->speed) - fabsf(order->speed)) * per_second / def->max_brake;
    now->brake = flush_tiny(minf(0.5f * (slowing + fabsf(slowing)), 1.0f)); // clampf() would branch on the sign.
    now->speed = order->speed;
    now->heading = order->heading;
    if (has_flag(def, CAS_AGENT_SIDESTEP)) {
        now->turn_rate = turn_to_face(vehicle, def, aim, seconds) * per_second;
    } else {
        now->turn_rate = order->turn * per_second;
        now->facing = now->heading;
    }

    float stride = order->speed * seconds;
    vehicle->clearance = maxf(vehicle->clearance - level->top_speed * seconds, 0.0f);
    vehicle->strip.length = maxf(vehicle->strip.length - level->top_speed * seconds, 0.0f);
    if (has_flag(def, CAS_AGENT_HOST_MOVES)) {
        return;
    }
    vehicle->clearance -= fabsf(stride);
    vec2 next = v2_flush(within_limits(v2_step(now->here.at, now->heading, stride)));
    if (has_flag(def, CAS_AGENT_FOLLOW_GROUND)) {
        follow_ground(vehicle, def, level, next, seconds);
    }
    CAS_ASSERT(isfinite(next.x) && isfinite(next.y) && isfinite(now->here.height));
    now->here.at = next;
}
