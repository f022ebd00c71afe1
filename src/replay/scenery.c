// Records the colliders and the track.
#include "replay/recording.h"

#include <math.h>

#define TRACK_MARGIN 15000.0 // Millimetres of track that are drawn before the start and past the finish.
#define TRACK_SPACING 1000.0 // Millimetres between the points of a curved track.

enum { MAX_TRACK_SEGMENTS = 4000 };

typedef struct scenery_slot {
    plan_outline first;
    plan_outline now;
    cas_shape shape;
} scenery_slot;

static bool same_outline(const plan_outline *a, const plan_outline *b) {
    return a->exists == b->exists && a->center.x == b->center.x && a->center.y == b->center.y &&
           a->half.x == b->half.x && a->half.y == b->half.y && a->angle == b->angle && a->radius == b->radius;
}

// The cas_move_kind whose reach would take some runner past a shape.
static int32_t move_past(const cas_replay *replay, const cas_shape *shape) {
    const cas_track *track = replay->contact_check.track;
    float lane;
    double distance;
    cas_pose ground;
    if ((replay->highest_jump == 0 && isinf(replay->lowest_slide)) ||
        cas_track_locate(track, shape->a, &lane, &distance) != CAS_OK ||
        cas_track_get_pose(track, 0, distance, &ground) != CAS_OK) {
        return CAS_MOVE_NONE;
    }
    plan_span heights = replay_plan_heights(replay->plan, shape);
    double floor = replay_plan_spot(replay->plan, ground.position).z;
    if (heights.high - floor < replay->plan.scale * (double)replay->highest_jump) {
        return CAS_MOVE_JUMP;
    }
    return heights.low - floor > replay->plan.scale * (double)replay->lowest_slide ? CAS_MOVE_SLIDE : CAS_MOVE_NONE;
}

static void put_outline(const cas_replay *replay, size_t index, replay_tape *tape) {
    const scenery_slot *slot = &replay->scenery.slots[index];
    replay_put(tape, (double)index);
    replay_put(tape, slot->now.exists ? 1 + move_past(replay, &slot->shape) : 0);
    if (slot->now.exists) {
        replay_put_outline(tape, &slot->now);
    }
}

static cas_status look_at_colliders(cas_replay *replay) {
    replay_scenery *scenery = &replay->scenery;
    const cas_world *world = replay->contact_check.world;
    int32_t count = 0;
    cas_world_list_colliders(world, NULL, 0, &count);
    cas_collider_id *ids = replay_grow(scenery->ids, sizeof *ids, (size_t)count, &scenery->id_capacity);
    if (!ids) {
        return CAS_ERROR_MEMORY;
    }
    scenery->ids = ids;
    cas_world_list_colliders(world, ids, count, &count);
    scenery->id_count = count;
    size_t slot_count = count > 0 ? (size_t)ids[count - 1].index + 1 : 0; // The list is in order of index.
    scenery_slot *slots = replay_grow(scenery->slots, sizeof *slots, slot_count, &scenery->slot_capacity);
    if (!slots) {
        return CAS_ERROR_MEMORY;
    }
    scenery->slots = slots;
    for (size_t i = 0; i < scenery->slot_capacity; i++) {
        slots[i].now = (plan_outline){0};
    }
    for (int32_t i = 0; i < count; i++) {
        scenery_slot *slot = &slots[ids[i].index];
        cas_collider_def def;
        if (cas_collider_get_def(world, ids[i], &def, sizeof def) == CAS_OK && !(def.layers & replay->hidden_layers) &&
            cas_collider_get_shape(world, ids[i], &slot->shape) == CAS_OK) {
            slot->now = replay_plan_outline(replay->plan, &slot->shape);
        }
    }
    return CAS_OK;
}

cas_status replay_put_scenery(cas_replay *replay, replay_tape *tape) {
    replay_scenery *scenery = &replay->scenery;
    cas_status status = look_at_colliders(replay);
    bool is_first = replay->poses.count == 0;
    for (size_t i = 0; status == CAS_OK && i < scenery->slot_capacity; i++) {
        scenery_slot *slot = &scenery->slots[i];
        if (!same_outline(&slot->first, &slot->now)) {
            put_outline(replay, i, is_first ? &scenery->first : tape);
            slot->first = is_first ? slot->now : slot->first;
        }
    }
    status = status == CAS_OK && is_first ? replay_record_level(replay) : status;
    return scenery->first.failed ? CAS_ERROR_MEMORY : status;
}

static void put_cross_section(const cas_replay *replay, double distance, replay_tape *tape) {
    cas_pose pose = {0};
    cas_track_get_pose(replay->contact_check.track, (float)(replay->track_def.lane_count - 1) / 2, distance, &pose);
    replay_put_point(tape, replay_plan_point(replay->plan, pose.position));
    replay_put_angle(tape, replay_plan_angle(replay->plan, pose.forward));
}

void replay_put_stretch(const cas_replay *replay, double start, double end, int32_t most, replay_tape *tape) {
    double needed = ceil((end - start) * replay->plan.scale / TRACK_SPACING);
    int32_t segments = replay->track_def.point_count == 0 ? 1 : (int32_t)fmin(fmax(needed, 1), most);
    replay_put(tape, segments + 1);
    for (int32_t i = 0; i <= segments; i++) {
        put_cross_section(replay, start + (end - start) * i / segments, tape);
    }
}

void replay_put_track(const cas_replay *replay, replay_tape *tape) {
    const cas_track_def *def = &replay->track_def;
    double scale = replay->plan.scale;
    bool has_finish = isfinite(def->finish);
    replay_put(tape, def->lane_count);
    replay_put(tape, scale * (double)def->lane_width);
    replay_put(tape, has_finish);
    if (has_finish) {
        put_cross_section(replay, def->finish, tape);
    }
    double start = replay->least_distance - TRACK_MARGIN / scale;
    double end = fmax(replay->most_distance, has_finish ? def->finish : 0) + TRACK_MARGIN / scale;
    if (def->flags & CAS_TRACK_CLOSED) {
        start = 0;
        cas_track_get_length(replay->contact_check.track, &end);
    }
    replay_put_stretch(replay, start, end, MAX_TRACK_SEGMENTS, tape);
}
