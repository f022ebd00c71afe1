// Members of a group on their way. Those who head for its centre fan out to their slots when they are near. They also
// swap slots, since doors and streets change the order in which they come.
//
// Two neighbours swap if that lessens the sum of their squared ways, as in slot_sharing.c. So the first through a door
// goes farthest in, and one who has arrived moves up rather than be squeezed past. Swaps are made one at a time.
#include "roam/crowd/crowd.h"

#define SWAP_GAP 1.5f    // In radii: the widest gap between two that swap.
#define HOSTED_GAP 0.5f  // The same where clearance is not known. Few walls are thinner.
#define LEAST_SHIFT 1.0f // In radii, along the line between them: how far their slots must be out of order.

typedef struct swap_search {
    const cas_crowd *crowd;
    const agent *self;
    int32_t partner; // Or -1.
    float saving;
} swap_search;

// Its way to its slot is known, and is walked.
static bool may_swap(const agent *self) {
    const goal_state *goal = &self->goal;
    bool planned = goal->path.status == CAS_PATH_COMPLETE && goal->path.pause <= 0.0f;
    return (planned || goal->path.status == CAS_PATH_NONE) && goal->path.queue == QUEUE_NONE && goal->fan_out == 0.0f &&
           goal->kind == CAS_GOAL_ARRIVE && goal->link_phase < LINK_QUEUING && !is_immobile(self) && !is_pushed(self);
}

// If their clear discs meet, there is no wall between them.
static bool are_neighbors(const cas_crowd *crowd, const agent *self, const agent *other) {
    place here = self->vehicle.motion.here;
    place there = other->vehicle.motion.here;
    float radius = self->def.radius;
    float clear = minf(self->vehicle.clearance + other->vehicle.clearance,
                       (crowd->level.hosted ? HOSTED_GAP : SWAP_GAP) * radius);
    return v2_distance(here.at, there.at) <= radius + other->def.radius + clear &&
           same_storey(&self->def, here.height, there.height);
}

// From where `walker` is, along the path of `owner` to its slot.
static float squared_way(const cas_crowd *crowd, const agent *walker, const agent *owner) {
    const goal_state *goal = &owner->goal;
    vec2 from = walker->vehicle.motion.here.at;
    float way = goal->path.next == NO_CORNER ? v2_distance(from, goal->point.at)
                                             : cas_path_length(goal, crowd->level.corners, from);
    return way * way;
}

static void weigh_partner(void *context, int32_t index) {
    swap_search *search = context;
    const cas_crowd *crowd = search->crowd;
    const agent *self = search->self;
    const agent *other = &crowd->agents[index];
    if (other == self || other->goal.group != self->goal.group || !may_swap(other) ||
        !are_neighbors(crowd, self, other)) {
        return;
    }
    if (!has_settled(&other->goal) && self->goal.stalled == 0.0f) {
        return;
    }
    float saving = squared_way(crowd, self, self) + squared_way(crowd, other, other) - squared_way(crowd, self, other) -
                   squared_way(crowd, other, self);
    float apart = v2_distance(self->vehicle.motion.here.at, other->vehicle.motion.here.at);
    if (saving > 2.0f * apart * LEAST_SHIFT * self->def.radius &&
        (saving > search->saving || (saving == search->saving && index < search->partner))) {
        search->partner = index;
        search->saving = saving;
    }
}

// One that has arrived does not arrive again.
static void take_slot(agent *self, place there) {
    goal_state *goal = &self->goal;
    goal->point = there;
    goal->target = there;
    goal->gathering = (gathering_state){.best = 0.0f};
    if (has_settled(goal)) { // Any other keeps its stall, or two who block each other could swap for ever.
        cas_goal_make_room(goal);
    }
    if (has_path(&goal->path)) {
        cas_path_ask(goal);
    } else {
        cas_path_restart(goal, &self->def);
    }
}

static void look_for_swap(cas_crowd *crowd, agent *self) {
    swap_search search = {crowd, self, -1, 0.0f};
    ground_rectangle near = square_round(self->vehicle.motion.here.at, (1.0f + SWAP_GAP) * self->def.radius);
    cas_index_visit_strays(crowd, weigh_partner, &search);
    cas_index_visit_area(crowd, near, weigh_partner, &search);
    if (search.partner >= 0) {
        agent *other = &crowd->agents[search.partner];
        place own = self->goal.point;
        take_slot(self, other->goal.point);
        take_slot(other, own);
    }
}

static void fan_out_if_near(const cas_crowd *crowd, agent *self) {
    goal_state *goal = &self->goal;
    if (has_settled(goal)) {
        goal->fan_out = 0.0f;
    } else if (goal->path.status == CAS_PATH_UNREACHABLE ||
               (has_path(&goal->path) &&
                cas_distance_to_go(goal, crowd->level.corners, self->vehicle.motion.here.at) <= goal->fan_out)) {
        goal->fan_out = 0.0f;
        take_slot(self, goal->point);
    }
}

void cas_swap_slots(cas_crowd *crowd) {
    if (crowd->swap_steps == 0) {
        return;
    }
    crowd->swap_steps--;
    int32_t first = (int32_t)(crowd->nav.map.now.step % SWAP_STEPS);
    for (int32_t index = first; index < crowd->slots.count; index += SWAP_STEPS) {
        agent *self = &crowd->agents[index];
        if (slot_in_use(&crowd->slots, index) && self->goal.group != 0) {
            crowd->swap_steps = SWAP_STEPS;
            if (self->goal.fan_out > 0.0f) {
                fan_out_if_near(crowd, self);
            } else if (!is_resting(&self->goal) && may_swap(self)) {
                look_for_swap(crowd, self);
            }
        }
    }
}
