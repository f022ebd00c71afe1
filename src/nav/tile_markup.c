// Adds the world's areas and off-mesh links to a tile's finished lattice.
#include "nav/area_costs.h"
#include "nav/tile.h"

#define END_REACH 0.6f // In pitches: a body stands up to this far from a link's end, along each axis.
#define END_ROOM 0.2f  // The share of its comfort that it is given there, where it can be.

bool cas_weigh_nodes(const lattice *grid, survey *level, uint16_t *weights) {
    area_view areas = areas_of(level);
    if (!cas_areas_focus(&areas, tile_reach(grid->key))) {
        return false;
    }
    bool any = false;
    for (int32_t node = 0; node < grid->count; node++) {
        float cost = has_node(grid, node) ? cas_cost_at(&areas, node_spot(grid, node).where) : 1.0f;
        weights[node] = (uint16_t)(cost * UNIT_WEIGHT + 0.5f);
        any = any || weights[node] != UNIT_WEIGHT;
    }
    return any;
}

// The nearest node that the body can walk to from a place and back, or -1.
static int32_t find_joint(const lattice *grid, survey *level, place where) {
    joint_list joints = cas_join_lattice(level, grid, (spot){where, 0.0f}, FROM_SOURCES);
    int32_t best = -1;
    for (int32_t i = 0; i < joints.count; i++) {
        bend unused;
        if ((best < 0 || joints.costs[i] < joints.costs[best]) &&
            cas_survey_connects(level, node_spot(grid, joints.nodes[i]).where, where, 0.0f, &unused)) {
            best = i;
        }
    }
    return best >= 0 ? joints.nodes[best] : -1;
}

// Finds where the body stands, up to `limit` from a place. Returns the node that joins that to the lattice, or -1.
static int32_t find_footing(const lattice *grid, survey *level, place near, float limit, spot *found) {
    const body_class *body = &level->body;
    place landed = cas_survey_land(level, near);
    if (fabsf(landed.height - near.height) > 0.5f * body->height) {
        return -1;
    }
    *found = cas_survey_find_spot(level, landed, END_ROOM * body->comfort, limit);
    if (found->room < 0.0f) {
        return -1;
    }
    found->room = maxf(found->room, cas_survey_find_spot(level, found->where, body->comfort, 0.0f).room);
    return find_joint(grid, level, found->where);
}

// The same for a link's end. One on the very edge of a ledge has only the floor below under it, so places round it are
// tried too, and first the one that is away from the other end.
static int32_t find_footing_at_end(const lattice *grid, survey *level, place end, link_end *joined) {
    float reach = END_REACH * level->pitch;
    int32_t node = find_footing(grid, level, end, reach, &joined->here);
    vec2 away = v2_unit_or(v2_sub(end.at, joined->far.at), (vec2){1.0f, 0.0f});
    for (int32_t side = 0; side < SIDE_COUNT && node < 0 && level->body.grounded; side++, away = v2_left(away)) {
        node =
            find_footing(grid, level, (place){v2_step(end.at, away, reach), end.height}, 0.25f * reach, &joined->here);
    }
    return node;
}

// Returns the node at which an end joins the lattice, or -1 if it is not this tile's or of no use to the body.
static int32_t join_end(const lattice *grid, survey *level, int32_t number, link_end *joined) {
    const cas_world *world = level->near.level.world;
    const body_class *body = &level->body;
    cas_link_id id = cas_world_link_of_end(world, number);
    const cas_link_def *def = cas_world_find_link(world, id);
    bool is_start = number % 2 == 0;
    place near = place_of(cas_world_axes(world), is_start ? def->start : def->end);
    place far = place_of(cas_world_axes(world), is_start ? def->end : def->start);
    if ((def->flags & CAS_LINK_OFF) || !(def->layers & body->link_mask) ||
        !same_coords(tile_at(body, near.at), grid->key->at) || !is_on_lattice(body, far.at)) {
        return -1;
    }
    bool two_way = !(def->flags & CAS_LINK_ONE_WAY);
    float cost = STRAIGHT_COST * (distance_for(body, near, far) + def->cost) / level->pitch;
    *joined = (link_end){.link = id,
                         .far = far,
                         .cost = (uint32_t)minf(cost + 1.0f, MOST_LINK_COST),
                         .which = !is_start,
                         .leads_out = two_way || is_start,
                         .leads_in = two_way || !is_start};
    return find_footing_at_end(grid, level, near, joined);
}

int32_t cas_join_links(const lattice *grid, survey *level, portal *portals, link_end *ends, int32_t capacity) {
    const cas_world *world = level->near.level.world;
    ground_rectangle region = rectangle_grown(tile_square(grid->key), level->pitch);
    int32_t count = 0;
    for (int32_t number = cas_world_next_link_end(world, region, NO_RECTANGLE);
         number != NO_RECTANGLE && count < capacity; number = cas_world_next_link_end(world, region, number)) {
        spend(level, 1);
        int32_t node = join_end(grid, level, number, &ends[count]);
        if (node >= 0) {
            portals[count++] = (portal){(uint16_t)node, SIDE_LINK, 0};
        }
    }
    return count;
}
