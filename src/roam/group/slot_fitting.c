// Fits a formation into the level. From the centre outwards, a slot is kept if the body can walk to it from the nearest
// one that has been kept. The others then gather round the kept ones that they were nearest to.
#include "roam/group/group_slots.h"
#include "world/top_k.h"

#define WALL_GAP 0.1f        // In radii: what a slot that has met a wall keeps from it.
#define LONGEST_DETOUR 16.0f // In pitches: no way round is tried to a slot that is farther from the nearest.

enum { DIRECTIONS = 12 }; // In which room is looked for beside a slot.

typedef struct fitting {
    survey *level;
    slot_set *set;
    uint64_t
        *order; // The offsets' numbers, under their squared lengths. Later, the slots that may have room beside them.
    uint64_t *spare; // For sorting. Later, the numbers of the offsets that were not kept.
    int32_t open_count;
} fitting;

// Returns false if something is in the way. `end` is then short of it.
static bool walk_between(survey *level, place from, vec2 to, place *end) {
    *end = cas_survey_walk(level, from, to, 0.0f);
    if (v2_equal(end->at, to)) {
        return true;
    }
    float walked = v2_distance(from.at, end->at);
    *end = place_between(from, *end, maxf(1.0f - WALL_GAP * level->def.radius / maxf(walked, CAS_TINY), 0.0f));
    return false;
}

// Whether there is a way with one bend, such as round a tree or a rock.
static bool walk_round(survey *level, place from, vec2 to, place *end) {
    static const float sideways[] = {0.3f, -0.3f, 0.7f, -0.7f}; // As shares of the distance.
    vec2 span = v2_sub(to, from.at);
    for (size_t i = 0; i < sizeof sideways / sizeof *sideways; i++) {
        place corner;
        vec2 beside = within_limits(v2_step(v2_step(from.at, span, 0.5f), v2_left(span), sideways[i]));
        if (walk_between(level, from, beside, &corner) && walk_between(level, corner, to, end)) {
            return true;
        }
    }
    return false;
}

static bool keep_slot(const fitting *job, vec2 wanted) {
    slot_set *set = job->set;
    int32_t nearest = cas_slot_set_nearest(set, wanted, set->count);
    place from = set->layout.center;
    if (nearest != NO_SLOT && v2_distance(set->slots[nearest].at, wanted) < v2_distance(from.at, wanted)) {
        from = set->slots[nearest];
    }
    place end;
    bool reached = walk_between(job->level, from, wanted, &end) || v2_distance(end.at, wanted) < job->level->def.radius;
    if (!reached && v2_distance(from.at, wanted) <= LONGEST_DETOUR * set->layout.pitch) {
        reached = walk_round(job->level, from, wanted, &end);
    }
    return reached && cas_slot_set_add(set, end);
}

// Tries the directions that lead most nearly to `wanted` first.
static bool add_beside(const fitting *job, place from, vec2 wanted) {
    const slot_layout *layout = &job->set->layout;
    const float step = 2.0f * CAS_PI / DIRECTIONS;
    float first = floorf(cas_angle_of(v2_unrotate(v2_sub(wanted, from.at), layout->forward)) / step + 0.5f);
    for (int32_t tried = 0; tried < DIRECTIONS; tried++) {
        int32_t steps = tried % 2 ? (tried + 1) / 2 : -tried / 2;
        vec2 direction = v2_rotate(cas_direction_of((first + (float)steps) * step), layout->forward);
        vec2 to = within_limits(v2_step(from.at, direction, layout->pitch));
        place end;
        if (cas_slot_set_has_room(job->set, to)) {
            walk_between(job->level, from, to, &end);
            if (cas_slot_set_add(job->set, end)) {
                return true;
            }
        }
    }
    return false;
}

static int32_t nearest_open(const fitting *job, vec2 point) {
    int32_t nearest = 0;
    float least = FLT_MAX;
    for (int32_t i = 0; i < job->open_count; i++) {
        vec2 offset = v2_sub(job->set->slots[job->order[i]].at, point);
        if (v2_dot(offset, offset) < least) {
            least = v2_dot(offset, offset);
            nearest = i;
        }
    }
    return nearest;
}

static void move_slot(fitting *job, vec2 wanted, int32_t kept) {
    slot_set *set = job->set;
    vec2 anchor = set->slots[cas_slot_set_nearest(set, wanted, kept)].at;
    while (job->open_count > 0) {
        uint64_t *open = &job->order[nearest_open(job, anchor)];
        if (add_beside(job, set->slots[*open], wanted)) {
            job->order[job->open_count++] = (uint64_t)set->count - 1;
            return;
        }
        *open = job->order[--job->open_count];
    }
}

static void fit(fitting *job, const vec2 *offsets) {
    slot_set *set = job->set;
    const slot_layout *layout = &set->layout;
    for (int32_t i = 0; i < layout->wanted; i++) {
        uint32_t bits; // Positive floats sort as their bits do.
        float squared = v2_dot(offsets[i], offsets[i]);
        memcpy(&bits, &squared, sizeof bits);
        job->order[i] = (uint64_t)bits << 32 | (uint32_t)i;
    }
    cas_sort_keys(job->order, job->spare, layout->wanted, 32, 32);
    int32_t left = 0;
    for (int32_t i = 0; i < layout->wanted; i++) {
        uint32_t number = (uint32_t)job->order[i];
        if (!keep_slot(job, within_limits(v2_add(layout->center.at, offsets[number])))) {
            job->spare[left++] = number;
        }
    }
    int32_t first = set->count == 0 && cas_slot_set_add(set, layout->center);
    int32_t kept = set->count;
    for (job->open_count = 0; job->open_count < kept; job->open_count++) {
        job->order[job->open_count] = (uint64_t)job->open_count;
    }
    for (int32_t i = first; i < left; i++) {
        move_slot(job, v2_add(layout->center.at, offsets[job->spare[i]]), kept);
    }
}

cas_status cas_fit_slots(survey *level, const cas_host *host, const vec2 *offsets, slot_set *set) {
    size_t count = (size_t)set->layout.wanted;
    uint64_t *keys = cas_allocate(host, 2 * count, sizeof *keys);
    if (!keys) {
        return CAS_ERROR_MEMORY;
    }
    fit(&(fitting){level, set, keys, keys + count, 0}, offsets);
    cas_release(host, keys, 2 * count, sizeof *keys);
    return CAS_OK;
}
