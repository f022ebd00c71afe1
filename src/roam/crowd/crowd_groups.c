// Sending a group: its order is checked, its slots are laid out and shared out, and only then does anyone get a goal.
#include "base/random.h"
#include "roam/crowd/crowd.h"
#include "roam/group/group_slots.h"

#define FIRST_SIZE CAS_SIZE_THROUGH(cas_group_def, forward)
#define LEAST_GAP 0.25f // In radii.
#define MOST_GAP 100.0f

// A blob with walls in its way heads for its centre at first, so that its members share one search. They fan out to
// their slots at so many times the blob's radius. On a short way, their own paths are cheap and use more streets.
#define FAN_OUT_SIZES 1.5f
#define SHORT_WAY_SIZES 3.0f
enum { SMALL_GROUP = 100, HUGE_GROUP = 500 }; // A small one never shares, and for a huge one no way is short.

typedef struct group_order {
    cas_crowd *crowd;
    const cas_agent_id *ids;
    int32_t count;
    place goal;
    cas_group_def def;
    cas_agent_def body; // One that can go only where all the members can.
    float pace;         // The top speed of the slowest that moves at all, or 0.
    survey level;
    spot center;
    float fan_out; // As in goal_state.
    slot_set set;
    group_point *points; // The members, and then the slots.
    vec2 *offsets;
} group_order;

static cas_group_def default_def(void) {
    return (cas_group_def){.size = sizeof(cas_group_def), .gap = 1.0f};
}

cas_status cas_group_def_init(cas_group_def *def, size_t size) {
    cas_group_def defaults = default_def();
    return cas_def_write(def, size, &defaults, FIRST_SIZE, sizeof defaults);
}

static cas_status read_def(cas_group_def *own, const cas_group_def *def, cas_error *error) {
    *own = default_def();
    CAS_TRY(cas_def_read(own, def, FIRST_SIZE, error));
    if (own->flags & ~(uint32_t)CAS_GROUP_COMMON_PACE) {
        return CAS_FAIL(error, CAS_ERROR_RANGE, "flags", -1, "flags holds a bit that is no cas_group_flags");
    }
    if (!is_within(own->formation, CAS_FORMATION_BLOB, CAS_FORMATION_CUSTOM + 1)) {
        return CAS_FAIL(error, CAS_ERROR_RANGE, "formation", -1, "formation is no cas_formation");
    }
    CAS_TRY(cas_check_integer(error, "columns", own->columns, 0, INT32_MAX));
    CAS_TRY(cas_check_field(error, "gap", own->gap, LEAST_GAP, MOST_GAP, "from 0.25 to 100"));
    return blame(error, check_vec3(own->forward), "forward");
}

static cas_status check_members(const cas_crowd *crowd, const cas_agent_id *ids, int32_t count, cas_error *error) {
    size_t words = (size_t)crowd->slots.count / 32 + 1;
    uint32_t *seen = cas_allocate(crowd->host, words, sizeof *seen);
    cas_status status = blame(error, seen ? CAS_OK : CAS_ERROR_MEMORY, "crowd");
    for (int32_t i = 0; i < count && status == CAS_OK; i++) {
        uint32_t bit = 1u << ids[i].index % 32;
        if (check_agent(crowd, ids[i]) != CAS_OK) {
            status = CAS_FAIL(error, CAS_ERROR_ID, "ids", i, "ids[%d] names no agent of this crowd", i);
        } else if (seen[ids[i].index / 32] & bit) {
            status = CAS_FAIL(error, CAS_ERROR_MISMATCH, "ids", i, "ids[%d] names an agent for the second time", i);
        } else {
            seen[ids[i].index / 32] |= bit;
        }
    }
    cas_release(crowd->host, seen, words, sizeof *seen);
    return status;
}

static const agent *member(const group_order *order, int32_t number) {
    return &order->crowd->agents[order->ids[number].index];
}

static void measure_members(group_order *order) {
    cas_agent_def *body = &order->body;
    *body = member(order, 0)->def;
    body->brain = NULL;
    for (int32_t i = 0; i < order->count; i++) {
        const cas_agent_def *def = &member(order, i)->def;
        if (def->radius + def->margin > body->radius + body->margin) {
            body->radius = def->radius;
            body->margin = def->margin;
        }
        body->flags |= def->flags & CAS_AGENT_FOLLOW_GROUND;
        body->height = maxf(body->height, def->height);
        body->step_height = minf(body->step_height, def->step_height);
        body->max_slope = minf(body->max_slope, def->max_slope);
        body->max_drop = minf(body->max_drop, def->max_drop);
        body->collider_mask |= def->collider_mask;
        body->link_mask &= def->link_mask;
        if (def->max_speed > 0.0f && (order->pace == 0.0f || def->max_speed < order->pace)) {
            order->pace = def->max_speed;
        }
    }
}

static cas_status check_own_slots(const group_order *order, cas_error *error) {
    CAS_TRY(blame(error, order->def.slots ? CAS_OK : CAS_ERROR_NULL, "slots"));
    for (int32_t i = 0; i < order->count; i++) {
        cas_vec3 offset = order->def.slots[i];
        cas_status status = check_vec3(offset);
        if (status == CAS_OK &&
            v2_length(axes_ground(order->crowd->axes, offset)) > MAX_GROUP_RADII * order->body.radius) {
            status = CAS_ERROR_LIMIT;
        }
        if (status != CAS_OK) {
            return CAS_FAIL(error, status, "slots", i, "slots[%d] must be an offset of up to 10000 radii", i);
        }
    }
    return CAS_OK;
}

// Fills in the members' points, and returns their mean.
static vec2 list_members(group_order *order) {
    vec2 first = starting_motion(member(order, 0)).here.at;
    vec2 sum = {0.0f, 0.0f};
    for (int32_t i = 0; i < order->count; i++) {
        order->points[i] = (group_point){starting_motion(member(order, i)).here.at, i};
        sum = v2_add(sum, v2_sub(order->points[i].at, first));
    }
    return v2_flush(v2_step(first, sum, 1.0f / (float)order->count));
}

static place nearest_member(const group_order *order, vec2 point) {
    int32_t nearest = 0;
    for (int32_t i = 1; i < order->count; i++) {
        nearest = v2_distance(order->points[i].at, point) < v2_distance(order->points[nearest].at, point) ? i : nearest;
    }
    return starting_motion(member(order, nearest)).here;
}

static slot_layout layout_of(const group_order *order, vec2 middle) {
    const cas_group_def *def = &order->def;
    float radius = order->body.radius + order->body.margin;
    float gap = def->formation == CAS_FORMATION_CUSTOM ? LEAST_GAP : def->gap;
    vec2 onward = v2_unit_or(v2_sub(order->goal.at, middle), member(order, 0)->vehicle.motion.facing);
    return (slot_layout){.center = order->center.room >= 0.0f ? order->center.where : order->goal,
                         .forward =
                             v2_flush(v2_unit_or(v2_flush(axes_ground(order->crowd->axes, def->forward)), onward)),
                         .pitch = (2.0f + def->gap) * radius,
                         .closest = (2.0f + 0.5f * gap) * radius,
                         .wanted = order->count};
}

static cas_status lay_out_slots(group_order *order) {
    const cas_group_def *def = &order->def;
    if (order->center.room < 0.0f) {
        return CAS_OK;
    }
    if (def->formation == CAS_FORMATION_BLOB) {
        return cas_flood_blob(&order->level, order->crowd->host, &order->set);
    }
    if (def->formation == CAS_FORMATION_CUSTOM) {
        for (int32_t i = 0; i < order->count; i++) {
            order->offsets[i] = v2_flush(axes_ground(order->crowd->axes, def->slots[i]));
        }
    } else {
        cas_lay_out_ranks(&order->set.layout, def->formation, def->columns, order->offsets);
    }
    return cas_fit_slots(&order->level, order->crowd->host, order->offsets, &order->set);
}

// Those for whom there is no room are sent to the centre, and get as near as they can.
static place slot_of(const group_order *order, int32_t number) {
    return number < order->set.count ? order->set.slots[number] : order->set.layout.center;
}

static float fan_out_distance(group_order *order, place start) {
    place center = order->set.layout.center;
    if (order->def.formation != CAS_FORMATION_BLOB || order->set.count < SMALL_GROUP ||
        (v2_distance(start.at, center.at) <= MAX_GROUP_RADII * order->body.radius &&
         cas_survey_reaches(&order->level, start, center, 0.0f))) {
        return 0.0f;
    }
    float radius = 0.0f;
    for (int32_t i = 0; i < order->set.count; i++) {
        radius = maxf(radius, v2_distance(order->set.slots[i].at, center.at));
    }
    bool is_short = order->count < HUGE_GROUP && v2_distance(start.at, center.at) < SHORT_WAY_SIZES * radius;
    return is_short ? 0.0f : FAN_OUT_SIZES * radius;
}

// A failure must leave no trace, so patches that the world's changes have outdated are passed over, and not dropped.
static level_access read_only_level(cas_crowd *crowd) {
    nav_map *map = &crowd->nav.map;
    bool current =
        map->now.revision == cas_world_revision(crowd->world) && map->now.history == cas_world_history(crowd->world);
    return (level_access){.world = crowd->world, .patches = current ? level_of_map(map).patches : NULL};
}

static cas_status find_slots(group_order *order) {
    cas_crowd *crowd = order->crowd;
    vec2 middle = list_members(order);
    place start = nearest_member(order, middle);
    cas_survey_open_unlimited(&order->level, read_only_level(crowd), &order->body, start.height, NULL);
    CAS_TRY(cas_find_group_center(&order->level, &crowd->def, &order->body, start, order->goal, &order->center));
    slot_layout layout = layout_of(order, middle);
    CAS_TRY(cas_slot_set_open(&order->set, crowd->host, &layout));
    CAS_TRY(lay_out_slots(order));
    order->fan_out = fan_out_distance(order, start);
    group_point *slots = order->points + order->count;
    for (int32_t i = 0; i < order->count; i++) {
        slots[i] = (group_point){slot_of(order, i).at, i};
    }
    for (group_point *point = order->points; point < slots + order->count; point++) {
        point->at = v2_flush(v2_unrotate(v2_sub(point->at, layout.center.at), layout.forward));
    }
    cas_share_slots(order->points, slots, order->count);
    return CAS_OK;
}

// A hash of the members, so that there is no counter to save. A later order with the same mark has the same members.
static uint32_t mark_of(const group_order *order) {
    uint64_t sum = 0;
    for (int32_t i = 0; i < order->count; i++) {
        sum += random_stream(order->ids[i].index, order->ids[i].generation);
    }
    return (uint32_t)sum | 1u;
}

static void join_group(const group_order *order, agent *self, uint32_t mark) {
    goal_state *goal = &self->goal;
    place center = order->set.layout.center;
    goal->group = mark;
    goal->pace = order->def.flags & CAS_GROUP_COMMON_PACE ? order->pace : 0.0f;
    stop_tracking(goal);
    float fan_out = order->fan_out + self->def.arrive_radius;
    if (order->fan_out > 0.0f && !has_settled(goal) && !has_flag(&self->def, CAS_AGENT_NO_DETOUR) &&
        v2_distance(starting_motion(self).here.at, center.at) > fan_out) {
        goal->fan_out = fan_out;
        goal->target = center;
    }
}

static void give_goals(group_order *order, cas_vec3 *slots) {
    cas_crowd *crowd = order->crowd;
    uint32_t mark = mark_of(order);
    crowd->swap_steps = SWAP_STEPS;
    for (int32_t i = 0; i < order->count; i++) {
        int32_t number = order->points[i].number;
        place there = slot_of(order, order->points[order->count + i].number);
        float height = order->level.body.grounded ? cas_survey_land(&order->level, there).height : order->goal.height;
        cas_vec3 point =
            axes_point(crowd->axes, within_limits(there.at), clampf(height, -CAS_MAX_LENGTH, CAS_MAX_LENGTH));
        (void)cas_agent_set_goal(crowd, order->ids[number], cas_goal_arrive(point));
        join_group(order, &crowd->agents[order->ids[number].index], mark);
        if (slots) {
            slots[number] = point;
        }
    }
}

static cas_status carry_out(group_order *order, cas_vec3 *slots) {
    const cas_host *host = order->crowd->host;
    size_t count = (size_t)order->count;
    order->points = cas_allocate(host, 2 * count, sizeof *order->points);
    order->offsets = cas_allocate(host, count, sizeof *order->offsets);
    cas_status status = order->points && order->offsets ? find_slots(order) : CAS_ERROR_MEMORY;
    if (status == CAS_OK) {
        give_goals(order, slots);
    }
    cas_slot_set_close(&order->set, host);
    cas_release(host, order->points, 2 * count, sizeof *order->points);
    cas_release(host, order->offsets, count, sizeof *order->offsets);
    return status;
}

cas_status cas_crowd_send_group(cas_crowd *crowd, const cas_agent_id *ids, int32_t count, cas_vec3 destination,
                                const cas_group_def *def, cas_vec3 *slots, cas_error *error) {
    CAS_TRY(blame(error, crowd ? CAS_OK : CAS_ERROR_NULL, "crowd"));
    CAS_TRY(cas_check_integer(error, "count", count, 0, CAS_MAX_GROUP_SIZE));
    CAS_TRY(blame(error, check_array(ids, count), "ids"));
    CAS_TRY(blame(error, check_vec3(destination), "destination"));
    group_order order = {.crowd = crowd, .ids = ids, .count = count, .goal = place_of(crowd->axes, destination)};
    CAS_TRY(read_def(&order.def, def, error));
    if (count == 0) {
        return CAS_OK;
    }
    CAS_TRY(check_members(crowd, ids, count, error));
    measure_members(&order);
    CAS_TRY(order.def.formation == CAS_FORMATION_CUSTOM ? check_own_slots(&order, error) : CAS_OK);
    return blame(error, carry_out(&order, slots), "crowd");
}
