// The debug drawing of an agent.
#include "mlp/brain.h"
#include "nav/strokes.h"
#include "roam/crowd/crowd.h"
#include "roam/steer/sensors.h"

static void draw_sensors(drawing *out, const cas_crowd *crowd, const agent *self) {
    const cas_brain *brain = brain_of(crowd, self);
    const cas_brain_def *def = cas_brain_def_of(brain);
    place here = self->vehicle.motion.here;
    float range = def->sensor_range * sight_range(&self->def);
    view sight;
    fan walls;
    view_between_steps(&sight, crowd, self);
    cas_look_round(&sight, here, range);
    cas_sense_walls(&sight, &self->vehicle.motion, brain, self->vehicle.motion.heading, &walls);
    for (int32_t ray = 0; ray < def->sensor_count; ray++) {
        place end = {v2_step(here.at, fan_direction(&walls, ray), walls.free[ray]), here.height};
        add_stroke(out, walls.free[ray] < range ? CAS_STROKE_SENSOR_HIT : CAS_STROKE_SENSOR, here, end, 0.0f);
    }
}

// A path without corners is shown by the aim.
static void draw_path(drawing *out, const corner_pool *pool, const agent *self) {
    place from = self->vehicle.motion.here;
    if (is_crossing(&self->goal)) {
        add_stroke(out, CAS_STROKE_LINK, from, self->goal.crossing.exit, 0.0f);
        from = self->goal.crossing.exit;
    }
    cas_stroke_kind kind = CAS_STROKE_PATH;
    for (int32_t corner = self->goal.path.next; corner != NO_CORNER; corner = pool->corners[corner].next) {
        add_stroke(out, kind, from, pool->corners[corner].here.where, 0.0f);
        from = pool->corners[corner].here.where;
        kind = is_entry(pool, corner) ? CAS_STROKE_LINK : CAS_STROKE_PATH;
    }
    if (self->goal.path.next != NO_CORNER) {
        add_stroke(out, kind, from, path_end(&self->goal), 0.0f);
    }
}

cas_status cas_agent_draw(const cas_crowd *crowd, cas_agent_id id, cas_stroke *strokes, int32_t capacity,
                          int32_t *count) {
    CAS_TRY(check_agent(crowd, id));
    CAS_TRY(count ? check_array(strokes, capacity) : CAS_ERROR_NULL);
    const agent *self = &crowd->agents[id.index];
    place here = self->vehicle.motion.here;
    drawing out = {crowd->axes, strokes, capacity, 0};
    draw_sensors(&out, crowd, self);
    add_stroke(&out, CAS_STROKE_STOPPING_SPACE, here,
               (place){stopping_point(&self->def, &self->vehicle.motion), here.height},
               self->def.radius + self->def.margin);
    if (!is_resting(&self->goal)) {
        add_stroke(&out, CAS_STROKE_AIM, here, (place){self->steer.aim, here.height}, 0.0f);
    }
    draw_path(&out, &crowd->nav.map.corners, self);
    *count = out.count;
    return CAS_OK;
}
