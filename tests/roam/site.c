#include "site.h"

#include "base/random.h"

#include <stdlib.h>
#include <string.h>

#define WIDEST_CRACK 0.005f

enum { MOST_SLICE_POINTS = 8, MOST_PIECES = 4 };

// ---- The game's casts. They use libcas's own footprints, in a world that the agents know nothing of. ----

typedef struct host_sweep {
    const cas_cast_request *request;
    cas_cast_reply *reply;
} host_sweep;

static void sweep_footprints(void *context, const footprint *shapes, int32_t count) {
    const host_sweep *job = context;
    vec2 origin = axes_ground(CAS_AXES_Y_UP_RIGHT_HANDED, job->request->origin);
    vec2 direction = axes_ground(CAS_AXES_Y_UP_RIGHT_HANDED, job->request->direction);
    for (const footprint *shape = shapes; shape < shapes + count; shape++) {
        float gone = 0.0f;
        for (int32_t hop = 0; hop < 200 && gone <= job->reply->distance; hop++) {
            vec2 normal;
            float gap = footprint_distance(shape, v2_step(origin, direction, gone), &normal) - job->request->radius;
            if (gap < 1e-4f) {
                *job->reply = (cas_cast_reply){hop == 0 ? CAS_HIT_INSIDE : CAS_HIT_SURFACE, gone,
                                               at(normal.y, normal.x), at(shape->velocity.y, shape->velocity.x)};
                break;
            }
            gone += gap;
        }
    }
}

static void answer_casts(void *context, const cas_cast_request *requests, cas_cast_reply *replies, int32_t count) {
    const site *scene = context;
    for (int32_t i = 0; i < count; i++) {
        const cas_cast_request *request = &requests[i];
        if (request->height == 0.0f) {
            cas_world_hit hit;
            cas_ray ray = {request->origin, request->direction, request->max_distance, 0.0f};
            assert_ok(cas_world_cast(scene->behind_casts, &ray, NULL, &hit));
            replies[i] = (cas_cast_reply){hit.hit.kind, hit.hit.distance, hit.hit.normal, scene->drift};
            continue;
        }
        ground_rectangle area = square_round(axes_ground(CAS_AXES_Y_UP_RIGHT_HANDED, request->origin),
                                             request->max_distance + request->radius);
        footprint_query query = {area.low, area.high, request->origin.y, request->origin.y + request->height, 1};
        cas_world_visit_footprints(scene->behind_casts, &query, sweep_footprints, &(host_sweep){request, &replies[i]});
    }
}

// ---- Building ----

site *site_create(site_form form, const cas_host *host) {
    site *scene = calloc(1, sizeof *scene);
    if (!scene) {
        abort();
    }
    scene->form = form;
    scene->least_gap = INFINITY;
    scene->least_spacing = INFINITY;
    cas_world_def def;
    assert_ok(cas_world_def_init(&def, sizeof def));
    def.host = host;
    def.cast = form == AS_CASTS ? answer_casts : NULL;
    def.cast_context = scene;
    assert_ok(cas_world_create(&def, &scene->world, NULL));
    assert_ok(cas_world_create(NULL, &scene->behind_casts, NULL));
    assert_ok(cas_crowd_create(scene->world, NULL, &scene->crowd, NULL));
    return scene;
}

void site_destroy(site *scene) {
    cas_crowd_destroy(scene->crowd);
    cas_world_destroy(scene->world);
    cas_world_destroy(scene->behind_casts);
    cas_mesh_destroy(scene->mesh);
    free(scene);
}

// `edges` are half as long as the box's own.
static void add_solid(site *scene, cas_shape shape, cas_vec3 center, const cas_vec3 edges[3]) {
    static const int32_t triangles[BOX_TRIANGLES][3] = {{0, 1, 3}, {0, 3, 2}, {4, 5, 7}, {4, 7, 6},
                                                        {0, 1, 5}, {0, 5, 4}, {2, 3, 7}, {2, 7, 6},
                                                        {0, 2, 6}, {0, 6, 4}, {1, 3, 7}, {1, 7, 5}};
    assert_true(scene->box_count < SITE_BOXES);
    site_box *box = &scene->boxes[scene->box_count++];
    *box = (site_box){.shape = shape, .low = center, .high = center};
    for (int32_t i = 0; i < 3 * BOX_TRIANGLES; i++) {
        cas_vec3 corner = center;
        for (int32_t axis = 0; axis < 3; axis++) {
            corner = v3_step(corner, edges[axis], triangles[i / 3][i % 3] >> axis & 1 ? 1.0f : -1.0f);
        }
        box->corners[i / 3][i % 3] = corner;
        box->low = (cas_vec3){fminf(box->low.x, corner.x), fminf(box->low.y, corner.y), fminf(box->low.z, corner.z)};
        box->high =
            (cas_vec3){fmaxf(box->high.x, corner.x), fmaxf(box->high.y, corner.y), fmaxf(box->high.z, corner.z)};
    }
}

void site_add_box(site *scene, cas_vec3 low, cas_vec3 high) {
    cas_vec3 half = v3_scale(v3_sub(high, low), 0.5f);
    add_solid(scene, cas_shape_aabb(low, high), v3_add(low, half),
              (cas_vec3[]){{half.x, 0, 0}, {0, half.y, 0}, {0, 0, half.z}});
}

void site_add_ramp(site *scene, cas_vec3 foot, float bearing, float pitch, float length, float width, float thickness) {
    cas_vec3 along = {sinf(bearing) * cosf(pitch), sinf(pitch), cosf(bearing) * cosf(pitch)};
    cas_vec3 across = {cosf(bearing), 0, -sinf(bearing)};
    cas_vec3 up = v3_cross(along, across);
    cas_vec3 half = {0.5f * width, 0.5f * thickness, 0.5f * length};
    cas_vec3 center = v3_step(v3_step(foot, along, half.z), up, -half.y);
    cas_quat turn = {-cosf(bearing / 2) * sinf(pitch / 2), sinf(bearing / 2) * cosf(pitch / 2),
                     sinf(bearing / 2) * sinf(pitch / 2), cosf(bearing / 2) * cosf(pitch / 2)};
    add_solid(scene, cas_shape_box(center, half, turn), center,
              (cas_vec3[]){v3_scale(across, half.x), v3_scale(up, half.y), v3_scale(along, half.z)});
}

void site_add_stairs(site *scene, cas_vec3 foot, float width, float riser, float tread, int32_t steps) {
    for (int32_t i = 0; i < steps; i++) {
        site_add_box(scene, (cas_vec3){foot.x - width / 2, foot.y, foot.z + tread * (float)i},
                     (cas_vec3){foot.x + width / 2, foot.y + riser * (float)(i + 1), foot.z + tread * (float)(i + 1)});
    }
}

// Writes up to MOST_PIECES triangles that cover this one but for a crack, and returns how many.
static int32_t spoil_triangle(const cas_vec3 whole[3], uint64_t *random, cas_vec3 pieces[][3]) {
    int32_t first = random_below(random, 3);
    int32_t turn = 1 + random_below(random, 2);
    cas_vec3 a = whole[first];
    cas_vec3 b = whole[(first + turn) % 3];
    cas_vec3 c = whole[(first + 2 * turn) % 3];
    cas_vec3 side = v3_sub(b, a);
    cas_vec3 cut = v3_step(a, side, random_below(random, 2) ? 1e-4f : random_between(random, 0.1f, 0.8f));
    cas_vec3 beyond = v3_step(cut, side, fminf(random_between(random, 0, WIDEST_CRACK) / v3_length(side), 0.1f));
    const cas_vec3 made[MOST_PIECES][3] = {{a, cut, c}, {b, beyond, c}, {c, cut, a}, {a, b, cut}};
    memcpy(pieces, made, sizeof made);
    return 2 + random_below(random, MOST_PIECES - 1);
}

static void open_as_mesh(site *scene, const cas_collider_def *options) {
    static cas_vec3 corners[SITE_BOXES * BOX_TRIANGLES * MOST_PIECES][3];
    cas_mesh_def def;
    assert_ok(cas_mesh_def_init(&def, sizeof def));
    uint64_t random = scene->flaws;
    for (int32_t i = 0; i < scene->box_count * BOX_TRIANGLES; i++) {
        const cas_vec3 *whole = scene->boxes[i / BOX_TRIANGLES].corners[i % BOX_TRIANGLES];
        memcpy(corners[def.triangle_count], whole, sizeof *corners);
        def.triangle_count += scene->flaws ? spoil_triangle(whole, &random, corners + def.triangle_count) : 1;
    }
    def.vertices = corners;
    def.vertex_count = 3 * def.triangle_count;
    assert_ok(cas_mesh_create(&def, &scene->mesh, NULL));
    assert_ok(
        cas_collider_add_mesh(scene->world, options, scene->mesh, cas_transform_at(at(0, 0)), &scene->boxes[0].id));
}

void site_open(site *scene) {
    cas_collider_def options;
    assert_ok(cas_collider_def_init(&options, sizeof options));
    options.velocity = scene->drift;
    if (scene->form == AS_MESH) {
        open_as_mesh(scene, &options);
        return;
    }
    for (int32_t i = 0; i < scene->box_count; i++) {
        assert_ok(cas_collider_add(scene->form == AS_CASTS ? scene->behind_casts : scene->world, &options,
                                   scene->boxes[i].shape, &scene->boxes[i].id));
    }
}

cas_agent_def ground_vehicle(cas_vehicle vehicle) {
    cas_agent_def def = vehicle_def(vehicle);
    def.flags = CAS_AGENT_FOLLOW_GROUND;
    return def;
}

int32_t site_send(site *scene, const cas_agent_def *def, cas_vec3 start, cas_vec3 goal) {
    assert_true(scene->count < SITE_AGENTS);
    int32_t number = scene->count++;
    scene->defs[number] = *def;
    cas_pose pose = {start, at(goal.x - start.x, goal.z - start.z + 1e-3f)};
    assert_ok(cas_agent_add(scene->crowd, def, pose, &scene->ids[number], NULL));
    assert_ok(cas_agent_set_goal(scene->crowd, scene->ids[number], cas_goal_arrive(goal)));
    assert_ok(cas_agent_get_state(scene->crowd, scene->ids[number], &scene->states[number], sizeof(cas_agent_state)));
    return number;
}

// ---- The judge ----

typedef struct polygon {
    cas_vec3 points[MOST_SLICE_POINTS];
    int32_t count;
} polygon;

// The part that is above a height if `sign` is 1, and below it if that is -1.
static polygon part_beyond(const polygon *whole, float height, float sign) {
    polygon part = {.count = 0};
    for (int32_t i = 0; i < whole->count; i++) {
        cas_vec3 a = whole->points[i];
        cas_vec3 b = whole->points[(i + 1) % whole->count];
        bool keeps_a = sign * (a.y - height) >= 0;
        if (keeps_a) {
            part.points[part.count++] = a;
        }
        if (keeps_a != (sign * (b.y - height) >= 0)) {
            float share = (height - a.y) / (b.y - a.y);
            part.points[part.count++] = (cas_vec3){a.x + share * (b.x - a.x), height, a.z + share * (b.z - a.z)};
        }
    }
    return part;
}

// As seen from above, to the part of a triangle between two heights.
static float distance_to_part(const cas_vec3 corners[3], cas_vec3 from, float low, float high) {
    polygon above = part_beyond(&(polygon){{corners[0], corners[1], corners[2]}, 3}, low, 1);
    polygon slice = part_beyond(&above, high, -1);
    float least = INFINITY;
    bool inside = false;
    for (int32_t i = 0; i < slice.count; i++) {
        point a = {slice.points[i].x - from.x, slice.points[i].z - from.z};
        point b = {slice.points[(i + 1) % slice.count].x - from.x, slice.points[(i + 1) % slice.count].z - from.z};
        point side = {b.x - a.x, b.z - a.z};
        float share = -(a.x * side.x + a.z * side.z) / fmaxf(side.x * side.x + side.z * side.z, 1e-20f);
        share = fminf(fmaxf(share, 0), 1);
        least = fminf(least, hypotf(a.x + share * side.x, a.z + share * side.z));
        inside ^= (a.z > 0) != (b.z > 0) && a.x - a.z / side.z * side.x > 0;
    }
    return inside ? 0 : least;
}

static bool is_near(const site_box *box, cas_vec3 feet, float reach) {
    return feet.x > box->low.x - reach && feet.x < box->high.x + reach && feet.z > box->low.z - reach &&
           feet.z < box->high.z + reach;
}

// The underside of the body begins at the step height, and rises outwards at the steepest slope.
float site_gap(const site *scene, const cas_agent_def *def, cas_vec3 feet) {
    float least = 0.5f;
    for (const site_box *box = scene->boxes; box < scene->boxes + scene->box_count; box++) {
        if (!is_near(box, feet, 1.5f * def->radius) || box->high.y < feet.y + def->step_height) {
            continue;
        }
        for (int32_t i = 0; i < 3 * BOX_TRIANGLES; i++) {
            float reach = def->radius * (float)(1 + i % 3) / 3;
            float low = feet.y + 1.02f * (def->step_height + reach * tanf(def->max_slope));
            float high = feet.y + 0.99f * def->height;
            float gap = low < high ? (distance_to_part(box->corners[i / 3], feet, low, high) - reach) / def->radius : 1;
            least = fminf(least, gap);
        }
    }
    return least;
}

static bool has_ground(const site *scene, const cas_agent_def *def, cas_vec3 feet) {
    for (const site_box *box = scene->boxes; box < scene->boxes + scene->box_count; box++) {
        for (int32_t i = 0; i < BOX_TRIANGLES && is_near(box, feet, def->radius); i++) {
            const cas_vec3 *corners = box->corners[i];
            cas_vec3 normal = v3_cross(v3_sub(corners[1], corners[0]), v3_sub(corners[2], corners[0]));
            if (atan2f(hypotf(normal.x, normal.z), fabsf(normal.y)) <= def->max_slope + 0.01f &&
                distance_to_part(corners, feet, feet.y - 1.02f * fmaxf(def->step_height, def->max_drop),
                                 feet.y + 1.02f * def->step_height) <= def->radius) {
                return true;
            }
        }
    }
    return false;
}

// Both places are as if the site stood still.
static void judge_move(site *scene, int32_t number, cas_vec3 from, cas_vec3 to) {
    const cas_agent_def *def = &scene->defs[number];
    float run = distance_between(from, to);
    scene->least_gap = fminf(scene->least_gap, site_gap(scene, def, to));
    scene->in_the_air += !has_ground(scene, def, to);
    scene->worst_drop =
        fmaxf(scene->worst_drop, (from.y - to.y - run * tanf(def->max_slope)) / fmaxf(def->max_drop, def->step_height));
    scene->steepest = fmaxf(scene->steepest, run > 0.005f ? fabsf(to.y - from.y) / run : 0);

    // Between the steps its height is not known, so there it is judged as if it were thinner above and below.
    cas_agent_def trunk = *def;
    trunk.step_height += fabsf(to.y - from.y);
    trunk.height -= fabsf(to.y - from.y);
    int32_t parts = (int32_t)(2.0f * run / def->radius) + 1;
    for (int32_t part = 1; part < parts; part++) {
        cas_vec3 between = v3_step(from, v3_sub(to, from), (float)part / (float)parts);
        scene->least_gap = fminf(scene->least_gap, site_gap(scene, &trunk, between));
    }
}

static void judge_spacing(site *scene) {
    for (int32_t i = 0; i < scene->count; i++) {
        for (int32_t k = 0; k < i; k++) {
            cas_vec3 a = scene->states[i].position;
            cas_vec3 b = scene->states[k].position;
            float gap = distance_between(a, b) - scene->defs[i].radius - scene->defs[k].radius;
            if (a.y < b.y + 0.99f * scene->defs[k].height && b.y < a.y + 0.99f * scene->defs[i].height) {
                scene->least_spacing = fminf(scene->least_spacing, gap / scene->defs[i].radius);
            }
        }
    }
}

// Moves the boxes and the agents with the site, as a game does with a ship.
static void carry(site *scene, float seconds) {
    cas_vec3 offset = v3_scale(scene->drift, scene->time);
    for (const site_box *box = scene->boxes; box < scene->boxes + scene->box_count && scene->form != AS_MESH; box++) {
        cas_shape moved = box->shape;
        moved.a = v3_add(moved.a, offset);
        moved.b = moved.kind == CAS_SHAPE_AABB ? v3_add(moved.b, offset) : moved.b;
        assert_ok(cas_collider_move(scene->form == AS_CASTS ? scene->behind_casts : scene->world, box->id, moved,
                                    scene->drift));
    }
    if (scene->form == AS_MESH) {
        assert_ok(cas_collider_move_mesh(scene->world, scene->boxes[0].id, cas_transform_at(offset), scene->drift));
    }
    for (int32_t i = 0; i < scene->count; i++) {
        cas_agent_state *state = &scene->states[i];
        state->position = v3_step(state->position, scene->drift, seconds);
        assert_ok(cas_crowd_set_poses(scene->crowd, &scene->ids[i], &(cas_pose){state->position, at(0, 0)}, 1));
    }
}

void site_step(site *scene, float seconds) {
    cas_agent_state before[SITE_AGENTS];
    memcpy(before, scene->states, sizeof before);
    assert_ok(cas_crowd_step(scene->crowd, seconds));
    assert_ok(cas_crowd_get_states(scene->crowd, scene->ids, scene->count, scene->states, sizeof *scene->states));
    cas_vec3 offset = v3_scale(scene->drift, scene->time);
    for (int32_t i = 0; i < scene->count; i++) {
        cas_vec3 to = v3_sub(scene->states[i].position, offset);
        judge_move(scene, i, scene->time > 0 ? v3_sub(before[i].position, offset) : to, to);
    }
    judge_spacing(scene);

    cas_agent_event events[4 * SITE_AGENTS];
    int32_t count;
    assert_ok(cas_crowd_get_events(scene->crowd, events, sizeof *events, COUNT_OF(events), &count));
    for (int32_t i = 0; i < count; i++) {
        scene->unsafe_events += events[i].kind == CAS_AGENT_EVENT_UNSAFE;
    }
    scene->time += seconds;
    if (v3_length(scene->drift) > 0) {
        carry(scene, seconds);
    }
}

int32_t site_run(site *scene, float seconds, float step) {
    int32_t arrived = 0;
    for (long left = lroundf(seconds / step); left > 0 && arrived < scene->count; left--) {
        site_step(scene, step);
        arrived = 0;
        for (int32_t i = 0; i < scene->count; i++) {
            arrived += scene->states[i].activity == CAS_ACTIVITY_ARRIVED;
        }
    }
    return arrived;
}
