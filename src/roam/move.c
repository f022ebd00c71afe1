// The vehicle: what it can do in one step, and where that takes it. It turns first, and then drives straight.
#include "roam/pilot.h"

// Someone on foot changes direction as fast as their legs allow, wherever they face.
static float top_turn_rate(const agent *self) {
    float rate = self->def.max_turn_rate;
    if (has_flag(self, CAS_AGENT_SIDESTEP)) {
        rate =
            maxf(rate, self->def.max_accel / maxf(fabsf(self->motion.speed), 0.01f * self->def.max_speed + CAS_TINY));
    }
    return rate;
}

static float turn_towards(const cas_agent_def *def, vec2 local, float rate, float seconds) {
    float most = rate * seconds;
    return flush_tiny(clampf(cas_angle_of(local) * minf(turn_gain(def, rate) * seconds, 1.0f), -most, most));
}

void cas_drive(const agent *self, float seconds, command *order) {
    const cas_agent_def *def = &self->def;
    float rate = top_turn_rate(self);
    vec2 local = v2_unrotate(self->wish.course, self->motion.heading);

    // A turn through an angle swings (1 - cos) times its radius wide, so a sharp one is taken slowly.
    float turn_radius = self->wish.leeway * 0.5f * maxf(1.0f + local.x, 0.0f) / maxf(1.0f - local.x, 1e-6f);
    float cornering = rate * maxf(turn_radius, def->min_turn_radius);
    float wanted = clampf(self->wish.speed, -minf(cornering, def->max_reverse), minf(cornering, def->max_speed));

    // It comes to a stop before it changes direction.
    float sign = (self->motion.speed != 0.0f ? self->motion.speed : wanted) < 0.0f ? -1.0f : 1.0f;
    float now = fabsf(self->motion.speed);
    float speed = clampf(sign * wanted, maxf(now - def->max_brake * seconds, 0.0f), now + def->max_accel * seconds);
    float turn = turn_towards(def, local, rate, seconds);
    if (def->min_turn_radius > 0.0f) {
        float most = speed * seconds / def->min_turn_radius;
        turn = flush_tiny(clampf(turn, -most, most));
    }
    order->turn = turn;
    order->speed = sign * flush_tiny(speed);
    order->heading = turned(self->motion.heading, turn);
}

static float turn_to_face(agent *self, float seconds) {
    motion *now = &self->motion;
    vec2 way = self->wish.speed > 0.0f ? v2_sub(self->wish.aim, now->here.at) : now->facing;
    vec2 wanted = v2_unit_or(self->errand.facing, way);
    float turn = turn_towards(&self->def, v2_unrotate(wanted, now->facing), self->def.max_turn_rate, seconds);
    now->facing = turned(now->facing, turn);
    return turn;
}

void cas_move(const cas_crowd *crowd, agent *self, const command *order, float seconds) {
    motion *now = &self->motion;
    float per_second = 1.0f / seconds;
    float slowing = (fabsf(now->speed) - fabsf(order->speed)) * per_second / self->def.max_brake;
    now->brake = flush_tiny(clampf(slowing, 0.0f, 1.0f));
    now->speed = order->speed;
    now->heading = order->heading;
    if (has_flag(self, CAS_AGENT_SIDESTEP)) {
        now->turn_rate = turn_to_face(self, seconds) * per_second;
    } else {
        now->turn_rate = order->turn * per_second;
        now->facing = now->heading;
    }

    float stride = order->speed * seconds;
    self->clearance = maxf(self->clearance - crowd->level.top_speed * seconds, 0.0f);
    if (has_flag(self, CAS_AGENT_HOST_MOVES)) {
        return;
    }
    self->clearance -= fabsf(stride);
    vec2 next = v2_flush(within_limits(v2_step(now->here.at, now->heading, stride)));
    if (has_flag(self, CAS_AGENT_FOLLOW_GROUND)) {
        view sight;
        cas_view_open(&sight, crowd->world, &self->def, now->here, 0.0f);
        now->here.height = cas_ground_height(&sight, next, fabsf(stride));
    }
    now->here.at = next;
}
