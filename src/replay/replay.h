// Records a crowd or a track, and writes it as one HTML file that plays offline in any browser.
//
// This is a helper beside libcas, and not part of its stability promise. It uses only the public API.
#ifndef CAS_REPLAY_REPLAY_H
#define CAS_REPLAY_REPLAY_H

#include <cas/cas.h>

#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cas_replay cas_replay;

// What to record. Zero is a sensible default wherever a comment says nothing else.
typedef struct cas_replay_def {
    const char *title;              // In UTF-8, like all text here. It is copied, and shown as plain text.
    const char *description;        // A sentence or two under the title.
    const cas_world *world;         // Needed. It and the next two must outlive the replay.
    const cas_crowd *crowd;         // Either this...
    const cas_track *track;         // ...or this,
    const cas_track_def *track_def; // with the options that it was made from. They are copied.
    int32_t axes;                   // The world's cas_axes.
    float units_per_meter;          // Zero means 1.
    uint32_t hidden_layers;         // Colliders on these layers, such as floors, are not drawn.
    int32_t marks_arrivals;         // 1 if the game says who has arrived, in place of the characters' activities.
} cas_replay_def;

cas_status cas_replay_create(const cas_replay_def *def, cas_replay **replay);

// Null is allowed.
void cas_replay_destroy(cas_replay *replay);

// Gives the character with this user data a name, and a goal to be marked. Either may be null.
cas_status cas_replay_describe(cas_replay *replay, uint64_t user_data, const char *name, const cas_vec3 *goal);

// Call it at the start and after every step, with a time that never falls. It looks for contacts each time, and keeps
// about 15 frames a second: fewer as a recording grows large, so that its size is bounded.
cas_status cas_replay_record(cas_replay *replay, double seconds);

// With `marks_arrivals`, says that a character arrived at the time last recorded. `index` is that of its id.
cas_status cas_replay_mark_arrival(cas_replay *replay, uint32_t index);

// How often a character has begun to touch something. Two that bump into each other count once.
int32_t cas_replay_count_contacts(const cas_replay *replay);

// Writes the page. The caller checks the stream for errors.
cas_status cas_replay_write(cas_replay *replay, FILE *stream);

// Writes the page to a file. Returns 1, or 0 with the cause in errno.
int32_t cas_replay_save(cas_replay *replay, const char *path);

#ifdef __cplusplus
}
#endif

#endif
