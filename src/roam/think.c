// A thought: the agent looks round and renews its wish. This happens about ten times a second, or more for a quick
// vehicle, while driving and the guard run at every step.
#include "base/random.h"
#include "mlp/brain.h"
#include "roam/pilot.h"

#define THINK_DISTANCE 0.35f   // Radii at top speed from one thought to the next,
#define MIN_THINK_PERIOD 0.01f // within these seconds.
#define MAX_THINK_PERIOD 0.1f
#define CALM_PERIODS 2.0f  // An agent thinks this much less often
#define CALM_DISTANCE 0.7f // while its way is free for this share of its range,
#define CALM_COSINE 0.98f  // and it is this near to its course.
#define STALL_SPEED 0.3f   // Progress below this share of the wanted speed is a stall.

#define TRUST_SECONDS 1.0f // After so many seconds of stall, the agent takes the gap whatever its brain says.
#define STALL_CYCLE \
    1.4f // Times its patience. Then a stall begins anew, at a random point so that no two agents keep step.
#define LOOK_AHEAD 0.6f      // Neighbours are looked for in a circle whose centre is this many sensor ranges ahead,
#define LOOK_WIDE 1.2f       // and whose radius is this many.
#define DODGING_ANGLE 0.25f  // A course this many radians off the aim is reported as dodging.
#define BACKING_ANGLE 2.0f   // An agent that makes way in a direction this far behind it backs up,
#define BACKING_SECONDS 2.0f // but turns round if that has gone on for so long.
#define ROUTE_GAIN 0.5f      // The route follower that a brain of rays adds to: share of the top turn rate per radian.

float cas_think_period(const cas_agent_def *def) {
    return clampf(THINK_DISTANCE * def->radius / maxf(def->max_speed, CAS_TINY), MIN_THINK_PERIOD, MAX_THINK_PERIOD);
}

float cas_agent_random(const thought *mind, float low, float high) {
    uint64_t state = random_stream(mind->crowd->def.seed, (uint64_t)mind->me->index << 32 | mind->self->draws++);
    return random_between(&state, low, high);
}

static void find_neighbors(thought *mind) {
    const cas_crowd *crowd = mind->crowd;
    const body *me = mind->me;
    float range = mind->range;
    int32_t count;
    do { // In a crush, only the nearest matter.
        vec2 center = v2_step(me->at, mind->self->motion.heading, LOOK_AHEAD * range);
        count = crowd->find_bodies(&crowd->grid, center, LOOK_WIDE * range, mind->neighbors);
        range *= 0.7f;
    } while (count > MAX_NEIGHBORS && range > me->radius);

    mind->neighbor_count = 0;
    for (int32_t i = 0; i < mini(count, MAX_NEIGHBORS); i++) {
        const body *other = mind->neighbors[i];
        mind->neighbors[mind->neighbor_count] = other;
        mind->neighbor_count += avoids(me, other);
        if (!(other->avoid_mask & me->groups) && avoids(me, other)) {
            footprint shape = disc_footprint(other->at, other->radius, other->velocity);
            cas_moving_obstacles_add(&mind->moving, &shape, v2_distance(other->at, me->at) - other->radius);
        }
    }
}

static void look_round(thought *mind) {
    agent *self = mind->self;
    const body *me = mind->me;
    const cas_world *world = mind->crowd->world;
    float rim = swept_radius(&self->def, me->at) + comfortable_room(&self->def);
    cas_view_open(&mind->sight, world, &self->def, self->motion.here, mind->range + 1.01f * rim);
    self->clearance = mind->sight.nearest - self->def.radius;
    self->revision = mind->crowd->level.revision;

    mind->moving.count = 0;
    mind->sight.moving = &mind->moving;
    cas_view_find_movers(&mind->sight, mind->range / maxf(self->def.max_speed, CAS_TINY), &mind->moving);
    find_neighbors(mind);
}

static void time_the_stall(thought *mind) {
    agent *self = mind->self;
    float progress = self->motion.speed * v2_dot(self->motion.heading, mind->aim);
    float stalled = self->timers.stalled;
    stalled = progress < STALL_SPEED * mind->top_speed ? stalled + mind->seconds
                                                       : minf(stalled, TRUST_SECONDS) - mind->seconds;
    float patience = patience_of(&self->def);
    if (self->timers.stalled > STALL_CYCLE * patience) {
        stalled = patience * cas_agent_random(mind, 0.3f, 0.7f);
    }
    self->timers.stalled = flush_tiny(maxf(stalled, 0.0f));
}

static cas_steering steering_for(float turn, float brake) {
    return (cas_steering){clampf(turn, 0.0f, 1.0f), clampf(-turn, 0.0f, 1.0f), brake};
}

static void set_course(thought *mind, cas_steering steering, float turn) {
    agent *self = mind->self;
    self->wish.steering = steering;
    self->wish.course = cas_turned(self->motion.heading, turn);
    self->wish.speed = minf(mind->top_speed, self->def.max_speed * (1.0f - steering.brake));
}

// `swerve` is how far the brain has led the agent off its aim.
static void report_dodging(thought *mind, float swerve) {
    int32_t aim = mind->walls.count - 1;
    if (fabsf(swerve) > DODGING_ANGLE && mind->self->activity == CAS_ACTIVITY_CRUISING) {
        bool crowded = mind->traffic.free[aim] < mind->walls.free[aim];
        cas_cause traffic = mind->neighbor_count > 0 ? CAS_CAUSE_CHARACTER : CAS_CAUSE_MOVER;
        set_activity(mind->self, CAS_ACTIVITY_DODGING, crowded ? traffic : CAS_CAUSE_OBSTACLE);
    }
}

// The two turn outputs are shares of the top turn rate, which add to what a route follower wants.
static void steer_by_rays(thought *mind, float aim_bearing) {
    float inputs[CAS_MAX_SENSORS];
    cas_sense_rays(mind, inputs);
    cas_steering steering = cas_brain_decide(mind->brain, inputs, mind->crowd->host->simd);
    float lean = steering.left - steering.right;
    report_dodging(mind, lean);
    set_course(mind, steering,
               FULL_TURN_ANGLE * clampf(ROUTE_GAIN * clampf(aim_bearing, -1.0f, 1.0f) + lean, -1.0f, 1.0f));
}

// The two turn outputs are shares of half a turn, from the heading to the course.
static void steer_by_pilot(thought *mind, float aim_bearing) {
    const agent *self = mind->self;
    float inputs[MAX_PILOT_INPUTS];
    cas_sense_pilot(mind, aim_bearing, inputs);
    int32_t aim = mind->walls.count - 1;
    const float *extras = inputs + 2 * aim;
    cas_steering steering = self->timers.stalled < TRUST_SECONDS
                                ? cas_brain_decide(mind->brain, inputs, mind->crowd->host->simd)
                                : steering_for(extras[INPUT_GAP_BEARING], extras[INPUT_GAP_SHORTNESS]);
    // A brain may let a few degrees pass, which the way to a place corrects and a bare direction never does.
    bool drifts = !has_destination(self) && free_in(mind, aim) >= mind->range;
    float turn = CAS_PI * (drifts ? extras[INPUT_GAP_BEARING] : steering.left - steering.right);
    report_dodging(mind, turn - aim_bearing);
    set_course(mind, steering, turn);
}

static void steer(thought *mind) {
    float aim_bearing = bearing_of(mind->self, mind->aim);
    if (has_flag(mind->self, CAS_AGENT_NO_BRAIN)) {
        set_course(mind, steering_for(aim_bearing / CAS_PI, 0.0f), aim_bearing);
    } else if (cas_brain_def_of(mind->brain)->inputs == CAS_INPUTS_RAYS) {
        steer_by_rays(mind, aim_bearing);
    } else {
        steer_by_pilot(mind, aim_bearing);
    }
}

// A step or two to the aim, backwards if that is quicker. The brain has no say in these.
static void step_aside(thought *mind) {
    agent *self = mind->self;
    float speed = safe_speed(&self->def, mind->aim_distance, mind->seconds);
    bool car = self->def.min_turn_radius > 0.0f;
    bool behind = fabsf(bearing_of(self, mind->aim)) > (car ? 0.5f * CAS_PI : BACKING_ANGLE);
    bool backs = behind && self->def.max_reverse > 0.0f && !has_flag(self, CAS_AGENT_SIDESTEP) &&
                 (car || self->timers.shunting < BACKING_SECONDS);
    self->timers.shunting = behind && !car ? minf(self->timers.shunting + mind->seconds, BACKING_SECONDS) : 0.0f;
    self->wish.course = v2_scale(mind->aim, backs ? -1.0f : 1.0f);
    self->wish.speed = backs ? -minf(speed, self->def.max_reverse) : minf(speed, self->def.max_speed);
    self->wish.leeway = 0.1f * self->def.radius;
    self->wish.steering = (cas_steering){0.0f, 0.0f, 0.0f};
}

static void stand_still(agent *self) {
    self->wish.course = self->motion.heading;
    self->wish.speed = 0.0f;
    self->wish.steering = (cas_steering){0.0f, 0.0f, 1.0f};
    self->timers.stalled = 0.0f;
    self->timers.shunting = 0.0f;
}

static bool is_calm(const thought *mind) {
    const agent *self = mind->self;
    if (mind->moving.count > 0 || self->timers.stalled > 0.0f || has_flag(self, CAS_AGENT_NO_BRAIN)) {
        return false;
    }
    float ahead = minf(free_in(mind, mind->walls.count - 1), mind->aim_distance);
    return ahead > CALM_DISTANCE * mind->range && v2_dot(self->wish.course, self->motion.heading) > CALM_COSINE;
}

static void decide(thought *mind) {
    agent *self = mind->self;
    if (cas_escape(mind)) {
        step_aside(mind);
        return;
    }
    cas_choose_target(mind);
    if (has_flag(self, CAS_AGENT_FOLLOW_GROUND) && has_destination(self)) {
        self->target.height = cas_ground_near(&mind->sight, self->target);
    }
    cas_guide(mind);
    if (has_flag(self, CAS_AGENT_EXPLORE)) {
        cas_explore(mind);
    }
    time_the_stall(mind);

    if (cas_yield(mind)) {
        step_aside(mind);
    } else if (mind->top_speed > 0.0f) {
        steer(mind);
        cas_shunt(mind);
        mind->calm = is_calm(mind);
    } else {
        stand_still(self);
    }
    if (mind->moving.count > 0 && !has_flag(self, CAS_AGENT_NO_GUARD)) {
        cas_dodge(mind);
    }
}

// A ground follower that was put down in the air or the ground takes its place on it.
static void land(const cas_crowd *crowd, agent *self) {
    if (has_mark(self, MARK_PUT_DOWN) && has_flag(self, CAS_AGENT_FOLLOW_GROUND) &&
        !has_flag(self, CAS_AGENT_HOST_MOVES)) {
        view sight;
        cas_view_open(&sight, crowd->world, &self->def, self->motion.here, 0.0f);
        self->motion.here.height = cas_ground_near(&sight, self->motion.here);
    }
    set_mark(self, MARK_PUT_DOWN, false);
}

void cas_think(const cas_crowd *crowd, agent *self, const body *me, float step_seconds) {
    float period = cas_think_period(&self->def);
    thought mind;
    mind.crowd = crowd;
    mind.brain = brain_of(crowd, self);
    mind.self = self;
    mind.me = me;
    mind.seconds = maxf(period, step_seconds);
    mind.range = cas_brain_def_of(mind.brain)->sensor_range * sight_range(&self->def);
    mind.calm = false;
    land(crowd, self);
    look_round(&mind);

    if (has_flag(self, CAS_AGENT_PAUSED) || self->def.max_speed == 0.0f) {
        stand_still(self);
        set_activity(self, CAS_ACTIVITY_IDLE, CAS_CAUSE_ORDER);
        set_mark(self, MARK_PUSHING, false);
        self->rank = UINT64_MAX;
    } else {
        decide(&mind);
    }

    // An extra thought leaves the timer alone, so that agents stay spread over the steps.
    self->timers.think += self->timers.think < step_seconds ? (mind.calm ? CALM_PERIODS * period : period) : 0.0f;
    self->casts = (uint16_t)mini(mind.sight.casts, UINT16_MAX);
    set_mark(self, MARK_THINK, false);
}
