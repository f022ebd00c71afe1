// Driving: the turn and speed that follow a desired velocity within the vehicle's limits, a vector of agents at a time.
#include "nav/wide_vec2.h"
#include "roam/vehicle/vehicle.h"

// The parts of a vector of drivers.
typedef struct wide_drivers {
    wide_sources defs;
    wide_sources motions;
    wide_sources desires;
} wide_drivers;

// Someone on foot changes direction as fast as their legs allow, wherever they face.
static inline float top_turn_rate(const cas_agent_def *def, const motion *now) {
    float rate = def->max_turn_rate;
    if (has_flag(def, CAS_AGENT_SIDESTEP)) {
        rate = maxf(rate, def->max_accel / maxf(fabsf(now->speed), 0.01f * def->max_speed + CAS_TINY));
    }
    return rate;
}

static inline vf within(vf value, vf most) {
    return vf_flush(vf_clamp(value, vf_negate(most), most));
}

// `course` is as the agent sees it. A turn through an angle swings (1 - cos) times its radius wide, so a sharp one is
// taken slowly.
static inline vf wanted_speed(const wide_drivers *agents, wide2 course, vf rate) {
    vf one = vf_set(1.0f);
    vf swing = vf_mul(vf_mul(GATHER(&agents->desires, desired_velocity, leeway), vf_set(0.5f)),
                      vf_max(vf_add(one, course.x), vf_set(0.0f)));
    vf turn_radius = vf_div(swing, vf_max(vf_sub(one, course.x), vf_set(1e-6f)));
    vf cornering = vf_mul(rate, vf_max(turn_radius, GATHER(&agents->defs, cas_agent_def, min_turn_radius)));
    return vf_clamp(GATHER(&agents->desires, desired_velocity, speed),
                    vf_negate(vf_min(cornering, GATHER(&agents->defs, cas_agent_def, max_reverse))),
                    vf_min(cornering, GATHER(&agents->defs, cas_agent_def, max_speed)));
}

// It comes to a stop before it changes direction.
static inline vf next_speed(const wide_drivers *agents, vf wanted, vf seconds) {
    vf zero = vf_set(0.0f);
    vf speed = GATHER(&agents->motions, motion, speed);
    vf now = vf_abs(speed);
    vf sign = vf_select(vf_less(vf_select(vf_less(zero, now), speed, wanted), zero), vf_set(-1.0f), vf_set(1.0f));
    vf slowest = vf_max(vf_sub(now, vf_mul(GATHER(&agents->defs, cas_agent_def, max_brake), seconds)), zero);
    vf fastest = vf_mul_add(GATHER(&agents->defs, cas_agent_def, max_accel), seconds, now);
    return vf_mul(sign, vf_flush(vf_clamp(vf_mul(sign, wanted), slowest, fastest)));
}

// As turn_gain().
static inline vf gain_of(const wide_drivers *agents, vf rate) {
    vf lag = vf_mul(vf_set(TURN_LAG), GATHER(&agents->defs, cas_agent_def, radius));
    vf nimble = vf_max(vf_div(GATHER(&agents->defs, cas_agent_def, max_speed), lag), vf_div(rate, vf_set(CAS_PI)));
    return vf_min(vf_div(rate, vf_set(FULL_TURN_ANGLE)), nimble);
}

static inline vf next_turn(const wide_drivers *agents, wide2 course, vf rate, vf speed, vf seconds) {
    vf share = vf_min(vf_mul(gain_of(agents, rate), seconds), vf_set(1.0f));
    vf turn = within(vf_mul(wide2_angle(course), share), vf_mul(rate, seconds));
    vf circle = GATHER(&agents->defs, cas_agent_def, min_turn_radius);
    vf full_lock = vf_div(vf_mul(vf_abs(speed), seconds), vf_max(circle, vf_set(CAS_TINY)));
    return vf_select(vf_less(vf_set(0.0f), circle), within(turn, full_lock), turn);
}

// As cas_turned().
static inline wide2 wide2_turned(wide2 heading, vf turn) {
    vf one = vf_set(1.0f);
    vf square = vf_mul(turn, turn);
    vf cosine = vf_sub(one, vf_mul(square, vf_sub(vf_set(0.5f), vf_mul(square, vf_set(1.0f / 24)))));
    vf sine = vf_mul(turn, vf_sub(one, vf_mul(square, vf_sub(vf_set(1.0f / 6), vf_mul(square, vf_set(1.0f / 120))))));
    wide2 next = wide2_rotate(heading, (wide2){cosine, sine});
    return wide2_flush(wide2_scale(next, vf_sub(vf_set(1.5f), vf_mul(vf_set(0.5f), wide2_dot(next, next)))));
}

void CAS_KERNEL(cas_drive)(const driver *drivers, int32_t count, float seconds, command *orders) {
    for (int32_t first = 0; first < count; first += VF_WIDTH) {
        wide_drivers agents;
        float rates[VF_WIDTH];
        for (int32_t element = 0; element < VF_WIDTH; element++) {
            const driver *one = &drivers[item_in_element(first, element, count)];
            agents.defs.items[element] = (const char *)one->def;
            agents.motions.items[element] = (const char *)one->motion;
            agents.desires.items[element] = (const char *)one->desired;
            rates[element] = top_turn_rate(one->def, one->motion);
        }
        vf rate = vf_load(rates);
        wide2 heading = GATHER2(&agents.motions, motion, heading);
        wide2 course = wide2_unrotate(GATHER2(&agents.desires, desired_velocity, course), heading);
        vf speed = next_speed(&agents, wanted_speed(&agents, course, rate), vf_set(seconds));
        vf turn = next_turn(&agents, course, rate, speed, vf_set(seconds));

        float turns[VF_WIDTH];
        float speeds[VF_WIDTH];
        float x[VF_WIDTH];
        float y[VF_WIDTH];
        vf_store(turns, turn);
        vf_store(speeds, speed);
        wide2_store(x, y, wide2_turned(heading, turn));
        for (int32_t element = 0; element < mini(count - first, VF_WIDTH); element++) {
            bool small = turns[element] * turns[element] < SMALL_TURN_SQUARED;
            vec2 next = small ? (vec2){x[element], y[element]}
                              : cas_turned(drivers[first + element].motion->heading, turns[element]);
            orders[first + element] = (command){turns[element], speeds[element], next};
        }
    }
}
