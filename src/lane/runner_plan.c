// The planner: a few times a second, a runner looks far ahead and decides on its next change and its stop line.
//
// Skill shapes only when and how well it chooses. The free intervals are solved in full at any skill, so that a poor
// runner is slow but never stranded.
#include "lane/route.h"
#include "lane/track_step.h"

#define HORIZON_TIME 5.0f    // Seconds that a route covers,
#define HORIZON_CHANGES 3.0f // or this many lane changes,
#define HORIZON_STOPS 2.0f   // or this many full stops, whichever takes longest.
#define HORIZON_LANES 16.0f  // Even a slow runner looks this many lane widths ahead for dead ends.
#define REAR_SHARE 0.5f      // Of the horizon: how long before a moving obstacle arrives from behind it is seen.
#define ASIDE_LANES 2.0f     // How far beside the track a moving obstacle is seen.
#define MISTAKE_CHANCE 0.5f  // Of overlooking an obstacle, at skill 0.
#define SPREAD 0.4f          // Of the time between plans, from runner to runner, so that they do not plan at once.

// A trait at skill 0 and at skill 1.
typedef struct trait {
    float worst;
    float best;
} trait;

static const trait plan_life = {0.7f, 0.35f}; // Seconds between plans.
static const trait attention = {3.0f, 7.0f};  // Time steps ahead within which trouble makes it look for a better lane.
static const trait foresight = {4.0f, MAX_TIME_STEPS};  // Time steps in a route.
static const trait largest_perturbation = {0.4f, 0.0f}; // Seconds by which it may misjudge a lane.

static float trait_of(const runner *self, trait range) {
    return range.best + (range.worst - range.best) * (1.0f - self->def.skill);
}

static float horizon_time(const cas_track *track, const runner *self) {
    float stop_time = self->def.max_speed / self->def.max_brake;
    float time = maxf(HORIZON_CHANGES * runner_change_time(track, self), HORIZON_STOPS * stop_time);
    return clampf(time, HORIZON_TIME, CAS_MAX_LENGTH);
}

// Decides, once for each obstacle that comes up in its lane, whether a runner overlooks it.
static void judge_obstacle(runner *self, const strip *lane) {
    bool pending = (self->marks & MARK_OVERLOOKS) && self->distance < self->judged;
    if (!(self->def.flags & CAS_RUNNER_MISTAKES) || pending || lane->count == 0 ||
        self->distance + (double)lane->spans[0].start < self->judged || lane->spans[0].end > CAS_MAX_LENGTH) {
        return;
    }
    self->judged = self->distance + (double)lane->spans[0].end;
    runner_mark(self, MARK_OVERLOOKS,
                random_between(&self->random, 0.0f, 1.0f) < MISTAKE_CHANCE * (1.0f - self->def.skill));
}

// Looks over the whole width of the track. Returns the number of casts.
static int32_t survey(route_problem *problem, const body *own, runner *self) {
    const cas_track *track = problem->track;
    float time = MAX_TIME_STEPS * problem->step_time;
    float top_speed = moving_obstacle_top_speed(track, self);
    float ahead = maxf(time * maxf(self->def.max_speed, self->speed), HORIZON_LANES * track->lane_width);
    view seen;
    cas_view_begin(&seen, track, self,
                   (view_range){ahead, minf(REAR_SHARE * time * top_speed, ahead), ASIDE_LANES * track->lane_width,
                                runner_reach(self)});
    for (int32_t lane = 0; lane < track->lane_count; lane++) {
        cas_view_add_line(&seen, (float)lane);
    }
    cas_view_look(&seen, self->marks & MARK_CHANGING ? -1 : 2 * self->lane);
    cas_traffic_forecast(problem->traffic, &seen, own);
    cas_view_finish(&seen);
    judge_obstacle(self, &seen.strips[2 * self->lane]);
    cas_view_overlook(&seen, 2 * self->lane);
    cas_free_intervals_solve(&problem->ways, &seen);
    return seen.casts;
}

static double line_at(const runner *self, float gap) {
    return mind(self->distance + (double)maxf(gap, 0.0f), NO_LINE);
}

static void choose_move(route_problem *problem, runner *self) {
    const interval *here = &problem->ways.lanes[self->lane].intervals[0];
    float hop_steps = (float)here->hops * runner_change_time(problem->track, self) / problem->step_time;
    float steps = minf(trait_of(self, attention) + self->def.skill * hop_steps, MAX_TIME_STEPS);
    int32_t trouble = cas_route_trouble(problem, self->challenge > self->def.skill ? 1 : (int32_t)(steps + 0.5f));
    bool astray = self->def.preferred_lane != CAS_ANY_LANE && self->def.preferred_lane != self->lane;
    if (trouble == CAS_CAUSE_NONE && !astray) {
        return;
    }
    float perturbation = trouble == CAS_CAUSE_NONE ? 0.0f : trait_of(self, largest_perturbation);
    for (int32_t lane = 0; lane < problem->track->lane_count; lane++) {
        problem->perturbations[lane] =
            lane == self->lane ? 0.5f * perturbation : random_between(&self->random, 0.0f, perturbation);
    }
    route_move move =
        cas_route_find(problem, trouble == CAS_CAUSE_NONE ? MAX_TIME_STEPS : (int32_t)trait_of(self, foresight));
    if (move.side == 0) {
        // It has found no gap in the traffic yet, but may ask for one on the side of its last exit.
        move = (route_move){.side = here->side, .wait = MAX_TIME_STEPS * problem->step_time};
    }
    self->plan.lane = self->lane + move.side;
    self->plan.start = line_at(self, move.gap);
    self->plan.next_exit = line_at(self, move.exit);
    self->plan.wait = move.wait;
    self->plan.cause = trouble == CAS_CAUSE_NONE ? CAS_CAUSE_ORDER : trouble;
    runner_mark(self, MARK_GIVES_WAY, move.gives_way);
}

int32_t cas_lane_plan(const cas_track *track, const body *own) {
    runner *self = &track->runners[own->index];
    route_problem problem;
    problem.track = track;
    problem.self = self;
    problem.step_time = horizon_time(track, self) / MAX_TIME_STEPS;
    int32_t casts = survey(&problem, own, self);

    runner_forget_plan(self);
    runner_mark(self, MARK_NO_WAY, problem.ways.no_way);
    self->plan.exit = line_at(self, problem.ways.lanes[self->lane].intervals[0].exit);
    choose_move(&problem, self);

    uint64_t stream = (uint64_t)own->index;
    self->plan.life = trait_of(self, plan_life) * random_between(&stream, 1.0f - 0.5f * SPREAD, 1.0f + 0.5f * SPREAD);
    return casts;
}
