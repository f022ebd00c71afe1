// The guard's part for moving obstacles. They never yield, so standing still is no safer than driving on, and there can
// be no promise. The wish is played forward with some alternatives, and the least change that keeps clear is taken.
#include "roam/dodge.h"

#include "roam/pilot.h"

#define BERTH 0.5f        // In radii.
#define HORIZON 1.2f      // In sight ranges at top speed.
#define TURN_COST 0.25f   // For each radian off the wish.
#define SPEED_COST 0.3f   // For a change by the whole top speed.
#define CHANGE_COST 0.15f // For straying from what it is doing now, which keeps it from dithering.

// The first is the wish itself. Speeds are shares of the top speed, forwards or backwards.
static const struct {
    float turn;
    float speed;
} alternatives[FAN_WIDTH] = {{0.0f, 0.0f},  {0.0f, 1.0f}, {0.0f, 0.7f},  {0.0f, 0.45f}, {0.0f, 0.2f},  {0.0f, 0.0f},
                             {0.0f, -1.0f}, {0.2f, 1.0f}, {-0.2f, 1.0f}, {0.5f, 1.0f},  {-0.5f, 1.0f}, {1.0f, 0.8f},
                             {-1.0f, 0.8f}, {1.7f, 0.8f}, {-1.7f, 0.8f}, {3.0f, 0.6f}};

static void list_manoeuvres(thought *mind, manoeuvres *plays) {
    const agent *self = mind->self;
    const cas_agent_def *def = &self->def;
    fan ways;
    fan_begin(&ways, FAN_WIDTH, mind->me->at, swept_radius(def, mind->me->at));
    for (int32_t ray = 0; ray < FAN_WIDTH; ray++) {
        float share = alternatives[ray].speed;
        vec2 course = share < 0.0f ? self->motion.heading : cas_turned(self->wish.course, alternatives[ray].turn);
        plays->x[ray] = course.x;
        plays->y[ray] = course.y;
        plays->speed[ray] = ray == 0 ? self->wish.speed : share * (share < 0.0f ? def->max_reverse : def->max_speed);
        fan_set(&ways, ray, v2_scale(course, plays->speed[ray] < 0.0f ? -1.0f : 1.0f), mind->range);
    }
    mind->sight.moving = NULL;
    cas_view_sweep(&mind->sight, &ways);
    for (int32_t ray = 0; ray < FAN_WIDTH; ray++) {
        plays->room[ray] = ways.free[ray] < mind->range ? ways.free[ray] : FLT_MAX;
    }
}

void cas_dodge(thought *mind) {
    agent *self = mind->self;
    const cas_agent_def *def = &self->def;
    manoeuvres plays = {.origin = mind->me->at,
                        .heading = self->motion.heading,
                        .start_speed = self->motion.speed,
                        .accel = def->max_accel,
                        .brake = def->max_brake,
                        .turn_rate = def->max_turn_rate,
                        .turn_gain = turn_gain(def),
                        .min_turn_radius = def->min_turn_radius,
                        .radius = mind->me->radius,
                        .berth = BERTH * def->radius,
                        .seconds = minf(HORIZON * mind->range / def->max_speed, 60.0f)};
    list_manoeuvres(mind, &plays);
    CAS_PICK_KERNEL(cas_play_manoeuvres, mind->crowd->host->simd)(&plays, mind->moving.shapes, mind->moving.count);
    if (plays.danger[0] == 0.0f) {
        return;
    }

    int32_t best = 0;
    float lowest = FLT_MAX;
    for (int32_t ray = 0; ray < FAN_WIDTH; ray++) {
        vec2 velocity = {plays.x[ray] * plays.speed[ray], plays.y[ray] * plays.speed[ray]};
        float cost = plays.danger[ray] + TURN_COST * fabsf(alternatives[ray].turn) +
                     (SPEED_COST * fabsf(plays.speed[ray] - self->wish.speed) +
                      CHANGE_COST * v2_distance(velocity, mind->me->velocity)) /
                         def->max_speed;
        if (cost < lowest) {
            lowest = cost;
            best = ray;
        }
    }
    if (best != 0) {
        self->wish.course = (vec2){plays.x[best], plays.y[best]};
        self->wish.speed = plays.speed[best];
        self->wish.leeway = mind->range; // As it was played: without slowing down for the turn.
    }
    if (best != 0 && self->activity != CAS_ACTIVITY_BLOCKED) {
        set_activity(self, alternatives[best].turn == 0.0f ? CAS_ACTIVITY_YIELDING : CAS_ACTIVITY_DODGING,
                     CAS_CAUSE_MOVER);
    }
}
