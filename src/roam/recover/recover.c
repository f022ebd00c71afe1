// How recovery follows what happens to the rest of the agent.
#include "roam/recover/recover.h"

void cas_recover_put_down(recover_state *recover) {
    recover->mode = RECOVER_NONE;
    recover->pushing = false;
    recover->cornered = false;
    recover->timers = (recover_timers){.giving_way = 0.0f};
    recover->role = ROLE_NONE;
    recover->exploration.best = 0.0f;
}

void cas_recover_follow_goal(recover_state *recover, goal_change change) {
    if (change == GOAL_SET_OUT) {
        recover->exploration.best = 0.0f;
    } else if (change == GOAL_SETTLED) {
        recover->pushing = false;
    }
    if (change == GOAL_SET_OUT || change == GOAL_SETTLED) {
        recover->role = ROLE_NONE;
        recover->timers.backing_off = 0.0f;
        recover->timers.right_of_way = 0.0f;
        recover->timers.holding_back = 0.0f;
        recover->timers.held_back = 0.0f;
    }
}

void cas_recover_wait(recover_state *recover) {
    end_mode(recover, RECOVER_THREE_POINT_TURN);
    recover->timers.backing = 0.0f;
    recover->timers.turning = 0.0f;
}

void cas_recover_pause(recover_state *recover) {
    recover->pushing = false;
    recover->role = ROLE_NONE;
    recover->rank = UINT64_MAX;
}
