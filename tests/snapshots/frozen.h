// Opens the snapshots that libcas 1.0 wrote.
#ifndef CAS_TESTS_SNAPSHOTS_FROZEN_H
#define CAS_TESTS_SNAPSHOTS_FROZEN_H

#include "../consumers/frozen/snapshots-1.0/scene.h"
#include "support/support.h"

#define FOLDER FROZEN_FOLDER "/snapshots-1.0/"

typedef struct file_contents {
    size_t size;
    char bytes[1 << 17]; // With a zero after the last.
} file_contents;

// The result lasts until the next call.
static inline const file_contents *read_file(const char *path) {
    static file_contents contents;
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    contents.size = fread(contents.bytes, 1, sizeof contents.bytes - 1, file);
    contents.bytes[contents.size] = '\0';
    assert_int_equal(fclose(file), 0);
    return &contents;
}

static inline void assert_restored(cas_status status, const cas_error *error) {
    if (status != CAS_OK) {
        fail_msg("%s", error->message);
    }
}

static inline cas_world *restore_world(void) {
    cas_world *world;
    assert_ok(cas_world_create(NULL, &world, NULL));
    const file_contents *saved = read_file(FOLDER "world.snapshot");
    cas_error error;
    assert_restored(cas_world_restore(world, saved->bytes, saved->size, &error), &error);
    return world;
}

// Every agent is the first to have its index.
static inline cas_agent_id id_of(role who) {
    return (cas_agent_id){(uint32_t)who, 1};
}

static inline cas_agent_state state_of(const cas_crowd *crowd, role who) {
    cas_agent_state state;
    assert_ok(cas_agent_get_state(crowd, id_of(who), &state, sizeof state));
    return state;
}

#endif
