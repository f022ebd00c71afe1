// Scene files, as docs/command.md describes them. Units are metres, seconds and radians from here on.
#ifndef CAS_TOOL_SCENE_H
#define CAS_TOOL_SCENE_H

#include "tool/obj_file.h"

#define SCENE_DEGREE (3.14159265358979323846 / 180) // In radians.

// In metres: of characters and obstacles on a flat plan. Every collider there is centred at half this height.
#define SCENE_HEIGHT 2.0f

typedef enum scene_shape { SCENE_CIRCLE, SCENE_BOX, SCENE_WALL } scene_shape;

typedef struct scene_obstacle {
    int32_t shape;      // A scene_shape.
    scene_point center; // Circle and box.
    scene_point size;   // Box.
    double angle;       // Box.
    scene_point from;   // Wall.
    scene_point to;     // Wall.
    double radius;      // Circle and wall.
    double bottom;      // Infinite if not given, like the next.
    double top;
    bool is_in_lane; // Its centre is then [lane, distance], and its angle is from the lane's.
} scene_obstacle;

typedef struct scene_key {
    double time;
    scene_point point;
} scene_key;

typedef struct scene_moving_obstacle {
    double radius;
    scene_key *keys; // At least one, in order of time.
    int32_t key_count;
} scene_moving_obstacle;

typedef struct scene_link {
    scene_point from;
    scene_point to;
    int32_t kind; // A cas_link_kind.
    uint32_t layers;
    double cost;
    double duration;
    bool one_way;
} scene_link;

typedef struct scene_area {
    scene_obstacle outline;
    double cost;
    double speed_scale;
    uint32_t layers;
} scene_area;

typedef struct scene_period {
    double from;
    double to;
} scene_period;

typedef struct scene_zone {
    int32_t kind; // A cas_zone_kind.
    uint32_t lanes;
    uint32_t layers;
    int32_t period_count;
    scene_period *periods; // In which it is switched on, in order. Null if it always is.
    double start;
    double length;
    double value;
} scene_zone;

typedef struct scene_move {
    double reach;
    double duration;
    double cost;
} scene_move;

typedef struct scene_vehicle {
    double radius;
    double max_speed;
    double max_reverse;
    double max_accel;
    double max_brake;
    double max_turn_rate;
    double min_turn_radius;
    double max_side_speed;
    double height;
    double step_height; // On a mesh only, like the next two.
    double max_drop;
    double max_slope;

    scene_move jump; // On a track only, like the rest.
    scene_move slide;
    double length;
    double max_side_accel;
    double grip;
    double time_gap;
    double comfort_brake;
    double mover_brake;
    bool face_velocity;
    bool wheeled;
} scene_vehicle;

// An agent or a runner.
typedef struct scene_character {
    char *name; // May be null.
    scene_vehicle vehicle;
    scene_point position; // A runner's is to the right of the centre line, and along it.
    double par;           // Zero if not given.

    double heading;     // Agents only, like the next six.
    scene_point *route; // At least one point.
    int32_t route_count;
    int32_t priority;
    uint32_t link_mask;
    uint32_t area_mask;
    double arrive_radius;

    int32_t lane; // Runners only, like the rest.
    int32_t preferred_lane;
    uint32_t zone_mask;
    double lane_preference;
    double skill;
} scene_character;

typedef struct scene_track {
    int32_t lane_count; // Zero in a scene of free-roaming agents.
    double lane_width;
    double length; // Zero if there are laps instead.
    int32_t laps;
    int32_t point_count;
    scene_point *points; // Null if it is straight.
    double smoothing;
    bool closed;
} scene_track;

typedef struct tool_scene {
    const char *file; // As given to scene_parse(), for messages.
    char *name;       // May be null.
    char *description;
    char *mesh_path; // From the working folder. Null on a flat plan, where every z is zero.
    obj_mesh mesh;
    double step;
    int32_t step_count; // Within the time limit.
    scene_track track;
    scene_obstacle *obstacles;
    scene_moving_obstacle *moving_obstacles;
    scene_link *links;
    scene_area *areas;
    scene_zone *zones;
    scene_character *characters;
    int32_t obstacle_count;
    int32_t moving_count;
    int32_t link_count;
    int32_t area_count;
    int32_t zone_count;
    int32_t character_count; // At least one.
} tool_scene;

// Reads a scene from the bytes of a file, but not its mesh. `file` must outlive the scene. On failure there is nothing
// to free.
bool scene_parse(const char *file, const void *data, size_t size, tool_scene *scene, tool_problem *problem);

// Reads a file or pipe, does the same, and reads the mesh.
bool scene_load(const char *path, tool_scene *scene, tool_problem *problem);

// A scene that is all zeros is left alone.
void scene_free(tool_scene *scene);

static inline bool scene_has_track(const tool_scene *scene) {
    return scene->track.lane_count > 0;
}

static inline bool scene_has_mesh(const tool_scene *scene) {
    return scene->mesh_path != NULL;
}

// The key that lists its characters.
static inline const char *scene_characters_key(const tool_scene *scene) {
    return scene_has_track(scene) ? "runners" : "agents";
}

#endif
