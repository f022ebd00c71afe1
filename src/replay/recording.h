// What a replay holds. viewer/recording.js reads the lists of numbers in the order in which they are put here.
#ifndef CAS_REPLAY_RECORDING_H
#define CAS_REPLAY_RECORDING_H

#include "replay/contact_check.h"
#include "replay/plan.h"
#include "replay/replay.h"

#define REPLAY_MILLI 1000.0 // Times are kept in milliseconds, and lengths in millimetres.

// Someone who has been on the scene. Its place in the list is its number in the frames.
typedef struct replay_character {
    uint64_t user_data;
    uint32_t generation;
    float radius;
    float height;
    float spine;
    int32_t touches; // As in replay_body, at the last step.
    double arrival;  // Negative until it has arrived.
} replay_character;

typedef struct replay_label {
    uint64_t user_data;
    char *name; // May be null.
    bool has_goal;
    plan_spot goal;
} replay_label;

// The colliders, by the index of their ids. Those of the first frame are kept once, and later frames list what differs.
typedef struct replay_scenery {
    struct scenery_slot *slots;
    size_t slot_capacity;
    cas_collider_id *ids;
    int32_t id_count;
    size_t id_capacity;
    replay_tape first;
    replay_tape meshes;
    replay_tape links;
    replay_tape areas;
} replay_scenery;

// The zones of a track. Each is described once, and a list of switches says when it is there and on.
typedef struct replay_zones {
    struct zone_slot *slots; // By the index of their ids.
    size_t slot_capacity;
    cas_zone_id *ids;
    size_t id_capacity;
    int32_t count;
    replay_tape shapes;
    replay_tape switches;
} replay_zones;

struct cas_replay {
    char *title;
    char *description;
    replay_plan plan;
    uint32_t hidden_layers;
    bool marks_arrivals;
    cas_track_def track_def; // Without its points.
    double least_distance;   // Of any runner so far, like the next.
    double most_distance;
    float highest_jump; // Of any runner so far, like the next.
    float lowest_slide; // The height of its head. Infinite if none can slide.
    double time;
    replay_contact_check contact_check;
    replay_scenery scenery;
    replay_zones zones;

    replay_character *characters;
    size_t character_count;
    size_t character_capacity;
    size_t *characters_by_index; // For each index of an id, 1 + the number of the character that last had it.
    size_t index_capacity;

    replay_label *labels;
    size_t label_count;
    size_t label_capacity;

    replay_tape contacts;
    int32_t contact_count;
    replay_frames poses;
    replay_frames drawings;
    cas_stroke *strokes;
    size_t stroke_capacity;
};

// The number of the character that a body of the contact check is.
static inline size_t replay_number_of(const cas_replay *replay, const replay_body *body) {
    return replay->characters_by_index[body->index] - 1;
}

// These add a frame to the poses, and to the debug drawings, from the bodies of the contact check.
cas_status replay_record_poses(cas_replay *replay);
cas_status replay_record_drawings(cas_replay *replay);

// Puts the colliders that differ from those of the first frame.
cas_status replay_put_scenery(cas_replay *replay, replay_tape *tape);

// Records the meshes among the colliders that the scenery lists, and the links and areas.
cas_status replay_record_level(cas_replay *replay);

// Notes the zones that have come, gone or been switched since the last frame.
cas_status replay_record_zones(cas_replay *replay);

// Puts the centre line between two distances, in at most some segments, after the number of its points.
void replay_put_stretch(const cas_replay *replay, double start, double end, int32_t most, replay_tape *tape);

// Puts the finish line and the centre line of the part of the track that was used.
void replay_put_track(const cas_replay *replay, replay_tape *tape);

#endif
