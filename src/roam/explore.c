// Learning in play. A score falls while the agent gets no nearer to its target than it has been. When the score runs
// out the agent acts on a random whim, and a whim that led to progress is the first that it tries the next time.
#include "roam/pilot.h"

// Times are in sight ranges at top speed, so that every vehicle explores about as far for its size.
#define PATIENCE 0.7f
#define SHORTEST_WHIM 2.0f
#define LONGEST_WHIM 6.0f
#define SMALLEST_ANGLE 2.0f // In radians.
#define PROGRESS 1.0f       // In radii: less than this is no news.

static void act_on_whim(const thought *mind, float time_scale) {
    agent *self = mind->self;
    exploration *notes = &self->exploration;
    if (!has_mark(self, MARK_WORKED)) {
        float side = cas_agent_random(mind, -1.0f, 1.0f) < 0.0f ? -1.0f : 1.0f;
        notes->last.angle = side * cas_agent_random(mind, SMALLEST_ANGLE, CAS_PI);
        notes->last.seconds = time_scale * cas_agent_random(mind, SHORTEST_WHIM, LONGEST_WHIM);
    }
    set_mark(self, MARK_WORKED, false);
    notes->score = -notes->last.seconds;
}

void cas_explore(thought *mind) {
    agent *self = mind->self;
    exploration *notes = &self->exploration;
    float time_scale = mind->range / self->def.max_speed;
    if (mind->top_speed == 0.0f || !has_destination(self)) {
        return;
    }
    if (notes->best == 0.0f || mind->remaining < notes->best - PROGRESS * self->def.radius) {
        bool after_whim = notes->best != 0.0f && notes->last.seconds > 0.0f;
        set_mark(self, MARK_WORKED, has_mark(self, MARK_WORKED) || after_whim);
        notes->best = maxf(mind->remaining, CAS_TINY);
        notes->score = 1.0f;
    }
    if (notes->score < 0.0f) {
        float angle = notes->last.angle * minf(-notes->score / maxf(notes->last.seconds, CAS_TINY), 1.0f);
        aim_at(mind, v2_step(self->motion.here.at, cas_turned(mind->aim, clampf(angle, -CAS_PI, CAS_PI)), mind->range));
        set_activity(self, CAS_ACTIVITY_DETOUR, CAS_CAUSE_OBSTACLE);
        notes->score = notes->score + mind->seconds < -CAS_TINY ? notes->score + mind->seconds : 1.0f;
        return;
    }
    // It is not held against the agent that it is still on its way back from the last whim.
    float progress = self->motion.speed * v2_dot(self->motion.heading, mind->aim) / self->def.max_speed;
    notes->score -= clampf(1.0f - progress, 0.1f, 1.0f) * minf(mind->seconds / (PATIENCE * time_scale), 1.0f);
    if (notes->score <= 0.0f) {
        act_on_whim(mind, time_scale);
    }
}
