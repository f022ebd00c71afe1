// Recovery: what an agent does when steering for its aim is not enough.
#ifndef CAS_ROAM_RECOVER_H
#define CAS_ROAM_RECOVER_H

#include "roam/goal/goal.h"

// The manoeuvre that has taken over from steering. Exploring is none: it only moves the aim, and so can go on beside a
// three-point turn.
typedef enum recover_mode {
    RECOVER_NONE,
    RECOVER_LEAVING_OBSTACLE, // That it overlaps.
    RECOVER_LEAVING_AGENT,
    RECOVER_LEAVING_HEAP, // It is clear itself, and makes room for those who are not.
    RECOVER_GIVING_WAY,
    RECOVER_THREE_POINT_TURN // A car is backing to turn.
} recover_mode;

// An agent that explores aims off by an angle that fades over some seconds.
typedef struct perturbation {
    float angle;
    float seconds;
} perturbation;

typedef struct exploration {
    float best;  // The nearest that it has been to its target, or 0 before the first decision.
    float score; // Falls from 1 while `best` stands. Below zero, it counts off the seconds of a perturbation.
    perturbation last;
} exploration;

// In seconds.
typedef struct recover_timers {
    float giving_way;   // Until it may stop making way.
    float backing;      // How long it has been stepping aside backwards, if it is no car.
    float turning;      // How long a car has been backing in a three-point turn.
    float backing_off;  // Until it stops backing off.
    float circling;     // How long it has driven briskly in this stall.
    float right_of_way; // Until it has no more, at a narrow place.
    float holding_back; // Until it stops waiting there for those who have,
    float unannounced;  // until it tells others that it does,
    float held_back;    // and how long it has waited.
} recover_timers;

typedef struct recover_state {
    uint64_t rank;            // Who makes way for whom: see give_way.c.
    uint8_t mode;             // A recover_mode.
    bool pushing;             // It asks those in its way to make room.
    bool cornered;            // It is pushed, and has nowhere to go.
    bool perturbation_worked; // The last one led to progress, and is the one to try next.
    uint8_t role;             // A passage_role.
    bool side;                // Tells those who go through one way from those who go the other.
    vec2 through;             // The way that leads through the narrow place that it is in.
    recover_timers timers;
    exploration exploration;
} recover_state;

// A stage's answer to whether the agent should aim elsewhere.
typedef struct diversion {
    bool taken;
    aim_point aim;
    bool for_good; // It is not to come back, since it stood in the way of a link.
} diversion;

// How much an agent wants to get on just now.
typedef enum drive_intent {
    DRIVE_WAITS,
    DRIVE_GENTLY, // It pushes nobody.
    DRIVE_INSISTS
} drive_intent;

static inline float count_down(float timer, float seconds) {
    return flush_tiny(maxf(timer - seconds, 0.0f));
}

static inline bool holds_back(const recover_state *recover) {
    return recover->timers.holding_back > 0.0f;
}

static inline uint32_t announced_mark(const recover_state *recover) {
    bool told = !holds_back(recover) || recover->timers.unannounced == 0.0f;
    return passage_mark(told ? (passage_role)recover->role : ROLE_NONE, recover->side);
}

static inline void end_mode(recover_state *recover, recover_mode mode) {
    if (recover->mode == mode) {
        recover->mode = RECOVER_NONE;
    }
}

// The rank below which the agent looks through its neighbours, since they will make way. When its patience is at an end
// it sees them all again, and so backs out of a wedge that pushing only tightens.
static inline uint64_t insisting_rank(const recover_state *recover, const goal_state *goal, const cas_agent_def *def) {
    return recover->pushing && goal->stalled < patience_of(def) ? recover->rank : 0;
}

// recover.c

// Forgets all that had to do with the agent's last position.
void cas_recover_put_down(recover_state *recover);

void cas_recover_follow_goal(recover_state *recover, goal_change change);

// The agent stands on purpose, and so backs no farther.
void cas_recover_wait(recover_state *recover);

// The agent cannot move, so it pushes nobody and outranks everyone.
void cas_recover_pause(recover_state *recover);

// step_aside.c: a step or two to the aim, backwards if that is quicker. The brain has no say in these.
desired_velocity cas_step_aside(const decision_context *context, recover_state *recover, aim_point aim);

// escape.c: aims out of whatever the agent overlaps.
diversion cas_escape(const decision_context *context, recover_state *recover, vec2 last_aim);

// explore.c: turns the aim aside when that has led nowhere.
diversion cas_explore(const decision_context *context, recover_state *recover, const goal_state *goal,
                      const guidance *guide);

// clear_landing.c: if the agent is in the way of another's turn at a link, gives a body that pushes it out.
bool cas_find_landing(const decision_context *context, agent_body *pusher);

// right_of_way.c: decides whether the agent has the right of way at a narrow place, or holds back.
void cas_take_turns(const decision_context *context, recover_state *recover, const guidance *guide);

// back_off.c: aims away from where the guard has long kept the agent at a standstill.
diversion cas_back_off(const decision_context *context, recover_state *recover, const goal_state *goal, vec2 last_aim,
                       bool halted);

// circling.c: whether the agent is to head for its aim, whatever its brain says. That way is free for `free_ahead`.
bool cas_stop_circling(const decision_context *context, recover_state *recover, const goal_state *goal,
                       const guidance *guide, float free_ahead);

// keep_right.c: aims a car at its own side of a street.
diversion cas_keep_right(const decision_context *context, const guidance *guide);

// waiting_line.c: the speed at which it keeps its distance from those ahead who go its way, or FLT_MAX.
float cas_speed_in_line(const decision_context *context, const recover_state *recover, vec2 way);

// give_way.c: ranks the agent, and aims out of the way of a higher one.
diversion cas_give_way(const decision_context *context, recover_state *recover, const goal_state *goal,
                       const guidance *guide, vec2 last_aim, drive_intent drive);

// three_point_turn.c: makes a car back up when it cannot turn to its course going forwards. `halted` says that the
// guard has all but stopped it.
desired_velocity cas_three_point_turn(const decision_context *context, recover_state *recover, const goal_state *goal,
                                      desired_velocity desired, bool halted);

#endif
