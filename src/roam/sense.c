// The sensors, and the inputs that a brain makes its decision from. docs/simulator.md describes each input.
#include "mlp/brain.h"
#include "roam/pilot.h"

#define HEADWAY 1.5f     // In radii: what the agent drives at top speed before it would begin to brake for the gap.
#define STALL_SCALE 2.0f // The seconds of stall that read as 1.

void cas_sense_walls(view *sight, const agent *self, const cas_brain *brain, vec2 aim, fan *walls) {
    const cas_brain_def *def = cas_brain_def_of(brain);
    const sensor_layout *sensors = cas_brain_sensors(brain);
    bool rays = def->inputs == CAS_INPUTS_RAYS;
    vec2 at = self->motion.here.at;
    float range = def->sensor_range * sight_range(&self->def) + (rays ? self->def.radius : 0.0f);
    fan_begin(walls, def->sensor_count + 1, at, rays ? skin_at(&self->def, at) : swept_radius(&self->def, at));
    for (int32_t ray = 0; ray < def->sensor_count; ray++) {
        fan_set(walls, ray, v2_rotate(self->motion.heading, (vec2){sensors->x[ray], sensors->y[ray]}), range);
    }
    fan_set(walls, def->sensor_count, aim, range);
    cas_view_sweep(sight, walls);
}

static void choose_heeded(thought *mind) {
    uint64_t rank = insisting_rank(mind->self);
    int32_t count = 0;
    for (int32_t i = 0; i < mind->neighbor_count; i++) {
        mind->heeded[count] = mind->neighbors[i];
        count += !gives_way(mind->neighbors[i], rank);
    }
    mind->heeded_count = count;
}

// `pace` is as in cas_sweep_fan().
static void sense_traffic(thought *mind, float range, float pace) {
    const body *me = mind->me;
    fan *traffic = &mind->traffic;
    fan_begin(traffic, mind->walls.count, me->at, mind->walls.radius);
    for (int32_t ray = 0; ray < traffic->count; ray++) {
        fan_set(traffic, ray, fan_direction(&mind->walls, ray), range);
    }
    plan_leaving(&mind->self->def, traffic);
    choose_heeded(mind);
    CAS_PICK_KERNEL(cas_sweep_traffic, mind->crowd->host->simd)(mind, pace);
    if (mind->moving.count > 0) {
        mind->sight.kernel(traffic, mind->moving.shapes, mind->moving.count, pace);
    }
}

// From 0 at the end of the range to 1 in touch, and steepest where it matters most.
static inline float nearness(float distance, float per_range) {
    float share = 1.0f - distance * per_range;
    return share * share;
}

static void fill_extras(const thought *mind, float aim_bearing, float *extras) {
    const agent *self = mind->self;
    const cas_agent_def *def = &self->def;
    int32_t aim = mind->walls.count - 1;
    float per_range = 1.0f / mind->range;
    const float *angles = cas_brain_def_of(mind->brain)->sensor_angles;
    int32_t gap = CAS_PICK_KERNEL(cas_find_gap, mind->crowd->host->simd)(mind, angles, aim_bearing);
    float room = free_in(mind, gap);
    float pace =
        room >= mind->aim_distance ? def->max_speed : safe_speed(def, room, HEADWAY * def->radius / def->max_speed);

    extras[INPUT_GAP_BEARING] = (gap < aim ? angles[gap] : aim_bearing) / CAS_PI;
    extras[INPUT_GAP_SHORTNESS] = maxf(1.0f - pace / def->max_speed, 0.0f);
    extras[INPUT_AIM_BEARING] = aim_bearing / CAS_PI;
    extras[INPUT_AIM_NEARNESS] = 1.0f - mind->aim_distance * per_range;
    extras[INPUT_AIM_WALL] = nearness(mind->walls.free[aim], per_range);
    extras[INPUT_AIM_TRAFFIC] = nearness(mind->traffic.free[aim], per_range);
    extras[INPUT_BEND] = mind->bend / CAS_PI;
    extras[INPUT_SPEED] = self->motion.speed / def->max_speed;
    extras[INPUT_TURN_RATE] = clampf(self->motion.turn_rate / def->max_turn_rate, -1.0f, 1.0f);
    extras[INPUT_LAST_COURSE] = bearing_of(self, self->wish.course) / CAS_PI;
    extras[INPUT_STALL] = minf(self->timers.stalled / STALL_SCALE, 1.0f);
    extras[INPUT_STOPPING_DISTANCE] = stopping_distance(def, def->max_speed) * per_range;
    extras[INPUT_TURN_RADIUS] = turn_radius_at_speed(def) * per_range;
    extras[INPUT_MIN_TURN_RADIUS] = def->min_turn_radius * per_range;
}

void cas_sense_rays(thought *mind, float inputs[CAS_MAX_SENSORS]) {
    float radius = mind->self->def.radius;
    float per_range = 1.0f / mind->range;
    cas_sense_walls(&mind->sight, mind->self, mind->brain, mind->aim, &mind->walls);
    sense_traffic(mind, mind->range + radius, 0.0f);
    for (int32_t ray = 0; ray < mind->walls.count - 1; ray++) {
        inputs[ray] = clampf((free_in(mind, ray) - radius) * per_range, 0.0f, 1.0f);
    }
}

void cas_sense_pilot(thought *mind, float aim_bearing, float inputs[MAX_PILOT_INPUTS]) {
    float per_range = 1.0f / mind->range;
    cas_sense_walls(&mind->sight, mind->self, mind->brain, mind->aim, &mind->walls);
    sense_traffic(mind, mind->range, 1.0f / maxf(mind->top_speed, 0.25f * mind->self->def.max_speed));
    int32_t count = mind->walls.count - 1;
    for (int32_t ray = 0; ray < count; ray++) {
        inputs[ray] = nearness(mind->walls.free[ray], per_range);
        inputs[count + ray] = nearness(mind->traffic.free[ray], per_range);
    }
    fill_extras(mind, aim_bearing, inputs + 2 * count);
}
