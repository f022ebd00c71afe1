// Asking for paths.
#include "roam/goal/goal.h"

void cas_path_request(goal_state *goal, const cas_agent_def *def) {
    if (goal->path.attempt == ATTEMPT_NONE && !has_flag(def, CAS_AGENT_NO_DETOUR) && has_destination(goal)) {
        goal->path.attempt = goal->path.kind == PATH_BLOCKED ? ATTEMPT_DEEP : ATTEMPT_QUICK;
    }
}

void cas_path_restart(goal_state *goal, const cas_agent_def *def) {
    goal->path.attempt = ATTEMPT_NONE;
    goal->path.ticket++;
    goal->path.kind = PATH_COMPLETE;
    goal->path.corner_count = 0;
    goal->path.next_corner = 0;
    goal->path.planned_for = goal->target.at;
    if (!is_resting(goal)) {
        cas_path_request(goal, def);
    }
}
