// The options that describe a body: their defaults, the ready-made vehicles and the checks on each field.
#include "nav/body_size.h"

#include "base/check.h"

#define FIRST_SIZE CAS_SIZE_THROUGH(cas_agent_def, reserved)
#define ALL_FLAGS (2u * CAS_AGENT_NO_RETURN - 1u)
#define MAX_PRIORITY 1000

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
    cas_agent_def def = {.size = sizeof def,
                         .max_slope = 0.6f,
                         .collider_mask = CAS_ALL_BITS,
                         .groups = 1,
                         .avoid_mask = CAS_ALL_BITS,
                         .link_mask = CAS_ALL_BITS,
                         .area_mask = CAS_ALL_BITS};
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

cas_status cas_body_def_read(cas_agent_def *own, const cas_agent_def *def, cas_error *error) {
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
    if (own->step_height >= own->height) {
        return CAS_FAIL(error, CAS_ERROR_RANGE, "step_height", -1, "step_height must be below height");
    }
    return CAS_OK;
}

cas_status cas_body_def_write(cas_agent_def *def, size_t size, const cas_agent_def *own) {
    return cas_def_write(def, size, own, FIRST_SIZE, sizeof *own);
}
