// The gap: of the directions that the sensors look in, the one that leads nearest to the aim before it meets anything
// (after Moussaid, Helbing and Theraulaz, 2011). It is an input that the brain may follow, shade or overrule.
#include "roam/pilot.h"

// What else makes a direction good, where reaching the aim counts 1.
#define OPENNESS 0.25f // That it is long.
#define TURNING 0.12f  // That it needs no turn, for each radian.
#define RETREAT 0.5f   // That it does not lead away.
#define SIDE 0.02f     // That it is on the right. It is enough that everyone prefers the same side.
#define A_STEP 0.5f    // In radii. Late in a stall, any direction with this much room is as good as reaching the aim.

// Agents bear right of those who come the other way. Streams then form in corridors, and roundabouts at crossings.
#define VEER 0.42f         // Radians for each one that comes head-on, or less for a smaller one,
#define FIRST_IGNORED 0.7f // but for this many,
#define MOST_COUNTED 3.6f  // and up to this many.
#define CROSSING 0.4f      // What one counts who crosses at a right angle.
#define HALF_WIDTH 4.5f    // One who is this many radii to the side counts half.

static float count_oncoming(const thought *mind) {
    const body *me = mind->me;
    uint64_t rank = insisting_rank(mind->self);
    float per_width = 1.0f / (HALF_WIDTH * me->radius);
    float count = 0.0f;
    for (int32_t i = 0; i < mind->neighbor_count; i++) {
        const body *other = mind->neighbors[i];
        vec2 local = v2_unrotate(v2_sub(other->at, me->at), mind->aim);
        bool counts = (local.x > 0.0f) & !(other->marks & MARK_DONE) & !gives_way(other, rank);
        vec2 bound = v2_sub(other->intent, other->at);
        float along = v2_dot(bound, mind->aim) / (v2_length(bound) + CAS_TINY);
        float aside = local.y * per_width;
        count +=
            (float)counts * minf(other->radius, me->radius) * saturate(CROSSING - along, 1.0f) / (1.0f + aside * aside);
    }
    return count / me->radius;
}

int32_t cas_find_gap(const thought *mind, const float *angles, float aim_bearing) {
    const agent *self = mind->self;
    int32_t aim = mind->walls.count - 1;
    float distance = mind->aim_distance;
    // There is no sense in going round those who stand between the agent and a place just beyond them.
    float beyond = has_destination(self) ? clampf(mind->remaining - 0.75f * mind->range, 0.0f, distance) : distance;
    float veer = VEER * clampf(count_oncoming(mind) - FIRST_IGNORED, 0.0f, MOST_COUNTED) * beyond / mind->range;
    float slack = distance >= mind->remaining ? target_radius(self) : 0.0f;
    if (veer == 0.0f && free_in(mind, aim) >= distance - slack) {
        return aim;
    }

    vec2 way = turned(mind->aim, -veer);
    float step = A_STEP * mind->me->radius;
    float restless = clampf(2.0f * self->timers.stalled / patience_of(&self->def) - 1.0f, 0.0f, 1.0f) / step;
    float per_distance = 1.0f / maxf(distance, CAS_TINY);

    float scores[FAN_CAPACITY];
    for (int32_t lane = 0; lane <= aim; lane++) {
        vec2 local = v2_unrotate(fan_direction(&mind->walls, lane), way);
        float room = free_in(mind, lane);
        float open = minf(room, distance) * per_distance;
        float useful = saturate(local.x, open);
        float nearer = useful * (2.0f * local.x - useful); // The share by which the squared distance falls.
        scores[lane] = nearer + OPENNESS * open + restless * minf(room, step) - SIDE * local.y -
                       RETREAT * open * saturate(-local.x, 1.0f);
    }
    int32_t best = aim;
    float best_score = scores[aim] - TURNING * fabsf(aim_bearing);
    for (int32_t lane = 0; lane < aim; lane++) {
        float score = scores[lane] - TURNING * fabsf(angles[lane]);
        best = score > best_score ? lane : best;
        best_score = maxf(score, best_score);
    }
    return best;
}
