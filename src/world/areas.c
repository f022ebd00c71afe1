// Adding, changing and finding areas.
#include "geometry/solid.h"
#include "world/world_fields.h"

#define FIRST_DEF_SIZE CAS_SIZE_THROUGH(cas_area_def, speed_scale)
#define LEAST_SPEED_SCALE 0.01f

static const cas_area_def default_def = {
    .size = sizeof(cas_area_def), .layers = 1, .shape.kind = -1, .cost = 1.0f, .speed_scale = 1.0f};

static cas_status check_def(const cas_area_def *def, cas_error *error) {
    CAS_TRY(blame(error, check_shape(&def->shape), "shape"));
    CAS_TRY(cas_check_field(error, "cost", def->cost, LEAST_AREA_COST, MOST_AREA_COST, "from 0.25 to 100"));
    return cas_check_field(error, "speed_scale", def->speed_scale, LEAST_SPEED_SCALE, 1.0f, "from 0.01 to 1");
}

// Without the fields that its kind does not use, which may hold anything.
static cas_shape plain_shape(const cas_shape *shape) {
    switch (shape->kind) {
    case CAS_SHAPE_AABB:
        return cas_shape_aabb(v3_flush(shape->a), v3_flush(shape->b));
    case CAS_SHAPE_SPHERE:
        return cas_shape_sphere(v3_flush(shape->a), flush_tiny(shape->radius));
    case CAS_SHAPE_BOX:
        return cas_shape_box(v3_flush(shape->a), v3_flush(shape->b), shape->rotation);
    default:
        return cas_shape_capsule(v3_flush(shape->a), v3_flush(shape->b), flush_tiny(shape->radius));
    }
}

static cas_status read_def(cas_area_def *own, const cas_area_def *def, cas_error *error) {
    *own = default_def;
    CAS_TRY(blame(error, def ? CAS_OK : CAS_ERROR_NULL, "def"));
    CAS_TRY(cas_def_read(own, def, FIRST_DEF_SIZE, error));
    CAS_TRY(check_def(own, error));
    own->shape = plain_shape(&own->shape);
    return CAS_OK;
}

static void init(void *def) {
    cas_area_def_init(def, sizeof(cas_area_def));
}

static bool is_sound(const void *def) {
    return check_def(def, NULL) == CAS_OK;
}

static void shift(void *def, cas_vec3 offset) {
    cas_shape *shape = &((cas_area_def *)def)->shape;
    shape->a = v3_flush(v3_add(shape->a, offset));
    if (shape->kind == CAS_SHAPE_AABB || shape->kind == CAS_SHAPE_CAPSULE) {
        shape->b = v3_flush(v3_add(shape->b, offset));
    }
}

static ground_rectangle area_rectangle(const void *def, int32_t axes, int32_t which) {
    (void)which;
    solid body = cas_solid_of(&((const cas_area_def *)def)->shape);
    dvec3 reach = {{core_reach(&body, (dvec3){{1.0, 0.0, 0.0}}) + body.radius,
                    core_reach(&body, (dvec3){{0.0, 1.0, 0.0}}) + body.radius,
                    core_reach(&body, (dvec3){{0.0, 0.0, 1.0}}) + body.radius}};
    return (ground_rectangle){axes_ground(axes, d3_round(d3_step(body.center, reach, -1.0))),
                              axes_ground(axes, d3_round(d3_step(body.center, reach, 1.0)))};
}

const markup_kind cas_area_markup = {sizeof(cas_area_def), &cas_area_record, CAS_MAX_AREAS, 1, init, is_sound, shift,
                                     area_rectangle};

const cas_area_def *cas_world_area_at(const cas_world *world, int32_t index) {
    return (const cas_area_def *)world->markup.areas.defs + index;
}

static cas_status check_area(const cas_world *world, cas_area_id id) {
    CAS_TRY(world ? CAS_OK : CAS_ERROR_NULL);
    return slot_matches(&world->markup.areas.ids, id.index, id.generation) ? CAS_OK : CAS_ERROR_ID;
}

// The numbers of an area that paths depend on.
enum { PATH_NUMBERS = 12 };

static void list_numbers(const cas_area_def *def, float numbers[PATH_NUMBERS]) {
    memcpy(numbers, (const char *)&def->shape + offsetof(cas_shape, a), (PATH_NUMBERS - 1) * sizeof *numbers);
    numbers[PATH_NUMBERS - 1] = def->cost;
}

// Records that an area has come or gone. Even one that costs nothing extra may cover a cheaper one.
static void note_area(cas_world *world, const cas_area_def *def, bool comes) {
    float numbers[PATH_NUMBERS];
    list_numbers(def, numbers);
    cas_note_markup_change(world,
                           (world_change){.region = area_rectangle(def, world->axes, 0),
                                          .area_layers = def->layers,
                                          .opens = comes == (def->cost < 1.0f)},
                           numbers, PATH_NUMBERS);
}

static bool same_to_paths(const cas_area_def *first, const cas_area_def *second) {
    float numbers[2][PATH_NUMBERS];
    list_numbers(first, numbers[0]);
    list_numbers(second, numbers[1]);
    bool same = first->shape.kind == second->shape.kind && first->layers == second->layers;
    for (int32_t i = 0; i < PATH_NUMBERS; i++) {
        same = same && numbers[0][i] == numbers[1][i];
    }
    return same;
}

cas_status cas_area_def_init(cas_area_def *def, size_t size) {
    return cas_def_write(def, size, &default_def, FIRST_DEF_SIZE, sizeof default_def);
}

cas_status cas_area_add(cas_world *world, const cas_area_def *def, cas_area_id *id, cas_error *error) {
    CAS_TRY(blame(error, world ? CAS_OK : CAS_ERROR_NULL, "world"));
    cas_area_def own;
    CAS_TRY(read_def(&own, def, error));
    int32_t index;
    CAS_TRY(blame(error, cas_markup_add(&world->markup.areas, &cas_area_markup, world, &own, &index), "world"));
    note_area(world, &own, true);
    if (id) {
        *id = (cas_area_id){(uint32_t)index, world->markup.areas.ids.slots[index].generation};
    }
    return CAS_OK;
}

cas_status cas_area_remove(cas_world *world, cas_area_id id) {
    CAS_TRY(check_area(world, id));
    note_area(world, cas_world_area_at(world, (int32_t)id.index), false);
    cas_markup_remove(&world->markup.areas, &cas_area_markup, (int32_t)id.index);
    return CAS_OK;
}

cas_status cas_area_get_def(const cas_world *world, cas_area_id id, cas_area_def *def, size_t size) {
    CAS_TRY(check_area(world, id));
    return cas_def_write(def, size, cas_world_area_at(world, (int32_t)id.index), FIRST_DEF_SIZE, sizeof *def);
}

cas_status cas_area_set_def(cas_world *world, cas_area_id id, const cas_area_def *def, cas_error *error) {
    CAS_TRY(blame(error, check_area(world, id), world ? "id" : "world"));
    cas_area_def own;
    CAS_TRY(read_def(&own, def, error));
    const cas_area_def *old = cas_world_area_at(world, (int32_t)id.index);
    if (!same_to_paths(old, &own)) {
        note_area(world, old, false);
        note_area(world, &own, true);
    }
    cas_markup_replace(&world->markup.areas, &cas_area_markup, world->axes, (int32_t)id.index, &own);
    return CAS_OK;
}

cas_status cas_world_list_areas(const cas_world *world, cas_area_id *ids, int32_t capacity, int32_t *count) {
    CAS_TRY(world && count ? check_array(ids, capacity) : CAS_ERROR_NULL);
    cas_markup_list(&world->markup.areas, ids, capacity, count);
    return CAS_OK;
}

bool cas_world_has_areas(const cas_world *world) {
    return world->markup.areas.ids.live > 0;
}

int32_t cas_world_next_area(const cas_world *world, ground_rectangle region, uint32_t mask, int32_t after) {
    do {
        after = cas_rectangles_next(&world->markup.areas.index, region, after);
    } while (after != NO_RECTANGLE && !(cas_world_area_at(world, after)->layers & mask));
    return after;
}

ground_rectangle cas_world_area_bounds(const cas_world *world, int32_t index) {
    return world->markup.areas.index.nodes[index].own;
}
