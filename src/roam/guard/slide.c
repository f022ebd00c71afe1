// A slide goes in legs of up to a radius. Each goes straight on until it meets something, and then takes the direction
// that gains most along the wanted one. That is found by sweeping, since ledges and the host's casts give no normal to
// rely on. The sweeps are the guard's own, so a body slides only where it could have walked.
#include "roam/guard/slide.h"

#define LEAST_GAIN 0.01f // As a share of the leg. A body that gains less has stopped.

// Directions are tried all over the forward half, and then between the best one and the next that is more direct.
#define COARSE_ANGLE (CAS_PI / FAN_WIDTH)
#define FINE_ANGLE (COARSE_ANGLE / FAN_WIDTH)

enum { MAX_TURNS_IN_LEG = 2 }; // Each leg may meet a second obstacle.

typedef struct slider {
    vehicle_state *vehicle;
    const cas_agent_def *def;
    const level_facts *level;
    body_source others;
    view sight;
    moving_obstacles moving;
} slider;

// A straight part of a slide.
typedef struct stride {
    vec2 direction;
    float angle;  // From the wanted direction.
    float length; // As far as is free.
    float gain;   // Along the wanted direction.
    float share;  // Of its whole length.
} stride;

static void look_round(slider *self, float length) {
    place here = self->vehicle->motion.here;
    view_from_vehicle(&self->sight, self->vehicle, self->def, self->level);
    cas_view_move(&self->sight, here, length + swept_radius(self->def, here.at) + skin_at(self->def, here.at));
    self->moving.count = 0;
    cas_view_find_movers(&self->sight, 0.0f, &self->moving);
}

typedef struct body_sweep {
    const view *sight;
    fan *ways;
    band heights;
} body_sweep;

static void sweep_stopping_space(void *context, const agent_body *other) {
    const body_sweep *job = context;
    if (other->bottom < job->heights.top && job->heights.bottom < other->top) {
        vec2 half = v2_flush(v2_scale(other->velocity, 0.5f * other->stop_time));
        footprint space = {.center = v2_add(other->at, half),
                           .axis = v2_unit_or(half, (vec2){1.0f, 0.0f}),
                           .half = {v2_length(half), 0.0f},
                           .radius = other->radius};
        job->sight->kernel(job->ways, &space, 1, 0.0f);
    }
}

// The heights that the body takes up on any ray of a fan that has been swept. Near a kerb it is lifted early.
static band heights_along(const slider *self, const fan *ways) {
    const view *sight = &self->sight;
    band feet = {sight->origin.height, sight->origin.height};
    if (has_flag(self->def, CAS_AGENT_FOLLOW_GROUND)) {
        for (int32_t ray = 0; ray < ways->count; ray++) {
            feet = (band){minf(feet.bottom, ways->height[ray]), maxf(feet.top, ways->height[ray])};
        }
        feet.top += sight->outlined && sight->outline.level_reach > sight->reach ? 0.0f : self->def->step_height;
    }
    return (band){feet.bottom, feet.top + self->def->height};
}

static void begin_fan(const slider *self, fan *ways, int32_t count) {
    vec2 at = self->vehicle->motion.here.at;
    fan_begin(ways, count, at, swept_radius(self->def, at));
    ways->ledge_margin = GUARD_LEDGE_MARGIN;
    ways->detail = SWEEP_HEIGHTS;
}

static void sweep(slider *self, fan *ways) {
    cas_view_sweep(&self->sight, ways);
    self->sight.kernel(ways, self->moving.shapes, self->moving.count, 0.0f);
    body_sweep job = {&self->sight, ways, heights_along(self, ways)};
    self->others.visit(self->others.context, square_round(ways->origin, self->sight.reach), sweep_stopping_space, &job);
}

static float room_ahead(slider *self, vec2 direction, float length) {
    fan way;
    begin_fan(self, &way, 1);
    fan_set(&way, 0, direction, length);
    sweep(self, &way);
    return way.free[0];
}

// Tries FAN_WIDTH directions. Each is as long as the wanted move's projection on it, as against a wall with no
// friction.
static stride best_stride(slider *self, vec2 wanted, float length, const float angles[FAN_WIDTH]) {
    fan ways;
    float cosines[FAN_WIDTH];
    begin_fan(self, &ways, FAN_WIDTH);
    for (int32_t ray = 0; ray < FAN_WIDTH; ray++) {
        vec2 turn = cas_direction_of(angles[ray]);
        cosines[ray] = maxf(turn.x, LEAST_GAIN);
        fan_set(&ways, ray, v2_flush(v2_rotate(wanted, turn)), length * cosines[ray]);
    }
    sweep(self, &ways);
    stride best = {.direction = wanted};
    for (int32_t ray = 0; ray < FAN_WIDTH; ray++) {
        float gain = ways.free[ray] * cosines[ray];
        if (gain > best.gain) {
            best = (stride){fan_direction(&ways, ray), angles[ray], ways.free[ray], gain,
                            ways.free[ray] / (length * cosines[ray])};
        }
    }
    return best;
}

static stride stride_along_obstacle(slider *self, vec2 wanted, float length) {
    float angles[FAN_WIDTH];
    for (int32_t ray = 0; ray < FAN_WIDTH; ray++) {
        int32_t steps = ray / 2 + 1;
        angles[ray] = (float)(ray % 2 ? -steps : steps) * COARSE_ANGLE;
    }
    stride coarse = best_stride(self, wanted, length, angles);
    if (coarse.gain == 0.0f) {
        return coarse;
    }
    for (int32_t ray = 0; ray < FAN_WIDTH; ray++) {
        angles[ray] = coarse.angle - (float)(coarse.angle < 0.0f ? -ray : ray) * FINE_ANGLE;
    }
    return best_stride(self, wanted, length, angles);
}

static void advance(slider *self, vec2 direction, float length) {
    vehicle_state *vehicle = self->vehicle;
    place next = vehicle->motion.here;
    vec2 to = v2_flush(within_limits(v2_step(next.at, direction, length)));
    if (has_flag(self->def, CAS_AGENT_FOLLOW_GROUND)) {
        view_from_vehicle(&self->sight, vehicle, self->def, self->level);
        cas_ground_follow(&self->sight, &next, &vehicle->ground, to, length);
    }
    cas_vehicle_set_pose(vehicle, self->def, (place){to, next.height}, (vec2){0.0f, 0.0f});
}

// Returns how far it has come along the wanted direction.
static float slide_leg(slider *self, vec2 wanted, float length) {
    look_round(self, length);
    float gain = room_ahead(self, wanted, length);
    if (gain > 0.0f) {
        advance(self, wanted, gain);
    }
    float left = length - gain;
    for (int32_t turns = 0; turns < MAX_TURNS_IN_LEG && left > LEAST_GAIN * length; turns++) {
        look_round(self, left);
        stride aside = stride_along_obstacle(self, wanted, left);
        if (aside.gain < LEAST_GAIN * left) {
            break;
        }
        advance(self, aside.direction, aside.length);
        gain += aside.gain;
        left *= 1.0f - aside.share;
    }
    return gain;
}

static void keep_room_to_stop(slider *self) {
    motion *now = &self->vehicle->motion;
    float needed = stopping_distance(self->def, now->speed);
    if (needed > 0.0f) {
        float sign = now->speed < 0.0f ? -1.0f : 1.0f;
        look_round(self, needed);
        float room = room_ahead(self, v2_scale(now->heading, sign), needed);
        now->speed = room < needed ? flush_tiny(sign * sqrtf(2.0f * self->def->max_brake * room)) : now->speed;
    }
}

void cas_slide(vehicle_state *vehicle, const cas_agent_def *def, const level_facts *level, body_source others,
               vec2 offset) {
    float length = v2_length(offset);
    if (length <= CAS_TINY) {
        return;
    }
    slider self; // Its view is too large to clear.
    self.vehicle = vehicle;
    self.def = def;
    self.level = level;
    self.others = others;
    vec2 wanted = v2_flush(v2_scale(offset, 1.0f / length));
    int32_t legs = 1 + (int32_t)(length / def->radius);
    float leg = length / (float)legs;
    while (legs > 0 && slide_leg(&self, wanted, leg) >= LEAST_GAIN * leg) {
        legs--;
    }
    keep_room_to_stop(&self);
}
