// What the readers of a crowd's snapshots share.
#ifndef CAS_ROAM_CROWD_SNAPSHOT_H
#define CAS_ROAM_CROWD_SNAPSHOT_H

#include "base/bytes.h"
#include "roam/crowd/agent.h"

// Far above what any number of the state can reach, and far enough below overflow.
#define MAX_MAGNITUDE 1e18f

// For a field that holds only floats.
#define IS_SANE(field) are_sane(&(field), sizeof(field), MAX_MAGNITUDE)

// agent_soundness.c

// Whether a step can take a state that may hold any bytes. It leaves out the options, the route and the corners.
bool cas_agent_is_sound(const agent *self);

// first_crowd_format.c: reads the parts that differ in a snapshot of 1.0. Each returns false if its part is not sound.

// 1.0 had no `nav_memory`, so that stays as it is.
bool cas_first_format_read_options(byte_reader *reader, cas_crowd_def *def);

bool cas_first_format_read_turns(byte_reader *reader, int32_t *decision_turn);

// Gives an agent as today's format would, which must then pass the same checks. It adds the agent's corners to the
// pool, within its limit.
bool cas_first_format_read_agent(byte_reader *reader, agent *self, corner_pool *pool);

bool cas_first_format_skip_searches(byte_reader *reader, int32_t search_nodes);

#endif
