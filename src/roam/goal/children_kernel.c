// Places and costs the children of a search's node, with one in each SIMD element.
#include "nav/wide_vec2.h"
#include "roam/goal/children.h"

#define CELL 0.75f         // As a share of the stride. Points on two sides of a wall are too far apart to share one.
#define GREED 1.25f        // The weight of the distance left. Above 1, paths are a little longer and far cheaper.
#define TIGHT_COST 0.6f    // What a stride with no room beside it costs extra, as a share of its length.
#define MAX_EXCURSION 8.0f // No node is more horizons than this from the start.

// Of a stride from a place with `room` all round it, to one with `ahead`.
static inline vf cost_of(vf length, float room, vf ahead, float comfort) {
    vf one = vf_set(1.0f);
    vf both = vf_add(vf_set(minf(room, comfort)), vf_min(ahead, vf_set(comfort)));
    vf ease = vf_div(vf_mul(vf_set(0.5f), both), vf_set(comfort));
    return vf_mul(length, vf_mul_add(vf_set(TIGHT_COST), vf_sub(one, ease), one));
}

// A child takes the longest stride that there is room for, but at most twice its parent's. Returns its level.
static inline vf choose_stride(const search_node *parent, float shortest, vf room, vf *stride) {
    vf level = vf_set(0.0f);
    *stride = vf_set(shortest);
    for (int32_t below = 0; below <= mini(parent->level, MAX_LEVEL - 1); below++) {
        float shorter = shortest * (float)(1 << below);
        vmask fits = vf_less_equal(vf_set(1.9f * shorter), room);
        level = vf_select(fits, vf_set((float)(below + 1)), level);
        *stride = vf_select(fits, vf_set(2.0f * shorter), *stride);
    }
    return level;
}

void CAS_KERNEL(cas_find_children)(const search *hunt, const cas_agent_def *def, const search_node *parent,
                                   const fan *sweep, children *found) {
    bool climbs = def->flags & CAS_AGENT_FOLLOW_GROUND;
    float shortest = shortest_stride(hunt, def);
    float comfort = minf(comfortable_room(def), sweep->mark);
    float room = FLT_MAX;
    float narrowest[FAN_WIDTH]; // The rays on either side hint at the room that a child will have.
    for (int32_t ray = 0; ray < FAN_WIDTH; ray++) {
        float beside = minf(sweep->free[(ray + 1) % FAN_WIDTH], sweep->free[(ray + FAN_WIDTH - 1) % FAN_WIDTH]);
        narrowest[ray] = minf(beside, sweep->free[ray]);
        room = minf(room, sweep->free[ray]);
    }
    found->usable = 0;
    for (int32_t first = 0; first < FAN_WIDTH; first += VF_WIDTH) {
        vf length = vf_min(vf_set(sweep->mark), vf_mul(vf_set(0.9f), vf_load(sweep->free + first)));
        wide2 at = wide2_flush(
            wide2_step(wide2_set(parent->where.at), wide2_load(sweep->x + first, sweep->y + first), length));
        vf height = climbs ? vf_load(sweep->height + first) : vf_set(parent->where.height);
        wide2_store(found->x + first, found->y + first, at);
        vf_store(found->height + first, height);

        vf ahead = vf_max(vf_sub(vf_load(narrowest + first), length), vf_set(0.0f));
        vf cost = vf_add(vf_set(parent->cost), cost_of(length, room, ahead, comfort));
        vf climb = climbs ? vf_abs(vf_sub(vf_set(hunt->now.goal.height), height)) : vf_set(0.0f);
        vf left = vf_max(wide2_distance(at, wide2_set(hunt->now.goal.at)), climb);
        vf_store(found->cost + first, cost);
        vf_store(found->estimate + first, vf_mul_add(vf_set(GREED), left, cost));

        vf stride;
        wide2 offset = wide2_sub(at, wide2_set(hunt->now.start.at));
        vf_store(found->level + first,
                 choose_stride(parent, shortest, vf_min(vf_set(room), vf_add(ahead, ahead)), &stride));
        wide2_store(found->cell_x + first, found->cell_y + first,
                    wide2_scale(offset, vf_div(vf_set(1.0f), vf_mul(vf_set(CELL), stride))));

        vmask near = vf_less_equal(wide2_length(offset), vf_set(MAX_EXCURSION * horizon_of(def)));
        found->usable |= vmask_bits(vmask_and(vf_less_equal(vf_set(0.2f * shortest), length), near)) << first;
    }
}
