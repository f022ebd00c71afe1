#include "tool/scene_fields.h"

void *allocate_items(const json_field *list, int32_t least, int32_t most, size_t item_size, int32_t *count) {
    int32_t size;
    if (!field_list(list, least, most, &size)) {
        return NULL;
    }
    void *items = calloc(size > 0 ? (size_t)size : 1, item_size);
    if (!items) {
        problem_set(list->problem, STATUS_FAILED, "out of memory");
        return NULL;
    }
    *count = size;
    return items;
}

bool read_pair(json_field field, const char *form, field_range range, scene_point *point) {
    double numbers[2];
    if (!field_tuple(&field, form, range, numbers, 2)) {
        return false;
    }
    *point = (scene_point){numbers[0], numbers[1], 0};
    return true;
}

bool read_point(json_field field, scene_point *point) {
    return read_pair(field, "[x, y]", coordinates, point);
}

bool read_place(json_field field, const tool_scene *scene, scene_point *point) {
    double numbers[3];
    if (!scene_has_mesh(scene)) {
        return read_point(field, point);
    }
    if (!field_tuple(&field, "[x, y, z]", coordinates, numbers, 3)) {
        return false;
    }
    *point = (scene_point){numbers[0], numbers[1], numbers[2]};
    return true;
}

bool read_angle(const json_field *object, const char *key, field_range range, double *radians) {
    double angle = 0;
    if (!field_number(object, key, range, &angle)) {
        return false;
    }
    *radians = field_member(object, key).value ? angle * SCENE_DEGREE : *radians;
    return true;
}
