#include "tool/scene_world.h"

#include <math.h>
#include <stdlib.h>

#define START_SLACK 0.01 // Of its radius: how deep a character may start in an obstacle, as rounding can put it.
#define MESH_LAYER 2u    // Everything else is on layer 1.

enum { MAX_OBSTACLE_SHAPES = 3 };

// A point of the plan, at a share of the way from the foot of the obstacles to their top.
static cas_vec3 at_height(const scene_runner *runner, scene_point point, float share) {
    cas_vec3 raised = scene_runner_point(runner, point);
    raised.z = runner->bottom + share * (runner->top - runner->bottom);
    return raised;
}

// Where nobody leaves the ground or ducks, a ball is as good as a post.
static cas_shape post_shape(const scene_runner *runner, scene_point center, double radius) {
    return runner->has_heights
               ? cas_shape_capsule(at_height(runner, center, 0), at_height(runner, center, 1), (float)radius)
               : cas_shape_sphere(at_height(runner, center, 0.5f), (float)radius);
}

static cas_shape box_shape(const scene_runner *runner, scene_point center, scene_point size, double angle) {
    cas_vec3 half = {(float)(size.x / 2), (float)(size.y / 2), (runner->top - runner->bottom) / 2};
    return cas_shape_box(at_height(runner, center, 0.5f), half,
                         (cas_quat){0, 0, (float)sin(angle / 2), (float)cos(angle / 2)});
}

// A lane at a distance, as a point of the scene and an angle from +y.
static scene_point lane_point(const scene_runner *runner, double lane, double distance, double *angle) {
    cas_pose pose = {0};
    cas_track_get_pose(runner->track, (float)lane, distance, &pose);
    *angle = atan2((double)-pose.forward.x, (double)pose.forward.y);
    return (scene_point){runner->origin.x + (double)pose.position.x, runner->origin.y + (double)pose.position.y, 0};
}

// Returns how many shapes it takes, which is none if it is wholly above or below the characters.
static int32_t obstacle_shapes(const scene_runner *whole, const scene_obstacle *obstacle, cas_shape *shapes) {
    scene_runner layer = *whole; // For its heights.
    const scene_runner *runner = &layer;
    layer.bottom = fmaxf(whole->bottom, (float)(obstacle->bottom - whole->origin.z));
    layer.top = fminf(whole->top, (float)(obstacle->top - whole->origin.z));
    if (layer.bottom > layer.top) {
        return 0;
    }
    double turn = 0;
    scene_point center =
        obstacle->is_in_lane ? lane_point(runner, obstacle->center.x, obstacle->center.y, &turn) : obstacle->center;
    scene_point from = obstacle->from;
    scene_point to = obstacle->to;
    if (obstacle->shape == SCENE_CIRCLE) {
        shapes[0] = post_shape(runner, center, obstacle->radius);
    } else if (obstacle->shape == SCENE_BOX) {
        shapes[0] = box_shape(runner, center, obstacle->size, obstacle->angle + turn);
    } else if (!runner->has_heights) {
        shapes[0] =
            cas_shape_capsule(at_height(runner, from, 0.5f), at_height(runner, to, 0.5f), (float)obstacle->radius);
    } else {
        scene_point middle = {(from.x + to.x) / 2, (from.y + to.y) / 2, 0};
        scene_point size = {hypot(to.x - from.x, to.y - from.y), 2 * obstacle->radius, 0};
        shapes[0] = box_shape(runner, middle, size, atan2(to.y - from.y, to.x - from.x));
        shapes[1] = post_shape(runner, from, obstacle->radius);
        shapes[2] = post_shape(runner, to, obstacle->radius);
        return MAX_OBSTACLE_SHAPES;
    }
    return 1;
}

static cas_status add_obstacles(const scene_runner *runner) {
    const tool_scene *scene = runner->scene;
    cas_shape *shapes = calloc(MAX_OBSTACLE_SHAPES * (size_t)scene->obstacle_count + 1, sizeof *shapes);
    if (!shapes) {
        return CAS_ERROR_MEMORY;
    }
    int32_t count = 0;
    for (int32_t i = 0; i < scene->obstacle_count; i++) {
        count += obstacle_shapes(runner, &scene->obstacles[i], shapes + count);
    }
    cas_status status = cas_world_add_colliders(runner->world, NULL, shapes, count, NULL);
    free(shapes);
    return status;
}

// The world was new, so the obstacles' colliders have the first indices, in order.
static int32_t obstacle_of(const scene_runner *runner, cas_collider_id collider) {
    cas_shape shapes[MAX_OBSTACLE_SHAPES];
    int32_t obstacle = -1;
    for (uint32_t count = 0; count <= collider.index;) {
        count += (uint32_t)obstacle_shapes(runner, &runner->scene->obstacles[++obstacle], shapes);
    }
    return obstacle;
}

// A character at the start, halfway up the obstacles.
static cas_shape start_shape(const scene_runner *runner, const scene_character *character, scene_point *place) {
    const scene_vehicle *vehicle = &character->vehicle;
    double angle = 0;
    *place = runner->track ? lane_point(runner, character->lane, character->position.y, &angle) : character->position;
    double spine = fmax(vehicle->length / 2 - vehicle->radius, 0);
    scene_point nose = {place->x - spine * sin(angle), place->y + spine * cos(angle), 0};
    scene_point tail = {2 * place->x - nose.x, 2 * place->y - nose.y, 0};
    return cas_shape_capsule(at_height(runner, tail, 0.5f), at_height(runner, nose, 0.5f),
                             (float)((1 - START_SLACK) * vehicle->radius));
}

// Call it while the world holds nothing but the obstacles.
static bool check_starts(const scene_runner *runner, tool_problem *problem) {
    const tool_scene *scene = runner->scene;
    for (int32_t i = 0; i < scene->character_count; i++) {
        const scene_character *character = &scene->characters[i];
        scene_point place;
        cas_shape body = start_shape(runner, character, &place);
        cas_collider_id found;
        int32_t count;
        if (!succeeded(cas_world_find_overlaps(runner->world, &body, NULL, &found, 1, &count), NULL, scene->file,
                       problem)) {
            return false;
        }
        if (count > 0) {
            return REFUSE(problem, "%s: %s[%d]: at [%.10g, %.10g], with a radius of %g, it starts inside obstacles[%d]",
                          scene->file, scene_characters_key(scene), i, place.x, place.y, character->vehicle.radius,
                          obstacle_of(runner, found));
        }
    }
    return true;
}

// The last key at or before a time, or else the first.
static int32_t find_key(const scene_moving_obstacle *moving, double time) {
    int32_t low = 0;
    for (int32_t high = moving->key_count; high - low > 1;) {
        int32_t middle = low + (high - low) / 2;
        *(moving->keys[middle].time <= time ? &low : &high) = middle;
    }
    return low;
}

cas_status scene_runner_place_moving_obstacles(const scene_runner *runner, double time) {
    cas_status status = CAS_OK;
    for (int32_t i = 0; status == CAS_OK && i < runner->scene->moving_count; i++) {
        const scene_moving_obstacle *moving = &runner->scene->moving_obstacles[i];
        int32_t index = find_key(moving, time);
        const scene_key *key = &moving->keys[index];
        scene_point velocity = {0, 0, 0};
        if (key->time <= time && index + 1 < moving->key_count) {
            double span = key[1].time - key->time;
            velocity = (scene_point){(key[1].point.x - key->point.x) / span, (key[1].point.y - key->point.y) / span, 0};
        }
        scene_point point = {key->point.x + velocity.x * (time - key->time),
                             key->point.y + velocity.y * (time - key->time), 0};
        status =
            cas_collider_move(runner->world, runner->moving_obstacles[i], post_shape(runner, point, moving->radius),
                              (cas_vec3){(float)velocity.x, (float)velocity.y, 0});
    }
    return status;
}

static cas_status add_moving_obstacles(scene_runner *runner) {
    const tool_scene *scene = runner->scene;
    runner->moving_obstacles = calloc((size_t)scene->moving_count + 1, sizeof *runner->moving_obstacles);
    cas_status status = runner->moving_obstacles ? CAS_OK : CAS_ERROR_MEMORY;
    for (int32_t i = 0; status == CAS_OK && i < scene->moving_count; i++) {
        const scene_moving_obstacle *moving = &scene->moving_obstacles[i];
        cas_shape shape = post_shape(runner, moving->keys[0].point, moving->radius);
        status = cas_collider_add(runner->world, NULL, shape, &runner->moving_obstacles[i]);
    }
    return status == CAS_OK ? scene_runner_place_moving_obstacles(runner, 0) : status;
}

// Obstacles reach from the lowest ground to above the head of anyone who stands or jumps on the highest.
static void measure_heights(scene_runner *runner) {
    const tool_scene *scene = runner->scene;
    double low = scene_has_mesh(scene) ? HUGE_VAL : 0;
    double high = -low;
    double tallest = 0;
    for (int32_t i = 0; i < scene->mesh.vertex_count; i++) {
        low = fmin(low, scene->mesh.vertices[i].z);
        high = fmax(high, scene->mesh.vertices[i].z);
    }
    for (int32_t i = 0; i < scene->character_count; i++) {
        const scene_vehicle *vehicle = &scene->characters[i].vehicle;
        tallest = fmax(tallest, vehicle->height + vehicle->jump.reach);
        runner->has_heights |= scene_has_mesh(scene) || vehicle->jump.reach > 0 || vehicle->slide.reach > 0;
    }
    runner->bottom = (float)(low - runner->origin.z);
    runner->top = (float)(high + tallest - runner->origin.z);
}

static bool add_mesh(scene_runner *runner, const cas_host *host, tool_problem *problem) {
    const tool_scene *scene = runner->scene;
    cas_vec3 *vertices = calloc((size_t)scene->mesh.vertex_count, sizeof *vertices);
    if (!vertices) {
        return FAIL_MEMORY(problem);
    }
    for (int32_t i = 0; i < scene->mesh.vertex_count; i++) {
        vertices[i] = scene_runner_point(runner, scene->mesh.vertices[i]);
    }
    cas_mesh_def def;
    cas_mesh_def_init(&def, sizeof def);
    def.host = host;
    def.vertices = vertices;
    def.vertex_count = scene->mesh.vertex_count;
    def.indices = scene->mesh.indices;
    def.triangle_count = scene->mesh.triangle_count;
    cas_error error;
    cas_status status = cas_mesh_create(&def, &runner->mesh, &error);
    free(vertices);
    cas_collider_def collider;
    cas_collider_def_init(&collider, sizeof collider);
    collider.layers = MESH_LAYER;
    cas_transform transform = cas_transform_at((cas_vec3){0, 0, 0});
    return succeeded(status, &error, scene->mesh_path, problem) &&
           succeeded(cas_collider_add_mesh(runner->world, &collider, runner->mesh, transform, NULL), NULL,
                     scene->mesh_path, problem);
}

// A link's ends are put on the ground as for the first agent.
static bool add_link(const scene_runner *runner, int32_t index, tool_problem *problem) {
    const tool_scene *scene = runner->scene;
    const scene_link *link = &scene->links[index];
    cas_link_def def;
    cas_link_def_init(&def, sizeof def);
    def.flags = link->one_way ? CAS_LINK_ONE_WAY : 0;
    def.start = scene_runner_point(runner, link->from);
    def.end = scene_runner_point(runner, link->to);
    def.kind = link->kind;
    def.layers = link->layers;
    def.cost = (float)link->cost;
    def.duration = (float)link->duration;
    const scene_vehicle *vehicle = &scene->characters[0].vehicle;
    for (int32_t end = 0; end < 2 && scene_has_mesh(scene); end++) {
        if (!scene_world_find_ground(runner, vehicle, end ? &def.end : &def.start)) {
            return REFUSE(problem, "%s: links[%d].%s: there is no ground within %g above or below it", scene->file,
                          index, end ? "to" : "from", vehicle->height / 2);
        }
    }
    cas_error error;
    return succeeded(cas_link_add(runner->world, &def, NULL, &error), &error, scene->file, problem);
}

static bool add_area(const scene_runner *runner, const scene_area *area, tool_problem *problem) {
    cas_shape shapes[MAX_OBSTACLE_SHAPES];
    int32_t count = obstacle_shapes(runner, &area->outline, shapes);
    cas_area_def def;
    cas_area_def_init(&def, sizeof def);
    def.layers = area->layers;
    def.cost = (float)area->cost;
    def.speed_scale = (float)area->speed_scale;
    bool ok = true;
    for (int32_t i = 0; ok && i < count; i++) {
        cas_error error;
        def.shape = shapes[i];
        ok = succeeded(cas_area_add(runner->world, &def, NULL, &error), &error, runner->scene->file, problem);
    }
    return ok;
}

bool scene_world_create(scene_runner *runner, const cas_host *host, tool_problem *problem) {
    const tool_scene *scene = runner->scene;
    measure_heights(runner);
    cas_world_def def;
    cas_world_def_init(&def, sizeof def);
    def.axes = CAS_AXES_Z_UP_RIGHT_HANDED;
    def.host = host;
    def.capacity = scene->obstacle_count + scene->moving_count;
    cas_error error;
    return succeeded(cas_world_create(&def, &runner->world, &error), &error, scene->file, problem);
}

bool scene_world_fill(scene_runner *runner, const cas_host *host, tool_problem *problem) {
    const tool_scene *scene = runner->scene;
    bool ok = succeeded(add_obstacles(runner), NULL, scene->file, problem) && check_starts(runner, problem) &&
              succeeded(add_moving_obstacles(runner), NULL, scene->file, problem) &&
              (!scene_has_mesh(scene) || add_mesh(runner, host, problem));
    for (int32_t i = 0; ok && i < scene->link_count; i++) {
        ok = add_link(runner, i, problem);
    }
    for (int32_t i = 0; ok && i < scene->area_count; i++) {
        ok = add_area(runner, &scene->areas[i], problem);
    }
    return ok;
}

// The ground is the highest surface within half the vehicle's height of the point. Over a crack it is that beside it.
bool scene_world_find_ground(const scene_runner *runner, const scene_vehicle *vehicle, cas_vec3 *point) {
    static const float offsets[][2] = {{0, 0}, {0.4f, 0.3f}, {-0.4f, -0.3f}, {-0.3f, 0.4f}, {0.3f, -0.4f}}; // Radii.
    float radius = (float)vehicle->radius;
    float height = (float)vehicle->height;
    cas_filter filter = {.mask = MESH_LAYER};
    for (int32_t i = 0; i < LENGTH_OF(offsets); i++) {
        cas_vec3 above = {point->x + radius * offsets[i][0], point->y + radius * offsets[i][1], point->z + height / 2};
        cas_ray ray = {above, {0, 0, -1}, height, 0};
        cas_world_hit found;
        if (cas_world_cast(runner->world, &ray, &filter, &found) == CAS_OK && found.hit.kind != CAS_HIT_NONE) {
            point->z = found.hit.point.z;
            return true;
        }
    }
    return false;
}
