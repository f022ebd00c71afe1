// The last resort of an agent that steering has led to where the guard will not let it on, such as into a wedge, or
// that turns from side to side on the spot: it backs off a little in a random direction, and so comes at it anew.
#include "roam/recover/recover.h"

#define HOPELESS 1.25f // Times its patience.
#define DISTANCE 2.0f  // In radii.

diversion cas_back_off(const decision_context *context, recover_state *recover, const goal_state *goal, vec2 last_aim,
                       bool halted) {
    const cas_agent_def *def = context->def;
    float *left = &recover->timers.backing_off;
    *left = count_down(*left, context->elapsed);
    if (*left > 0.0f) {
        recover->cornered = recover->cornered || halted; // Those who have closed up behind it must make room.
        return (diversion){.taken = true, .aim = aim_at(context, last_aim)};
    }
    // A car has its three-point turn, and one who has only a direction is meant to stand at a wall.
    bool stuck = halted || fabsf(context->motion->speed) < HALTED_SPEED * def->max_speed;
    if (!stuck || goal->stalled < HOPELESS * patience_of(def) || def->min_turn_radius > 0.0f ||
        !has_path(&goal->path)) {
        return (diversion){.taken = false};
    }
    fan ways;
    fan_all_round(&ways, context->me->at, swept_radius(def, context->me->at), context->motion->heading,
                  DISTANCE * def->radius);
    cas_view_sweep(context->sight, &ways);
    int32_t best = FAN_WIDTH / 2;
    float best_score = 0.0f;
    for (int32_t ray = FAN_WIDTH / 4; ray <= 3 * FAN_WIDTH / 4; ray++) {
        float score = ways.free[ray] * random_draw(context->random, 0.0f, 1.0f);
        best = score > best_score ? ray : best;
        best_score = maxf(score, best_score);
    }
    vec2 way = fan_direction(&ways, best);
    *left = 0.5f * patience_of(def);
    return (diversion){.taken = true, .aim = aim_at(context, v2_step(context->me->at, way, DISTANCE * def->radius))};
}
