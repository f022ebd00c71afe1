// The vehicle: its pose and speed, and how it drives and moves within its limits.
#ifndef CAS_ROAM_VEHICLE_H
#define CAS_ROAM_VEHICLE_H

#include "base/dispatch.h"
#include "nav/ground_support.h"
#include "roam/vehicle/vehicle_limits.h"

// Most turns are one step's worth. Below this, a short series gives their cosine and sine to the last bit.
#define SMALL_TURN_SQUARED 0.03f

// What every agent asks of the world, fetched once a step.
typedef struct level_facts {
    const cas_world *world;
    const struct corner_pool *corners; // Of the paths through it.
    patch_cache *patches;              // Of its ground, or null.
    int32_t simd;
    uint32_t revision;
    float top_speed;
    bool hosted;
} level_facts;

static inline level_access access_to(const level_facts *level, vec2 drift) {
    return (level_access){level->world, level->patches, false, drift};
}

typedef struct motion {
    place here;
    vec2 heading; // The way it drives.
    float speed;  // Negative in reverse.
    float turn_rate;
    float brake;
    vec2 facing; // The way it looks. It differs from the heading only for an agent that sidesteps.
} motion;

// A rectangle ahead of where a vehicle last looked round. With its centre in there, it touches no collider and is at
// no ledge. So along a wall, too, most steps need not look at the level.
typedef struct clear_strip {
    vec2 start;
    vec2 direction;
    float length;
    float half_width;
    float level_length; // The ground is level for so much of it,
    float grade;        // and otherwise rises so steeply on the whole.
} clear_strip;

typedef struct vehicle_state {
    motion motion;
    vec2 ordered_facing; // As the game set it, or zero.
    float clearance;     // No collider is nearer than this to its rim.
    uint32_t revision;   // Of the world, when `clearance`, `level_reach` and `strip` were measured.
    float level_reach;   // For a ground follower: the ground is level for this far round its centre, walls and ledges
                         // apart.
    uint32_t unmapped;   // 1 if it has wanted patches that were not built.
    clear_strip strip;
    ground_contact ground;
} vehicle_state;

// Makes a view that has not looked round yet.
static inline void view_from_vehicle(view *sight, const vehicle_state *vehicle, const cas_agent_def *def,
                                     const level_facts *level) {
    cas_view_init(sight, access_to(level, vehicle->ground.velocity), def, NULL);
}

static inline bool is_riding(const vehicle_state *vehicle) {
    return !v2_equal(vehicle->ground.velocity, (vec2){0.0f, 0.0f});
}

// Whether it is on ground that is known to be level for this far.
static inline bool is_on_level_ground(const vehicle_state *vehicle, const level_facts *level, float reach) {
    return vehicle->revision == level->revision && reach < vehicle->level_reach;
}

// How far along the line of its strip a point is, or FLT_MAX if it is behind or beside that.
static inline float place_in_strip(const vehicle_state *vehicle, const level_facts *level, vec2 point) {
    const clear_strip *strip = &vehicle->strip;
    vec2 local = v2_unrotate(v2_sub(point, strip->start), strip->direction);
    bool in_line = (vehicle->revision == level->revision) & (local.x >= 0.0f) & (fabsf(local.y) < strip->half_width);
    return in_line ? local.x : FLT_MAX;
}

// What the vehicle is asked to do.
typedef struct desired_velocity {
    vec2 course;  // The heading to turn to.
    float speed;  // Negative in reverse.
    float leeway; // How far it may swing wide while it turns.
} desired_velocity;

// One agent of a batch that is driven.
typedef struct driver {
    const cas_agent_def *def;
    const motion *motion;
    const desired_velocity *desired;
} driver;

// Agents go through the stages of a step so many at a time.
enum { BATCH = 32 };

// One step's driving.
typedef struct command {
    float turn; // In radians.
    float speed;
    vec2 heading; // After the turn.
} command;

// Where its centre would come to rest if it braked now.
static inline vec2 stopping_point(const cas_agent_def *def, const motion *now) {
    float distance = stopping_distance(def, now->speed);
    return v2_step(now->here.at, now->heading, now->speed < 0.0f ? -distance : distance);
}

static inline float bearing_of(const motion *now, vec2 direction) {
    return cas_angle_of(v2_unrotate(direction, now->heading));
}

// drive_kernel.c: for each agent, the turn and speed that come nearest to its desired velocity within its limits.
typedef void cas_drive_fn(const driver *drivers, int32_t count, float seconds, command *orders);
CAS_DECLARE_KERNEL(cas_drive);

// vehicle_move.c

// The heading after a turn.
vec2 cas_turned(vec2 heading, float turn);

// An agent that sidesteps turns to look at `aim`, unless that is null.
void cas_move(vehicle_state *vehicle, const cas_agent_def *def, const level_facts *level, const command *order,
              const vec2 *aim, float seconds);

// vehicle_room.c

// Keeps what a view from its place shows of its surroundings.
void cas_vehicle_note_level(vehicle_state *vehicle, const view *sight, const level_facts *level);

// Measures its strip in the same view, up to a range.
void cas_vehicle_look_ahead(vehicle_state *vehicle, view *sight, vec2 way, float range);

// Drops what it has measured of its surroundings.
void cas_vehicle_forget_level(vehicle_state *vehicle, const cas_agent_def *def);

// vehicle_pose.c. A `forward` of zero keeps the facing.

// Puts the vehicle somewhere, at rest.
void cas_vehicle_put_down(vehicle_state *vehicle, const cas_agent_def *def, place here, vec2 forward);

// Tells it where the game has moved it. It keeps its speed.
void cas_vehicle_set_pose(vehicle_state *vehicle, const cas_agent_def *def, place here, vec2 forward);

// A ground follower that was put down in the air or the ground takes its place on it.
void cas_vehicle_land(vehicle_state *vehicle, const cas_agent_def *def, const level_facts *level);

// Finds what a ground follower that the game moves is standing on.
void cas_vehicle_feel_ground(vehicle_state *vehicle, const cas_agent_def *def, const level_facts *level);

#endif
