#include "race.h"

#include "base/maths.h"
#include "base/random.h"

#include <stdlib.h>

#define SAMPLES 4  // Of each step, for contacts between steps.
#define NEAR 12.0f // Bodies that are farther apart at the end of a step cannot have touched during it.

cas_track_def track_def(int32_t lane_count) {
    cas_track_def def;
    assert_ok(cas_track_def_init(&def, sizeof def));
    def.lane_count = lane_count;
    return def;
}

cas_runner_def runner_def(float max_speed, uint32_t flags) {
    cas_runner_def def;
    assert_ok(cas_runner_def_init(&def, sizeof def));
    def.max_speed = max_speed;
    def.flags = flags;
    return def;
}

cas_runner_def athlete_def(float max_speed, uint32_t flags) {
    cas_runner_def def = runner_def(max_speed, flags);
    def.jump.reach = 1.5f;
    def.slide.reach = 1.0f;
    return def;
}

cas_runner_def car_def(float max_speed) {
    cas_runner_def def = runner_def(max_speed, CAS_RUNNER_WHEELED | CAS_RUNNER_FACE_VELOCITY);
    def.radius = 0.9f;
    def.length = 4.5f;
    def.max_accel = 3.0f;
    def.max_brake = 8.0f;
    def.max_side_accel = 4.0f;
    return def;
}

cas_runner_def bus_def(float max_speed) {
    cas_runner_def def = car_def(max_speed);
    def.radius = 1.25f;
    def.length = 12.0f;
    def.max_accel = 1.5f;
    def.max_brake = 5.0f;
    def.max_side_accel = 2.0f;
    return def;
}

void make_hairpin(cas_track_def *def, cas_vec3 *points, float straight, float radius) {
    points[0] = (cas_vec3){0.0f, 0.0f, 0.0f};
    for (int32_t i = 1; i < HAIRPIN_POINTS - 1; i++) {
        vec2 out = cas_direction_of(CAS_PI * (float)(i - 1) / (HAIRPIN_POINTS - 3));
        points[i] = (cas_vec3){radius * (1.0f - out.x), 0.0f, straight + radius * out.y};
    }
    points[HAIRPIN_POINTS - 1] = (cas_vec3){2.0f * radius, 0.0f, 0.0f};
    def->points = points;
    def->point_count = HAIRPIN_POINTS;
}

void make_circuit(cas_track_def *def, cas_vec3 *points, int32_t count, float radius, float climb) {
    for (int32_t i = 0; i < count; i++) {
        vec2 once = cas_direction_of(2.0f * CAS_PI * (float)i / (float)count);
        vec2 thrice = v2_rotate(once, v2_rotate(once, once));
        float out = radius * (1.0f + 0.2f * thrice.y);
        points[i] = (cas_vec3){out * once.x, climb * thrice.x, out * once.y};
    }
    def->points = points;
    def->point_count = count;
    def->flags = CAS_TRACK_CLOSED;
}

// Every obstacle is widest at half a runner's height, so a sphere there stands in for the cylinder.
static void answer_casts(void *context, const cas_cast_request *requests, cas_cast_reply *replies, int32_t count) {
    race *run = context;
    __atomic_add_fetch(&run->casts, count, __ATOMIC_RELAXED);
    for (int32_t i = 0; i < count; i++) {
        cas_ray ray = {requests[i].origin, requests[i].direction, requests[i].max_distance, requests[i].radius};
        ray.origin.y += requests[i].height > 0.0f ? requests[i].height - 1.0f : 0.0f;
        cas_world_hit found;
        cas_collider_def def = {0};
        // A runner at the limits of the world may look beyond them.
        cas_status status = cas_world_cast(run->level, &ray, &(cas_filter){.mask = requests[i].mask}, &found);
        assert_true(status == CAS_OK || status == CAS_ERROR_RANGE);
        if (status == CAS_OK && found.hit.kind != CAS_HIT_NONE) {
            assert_ok(cas_collider_get_def(run->level, found.collider, &def, sizeof def));
            replies[i] = (cas_cast_reply){found.hit.kind, found.hit.distance, found.hit.normal, def.velocity};
        }
    }
}

race *race_create(race_options options) {
    race *run = calloc(1, sizeof *run);
    if (!run) {
        abort();
    }
    cas_world_def def;
    assert_ok(cas_world_def_init(&def, sizeof def));
    def.host = options.host;
    def.flags = options.world_flags;
    def.cast = options.casts ? answer_casts : NULL;
    def.cast_context = run;
    assert_ok(cas_world_create(&def, &run->world, NULL));
    run->level = run->world;
    if (options.casts) {
        assert_ok(cas_world_create(NULL, &run->level, NULL));
    }
    run->def = options.track ? *options.track : track_def(3);
    run->clearance = FLT_MAX;
    assert_ok(cas_track_create(run->world, &run->def, &run->track, NULL));
    return run;
}

race *race_straight(int32_t lane_count) {
    cas_track_def def = track_def(lane_count);
    return race_create((race_options){.track = &def});
}

void race_destroy(race *run) {
    cas_track_destroy(run->track);
    cas_world_destroy(run->level != run->world ? run->level : NULL);
    cas_world_destroy(run->world);
    free(run);
}

racer *add_racer(race *run, const cas_runner_def *def, int32_t lane, double distance) {
    assert_true(run->racer_count < MAX_RACERS);
    racer *who = &run->racers[run->racer_count];
    who->def = def ? *def : runner_def(10.0f, 0);
    who->def.user_data = (uint64_t)run->racer_count++;
    assert_ok(cas_runner_add(run->track, &who->def, lane, distance, &who->id, NULL));
    assert_ok(cas_runner_get_state(run->track, who->id, &who->state, sizeof who->state));
    return who;
}

void expect_clean_past(race *run, double distance) {
    assert_at_least(run->clearance, 0.0);
    for (const racer *who = run->racers; who < run->racers + run->racer_count; who++) {
        assert_at_least(who->state.distance, distance);
        assert_int_equal(who->events[CAS_RUNNER_EVENT_HIT], 0);
    }
    race_destroy(run);
}

racer *add_at_speed(race *run, const cas_runner_def *def, int32_t lane, double distance) {
    racer *who = add_racer(run, def, lane, distance);
    assert_ok(cas_runner_teleport(run->track, who->id, lane, distance, who->def.max_speed));
    race_refresh(run);
    return who;
}

cas_zone_id add_zone(race *run, int32_t kind, int32_t lane, double start, float length, float value) {
    cas_zone_def def;
    cas_zone_id id;
    assert_ok(cas_zone_def_init(&def, sizeof def));
    def.kind = kind;
    def.lanes = lane == CAS_ANY_LANE ? def.lanes : 1u << lane;
    def.start = start;
    def.length = length;
    def.value = value;
    assert_ok(cas_zone_add(run->track, &def, &id, NULL));
    return id;
}

int32_t order(race *run, const racer *who, int32_t what) {
    int32_t refusal = -1;
    assert_ok(cas_runner_order(run->track, who->id, what, &refusal));
    return refusal;
}

void set_racer(race *run, racer *who, cas_runner_def def) {
    def.user_data = who->def.user_data;
    who->def = def;
    assert_ok(cas_runner_set_def(run->track, who->id, &def, NULL));
}

static cas_shape shape_of(const block *shape) {
    if (shape->radius > 0.0f) {
        return cas_shape_sphere(shape->center, shape->radius);
    }
    // The turn from +z to the axis, by way of the vector halfway between them.
    cas_quat turn = shape->axis.z > -0.999999f ? (cas_quat){0.0f, shape->axis.x, 0.0f, 1.0f + shape->axis.z}
                                               : (cas_quat){0.0f, 1.0f, 0.0f, 0.0f};
    float half_height = shape->half_height > 0.0f ? shape->half_height : 4.0f;
    return cas_shape_box(shape->center, (cas_vec3){shape->half_width, half_height, shape->half_length}, turn);
}

block *add_block(race *run, block shape) {
    block *added = run->blocks;
    while (added < run->blocks + run->block_count && added->id.generation != 0) {
        added++;
    }
    run->block_count += added == run->blocks + run->block_count;
    assert_true(run->block_count < MAX_BLOCKS);
    cas_collider_def def;
    assert_ok(cas_collider_def_init(&def, sizeof def));
    def.velocity = shape.velocity;
    *added = shape;
    assert_ok(cas_collider_add(run->level, &def, shape_of(added), &added->id));
    return added;
}

static block block_at(const race *run, float lane, double distance) {
    cas_pose pose;
    assert_ok(cas_track_get_pose(run->track, lane, distance, &pose));
    pose.position.y += 1.0f;
    pose.forward.y = 0.0f;
    return (block){.center = pose.position, .axis = v3_scale(pose.forward, 1.0f / v3_length(pose.forward))};
}

block *add_barrier(race *run, float lane, double from, double to) {
    return add_bar(run, lane, from, to, 1.0f, 1.0f);
}

block *add_bar(race *run, float lane, double from, double to, float bottom, float top) {
    block shape = block_at(run, lane, 0.5 * (from + to));
    shape.center.y += 0.5f * (bottom + top) - 1.0f;
    shape.half_height = 0.5f * (top - bottom);
    shape.half_length = (float)(0.5 * (to - from));
    shape.half_width = 1.2f;
    return add_block(run, shape);
}

block *add_ball(race *run, float lane, double distance, float radius, float speed, float drift) {
    block shape = block_at(run, lane, distance);
    shape.radius = radius;
    shape.velocity = v3_step(v3_scale(shape.axis, speed), (cas_vec3){-shape.axis.z, 0.0f, shape.axis.x}, drift);
    return add_block(run, shape);
}

void remove_block(race *run, block *which) {
    assert_ok(cas_collider_remove(run->level, which->id));
    which->id = (cas_collider_id){0, 0};
}

void add_hurdles(race *run, uint64_t *random, double from, double to, float gap) {
    int32_t lanes = run->def.lane_count;
    while (from < to) {
        int32_t open = random_below(random, lanes);
        int32_t blocked = (open + 1 + random_below(random, maxi(lanes - 1, 1))) % lanes;
        for (int32_t lane = 0; lane < lanes; lane++) {
            if (lane == open || (lane != blocked && random_below(random, 3) != 0)) {
                continue;
            }
            if (random_below(random, 2) == 0) {
                add_barrier(run, (float)lane, from, from + 1.5);
            } else {
                add_ball(run, (float)lane, from + 0.75, 0.9f, 0.0f, 0.0f);
            }
        }
        from += 1.5 + (double)random_between(random, gap, 2.0f * gap);
    }
}

static vec2 ground_of(cas_vec3 way) {
    return (vec2){way.x, way.z};
}

static float distance_to(const block *shape, cas_vec3 point) {
    vec2 local = v2_unrotate(ground_of(v3_sub(point, shape->center)), ground_of(shape->axis));
    vec2 beyond = {maxf(fabsf(local.x) - shape->half_length, 0.0f), maxf(fabsf(local.y) - shape->half_width, 0.0f)};
    return v2_length(beyond) - shape->radius;
}

// The widest gap between two boxes along a side of the first.
static float gap_along_sides(const block *own, const block *other) {
    vec2 apart = v2_unrotate(ground_of(v3_sub(other->center, own->center)), ground_of(own->axis));
    vec2 turn = v2_unrotate(ground_of(other->axis), ground_of(own->axis));
    return maxf(
        fabsf(apart.x) - own->half_length - fabsf(turn.x) * other->half_length - fabsf(turn.y) * other->half_width,
        fabsf(apart.y) - own->half_width - fabsf(turn.y) * other->half_length - fabsf(turn.x) * other->half_width);
}

// As seen from above. It is negative if they overlap.
static float gap_between(const block *first, const block *second) {
    if (first->radius > 0.0f) {
        return distance_to(second, first->center) - first->radius;
    }
    if (second->radius > 0.0f) {
        return distance_to(first, second->center) - second->radius;
    }
    return maxf(gap_along_sides(first, second), gap_along_sides(second, first));
}

static void note_clearance(race *run, racer *who, float clearance) {
    run->clearance = minf(run->clearance, clearance);
    who->touched |= clearance < 0.0f;
}

// Raises or lowers a runner's shape for the move that it was making, `back` of the way through the last step.
static void trace_move(const racer *who, const cas_runner_state *before, float back, float seconds, block *shape) {
    const cas_runner_state *now = &who->state;
    int32_t kind = now->move != CAS_MOVE_NONE ? now->move : before->move;
    const cas_move_def *move = kind == CAS_MOVE_JUMP ? &who->def.jump : &who->def.slide;
    float last = now->move != CAS_MOVE_NONE ? now->move_progress : before->move_progress + seconds / move->duration;
    float first = before->move != CAS_MOVE_NONE ? before->move_progress : last - seconds / move->duration;
    float progress = clampf(last + back * (first - last), 0.0f, 1.0f);
    float lift = kind == CAS_MOVE_JUMP ? 4.0f * move->reach * progress * (1.0f - progress) : 0.0f;
    float drop = kind == CAS_MOVE_SLIDE ? move->reach * minf(minf(progress, 1.0f - progress) / 0.15f, 1.0f) : 0.0f;
    shape->half_height = 0.5f * ((back == 0.0f ? now->body_height : who->def.height - drop));
    shape->center.y += shape->half_height + (back == 0.0f ? 0.0f : lift);
}

// The sine and cosine by which a runner is turned from its lane.
static vec2 turn_of(const race *run, const cas_runner_state *state) {
    cas_pose pose;
    assert_ok(cas_track_get_pose(run->track, state->lane_position, state->distance, &pose));
    return v2_unrotate(ground_of(state->forward), ground_of(pose.forward));
}

// Where a runner was during the last step, from its end backwards: a ball, or a box if it has a length. A classic
// runner jumps, and is never between lanes.
static void trace(const race *run, const racer *who, const cas_runner_state *before, float seconds, block *shapes) {
    const cas_runner_state *now = &who->state;
    for (int32_t i = 0; i < SAMPLES; i++) {
        float back = (float)i / SAMPLES;
        float aside = who->def.flags & CAS_RUNNER_CLASSIC ? 0.0f : before->lane_position - now->lane_position;
        cas_pose pose;
        assert_ok(cas_track_get_pose(run->track, now->lane_position + back * aside,
                                     now->distance + (double)back * (before->distance - now->distance), &pose));
        shapes[i] = (block){i == 0 ? now->position : pose.position, {0.0f, 0.0f, 1.0f}, .radius = who->def.radius};
        if (who->def.length > 0.0f) {
            vec2 turn = v2_step(v2_scale(turn_of(run, now), 1.0f - back), turn_of(run, before), back);
            vec2 axis = v2_unit_or(v2_rotate(ground_of(pose.forward), turn), turn);
            shapes[i] = (block){
                shapes[i].center, {axis.x, 0.0f, axis.y}, 0.5f * who->def.length, who->def.radius, .radius = 0.0f};
        }
        trace_move(who, before, back, seconds, &shapes[i]);
    }
}

static bool are_near(const block *a, const block *b) {
    float size = a->half_length + b->half_length + b->half_width + b->radius + NEAR;
    return fabsf(a->center.z - b->center.z) < size && fabsf(a->center.x - b->center.x) < size;
}

static void measure(race *run, const cas_runner_state *before, float seconds) {
    static block shapes[MAX_RACERS][SAMPLES];
    for (int32_t one = 0; one < run->racer_count; one++) {
        racer *who = &run->racers[one];
        trace(run, who, &before[one], seconds, shapes[one]);
        for (const block *shape = run->blocks; shape < run->blocks + run->block_count; shape++) {
            for (int32_t i = 0; shape->id.generation != 0 && i < SAMPLES && are_near(shapes[one], shape); i++) {
                block then = shapes[one][i];
                then.center = v3_step(then.center, shape->velocity, seconds * (float)i / SAMPLES);
                float above = fabsf(then.center.y - shape->center.y) - then.half_height - shape->half_height;
                note_clearance(run, who, maxf(gap_between(&then, shape), shape->half_height > 0.0f ? above : -FLT_MAX));
            }
        }
        for (int32_t other = 0; other < one; other++) {
            for (int32_t i = 0; i < SAMPLES && are_near(shapes[one], shapes[other]); i++) {
                float gap = gap_between(&shapes[one][i], &shapes[other][i]);
                note_clearance(run, who, gap);
                note_clearance(run, &run->racers[other], gap);
            }
        }
    }
}

static void count_events(race *run) {
    static cas_runner_event events[MAX_RACERS * EVENT_KINDS];
    int32_t count;
    assert_ok(cas_track_get_events(run->track, events, sizeof *events, COUNT_OF(events), &count));
    for (const cas_runner_event *event = events; event < events + count; event++) {
        racer *who = &run->racers[event->user_data];
        assert_memory_equal(&event->runner, &who->id, sizeof who->id);
        who->events[event->kind]++;
        who->last[event->kind] = *event;
        who->finish_time = event->kind == CAS_RUNNER_EVENT_FINISH ? run->time : who->finish_time;
    }
}

void race_refresh(race *run) {
    for (racer *who = run->racers; who < run->racers + run->racer_count; who++) {
        assert_ok(cas_runner_get_state(run->track, who->id, &who->state, sizeof who->state));
    }
}

void race_step(race *run, float seconds) {
    static cas_runner_state before[MAX_RACERS];
    for (int32_t i = 0; i < run->racer_count; i++) {
        before[i] = run->racers[i].state;
    }
    assert_ok(cas_track_step(run->track, seconds));
    race_refresh(run);
    for (const racer *who = run->racers; who < run->racers + run->racer_count; who++) {
        if (who->def.flags & CAS_RUNNER_HOST_MOVES) {
            cas_pose pose = {.position = v3_step(who->state.position, who->state.velocity, seconds)};
            assert_ok(cas_track_set_poses(run->track, &who->id, &pose, 1));
        }
    }
    race_refresh(run);
    for (block *shape = run->blocks; shape < run->blocks + run->block_count; shape++) {
        if (shape->id.generation != 0 && v3_dot(shape->velocity, shape->velocity) > 0.0f) {
            shape->center = v3_step(shape->center, shape->velocity, seconds);
            assert_ok(cas_collider_move(run->level, shape->id, shape_of(shape), shape->velocity));
        }
    }
    run->time += seconds;
    count_events(run);
    measure(run, before, seconds);
}

void race_run(race *run, float seconds) {
    for (int32_t steps = (int32_t)(seconds / STEP + 0.5f); steps > 0; steps--) {
        race_step(run, STEP);
    }
}

void *race_save(const race *run, size_t *size) {
    assert_ok(cas_track_save(run->track, NULL, 0, size));
    void *bytes = malloc(*size);
    assert_ok(cas_track_save(run->track, bytes, *size, size));
    return bytes;
}
