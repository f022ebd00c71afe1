// What the parts of the scene reader share.
#ifndef CAS_TOOL_SCENE_FIELDS_H
#define CAS_TOOL_SCENE_FIELDS_H

#include "tool/field.h"
#include "tool/scene.h"

// The limits, which docs/command.md lists too.
static const field_range coordinates = {-1e7, 1e7}; // Wide enough for map coordinates.
static const field_range amounts = {0, 1e6};
static const field_range positive_amounts = {1e-3, 1e6};
static const field_range degrees = {-1e6, 1e6};

// Checks a list, and makes room for its items. `count` stays zero unless there is room.
void *allocate_items(const json_field *list, int32_t least, int32_t most, size_t item_size, int32_t *count);

// Reads two numbers. `form` shows them in messages.
bool read_pair(json_field field, const char *form, field_range range, scene_point *point);

// Reads [x, y].
bool read_point(json_field field, scene_point *point);

// Reads a point on the ground, which on a mesh has a height.
bool read_place(json_field field, const tool_scene *scene, scene_point *point);

// Reads degrees, and leaves `radians` as it is if the object lacks the key.
bool read_angle(const json_field *object, const char *key, field_range range, double *radians);

// scene.c: reads the keys that agents and runners share.
bool read_character(const json_field *field, const tool_scene *scene, scene_character *character);

// scene_scenery.c: reads the obstacles, moving obstacles, links and areas.
bool read_scenery(const json_field *root, tool_scene *scene);

// scene_lanes.c: these read a track, its zones, a runner, and the keys that only a runner's vehicle has.
bool read_track(const json_field *field, scene_track *track);
bool read_zones(const json_field *root, tool_scene *scene);
bool read_runner(const json_field *field, const tool_scene *scene, scene_character *runner);
bool read_lane_vehicle(const json_field *field, scene_vehicle *vehicle);

// scene_lanes.c: reads the number of a lane, and leaves `lane` as it is if the field is absent.
bool read_lane(const json_field *field, const scene_track *track, int32_t *lane);

#endif
