// Reads what stands in a scene besides its characters.
#include "tool/scene_fields.h"

#include <math.h>

// The limits, which docs/command.md lists too.
enum { MAX_OBSTACLES = 1000000, MAX_MOVING_OBSTACLES = 100000, MAX_KEYS = 1000000, MAX_AREAS = 20000 };
static const field_range area_costs = {0.25, 100}; // As in cas_area_def, like the next.
static const field_range speed_scales = {0.01, 1};
static const field_range durations = {0, 3600};

enum { MAX_KEYS_OF_A_SHAPE = 16 };

typedef struct key_list {
    const char *const *keys;
    int32_t count;
} key_list;

#define KEYS(array) ((key_list){array, LENGTH_OF(array)})

// Checks that an object has no keys but those of its shape and some `others`, and the first few of its shape's.
static bool check_keys(const json_field *field, key_list own, int32_t required_count, key_list others) {
    const char *all[MAX_KEYS_OF_A_SHAPE];
    for (int32_t i = 0; i < own.count + others.count; i++) {
        all[i] = i < own.count ? own.keys[i] : others.keys[i - own.count];
    }
    return field_object(field, all, own.count + others.count, required_count);
}

// On a track, "lane" and "distance" may stand for it.
static bool read_center(const json_field *field, const scene_track *track, scene_obstacle *obstacle) {
    json_field center = field_member(field, "center");
    json_field lane = field_member(field, "lane");
    bool has_distance = field_member(field, "distance").value != NULL;
    if (!lane.value && !has_distance) {
        return center.value ? read_point(center, &obstacle->center)
                            : FIELD_REFUSE(field, "the key \"center\" is missing");
    }
    if (center.value || !lane.value || !has_distance) {
        return FIELD_REFUSE(field, "it has either a \"center\", or else both a \"lane\" and a \"distance\"");
    }
    int32_t number = 0;
    bool ok = read_lane(&lane, track, &number) && field_number(field, "distance", coordinates, &obstacle->center.y);
    obstacle->center.x = number;
    obstacle->is_in_lane = true;
    return ok;
}

// A circle or a wall would be round at the top and the bottom, and so reach past those heights.
static bool read_heights(const json_field *field, const tool_scene *scene, scene_obstacle *obstacle) {
    obstacle->bottom = -HUGE_VAL;
    obstacle->top = HUGE_VAL;
    if (!field_number(field, "bottom", coordinates, &obstacle->bottom) ||
        !field_number(field, "top", coordinates, &obstacle->top)) {
        return false;
    }
    if ((isfinite(obstacle->bottom) || isfinite(obstacle->top)) &&
        (obstacle->shape != SCENE_BOX || !(scene_has_mesh(scene) || scene_has_track(scene)))) {
        return FIELD_REFUSE(field, "only a box on a %s can have a \"bottom\" or a \"top\"",
                            scene_has_track(scene) ? "track" : "mesh");
    }
    return obstacle->bottom <= obstacle->top ||
           FIELD_REFUSE(field, "its top, %g, is below its bottom, %g", obstacle->top, obstacle->bottom);
}

static bool read_shape(const json_field *field, const tool_scene *scene, key_list others, scene_obstacle *obstacle) {
    static const char *const shapes[] = {[SCENE_CIRCLE] = "circle", [SCENE_BOX] = "box", [SCENE_WALL] = "wall"};
    static const char *const any_keys[] = {"shape", "center", "radius", "size", "angle", "from", "to"};
    static const char *const circle_keys[] = {"shape", "radius", "center"};
    static const char *const box_keys[] = {"shape", "size", "center", "angle"};
    static const char *const wall_keys[] = {"shape", "from", "to", "radius"};
    if (!check_keys(field, KEYS(any_keys), 1, others) ||
        !field_choice(field, "shape", shapes, LENGTH_OF(shapes), &obstacle->shape) ||
        !read_heights(field, scene, obstacle)) {
        return false;
    }
    switch (obstacle->shape) {
    case SCENE_CIRCLE:
        return check_keys(field, KEYS(circle_keys), 2, others) && read_center(field, &scene->track, obstacle) &&
               field_number(field, "radius", amounts, &obstacle->radius);
    case SCENE_BOX:
        return check_keys(field, KEYS(box_keys), 2, others) && read_center(field, &scene->track, obstacle) &&
               read_pair(field_member(field, "size"), "[width, height]", amounts, &obstacle->size) &&
               read_angle(field, "angle", degrees, &obstacle->angle);
    default:
        return check_keys(field, KEYS(wall_keys), 4, scene_has_track(scene) ? (key_list){NULL, 0} : others) &&
               read_point(field_member(field, "from"), &obstacle->from) &&
               read_point(field_member(field, "to"), &obstacle->to) &&
               field_number(field, "radius", amounts, &obstacle->radius);
    }
}

static bool read_obstacle(const json_field *field, const tool_scene *scene, scene_obstacle *obstacle) {
    static const char *const track_keys[] = {"lane", "distance", "bottom", "top"};
    return read_shape(field, scene, scene_has_track(scene) ? KEYS(track_keys) : (key_list){NULL, 0}, obstacle);
}

// `before` is the key before, or null.
static bool read_key(const json_field *field, const scene_key *before, scene_key *key) {
    double numbers[3];
    if (!field_tuple(field, "[time, x, y]", coordinates, numbers, 3)) {
        return false;
    }
    *key = (scene_key){numbers[0], {numbers[1], numbers[2], 0}};
    if (before && key->time < before->time) {
        return FIELD_REFUSE(field, "its time, %g, is earlier than that of the key before it", key->time);
    }
    if (before && key->time > before->time &&
        hypot(key->point.x - before->point.x, key->point.y - before->point.y) >
            amounts.high * (key->time - before->time)) {
        return FIELD_REFUSE(field, "the mover would go faster than the limit of %.0f m/s", amounts.high);
    }
    return true;
}

static bool read_moving_obstacle(const json_field *field, scene_moving_obstacle *moving) {
    static const char *const keys[] = {"radius", "path"};
    if (!field_object(field, keys, LENGTH_OF(keys), 2) || !field_number(field, "radius", amounts, &moving->radius)) {
        return false;
    }
    json_field path = field_member(field, "path");
    moving->keys = allocate_items(&path, 1, MAX_KEYS, sizeof *moving->keys, &moving->key_count);
    bool ok = moving->keys != NULL;
    for (int32_t i = 0; ok && i < moving->key_count; i++) {
        json_field item = field_item(&path, i);
        ok = read_key(&item, i > 0 ? &moving->keys[i - 1] : NULL, &moving->keys[i]);
    }
    return ok;
}

static bool read_link(const json_field *field, const tool_scene *scene, scene_link *link) {
    static const char *const keys[] = {"from", "to", "kind", "one_way", "cost", "duration", "layers"};
    static const char *const kinds[] = {[CAS_LINK_DOOR] = "door",
                                        [CAS_LINK_JUMP] = "jump",
                                        [CAS_LINK_DROP] = "drop",
                                        [CAS_LINK_LADDER] = "ladder",
                                        [CAS_LINK_LIFT] = "lift"};
    *link = (scene_link){.kind = CAS_LINK_DOOR, .layers = 1};
    if (!field_object(field, keys, LENGTH_OF(keys), 2) ||
        !field_choice(field, "kind", kinds, LENGTH_OF(kinds), &link->kind)) {
        return false;
    }
    link->one_way = link->kind == CAS_LINK_DROP;
    return read_place(field_member(field, "from"), scene, &link->from) &&
           read_place(field_member(field, "to"), scene, &link->to) && field_boolean(field, "one_way", &link->one_way) &&
           field_number(field, "cost", amounts, &link->cost) &&
           field_number(field, "duration", durations, &link->duration) && field_bits(field, "layers", &link->layers);
}

static bool read_area(const json_field *field, const tool_scene *scene, scene_area *area) {
    static const char *const keys[] = {"cost", "speed_scale", "layers", "bottom", "top"};
    *area = (scene_area){.cost = 1, .speed_scale = 1, .layers = 1};
    return read_shape(field, scene, KEYS(keys), &area->outline) &&
           field_number(field, "cost", area_costs, &area->cost) &&
           field_number(field, "speed_scale", speed_scales, &area->speed_scale) &&
           field_bits(field, "layers", &area->layers);
}

static bool read_links_and_areas(const json_field *root, tool_scene *scene) {
    json_field links = field_member(root, "links");
    json_field areas = field_member(root, "areas");
    if (scene_has_track(scene) && (links.value || areas.value)) {
        return FIELD_REFUSE(links.value ? &links : &areas, "these are for agents, and runners do not use them");
    }
    scene->links = allocate_items(&links, 0, CAS_MAX_LINKS, sizeof *scene->links, &scene->link_count);
    bool ok = scene->links != NULL;
    for (int32_t i = 0; ok && i < scene->link_count; i++) {
        json_field item = field_item(&links, i);
        ok = read_link(&item, scene, &scene->links[i]);
    }
    scene->areas = ok ? allocate_items(&areas, 0, MAX_AREAS, sizeof *scene->areas, &scene->area_count) : NULL;
    ok = scene->areas != NULL;
    for (int32_t i = 0; ok && i < scene->area_count; i++) {
        json_field item = field_item(&areas, i);
        ok = read_area(&item, scene, &scene->areas[i]);
    }
    return ok;
}

bool read_scenery(const json_field *root, tool_scene *scene) {
    json_field obstacles = field_member(root, "obstacles");
    scene->obstacles = allocate_items(&obstacles, 0, MAX_OBSTACLES, sizeof *scene->obstacles, &scene->obstacle_count);
    bool ok = scene->obstacles != NULL;
    for (int32_t i = 0; ok && i < scene->obstacle_count; i++) {
        json_field item = field_item(&obstacles, i);
        ok = read_obstacle(&item, scene, &scene->obstacles[i]);
    }
    json_field moving_obstacles = field_member(root, "movers");
    scene->moving_obstacles = ok ? allocate_items(&moving_obstacles, 0, MAX_MOVING_OBSTACLES,
                                                  sizeof *scene->moving_obstacles, &scene->moving_count)
                                 : NULL;
    ok = scene->moving_obstacles != NULL;
    for (int32_t i = 0; ok && i < scene->moving_count; i++) {
        json_field item = field_item(&moving_obstacles, i);
        ok = read_moving_obstacle(&item, &scene->moving_obstacles[i]);
    }
    return ok && read_links_and_areas(root, scene);
}
