#include "replay/contact_check.h"

#include "replay/collider_contact.h"
#include "replay/vec3.h"

#include <math.h>
#include <stdlib.h>

// A body in a strip of ground that is as wide as the widest body.
typedef struct replay_cell {
    int64_t strip;
    float along;
    replay_body *body;
} replay_cell;

static cas_status list_ids(const replay_contact_check *check, int32_t *count) {
    return check->crowd ? cas_crowd_list_agents(check->crowd, check->ids, check->capacity, count)
                        : cas_track_list_runners(check->track, check->ids, check->capacity, count);
}

static cas_status make_room(replay_contact_check *check, int32_t count) {
    replay_contact_check_free(check);
    size_t capacity = (size_t)count + (size_t)count / 2;
    check->bodies = calloc(capacity, sizeof *check->bodies);
    check->ids = calloc(capacity, check->crowd ? sizeof(cas_agent_id) : sizeof(cas_runner_id));
    check->cells = calloc(capacity, sizeof *check->cells);
    if (!check->bodies || !check->ids || !check->cells) {
        return CAS_ERROR_MEMORY;
    }
    check->capacity = (int32_t)capacity;
    return list_ids(check, &count);
}

// The states and options of agents and of runners have these fields under the same names.
#define COMMON_FIELDS(state, def)                                                                                   \
    .index = (state).id.index, .generation = (state).id.generation, .user_data = (state).user_data,                 \
    .position = (state).position, .forward = (state).forward, .activity = (state).activity, .cause = (state).cause, \
    .radius = (def).radius, .step_height = (def).step_height, .collider_mask = (def).collider_mask

static replay_body read_agent(const cas_crowd *crowd, cas_agent_id id) {
    cas_agent_state state = {0};
    cas_agent_def def = {0};
    cas_agent_get_state(crowd, id, &state, sizeof state);
    cas_agent_get_def(crowd, id, &def, sizeof def);
    float speed = copysignf(sqrtf(dot(state.velocity, state.velocity)), dot(state.velocity, state.forward));
    float grade = def.flags & CAS_AGENT_FOLLOW_GROUND ? tanf(def.max_slope) : 0;
    return (replay_body){COMMON_FIELDS(state, def),
                         .height = def.height,
                         .least_height = def.height,
                         .grade = grade,
                         .is_on_link = state.link_phase == CAS_LINK_PHASE_CROSSING,
                         .speed = speed,
                         .steering = state.steering};
}

static replay_body read_runner(const cas_track *track, cas_runner_id id) {
    cas_runner_state state = {0};
    cas_runner_def def = {0};
    cas_runner_get_state(track, id, &state, sizeof state);
    cas_runner_get_def(track, id, &def, sizeof def);
    return (replay_body){COMMON_FIELDS(state, def),    .distance = state.distance,
                         .speed = state.speed,         .steering = {.brake = state.brake},
                         .height = state.body_height,  .spine = fmaxf(def.length / 2 - def.radius, 0),
                         .move = state.move,           .lift = state.jump_height,
                         .jump_reach = def.jump.reach, .least_height = def.height - def.slide.reach};
}

static float share_along(cas_vec3 point, cas_vec3 half) {
    float squared = dot(half, half);
    return squared > 0 ? fmaxf(fminf(dot(point, half) / squared, 1), -1) : 0;
}

// The shortest way between two spines, whose middles are `apart`.
static cas_vec3 between_spines(cas_vec3 apart, cas_vec3 first, cas_vec3 second) {
    float slant = dot(first, first) * dot(second, second) - dot(first, second) * dot(first, second);
    float crossing = dot(apart, first) * dot(second, second) - dot(apart, second) * dot(first, second);
    float on_first = slant > 0 ? fmaxf(fminf(crossing / slant, 1), -1) : 0;
    cas_vec3 near = add_scaled(apart, second, -share_along(add_scaled(apart, first, -on_first), second));
    return add_scaled(near, first, -share_along(near, first));
}

static bool bodies_touch(cas_vec3 up, const replay_body *first, const replay_body *second) {
    cas_vec3 apart = add_scaled(second->position, first->position, -1);
    float rise = dot(apart, up);
    cas_vec3 level =
        between_spines(add_scaled(apart, up, -rise), replay_half_spine(first, up), replay_half_spine(second, up));
    float reach = first->radius + second->radius - (1 - SOLID_SHARE) * fminf(first->radius, second->radius);
    return rise < SOLID_SHARE * first->height && -rise < SOLID_SHARE * second->height &&
           dot(level, level) < reach * reach;
}

static int compare_cells(const void *first_cell, const void *second_cell) {
    const replay_cell *first = first_cell;
    const replay_cell *second = second_cell;
    if (first->strip != second->strip) {
        return first->strip < second->strip ? -1 : 1;
    }
    return (first->along > second->along) - (first->along < second->along);
}

// Sorts the bodies along strips, so that those near each body are three runs of the list: one in its own strip, and
// one in the strip on each side. The start of each run only moves forwards.
static void find_touching_bodies(const replay_contact_check *check, float width) {
    replay_cell *cells = check->cells;
    for (int32_t i = 0; i < check->count; i++) {
        replay_body *body = &check->bodies[i];
        float across = check->up.y > 0 ? body->position.z : body->position.y;
        cells[i] = (replay_cell){(int64_t)floor((double)across / (double)width), body->position.x, body};
    }
    qsort(cells, (size_t)check->count, sizeof *cells, compare_cells);
    for (int32_t side = -1; side <= 1; side++) {
        int32_t start = 0;
        for (int32_t i = 0; i < check->count; i++) {
            replay_body *body = cells[i].body;
            replay_cell low = {cells[i].strip + side, cells[i].along - width, NULL};
            replay_cell high = {cells[i].strip + side, cells[i].along + width, NULL};
            while (start < check->count && compare_cells(&cells[start], &low) < 0) {
                start++;
            }
            for (int32_t k = start; !body->touches && k < check->count && compare_cells(&cells[k], &high) <= 0; k++) {
                if (k != i && bodies_touch(check->up, body, cells[k].body)) {
                    body->touches = CAS_CAUSE_CHARACTER;
                    body->other = cells[k].body;
                }
            }
        }
    }
}

cas_status replay_contact_check_update(replay_contact_check *check) {
    int32_t count = 0;
    cas_status status = list_ids(check, &count);
    if (status == CAS_OK && count > check->capacity) {
        status = make_room(check, count);
    }
    check->count = status == CAS_OK ? count : 0;
    float widest = 0;
    for (int32_t i = 0; i < check->count; i++) {
        replay_body *body = &check->bodies[i];
        *body = check->crowd ? read_agent(check->crowd, ((const cas_agent_id *)check->ids)[i])
                             : read_runner(check->track, ((const cas_runner_id *)check->ids)[i]);
        status = status == CAS_OK && !body->is_on_link ? replay_find_collider_contact(check, body) : status;
        widest = fmaxf(widest, 2 * (body->radius + body->spine));
    }
    if (check->count > 1) {
        find_touching_bodies(check, widest);
    }
    return status;
}

void replay_contact_check_free(replay_contact_check *check) {
    free(check->bodies);
    free(check->ids);
    free(check->cells);
    free(check->triangles);
    *check =
        (replay_contact_check){.world = check->world, .crowd = check->crowd, .track = check->track, .up = check->up};
}
