// Records the characters: their poses, and their debug drawings.
#include "replay/recording.h"

#include <math.h>
#include <stdlib.h>

// Each of these is as fine as fits one or two letters, which keeps a large crowd's file small.
#define HEADING_UNITS 160.0 // In a radian.
#define SPEED_UNIT 10.0     // Millimetres a second.
#define STEERING_UNITS 15.0 // In full steering.
#define STROKE_UNITS 16.0   // In the character's radius.

enum {
    MAX_DRAWN = 256,  // Characters whose drawings are kept. More would leave room for too few frames.
    MAX_STROKES = 512 // For each of them.
};

// Where a stroke starts. Most need no start of their own.
enum { FROM_CHARACTER, FROM_LAST_END, FROM_POINT, FROM_COUNT };

static void put_pose(const cas_replay *replay, const replay_body *body, replay_tape *tape) {
    replay_put(tape, (double)replay_number_of(replay, body));
    replay_put_point(tape, replay_plan_point(replay->plan, body->position));
    replay_put(tape, HEADING_UNITS * replay_plan_angle(replay->plan, body->forward));
}

cas_status replay_record_poses(cas_replay *replay) {
    replay_tape tape = {0};
    replay_put(&tape, replay->contact_check.count);
    for (int32_t i = 0; i < replay->contact_check.count; i++) {
        const replay_body *body = &replay->contact_check.bodies[i];
        put_pose(replay, body, &tape);
        replay_put(&tape, replay_plan_spot(replay->plan, body->position).z);
        replay_put(&tape, replay->plan.scale * (double)body->speed / SPEED_UNIT);
        replay_put(&tape, body->activity);
        replay_put(&tape, body->cause);
        replay_put(&tape, body->touches);
        replay_put(&tape, STEERING_UNITS * (double)body->steering.left);
        replay_put(&tape, STEERING_UNITS * (double)body->steering.right);
        replay_put(&tape, STEERING_UNITS * (double)body->steering.brake);
        if (replay->contact_check.track) {
            replay_put(&tape, body->move);
            replay_put(&tape, replay->plan.scale * (double)body->lift);
        }
    }
    cas_status status = replay_put_scenery(replay, &tape);
    status = status == CAS_OK && replay->contact_check.track ? replay_record_zones(replay) : status;
    tape.failed |= status != CAS_OK;
    return replay_frames_add(&replay->poses, replay->time, tape) ? CAS_OK : CAS_ERROR_MEMORY;
}

// A point in whole stroke units from a character, along the axes of the page.
static plan_point offset_from(const cas_replay *replay, const replay_body *body, cas_vec3 point) {
    cas_vec3 offset = {point.x - body->position.x, point.y - body->position.y, point.z - body->position.z};
    plan_point flat = replay_plan_point(replay->plan, offset);
    double unit = replay->plan.scale * (double)body->radius / STROKE_UNITS;
    return (plan_point){round(flat.x / unit), round(flat.y / unit)};
}

static void put_strokes(const cas_replay *replay, const replay_body *body, int32_t count, replay_tape *tape) {
    replay_put(tape, count);
    plan_point end = {0, 0};
    for (int32_t i = 0; i < count; i++) {
        const cas_stroke *stroke = &replay->strokes[i];
        plan_point start = offset_from(replay, body, stroke->start);
        int32_t from = start.x == end.x && start.y == end.y ? FROM_LAST_END : FROM_POINT;
        from = start.x == 0 && start.y == 0 ? FROM_CHARACTER : from;
        bool is_thick = stroke->radius > 0;
        int32_t code = FROM_COUNT * stroke->kind + from + 1;
        replay_put(tape, is_thick ? -code : code);
        if (from == FROM_POINT) {
            replay_put_point(tape, start);
        }
        end = offset_from(replay, body, stroke->end);
        replay_put_point(tape, end);
        if (is_thick) {
            replay_put(tape, STROKE_UNITS * (double)(stroke->radius / body->radius));
        }
    }
}

cas_status replay_record_drawings(cas_replay *replay) {
    const replay_contact_check *check = &replay->contact_check;
    cas_stroke *strokes = replay_grow(replay->strokes, sizeof *strokes, MAX_STROKES, &replay->stroke_capacity);
    if (!strokes) {
        return CAS_ERROR_MEMORY;
    }
    replay->strokes = strokes;
    replay_tape tape = {0};
    for (int32_t i = 0; i < check->count && i < MAX_DRAWN; i++) {
        const replay_body *body = &check->bodies[i];
        int32_t count = 0;
        if (check->crowd) {
            cas_agent_draw(check->crowd, (cas_agent_id){body->index, body->generation}, strokes, MAX_STROKES, &count);
        } else {
            cas_runner_draw(check->track, (cas_runner_id){body->index, body->generation}, strokes, MAX_STROKES, &count);
        }
        put_pose(replay, body, &tape);
        put_strokes(replay, body, count < MAX_STROKES ? count : MAX_STROKES, &tape);
    }
    return replay_frames_add(&replay->drawings, replay->time, tape) ? CAS_OK : CAS_ERROR_MEMORY;
}
