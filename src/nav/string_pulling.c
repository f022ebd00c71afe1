// Turns the portals of a way into a few corners, between which the body can walk straight.
//
// It goes from the end of the way to its start, a tile at a time, and keeps the latest corner in sight. Only where that
// is lost does it look at the tile's lattice, to find the last node from which the corner is still seen. Every leg is
// swept, so a path does not rest on the tiles being up to date.
//
// Both ends of an off-mesh link are corners. Among areas, a leg must also cost no more than the way that it replaces.
#include "base/assertion.h"
#include "nav/tile_way.h"

#define LEG_ROOM 0.6f            // The share of its comfort that a body keeps along a leg,
#define END_ROOM 0.95f           // or this share of what it has at either end.
#define LONGEST_LEG 200.0f       // In pitches. Each tile sweeps the whole leg again,
#define LONGEST_GROUND_LEG 40.0f // which costs far more on the ground.
#define LARGEST_FOCUS 2500.0f    // In square pitches. Across more, a leg is near few of the obstacles.
#define AREA_RIM 0.9f            // In radii: how far a leg keeps from a dear area that the way goes round.

// In pitches: how far short of an obstacle a corner stays, and the least that it slides. Where sweeps are cheap, the
// link on which the anchor comes into sight is halved a few times, so the obstacle's place is known better.
#define ROUGH_SLIDE 1.0f
#define FINE_SLIDE 0.25f
enum { HALVINGS = 2 };

enum { MAX_RETRIES = 8, GUESS_EFFORT = 10 };

typedef enum pull_outcome { PULLED, PULL_STALE, PULL_NO_ROOM } pull_outcome;

// Two spots of a way, between which the anchor comes into sight.
typedef struct sight_change {
    int32_t hidden;
    int32_t seeing;
    float sight; // How far the first gets towards it.
} sight_change;

typedef struct puller {
    planner *plans;
    corner_pool *pool;
    survey *level;
} puller;

static spot corner_spot(const puller *job, int32_t corner) {
    return corner == NO_CORNER ? job->plans->root.root : job->pool->corners[corner].here;
}

static spot anchor_spot(const puller *job) {
    return corner_spot(job, job->plans->now.pull.anchor);
}

static ground_rectangle box_round(spot first, spot second) {
    return rectangle_union(square_round(first.where.at, 0.0f), square_round(second.where.at, 0.0f));
}

static float leg_room(const survey *level, spot from, spot to) {
    return minf(LEG_ROOM * level->body.comfort, END_ROOM * minf(from.room, to.room));
}

// How far a body gets from one spot towards another, or FLT_MAX if it gets there.
static float sight_from(survey *level, spot from, spot to) {
    float longest = (level->body.grounded ? LONGEST_GROUND_LEG : LONGEST_LEG) * level->pitch;
    if (v2_distance(from.where.at, to.where.at) > longest) {
        return 0.0f;
    }
    place end = cas_survey_walk(level, from.where, to.where.at, leg_room(level, from, to));
    float sight = is_same_place(&level->body, end, to.where) ? FLT_MAX : v2_distance(from.where.at, end.at);
    return level->closed.radius > 0.0f ? minf(sight, cas_survey_meet_closure(level, from.where, to.where)) : sight;
}

// The same as far as the lattice shows it, from a node or -1. It is asked only where that saves a dear sweep.
static float guess_sight(survey *level, const tile_way *way, int32_t node, spot to) {
    if (node < 0 || has_cheap_sweeps(level)) {
        return FLT_MAX;
    }
    spend(level, GUESS_EFFORT);
    return cas_lattice_sight(&way->grid, node, to.where, leg_room(level, node_spot(&way->grid, node), to));
}

// The same to the anchor, from one of the many places along a way that are tried.
static float sight_of_anchor(const puller *job, const tile_way *way, spot from) {
    spot anchor = anchor_spot(job);
    ground_rectangle area = rectangle_union(box_round(way->entry, way->exit), box_round(from, anchor));
    vec2 size = v2_sub(area.high, area.low);
    if (size.x * size.y <= LARGEST_FOCUS * job->level->pitch * job->level->pitch) {
        cas_survey_focus(job->level, area);
    }
    return sight_from(job->level, from, anchor);
}

// The same from a spot on a way, of which a later one is known to see the anchor.
static float sight_on_way(const puller *job, const tile_way *way, int32_t index, int32_t seeing) {
    if (way->areas) {
        place anchor = anchor_spot(job).where;
        way_cost cost = cas_line_cost(way->areas, spot_on(way, seeing).where, anchor);
        for (int32_t i = index; i < seeing; i++) {
            cost = add_costs(cost, cas_line_cost(way->areas, spot_on(way, i).where, spot_on(way, i + 1).where));
        }
        if (!cas_line_may_replace(way->areas, spot_on(way, index).where, anchor, cost, AREA_RIM)) {
            return 0.0f;
        }
    }
    return sight_of_anchor(job, way, spot_on(way, index));
}

static float sight_from_entry(const puller *job, const tile_way *way, int32_t seeing) {
    float guess = guess_sight(job->level, way, way->entry_node, anchor_spot(job));
    return guess == FLT_MAX ? sight_on_way(job, way, -1, seeing) : guess;
}

static sight_change narrowed(sight_change change, int32_t index, float sight) {
    return sight == FLT_MAX ? (sight_change){change.hidden, index, change.sight}
                            : (sight_change){index, change.seeing, sight};
}

// Narrows it down to two spots in a row. Once the lattice has ruled out what it can, one of the next few nearly always
// sees the anchor.
static sight_change find_sight(const puller *job, const tile_way *way, sight_change change) {
    int32_t stride = MAX_TILE_NODES;
    if (!has_cheap_sweeps(job->level)) {
        sight_change guess = change;
        while (guess.seeing - guess.hidden > 1) {
            int32_t middle = (guess.hidden + guess.seeing) / 2;
            guess = narrowed(guess, middle, guess_sight(job->level, way, way->nodes[middle], anchor_spot(job)));
        }
        change = narrowed(change, guess.hidden, guess.sight);
        stride = 1;
    }
    for (; change.seeing - change.hidden > 1; stride = mini(2 * stride, MAX_TILE_NODES)) {
        int32_t next = mini(change.hidden + stride, (change.hidden + change.seeing) / 2);
        change = narrowed(change, next, sight_on_way(job, way, next, change.seeing));
    }
    return change;
}

// The anchor, or the corner after it if that is in sight too.
static int32_t corner_seen_from(const puller *job, spot from) {
    int32_t anchor = job->plans->now.pull.anchor;
    if (anchor == NO_CORNER || is_entry(job->pool, anchor)) {
        return anchor;
    }
    int32_t after = job->pool->corners[anchor].next;
    const area_view areas = areas_of(job->level);
    return sight_from(job->level, from, corner_spot(job, after)) == FLT_MAX &&
                   cas_may_cut_corner(&areas, from.where, corner_spot(job, anchor).where, corner_spot(job, after).where,
                                      AREA_RIM)
               ? after
               : anchor;
}

// Makes a new anchor, which leads to `next` on foot, or by a link if that is not null.
static bool push_corner(const puller *job, spot here, int32_t next, const cas_link_id *link) {
    corner_pool *pool = job->pool;
    if (pool->count >= pool->limit) {
        return false;
    }
    CAS_ASSERT(pool->count < pool->capacity && next < pool->count);
    float beyond = next != NO_CORNER ? pool->corners[next].remaining : 0.0f;
    float leg = link_length(here.where, corner_spot(job, next).where, link && job->level->body.grounded);
    pool->corners[pool->count] = (path_corner){.here = here,
                                               .remaining = beyond + leg,
                                               .next = next,
                                               .entry = link ? pool->count : next_entry(pool, next),
                                               .link = link ? *link : (cas_link_id){0, 0}};
    job->plans->now.pull.anchor = pool->count++;
    return true;
}

static bool add_corner(const puller *job, spot here) {
    return push_corner(job, here, corner_seen_from(job, here), NULL);
}

static pull_outcome lose_way(const puller *job) {
    return job->plans->now.retries < MAX_RETRIES ? PULL_STALE : PULLED;
}

// For a spot next to the anchor that does not see it. The link between them is narrow, or bends.
static pull_outcome follow_link(const puller *job, spot from) {
    bend way;
    place anchor = anchor_spot(job).where;
    if (!cas_survey_connects(job->level, from.where, anchor, SQUEEZE * job->level->body.comfort, &way) &&
        !cas_survey_connects(job->level, from.where, anchor, 0.0f, &way)) {
        return lose_way(job);
    }
    while (way.count > 0) {
        if (!add_corner(job, way.points[--way.count])) {
            return PULL_NO_ROOM;
        }
    }
    return PULLED;
}

// What hides the anchor may be well ahead of the last spot that sees it. The taut corner is beside that obstacle.
static spot slide_corner(const puller *job, spot seeing, float sight) {
    survey *level = job->level;
    place anchor = anchor_spot(job).where;
    float leg = v2_distance(seeing.where.at, anchor.at);
    float slack = (has_cheap_sweeps(level) ? FINE_SLIDE : ROUGH_SLIDE) * level->pitch;
    float length = sight - slack;
    if (length < slack || length > leg - level->pitch) {
        return seeing;
    }
    place beside = place_between(seeing.where, anchor, length / leg);
    if (has_cheap_sweeps(level) && leg_room(level, seeing, anchor_spot(job)) == LEG_ROOM * level->body.comfort) {
        return (spot){beside, seeing.room}; // The sweep has shown that it has all the room that a leg needs.
    }
    if (level->body.grounded) {
        beside = cas_survey_walk(level, seeing.where, beside.at, 0.0f);
    }
    spot slid = cas_survey_find_spot(level, beside, level->body.comfort, 0.0f);
    return slid.room >= 0.0f && (!level->body.grounded || cas_survey_reaches(level, beside, anchor, 0.0f)) ? slid
                                                                                                           : seeing;
}

// The last point that sees the anchor is somewhere between the two spots, and gives a tighter corner than either.
static spot place_corner(const puller *job, const tile_way *way, sight_change change) {
    spot seeing = spot_on(way, change.seeing);
    spot last = seeing;
    spot hidden = spot_on(way, change.hidden);
    float sight = change.sight;
    for (int32_t halving = 0; halving < HALVINGS && !way->areas && has_cheap_sweeps(job->level); halving++) {
        spot middle = {place_between(last.where, hidden.where, 0.5f), minf(last.room, hidden.room)};
        float there = sight_of_anchor(job, way, middle);
        *(there == FLT_MAX ? &last : &hidden) = middle;
        sight = there == FLT_MAX ? sight : there;
    }
    spot corner = slide_corner(job, last, sight);
    return v2_equal(last.where.at, seeing.where.at) || sight_from(job->level, seeing, corner) == FLT_MAX
               ? corner
               : slide_corner(job, seeing, change.sight);
}

// The exit sees the anchor, and the entry gets only so far towards it.
static pull_outcome pull_way(const puller *job, const tile_way *way, float entry_sight) {
    int32_t seeing = way->count;
    int32_t slid_from = INT32_MAX;
    while (entry_sight != FLT_MAX && seeing >= 0) {
        sight_change change = find_sight(job, way, (sight_change){-1, seeing, entry_sight});
        seeing = change.seeing;
        spot last = spot_on(way, seeing);
        if (v2_equal(last.where.at, anchor_spot(job).where.at)) {
            pull_outcome outcome = follow_link(job, spot_on(way, --seeing));
            if (outcome != PULLED) {
                return outcome;
            }
        } else {
            // An anchor from this same way is so seldom needless that no dear sweep is spent to find out.
            spot corner = seeing < slid_from ? place_corner(job, way, change) : last;
            int32_t next = slid_from == INT32_MAX || has_cheap_sweeps(job->level) ? corner_seen_from(job, corner)
                                                                                  : job->plans->now.pull.anchor;
            if (!push_corner(job, corner, next, NULL)) {
                return PULL_NO_ROOM;
            }
            slid_from = seeing;
        }
        entry_sight = sight_from_entry(job, way, seeing);
    }
    return PULLED;
}

// Portals are so far apart that the way to one may pass an obstacle on the far side. That shows most in a short path,
// and the way from the start is shared with no other, so it leaves its tile as straight as it can.
static void straighten_exit(const puller *job, tile_way *way) {
    int32_t node = cas_way_straightest_exit(way, anchor_spot(job).where.at);
    if (node != way->exit_node && sight_of_anchor(job, way, node_spot(&way->grid, node)) == FLT_MAX) {
        way->exit_node = node;
        way->exit = node_spot(&way->grid, node);
    }
}

static pull_outcome pull_tile(const puller *job, tile *crossed, tile_ways *ways) {
    tile_way way;
    if (!cas_way_open(&way, job->plans, crossed)) {
        return lose_way(job);
    }
    area_view areas = areas_of(job->level);
    ground_rectangle anchor = square_round(anchor_spot(job).where.at, 0.0f);
    way.areas = cas_areas_focus(&areas, rectangle_union(tile_reach(&crossed->key), anchor)) ? &areas : NULL;
    float sight = way.areas ? 0.0f : sight_from_entry(job, &way, 0);
    if (sight == FLT_MAX) {
        return PULLED;
    }
    if (job->plans->now.pull.node == NO_NODE && way.exit_node >= 0 && !way.areas) {
        straighten_exit(job, &way);
    }
    if (!cas_way_trace(&way, job->plans, job->level, ways)) {
        return lose_way(job);
    }
    return pull_way(job, &way, way.areas ? sight_from_entry(job, &way, way.count) : sight);
}

// The path takes a link at this end, or else has come off one and walks on.
static pull_outcome pull_link_end(const puller *job, tile *holder, tile_ways *ways) {
    const planner *plans = job->plans;
    int32_t node = plans->now.pull.node;
    int32_t index = cas_portal_index(holder, cas_graph_portal(&plans->tree.nodes[node], true));
    if (index < 0) {
        return lose_way(job);
    }
    const link_end *end = link_end_at(holder, index);
    if (cas_graph_came_by_link(&plans->tree, node)) {
        return push_corner(job, end->here, plans->now.pull.anchor, &end->link) ? PULLED : PULL_NO_ROOM;
    }
    pull_outcome outcome = pull_tile(job, holder, ways);
    return outcome != PULLED || add_corner(job, end->here) ? outcome : PULL_NO_ROOM;
}

plan_phase cas_pull_begin(planner *plans, survey *level) {
    graph_node *nodes = plans->tree.nodes;
    pull_state pull = {NO_NODE, plans->now.search.best_node, NO_CORNER};
    // It goes up the tree until it meets a path that is already pulled.
    for (int32_t left = plans->tree.now.count;
         pull.exit != NO_NODE && nodes[pull.exit].corner == NOT_PULLED && left > 0; left--) {
        nodes[pull.exit].child = pull.node;
        pull.node = pull.exit;
        pull.exit = nodes[pull.exit].parent;
        spend(level, 1);
    }
    pull.anchor = pull.exit != NO_NODE ? maxi(nodes[pull.exit].corner, NO_CORNER) : NO_CORNER;
    plans->now.pull = pull;
    return PLAN_PULL;
}

// The tiles have missed something: a transient obstacle that has moved, or a change that the host did not mark.
static plan_phase retry(planner *plans, nav_map *map, const survey *level, tile *crossed) {
    if (level->near.hosted) {
        cas_cache_remove(&map->cache, crossed);
    }
    map->now.doubts++;
    plans->root.usable = 0;
    plans->now.retries++;
    return PLAN_START;
}

// With no room for more corners, the path gives up all that it has beyond this tile. If that is nothing, others hold
// the whole pool, and it stays where it is.
static plan_phase cut_short(const puller *job, nav_map *map, tile *crossed) {
    planner *plans = job->plans;
    plan_state *now = &plans->now;
    map->now.paths_cut += !now->partial;
    now->partial = 1;
    bool is_root = now->pull.exit == NO_NODE ||
                   !cas_portal_spot(crossed, &plans->tree.nodes[now->pull.exit], &now->end) ||
                   v2_equal(now->end.where.at, plans->root.root.where.at);
    if (is_root) {
        return cas_plan_stay(plans);
    }
    plans->root.root = now->end;
    plans->root.usable = 0;
    now->pull.anchor = NO_CORNER;
    for (int32_t node = 0; node < plans->tree.now.count; node++) {
        plans->tree.nodes[node].corner = NOT_PULLED;
    }
    spend(job->level, job->pool->count + plans->tree.now.count);
    cas_corners_collect(job->pool);
    return PLAN_PULL;
}

// A shared tree's root may be a little off the request's own end, which the last corner must then see.
static bool sees_own_end(const puller *job, int32_t corner) {
    const plan_state *now = &job->plans->now;
    if (v2_equal(job->plans->root.root.where.at, now->end.where.at)) {
        return true;
    }
    place last = now->start.where;
    for (; corner != NO_CORNER; corner = job->pool->corners[corner].next) {
        last = job->pool->corners[corner].here.where;
    }
    const area_view areas = areas_of(job->level);
    return cas_survey_reaches(job->level, last, now->end.where, 0.0f) &&
           cas_may_cut_corner(&areas, last, job->plans->root.root.where, now->end.where, 0.0f);
}

plan_phase cas_plan_pull(planner *plans, nav_map *map, survey *level) {
    plan_state *now = &plans->now;
    graph_node *nodes = plans->tree.nodes;
    int32_t node = now->pull.node;
    tile *crossed =
        cas_map_fetch(map, level, node != NO_NODE ? cas_graph_portal(&nodes[node], true).tile : now->start_tile);
    if (!crossed) {
        return PLAN_PULL;
    }
    const puller job = {plans, &map->corners, level};
    pull_outcome outcome = node != NO_NODE && nodes[node].side == SIDE_LINK
                               ? pull_link_end(&job, crossed, &map->scratch->ways)
                               : pull_tile(&job, crossed, &map->scratch->ways);
    if (outcome == PULL_STALE) {
        return retry(plans, map, level, crossed);
    }
    if (outcome == PULL_NO_ROOM) {
        return cut_short(&job, map, crossed);
    }
    if (node != NO_NODE) {
        nodes[node].corner = now->pull.anchor;
        now->pull = (pull_state){nodes[node].child, node, now->pull.anchor};
        return PLAN_PULL;
    }
    int32_t first = corner_seen_from(&job, now->start);
    if (now->retries == 0 && !sees_own_end(&job, first)) {
        now->retries++; // Which gives it a tree of its own.
        return PLAN_END;
    }
    now->result.first = first;
    return PLAN_DONE;
}
