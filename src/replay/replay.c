// A replay's life, and what it notes at every step.
#include "replay/recording.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FRAME_INTERVAL 0.06 // Seconds. The viewer fills in between frames.
#define LONGEST_TIME 1e9    // Seconds.

// At 20 letters a pose, 100 agents for a minute take 2 MB, and with their drawings stay under 5 MB.
enum {
    POSE_BUDGET = 24000000,   // Letters.
    DRAWING_BUDGET = 2500000, // Letters.
    MAX_MARKED_CONTACTS = 20000
};

// Null stays null.
static bool copy_text(const char *text, char **copy) {
    size_t size = text ? strlen(text) + 1 : 0;
    *copy = text ? malloc(size) : NULL;
    if (*copy) {
        memcpy(*copy, text, size);
    }
    return !text || *copy;
}

static cas_status check_def(const cas_replay_def *def) {
    if (!def || !def->world || (!def->crowd && !def->track) || (def->track && !def->track_def)) {
        return CAS_ERROR_NULL;
    }
    if (def->crowd && def->track) {
        return CAS_ERROR_MISMATCH;
    }
    if (!isfinite(def->units_per_meter)) {
        return CAS_ERROR_NOT_FINITE;
    }
    bool known_axes = def->axes >= CAS_AXES_Y_UP_RIGHT_HANDED && def->axes <= CAS_AXES_Z_UP_LEFT_HANDED;
    return known_axes && def->units_per_meter >= 0 ? CAS_OK : CAS_ERROR_RANGE;
}

cas_status cas_replay_create(const cas_replay_def *def, cas_replay **replay) {
    cas_status status = replay ? check_def(def) : CAS_ERROR_NULL;
    if (status != CAS_OK) {
        return status;
    }
    cas_replay *made = malloc(sizeof *made);
    if (!made) {
        return CAS_ERROR_MEMORY;
    }
    replay_plan plan = {def->axes, REPLAY_MILLI / (def->units_per_meter > 0 ? (double)def->units_per_meter : 1)};
    *made = (cas_replay){
        .plan = plan,
        .hidden_layers = def->hidden_layers,
        .marks_arrivals = def->marks_arrivals != 0,
        .contact_check = {.world = def->world, .crowd = def->crowd, .track = def->track, .up = replay_plan_up(plan)},
        .lowest_slide = INFINITY,
        .poses = {.interval = FRAME_INTERVAL, .budget = POSE_BUDGET},
        .drawings = {.interval = FRAME_INTERVAL, .budget = DRAWING_BUDGET},
    };
    if (def->track) {
        made->track_def = *def->track_def;
        made->track_def.points = NULL;
    }
    if (!copy_text(def->title, &made->title) || !copy_text(def->description, &made->description)) {
        cas_replay_destroy(made);
        return CAS_ERROR_MEMORY;
    }
    *replay = made;
    return CAS_OK;
}

void cas_replay_destroy(cas_replay *replay) {
    if (!replay) {
        return;
    }
    for (size_t i = 0; i < replay->label_count; i++) {
        free(replay->labels[i].name);
    }
    replay_contact_check_free(&replay->contact_check);
    replay_frames_free(&replay->poses);
    replay_frames_free(&replay->drawings);
    free(replay->title);
    free(replay->description);
    free(replay->scenery.slots);
    free(replay->scenery.ids);
    free(replay->scenery.first.letters);
    free(replay->scenery.meshes.letters);
    free(replay->scenery.links.letters);
    free(replay->scenery.areas.letters);
    free(replay->zones.slots);
    free(replay->zones.ids);
    free(replay->zones.shapes.letters);
    free(replay->zones.switches.letters);
    free(replay->characters);
    free(replay->characters_by_index);
    free(replay->labels);
    free(replay->contacts.letters);
    free(replay->strokes);
    free(replay);
}

cas_status cas_replay_describe(cas_replay *replay, uint64_t user_data, const char *name, const cas_vec3 *goal) {
    if (!replay) {
        return CAS_ERROR_NULL;
    }
    if (goal && !(isfinite(goal->x) && isfinite(goal->y) && isfinite(goal->z))) {
        return CAS_ERROR_NOT_FINITE;
    }
    replay_label *labels =
        replay_grow(replay->labels, sizeof *labels, replay->label_count + 1, &replay->label_capacity);
    if (!labels) {
        return CAS_ERROR_MEMORY;
    }
    replay->labels = labels;
    replay_label label = {.user_data = user_data, .has_goal = goal != NULL};
    if (goal) {
        label.goal = replay_plan_spot(replay->plan, *goal);
    }
    if (!copy_text(name, &label.name)) {
        return CAS_ERROR_MEMORY;
    }
    labels[replay->label_count++] = label;
    return CAS_OK;
}

// The character that a body is, who is added on first sight. Null if memory runs out.
static replay_character *find_character(cas_replay *replay, const replay_body *body) {
    size_t *by_index =
        replay_grow(replay->characters_by_index, sizeof *by_index, (size_t)body->index + 1, &replay->index_capacity);
    if (!by_index) {
        return NULL;
    }
    replay->characters_by_index = by_index;
    size_t known = by_index[body->index];
    if (known > 0 && replay->characters[known - 1].generation == body->generation) {
        return &replay->characters[known - 1];
    }
    replay_character *characters =
        replay_grow(replay->characters, sizeof *characters, replay->character_count + 1, &replay->character_capacity);
    if (!characters) {
        return NULL;
    }
    replay->characters = characters;
    characters[replay->character_count] =
        (replay_character){body->user_data, body->generation, body->radius, body->height, body->spine, 0, -1};
    by_index[body->index] = ++replay->character_count;
    return &characters[replay->character_count - 1];
}

static void note_contact(cas_replay *replay, const replay_body *body) {
    if (replay->contact_count < MAX_MARKED_CONTACTS) {
        replay_put(&replay->contacts, REPLAY_MILLI * replay->time);
        replay_put(&replay->contacts, (double)replay_number_of(replay, body));
        replay_put(&replay->contacts, body->other ? (double)replay_number_of(replay, body->other) : -1);
        replay_put(&replay->contacts, body->touches);
        replay_put_spot(&replay->contacts, replay_plan_spot(replay->plan, body->position));
    }
    replay->contact_count += replay->contact_count < INT32_MAX;
}

// Call it in order of body, once each has a character. Of two that meet each other, the later notes the contact.
static bool note_body(cas_replay *replay, const replay_body *body) {
    replay_character *character = &replay->characters[replay_number_of(replay, body)];
    const replay_body *other = body->other;
    bool other_will_note = other && other > body && other->other == body &&
                           replay->characters[replay_number_of(replay, other)].touches == CAS_CAUSE_NONE;
    if (body->touches != CAS_CAUSE_NONE && character->touches == CAS_CAUSE_NONE && !other_will_note) {
        note_contact(replay, body);
    }
    character->touches = body->touches;
    if (!replay->marks_arrivals && body->activity == CAS_ACTIVITY_ARRIVED && character->arrival < 0) {
        character->arrival = replay->time;
    }
    replay->least_distance = fmin(replay->least_distance, body->distance);
    replay->most_distance = fmax(replay->most_distance, body->distance);
    replay->highest_jump = fmaxf(replay->highest_jump, body->jump_reach);
    replay->lowest_slide =
        fminf(replay->lowest_slide, body->least_height < body->height ? body->least_height : INFINITY);
    return !replay->contacts.failed;
}

cas_status cas_replay_record(cas_replay *replay, double seconds) {
    if (!replay) {
        return CAS_ERROR_NULL;
    }
    if (!(seconds >= replay->time && seconds <= LONGEST_TIME)) {
        return isfinite(seconds) ? CAS_ERROR_RANGE : CAS_ERROR_NOT_FINITE;
    }
    replay->time = seconds;
    cas_status status = replay_contact_check_update(&replay->contact_check);
    replay_contact_check *check = &replay->contact_check;
    for (int32_t i = 0; i < check->count; i++) {
        if (!find_character(replay, &check->bodies[i])) {
            check->count = 0; // Frames are made from these bodies, and each must have a number.
            return CAS_ERROR_MEMORY;
        }
    }
    for (int32_t i = 0; status == CAS_OK && i < check->count; i++) {
        status = note_body(replay, &check->bodies[i]) ? CAS_OK : CAS_ERROR_MEMORY;
    }
    if (status == CAS_OK && replay_frames_is_due(&replay->poses, seconds)) {
        status = replay_record_poses(replay);
    }
    if (status == CAS_OK && replay_frames_is_due(&replay->drawings, seconds)) {
        status = replay_record_drawings(replay);
    }
    return status;
}

cas_status cas_replay_mark_arrival(cas_replay *replay, uint32_t index) {
    if (!replay) {
        return CAS_ERROR_NULL;
    }
    if (index >= replay->index_capacity || replay->characters_by_index[index] == 0) {
        return CAS_ERROR_RANGE;
    }
    replay->characters[replay->characters_by_index[index] - 1].arrival = replay->time;
    return CAS_OK;
}

int32_t cas_replay_count_contacts(const cas_replay *replay) {
    return replay ? replay->contact_count : 0;
}
