#include "roam/steer/sensors.h"

#include "mlp/brain.h"

void cas_sense_walls(view *sight, const motion *now, const cas_brain *brain, vec2 aim, fan *walls) {
    const cas_brain_def *def = cas_brain_def_of(brain);
    const sensor_layout *sensors = cas_brain_sensors(brain);
    bool rays = def->inputs == CAS_INPUTS_RAYS;
    vec2 at = now->here.at;
    float range = def->sensor_range * sight_range(sight->def) + (rays ? sight->def->radius : 0.0f);
    fan_begin(walls, def->sensor_count + 1, at, rays ? skin_at(sight->def, at) : swept_radius(sight->def, at));
    for (int32_t ray = 0; ray < def->sensor_count; ray++) {
        fan_set(walls, ray, v2_rotate(now->heading, (vec2){sensors->x[ray], sensors->y[ray]}), range);
    }
    fan_set(walls, def->sensor_count, aim, range);
    walls->detail = SWEEP_ROUGH;
    cas_view_sweep(sight, walls);
}

static void choose_heeded(const decision_context *context, sensor_readings *seen, uint64_t rank) {
    int32_t count = 0;
    for (int32_t i = 0; i < context->neighbors->count; i++) {
        seen->heeded[count] = context->neighbors->bodies[i];
        count += !gives_way(context->neighbors->bodies[i], rank);
    }
    seen->heeded_count = count;
}

void cas_sense(const decision_context *context, const steer_request *request, float range, float pace,
               sensor_readings *seen) {
    cas_sense_walls(context->sight, context->motion, request->brain, request->guide->aim.direction, &seen->walls);

    seen->aim_bearing = bearing_of(context->motion, request->guide->aim.direction);

    const agent_body *me = context->me;
    fan *traffic = &seen->traffic;
    fan_begin(traffic, seen->walls.count, me->at, seen->walls.radius);
    for (int32_t ray = 0; ray < traffic->count; ray++) {
        fan_set(traffic, ray, fan_direction(&seen->walls, ray), range);
    }
    plan_leaving(context->def, traffic);
    choose_heeded(context, seen, request->insisting_rank);
    CAS_PICK_KERNEL(cas_sweep_traffic, context->level->simd)(context, seen, pace);
    if (context->moving->count > 0) {
        context->sight->kernel(traffic, context->moving->shapes, context->moving->count, pace);
    }
}
