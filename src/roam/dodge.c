// The guard's part for movers. They never yield, so standing still is no safer than driving on, and there can be no
// promise. The wish is played forward with some alternatives, and the least change that keeps clear is taken.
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
} alternatives[FAN_LANES] = {{0.0f, 0.0f},  {0.0f, 1.0f}, {0.0f, 0.7f},  {0.0f, 0.45f}, {0.0f, 0.2f},  {0.0f, 0.0f},
                             {0.0f, -1.0f}, {0.2f, 1.0f}, {-0.2f, 1.0f}, {0.5f, 1.0f},  {-0.5f, 1.0f}, {1.0f, 0.8f},
                             {-1.0f, 0.8f}, {1.7f, 0.8f}, {-1.7f, 0.8f}, {3.0f, 0.6f}};

static void list_manoeuvres(thought *mind, manoeuvres *plays) {
    const agent *self = mind->self;
    const cas_agent_def *def = &self->def;
    fan ways;
    fan_begin(&ways, FAN_LANES, mind->me->at, swept_radius(def, mind->me->at));
    for (int32_t lane = 0; lane < FAN_LANES; lane++) {
        float share = alternatives[lane].speed;
        vec2 course = share < 0.0f ? self->motion.heading : cas_turned(self->wish.course, alternatives[lane].turn);
        plays->x[lane] = course.x;
        plays->y[lane] = course.y;
        plays->speed[lane] = lane == 0 ? self->wish.speed : share * (share < 0.0f ? def->max_reverse : def->max_speed);
        fan_set(&ways, lane, v2_scale(course, plays->speed[lane] < 0.0f ? -1.0f : 1.0f), mind->range);
    }
    mind->sight.movers = NULL;
    cas_view_sweep(&mind->sight, &ways);
    for (int32_t lane = 0; lane < FAN_LANES; lane++) {
        plays->room[lane] = ways.free[lane] < mind->range ? ways.free[lane] : FLT_MAX;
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
    CAS_PICK_KERNEL(cas_play_manoeuvres, mind->crowd->host->simd)(&plays, mind->movers.shapes, mind->movers.count);
    if (plays.danger[0] == 0.0f) {
        return;
    }

    int32_t best = 0;
    float lowest = FLT_MAX;
    for (int32_t lane = 0; lane < FAN_LANES; lane++) {
        vec2 velocity = {plays.x[lane] * plays.speed[lane], plays.y[lane] * plays.speed[lane]};
        float cost = plays.danger[lane] + TURN_COST * fabsf(alternatives[lane].turn) +
                     (SPEED_COST * fabsf(plays.speed[lane] - self->wish.speed) +
                      CHANGE_COST * v2_distance(velocity, mind->me->velocity)) /
                         def->max_speed;
        if (cost < lowest) {
            lowest = cost;
            best = lane;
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
