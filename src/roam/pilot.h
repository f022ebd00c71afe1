// The stages of the pilot. step.c and think.c call them in order.
#ifndef CAS_ROAM_PILOT_H
#define CAS_ROAM_PILOT_H

#include "roam/crowd.h"

// An agent turns at its top rate when its course is this many radians off, and in proportion below that.
#define FULL_TURN_ANGLE 0.5f

// But it takes at least as long to come round as to drive this many radii, or a nimble one would twitch.
#define TURN_LAG 0.9f

// Most turns are one step's worth. Below this, a short series gives their cosine and sine to the last bit.
#define SMALL_TURN_SQUARED 0.03f

#define PATIENCE_SECONDS 2.0f

// What an agent works out in one thought, and then forgets.
typedef struct thought {
    const cas_crowd *crowd;
    const cas_brain *brain;
    agent *self;
    const body *me;
    float seconds; // Until the next thought.
    float range;   // Of its sensors.
    bool calm;     // Nothing is going to happen soon, so the next thought can wait.

    view sight;
    moving_obstacles moving;
    const body *neighbors[NEIGHBOR_ROOM];
    int32_t neighbor_count;
    const body *heeded[MAX_NEIGHBORS]; // The neighbours that it does not expect to make way.
    int32_t heeded_count;

    vec2 aim;           // The direction of the point that it steers for.
    float aim_distance; // At most `range`.
    float bend;         // How far the way turns left after that point, in radians.
    float remaining;    // The length of the whole way.
    float top_speed;    // As fast as the goal wants it to go.
    bool may_push;      // Not on its way back to its place, nor at a goal where others have settled.

    fan walls;   // The sensors, and then the aim: how far it can drive before what stands still,
    fan traffic; // and before it meets another agent or a moving obstacle.
} thought;

// The inputs of CAS_INPUTS_PILOT that follow the two banks of sensors. Their meaning is frozen.
enum pilot_input {
    INPUT_GAP_BEARING,
    INPUT_GAP_SHORTNESS,
    INPUT_AIM_BEARING,
    INPUT_AIM_NEARNESS,
    INPUT_AIM_WALL,
    INPUT_AIM_TRAFFIC,
    INPUT_BEND,
    INPUT_SPEED,
    INPUT_TURN_RATE,
    INPUT_LAST_COURSE,
    INPUT_STALL,
    INPUT_STOPPING_DISTANCE,
    INPUT_TURN_RADIUS,
    INPUT_MIN_TURN_RADIUS
};

enum { MAX_PILOT_INPUTS = 2 * CAS_MAX_SENSORS + CAS_PILOT_EXTRA_INPUTS };

// The guard gives each of two agents half of the gap between them, less a skin. So they are as good as in touch while
// the gap is still a few skins wide.
#define TOUCH_SKINS 3.0f

// Whether a neighbour will get out of the way of an agent of this rank.
static inline bool gives_way(const body *other, uint64_t rank) {
    return other->rank < rank && !(other->marks & MARK_CORNERED);
}

// Agents go through the stages of a step so many at a time.
enum { BATCH = 32 };

// One step's driving.
typedef struct command {
    float turn; // In radians.
    float speed;
    vec2 heading; // After the turn.
} command;

// The turn rate for each radian that an agent is off its course.
static inline float turn_gain(const cas_agent_def *def) {
    float top_rate = def->max_turn_rate;
    return minf(top_rate / FULL_TURN_ANGLE, maxf(def->max_speed / (TURN_LAG * def->radius), top_rate / CAS_PI));
}

static inline float bearing_of(const agent *self, vec2 direction) {
    return cas_angle_of(v2_unrotate(direction, self->motion.heading));
}

static inline void aim_at(thought *mind, vec2 point) {
    vec2 offset = v2_sub(point, mind->self->motion.here.at);
    mind->aim = v2_unit_or(offset, mind->self->motion.heading);
    mind->aim_distance = minf(v2_length(offset), mind->range);
    mind->self->wish.aim = point;
}

// The radius of the widest turn that still passes well within reach of the target.
static inline float widest_turn_to_target(const agent *self) {
    vec2 local = v2_unrotate(v2_sub(self->target.at, self->motion.here.at), self->motion.heading);
    float slack = 0.7f * target_radius(self);
    float aside = fabsf(local.y) - slack;
    return aside > CAS_TINY ? (v2_dot(local, local) - slack * slack) / (2.0f * aside) : FLT_MAX;
}

// How long an agent insists on its way through a stall, in seconds. It allows for turning round and getting going.
static inline float patience_of(const cas_agent_def *def) {
    return PATIENCE_SECONDS + CAS_PI / def->max_turn_rate + def->max_speed / def->max_accel;
}

// The rank below which the agent looks through its neighbours, since they will make way. When its patience is at an end
// it sees them all again, and so backs out of a wedge that pushing only tightens.
static inline uint64_t insisting_rank(const agent *self) {
    return has_mark(self, MARK_PUSHING) && self->timers.stalled < patience_of(&self->def) ? self->rank : 0;
}

static inline float free_in(const thought *mind, int32_t ray) {
    return minf(mind->walls.free[ray], mind->traffic.free[ray]);
}

// The seconds between an agent's thoughts.
float cas_think_period(const cas_agent_def *def);

// think.c: renews the agent's wish.
void cas_think(const cas_crowd *crowd, agent *self, const body *me, float step_seconds);

// A random number of the agent's own.
float cas_agent_random(const thought *mind, float low, float high);

// escape.c: aims out of whatever the agent overlaps. Returns false if there is nothing.
bool cas_escape(thought *mind);

// target.c

// Moves the target as the goal demands.
void cas_choose_target(thought *mind);

// After a move: passes waypoints and arrives. Returns a bit for each cas_agent_event_kind.
uint32_t cas_check_progress(agent *self, float seconds);

// guide.c

// Aims along the way to the target.
void cas_guide(thought *mind);

// The length of the way, round the corners that the agent knows of.
float cas_distance_to_go(const agent *self);

// explore.c: turns the aim aside when that has led nowhere.
void cas_explore(thought *mind);

// yield.c: ranks the agent, and aims out of the way of a higher one. Returns false if it need not.
bool cas_yield(thought *mind);

// sense.c

// Sweeps the brain's sensors, and the aim, at what stands still.
void cas_sense_walls(view *sight, const agent *self, const cas_brain *brain, vec2 aim, fan *walls);

// These fill the fans, and the inputs of a brain of CAS_INPUTS_RAYS or CAS_INPUTS_PILOT.
void cas_sense_rays(thought *mind, float inputs[CAS_MAX_SENSORS]);
void cas_sense_pilot(thought *mind, float aim_bearing, float inputs[MAX_PILOT_INPUTS]);

// traffic_kernel.c: sweeps the traffic fan at the heeded neighbours. `pace` is as in cas_sweep_fan().
typedef void cas_sweep_traffic_fn(thought *mind, float pace);
CAS_DECLARE_KERNEL(cas_sweep_traffic);

// gap_kernel.c: the ray of the fans that is most worth driving along.
typedef int32_t cas_find_gap_fn(const thought *mind, const float *angles, float aim_bearing);
CAS_DECLARE_KERNEL(cas_find_gap);

// dodge.c: changes the wish if a moving obstacle would hit the agent.
void cas_dodge(thought *mind);

// shunt.c: makes a car back up when it cannot turn to its course going forwards.
void cas_shunt(thought *mind);

// drive_kernel.c: for each agent, the turn and speed that carry out its wish within its limits.
typedef void cas_drive_fn(agent *const *agents, int32_t count, float seconds, command *orders);
CAS_DECLARE_KERNEL(cas_drive);

// guard.c: changes each of up to BATCH commands to the nearest one after which its agent can still stop.
void cas_guard(const cas_crowd *crowd, agent *const *agents, const body *bodies, command *orders, int32_t count,
               float seconds);

// move.c

// The heading after a turn.
vec2 cas_turned(vec2 heading, float turn);

void cas_move(const cas_crowd *crowd, agent *self, const command *order, float seconds);

#endif
