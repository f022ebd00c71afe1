// Plays manoeuvres forward in coarse ticks, with the vehicle's limits, while moving obstacles keep their velocities.
#include "nav/wide_vec2.h"
#include "roam/guard/dodge.h"

#define TICKS 24

// Relative to the origin.
typedef struct wide_motion {
    vf x;
    vf y;
    vf heading_x;
    vf heading_y;
    vf speed;
    vf gone;
} wide_motion;

static inline void change_speed(wide_motion *now, const manoeuvres *plays, vf wanted, vf room, float tick) {
    vf stop = vf_mul(vf_mul(now->speed, now->speed), vf_set(0.5f / plays->brake));
    wanted = vf_select(vf_less(vf_add(now->gone, stop), room), wanted, vf_set(0.0f));
    vf change = vf_sub(wanted, now->speed);
    vmask slowing = vf_less(vf_mul(change, now->speed), vf_set(0.0f));
    vf most = vf_select(slowing, vf_set(plays->brake * tick), vf_set(plays->accel * tick));
    now->speed = vf_flush(vf_add(now->speed, vf_clamp(change, vf_negate(most), most)));
}

static inline void turn_to(wide_motion *now, const manoeuvres *plays, vf course_x, vf course_y, float tick) {
    vf aside = vf_sub(vf_mul(now->heading_x, course_y), vf_mul(now->heading_y, course_x));
    vf ahead = vf_mul_add(now->heading_x, course_x, vf_mul(now->heading_y, course_y));
    vf side = vf_select(vf_less(aside, vf_set(0.0f)), vf_set(-1.0f), vf_set(1.0f));
    vf off = vf_select(vf_less(ahead, vf_set(0.0f)), side, aside);
    vf most = vf_set(plays->turn_rate * tick);
    if (plays->min_turn_radius > 0.0f) {
        most = vf_min(vf_mul(vf_abs(now->speed), vf_set(tick / plays->min_turn_radius)), most);
    }
    vf turn = vf_flush(vf_clamp(vf_mul(off, vf_set(minf(plays->turn_gain * tick, 1.0f))), vf_negate(most), most));
    vf x = vf_sub(now->heading_x, vf_mul(now->heading_y, turn));
    vf y = vf_mul_add(now->heading_x, turn, now->heading_y);
    vf scale = vf_div(vf_set(1.0f), vf_sqrt(vf_mul_add(x, x, vf_mul(y, y))));
    now->heading_x = vf_flush(vf_mul(x, scale));
    now->heading_y = vf_flush(vf_mul(y, scale));
}

static inline vf distance_to(const wide_motion *now, const footprint *shape, vec2 center) {
    vf x = vf_sub(now->x, vf_set(center.x));
    vf y = vf_sub(now->y, vf_set(center.y));
    vf along = vf_mul_add(x, vf_set(shape->axis.x), vf_mul(y, vf_set(shape->axis.y)));
    vf across = vf_sub(vf_mul(y, vf_set(shape->axis.x)), vf_mul(x, vf_set(shape->axis.y)));
    x = vf_sub(vf_abs(along), vf_set(shape->half.x));
    y = vf_sub(vf_abs(across), vf_set(shape->half.y));
    vf inside = vf_min(vf_max(x, y), vf_set(0.0f));
    x = vf_max(x, vf_set(0.0f));
    y = vf_max(y, vf_set(0.0f));
    return vf_add(vf_sqrt(vf_mul_add(x, x, vf_mul(y, y))), vf_sub(inside, vf_set(shape->radius)));
}

void CAS_KERNEL(cas_play_manoeuvres)(manoeuvres *plays, const footprint *moving, int32_t count) {
    float tick = plays->seconds / TICKS;
    vf zero = vf_set(0.0f);
    for (int32_t first = 0; first < FAN_WIDTH; first += VF_WIDTH) {
        wide_motion now = {zero, zero, vf_set(plays->heading.x), vf_set(plays->heading.y), vf_set(plays->start_speed),
                           zero};
        vf danger = zero;
        for (int32_t done = 1; done <= TICKS; done++) {
            vf before = now.speed;
            change_speed(&now, plays, vf_load(plays->speed + first), vf_load(plays->room + first), tick);
            turn_to(&now, plays, vf_load(plays->x + first), vf_load(plays->y + first), tick);
            vf stride = vf_mul(vf_add(before, now.speed), vf_set(0.5f * tick));
            now.x = vf_mul_add(now.heading_x, stride, now.x);
            now.y = vf_mul_add(now.heading_y, stride, now.y);
            now.gone = vf_add(now.gone, vf_abs(stride));

            vf nearest = vf_set(FLT_MAX);
            for (const footprint *shape = moving; shape < moving + count; shape++) {
                vec2 center = v2_step(v2_sub(shape->center, plays->origin), shape->velocity, tick * (float)done);
                nearest = vf_min(distance_to(&now, shape, center), nearest);
            }
            vf depth = vf_max(vf_sub(vf_set(plays->radius + plays->clearance), nearest), zero);
            depth = vf_mul(depth, vf_set(1.0f / plays->clearance));
            float urgency = (float)(TICKS + 1 - done) / TICKS;
            danger = vf_mul_add(vf_mul(depth, depth), vf_set(urgency * urgency), danger);
        }
        vf_store(plays->danger + first, danger);
    }
}
