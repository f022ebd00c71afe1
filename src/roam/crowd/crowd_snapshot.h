// What the readers of a crowd's snapshots share.
#ifndef CAS_ROAM_CROWD_SNAPSHOT_H
#define CAS_ROAM_CROWD_SNAPSHOT_H

#include "base/record.h"
#include "roam/crowd/agent.h"

// Far above what any number of the state can reach, and far enough below overflow.
#define MAX_MAGNITUDE 1e18f

// For a field that holds only floats.
#define IS_SANE(field) are_sane(&(field), sizeof(field), MAX_MAGNITUDE)

// crowd_fields.c

extern const record_type cas_crowd_def_record;
extern const record_type cas_agent_record;

// agent_soundness.c

// Whether a step can take a state whose fields are each in range. It leaves out the options, the route and the corners.
bool cas_agent_is_consistent(const agent *self);

// first_crowd_format.c: reads the parts that differ in a snapshot of 1.0. Each returns false if its part is not sound.

// Of the options, only the seed is kept.
bool cas_first_format_read_options(byte_reader *reader, cas_crowd_def *def);

bool cas_first_format_read_turns(byte_reader *reader, int32_t *decision_turn);

// Fills an agent that has the default options, which must then pass the same checks as any other. It adds the agent's
// corners to the pool, within its limit.
bool cas_first_format_read_agent(byte_reader *reader, agent *self, corner_pool *pool);

bool cas_first_format_skip_searches(byte_reader *reader);

#endif
