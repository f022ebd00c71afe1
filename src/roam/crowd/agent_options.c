// An agent's options: their defaults, the ready-made vehicles and the checks.
#include "mlp/brain.h"
#include "roam/crowd/crowd.h"

#define FIRST_SIZE CAS_SIZE_THROUGH(cas_agent_def, reserved)
#define ALL_FLAGS (2u * CAS_AGENT_NO_GUARD - 1u)
#define MAX_PRIORITY 1000
#define MAX_SLOPE 1.2f

typedef struct preset {
    float radius;
    float height;
    float step_height;
    float max_speed;
    float max_reverse;
    float max_accel;
    float max_brake;
    float max_turn_rate;
    float min_turn_radius;
} preset;

// In metres, by cas_vehicle.
static const preset presets[] = {
    {0.4f, 1.8f, 0.3f, 1.5f, 0.5f, 3.0f, 5.0f, 4.7f, 0.0f},  {0.9f, 1.2f, 0.4f, 9.0f, 0.0f, 5.0f, 9.0f, 1.9f, 0.0f},
    {2.0f, 2.5f, 0.6f, 4.5f, 2.5f, 1.8f, 4.5f, 0.9f, 0.0f},  {0.5f, 0.8f, 0.2f, 11.0f, 2.5f, 9.0f, 15.0f, 4.5f, 0.0f},
    {1.3f, 1.5f, 0.2f, 11.0f, 3.5f, 4.5f, 8.0f, 2.0f, 5.0f},
};

static void apply_vehicle(cas_agent_def *def, const preset *kind, float scale) {
    def->radius = kind->radius * scale;
    def->height = kind->height * scale;
    def->step_height = kind->step_height * scale;
    def->max_speed = kind->max_speed * scale;
    def->max_reverse = kind->max_reverse * scale;
    def->max_accel = kind->max_accel * scale;
    def->max_brake = kind->max_brake * scale;
    def->max_turn_rate = kind->max_turn_rate;
    def->min_turn_radius = kind->min_turn_radius * scale;
    def->arrive_radius = kind->radius * scale;
    def->margin = 0.0f;
    def->max_drop = 0.4f * scale;
}

static cas_agent_def default_def(void) {
    cas_agent_def def = {
        .size = sizeof def, .max_slope = 0.6f, .collider_mask = CAS_ALL_BITS, .groups = 1, .avoid_mask = CAS_ALL_BITS};
    apply_vehicle(&def, &presets[CAS_VEHICLE_WALKER], 1.0f);
    return def;
}

cas_status cas_agent_def_init(cas_agent_def *def, size_t size) {
    cas_agent_def defaults = default_def();
    return cas_def_write(def, size, &defaults, FIRST_SIZE, sizeof defaults);
}

cas_status cas_agent_def_set_vehicle(cas_agent_def *def, int32_t vehicle, float units_per_meter) {
    CAS_TRY(def ? check_struct_size(def->size, FIRST_SIZE, sizeof *def) : CAS_ERROR_NULL);
    CAS_TRY(check_range(units_per_meter, 1e-3f, 1e4f));
    if (vehicle < 0 || vehicle > CAS_VEHICLE_CAR) {
        return CAS_ERROR_RANGE;
    }
    apply_vehicle(def, &presets[vehicle], units_per_meter);
    return CAS_OK;
}

static cas_status check_positive(cas_error *error, const char *field, float value) {
    return cas_check_field(error, field, value, MIN_OPTION, MAX_OPTION, "from 0.0001 to 1000000");
}

// What is too small to matter becomes zero.
static cas_status check_optional(cas_error *error, const char *field, float *value) {
    CAS_TRY(cas_check_field(error, field, *value, 0.0f, MAX_OPTION, "from 0 to 1000000"));
    *value = *value < MIN_OPTION ? 0.0f : *value;
    return CAS_OK;
}

static cas_status check_numbers(cas_agent_def *def, cas_error *error) {
    CAS_TRY(check_positive(error, "radius", def->radius));
    CAS_TRY(check_positive(error, "height", def->height));
    CAS_TRY(check_optional(error, "step_height", &def->step_height));
    CAS_TRY(check_optional(error, "max_speed", &def->max_speed));
    CAS_TRY(check_optional(error, "max_reverse", &def->max_reverse));
    CAS_TRY(check_positive(error, "max_accel", def->max_accel));
    CAS_TRY(check_positive(error, "max_brake", def->max_brake));
    CAS_TRY(check_positive(error, "max_turn_rate", def->max_turn_rate));
    CAS_TRY(check_optional(error, "min_turn_radius", &def->min_turn_radius));
    CAS_TRY(check_positive(error, "arrive_radius", def->arrive_radius));
    CAS_TRY(check_optional(error, "margin", &def->margin));
    CAS_TRY(check_optional(error, "max_drop", &def->max_drop));
    CAS_TRY(cas_check_field(error, "max_slope", def->max_slope, 0.0f, MAX_SLOPE, "from 0 to 1.2 radians"));
    def->max_slope = flush_tiny(def->max_slope);
    return CAS_OK;
}

static cas_status check_agreement(const cas_agent_def *def, cas_error *error) {
    if (def->step_height >= def->height) {
        return CAS_FAIL(error, CAS_ERROR_RANGE, "step_height", -1, "step_height must be below height");
    }
    if (stopping_distance(def, maxf(def->max_speed, def->max_reverse)) > MAX_OPTION) {
        return CAS_FAIL(error, CAS_ERROR_RANGE, "max_brake", -1, "max_brake must stop the agent within 1000000 units");
    }
    if (turn_radius_at_speed(def) > MAX_OPTION) {
        return CAS_FAIL(error, CAS_ERROR_RANGE, "max_turn_rate", -1,
                        "max_turn_rate must give a turn radius within 1000000 units at max_speed");
    }
    if ((def->flags & CAS_AGENT_SIDESTEP) && def->min_turn_radius > 0.0f) {
        return CAS_FAIL(error, CAS_ERROR_MISMATCH, "flags", -1, "an agent with a min_turn_radius cannot sidestep");
    }
    if (def->brain && cas_brain_def_of(def->brain)->inputs == CAS_INPUTS_CUSTOM) {
        return CAS_FAIL(error, CAS_ERROR_MISMATCH, "brain", -1, "a brain with custom inputs cannot pilot an agent");
    }
    return CAS_OK;
}

cas_status cas_agent_def_read(cas_agent_def *own, const cas_agent_def *def, cas_error *error) {
    *own = default_def();
    CAS_TRY(cas_def_read(own, def, FIRST_SIZE, error));
    if (own->flags & ~ALL_FLAGS) {
        return CAS_FAIL(error, CAS_ERROR_RANGE, "flags", -1, "flags holds a bit that is no cas_agent_flags");
    }
    if (own->reserved != 0) {
        return CAS_FAIL(error, CAS_ERROR_RANGE, "reserved", -1, "reserved must be 0");
    }
    if (own->priority < -MAX_PRIORITY || own->priority > MAX_PRIORITY) {
        return CAS_FAIL(error, CAS_ERROR_RANGE, "priority", -1, "priority must be from -1000 to 1000");
    }
    CAS_TRY(check_numbers(own, error));
    return check_agreement(own, error);
}

cas_status cas_agent_get_def(const cas_crowd *crowd, cas_agent_id id, cas_agent_def *def, size_t size) {
    CAS_TRY(check_agent(crowd, id));
    return cas_def_write(def, size, &crowd->agents[id.index].def, FIRST_SIZE, sizeof(cas_agent_def));
}

cas_status cas_agent_set_def(cas_crowd *crowd, cas_agent_id id, const cas_agent_def *def, cas_error *error) {
    CAS_TRY(blame(error, check_agent(crowd, id), crowd ? "id" : "crowd"));
    CAS_TRY(blame(error, def ? CAS_OK : CAS_ERROR_NULL, "def"));
    cas_agent_def own;
    CAS_TRY(cas_agent_def_read(&own, def, error));

    agent *self = &crowd->agents[id.index];
    const cas_agent_def *old = &self->def;
    bool fits_elsewhere = own.radius != old->radius || own.margin != old->margin || own.height != old->height ||
                          own.step_height != old->step_height || own.max_slope != old->max_slope ||
                          own.max_drop != old->max_drop || own.collider_mask != old->collider_mask ||
                          ((own.flags ^ old->flags) & (CAS_AGENT_NO_DETOUR | CAS_AGENT_FOLLOW_GROUND));
    self->schedule.urgent = self->schedule.urgent || fits_elsewhere || own.flags != old->flags;
    self->def = own;
    if (fits_elsewhere) {
        self->vehicle.clearance = 0.0f;
        cas_path_restart(&self->goal, &self->def);
    }
    return CAS_OK;
}
