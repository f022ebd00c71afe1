// A tile: where a body can stand and walk in one square of the ground.
//
// It is a lattice of 17 by 17 columns, a pitch apart, whose outer ones it shares with its neighbours. A column has a
// node for each storey on which the body fits. A node may lie up to half a pitch off its column, where there is more
// room, and has a link to each of the eight nodes round it that the body can walk to. Links may be one-way.
//
// Above that is the graph of HPA* (Botea, Mueller and Schaeffer, 2004). Each run of linked nodes along a side has a few
// portals, and the tile knows the cost between any two of them, and mostly the way too. The ends of off-mesh links are
// portals too. A search sees nothing else.
#ifndef CAS_NAV_TILE_H
#define CAS_NAV_TILE_H

#include "nav/survey.h"

enum {
    TILE_CELLS = 16,
    TILE_SIDE = TILE_CELLS + 1,
    TILE_COLUMNS = TILE_SIDE * TILE_SIDE,
    MAX_LAYERS = 16,
    MAX_TILE_NODES = MAX_LAYERS * TILE_COLUMNS,
    MAX_PORTALS = 255,
    MAX_LINK_ENDS = 128,      // Among those.
    MAX_TILE_NUMBER = 1 << 18 // Farther from the origin, floats are as coarse as the lattice.
};

// Counter-clockwise from +x. The first four lead to later columns, and `direction ^ 4` is the opposite one.
enum { DIRECTIONS = 8, FULL_ROOM = 255 };

// With less than this share of its comfort to spare, a body needs many tries to get through. Paths go a long way round
// such a squeeze.
#define SQUEEZE 0.2f
enum { SQUEEZED_ROOM = FULL_ROOM / 5 };

// Two places with full room leave none for an obstacle beside the line between them, if it is no longer than this many
// pitches.
#define SURE_LINK 1.1f

// `side ^ 2` is the opposite one.
typedef enum tile_side { SIDE_EAST, SIDE_NORTH, SIDE_WEST, SIDE_SOUTH, SIDE_COUNT } tile_side;

enum { SIDE_LINK = SIDE_COUNT }; // In place of a side, for the end of an off-mesh link.

// Costs are whole numbers, so that they add up alike in any order.
enum { STRAIGHT_COST = 12, DIAGONAL_COST = 17, UNREACHED = 30000 };

// A node's weight is the cost of the areas there, in parts of this. A way across a tile that they make dearer than
// SATURATED costs just that.
enum { UNIT_WEIGHT = 16, SATURATED = UNREACHED - 1 };

#define MOST_LINK_COST 1e7f

typedef struct tile_coords {
    int32_t x;
    int32_t y;
} tile_coords;

typedef struct tile_key {
    body_class body;
    tile_coords at;
} tile_key;

// Its index is its layer times TILE_COLUMNS, plus its column.
typedef struct lattice_node {
    int8_t x; // From its column, in SPOT_STEPS to half a pitch.
    int8_t y;
    uint8_t links; // A bit for each direction.
    uint8_t room;  // From 1 for none to FULL_ROOM for the body's comfort, or 0 if there is no node.
} lattice_node;

// What a search would otherwise have to work out from the heights. Each has a bit for each direction.
typedef struct node_ties {
    uint8_t inward;  // A link leads from there to this node.
    uint8_t shifted; // The node that is linked with this one, either way, is in another layer.
} node_ties;

typedef struct portal {
    uint16_t node;
    uint16_t side;
    uint32_t islands; // A bit for each that it belongs to.
} portal;

// The directions of the cheapest way between two portals, three bits each from the lowest, and then a bit that is set.
// It is zero if there is none or it does not fit. Only a tile with few portals and no weights has trails, which
// spare string pulling a search of its lattice.
typedef uint64_t trail;

enum { TRAIL_BITS = 3, MAX_TRAIL_STEPS = 21, MAX_TRAIL_PORTALS = 12 };

// What a tile knows of an off-mesh link that has an end in it.
typedef struct link_end {
    cas_link_id link;
    spot here; // Where the body stands.
    place far; // The other end, as the game gave it.
    uint32_t cost;
    uint16_t which; // 0 for the link's start, and 1 for its end.
    uint8_t leads_out;
    uint8_t leads_in;
} link_end;

// In the cache it is followed by its portals, their costs, their trails if it has any, its link ends, nodes, heights
// and ties if the body follows the ground, and weights if it has any.
typedef struct tile {
    tile_key key;
    uint64_t last_used;
    uint32_t transients; // A hash of those that it was built with, or 0 for none.
    uint32_t checked;    // The stamp of the transients that it was last compared with.
    uint32_t islands;    // A bit for each that depends on it.
    uint32_t built_in;   // The epoch.
    uint8_t layers;
    uint8_t portal_count;
    uint8_t removed;
    uint8_t outdated;   // Something changed there while it was being built, so it is good for that epoch only.
    uint8_t link_count; // The last of its portals are so many link ends.
    uint8_t weighted;
    uint8_t spare[2];
} tile;

// The nodes of a tile that is in the cache or being built.
typedef struct lattice {
    const tile_key *key;
    lattice_node *nodes;
    float *heights; // Null on the flat.
    int32_t count;
    uint16_t *weights; // Null where there are no areas.
    node_ties *ties;   // Null on the flat, and until it is finished.
} lattice;

// The cheapest ways between every node and a few sets of sources at once.
enum { FLOOD_WIDTH = 8 };

typedef struct flood {
    int16_t costs[MAX_TILE_NODES][FLOOD_WIDTH];
} flood;

// The same for one set, with the ways themselves. Costs have a margin at both ends, so that a node's neighbours can be
// read without a check.
enum { WAYS_MARGIN = TILE_SIDE + 1, WAYS_QUEUE = 8192, NO_WAY = 1 << 30, CLOSED_OFF = -NO_WAY };

_Static_assert((int)MAX_TILE_NODES < WAYS_QUEUE, "the queue holds every node");

typedef struct tile_ways {
    lattice grid;
    int32_t costs[MAX_TILE_NODES + 2 * WAYS_MARGIN]; // Without the node's own tightness.
    int16_t previous[MAX_TILE_NODES]; // Of a node that is reached: the next towards the sources, or -1 at a source.
    bool queued[MAX_TILE_NODES];
    uint16_t queue[WAYS_QUEUE]; // A ring.
    uint32_t queue_end;
} tile_ways;

// Only the ways to a target that cost no more than `most` are sure to be found. With a target of -1, all are.
typedef struct way_limit {
    int32_t target;
    int32_t most;
} way_limit;

#define ALL_WAYS ((way_limit){-1, NO_WAY})

typedef enum flood_way { FROM_SOURCES, TO_SOURCES } flood_way;

static const int8_t direction_x[DIRECTIONS] = {1, 1, 0, -1, -1, -1, 0, 1};
static const int8_t direction_y[DIRECTIONS] = {0, 1, 1, 1, 0, -1, -1, -1};

static inline bool same_coords(tile_coords first, tile_coords second) {
    return first.x == second.x && first.y == second.y;
}

static inline size_t in_whole_words(size_t size) {
    return (size + sizeof(uint64_t) - 1) / sizeof(uint64_t) * sizeof(uint64_t);
}

static inline size_t portal_pairs(const tile *head) {
    return (size_t)head->portal_count * head->portal_count;
}

static inline size_t trail_count(const tile *head) {
    return head->portal_count <= MAX_TRAIL_PORTALS && !head->weighted ? portal_pairs(head) : 0;
}

static inline size_t tile_size(const tile *head) {
    size_t node_size = sizeof(lattice_node) + (head->key.body.grounded ? sizeof(float) + sizeof(node_ties) : 0) +
                       (head->weighted ? sizeof(uint16_t) : 0);
    return sizeof(tile) + head->portal_count * sizeof(portal) + in_whole_words(portal_pairs(head) * sizeof(int16_t)) +
           trail_count(head) * sizeof(trail) +
           in_whole_words(head->link_count * sizeof(link_end) + (size_t)head->layers * TILE_COLUMNS * node_size);
}

static inline portal *portals_of(tile *head) {
    return (void *)(head + 1);
}

// From portal i to portal j is at j times the count, plus i, since most searches go backwards. So is its trail.
static inline int16_t *portal_costs_of(tile *head) {
    return (void *)(portals_of(head) + head->portal_count);
}

static inline trail *trails_of(tile *head) {
    return (void *)((char *)portal_costs_of(head) + in_whole_words(portal_pairs(head) * sizeof(int16_t)));
}

static inline link_end *link_ends_of(tile *head) {
    return (void *)(trails_of(head) + trail_count(head));
}

// For a portal of SIDE_LINK.
static inline link_end *link_end_at(tile *head, int32_t portal_index) {
    return link_ends_of(head) + (portal_index - (head->portal_count - head->link_count));
}

static inline lattice lattice_of(tile *head) {
    lattice_node *nodes = (void *)(link_ends_of(head) + head->link_count);
    int32_t count = head->layers * TILE_COLUMNS;
    lattice grid = {&head->key, nodes, head->key.body.grounded ? (void *)(nodes + count) : NULL, count, NULL, NULL};
    grid.ties = grid.heights ? (void *)(grid.heights + count) : NULL;
    if (head->weighted) {
        grid.weights = grid.ties ? (void *)(grid.ties + count) : (void *)(nodes + count);
    }
    return grid;
}

// A portal as one tile sees it.
typedef struct tile_node {
    tile_coords tile;
    int32_t node; // For the end of a link, a search knows only a column nearby.
    int32_t side;
    int32_t end; // With SIDE_LINK, the number that the world gives that end.
} tile_node;

static inline tile_node portal_at_index(tile *head, int32_t index) {
    const portal *one = &portals_of(head)[index];
    const link_end *end = one->side == SIDE_LINK ? link_end_at(head, index) : NULL;
    return (tile_node){head->key.at, one->node, one->side, end ? (int32_t)(2 * end->link.index + end->which) : 0};
}

static inline int32_t column_x(int32_t node) {
    return (int32_t)((uint32_t)node % TILE_SIDE);
}

static inline int32_t column_y(int32_t node) {
    return (int32_t)((uint32_t)node / TILE_SIDE % TILE_SIDE);
}

static inline bool leaves_tile(int32_t node, int32_t direction) {
    int32_t x = column_x(node) + direction_x[direction];
    int32_t y = column_y(node) + direction_y[direction];
    return x < 0 || y < 0 || x > TILE_CELLS || y > TILE_CELLS;
}

// The column at a place along a side, from 0 to TILE_CELLS.
static inline int32_t side_column(int32_t side, int32_t along) {
    int32_t across = side < SIDE_WEST ? TILE_CELLS : 0;
    return side % 2 == 0 ? along * TILE_SIDE + across : across * TILE_SIDE + along;
}

// In pitches. The origin is the middle of a tile, so that a small scene round it needs few.
static inline vec2 column_in_pitches(tile_coords at, int32_t x, int32_t y) {
    const int32_t middle = TILE_CELLS / 2;
    return (vec2){(float)(at.x * TILE_CELLS + x - middle), (float)(at.y * TILE_CELLS + y - middle)};
}

static inline vec2 column_point(const tile_key *key, int32_t x, int32_t y) {
    return v2_scale(column_in_pitches(key->at, x, y), lattice_pitch(&key->body));
}

static inline ground_rectangle tile_square(const tile_key *key) {
    return (ground_rectangle){column_point(key, 0, 0), column_point(key, TILE_CELLS, TILE_CELLS)};
}

// All the ground that a tile depends on.
static inline ground_rectangle tile_reach(const tile_key *key) {
    return rectangle_grown(tile_square(key), 2.0f * lattice_pitch(&key->body) + key->body.comfort);
}

// Nodes are closed so far round a closure's centre that the links between the others keep out of it.
static inline float closed_reach(const survey *level) {
    return level->closed.radius + level->pitch;
}

static inline bool has_closed_nodes(const survey *level, const tile_key *key) {
    return level->closed.radius > 0.0f &&
           rectangle_distance(tile_square(key), level->closed.center.at) < closed_reach(level) + level->pitch;
}

static inline bool is_on_lattice(const body_class *body, vec2 point) {
    return maxf(fabsf(point.x), fabsf(point.y)) < lattice_pitch(body) * TILE_CELLS * 0.9f * MAX_TILE_NUMBER;
}

static inline tile_coords tile_at(const body_class *body, vec2 point) {
    float width = lattice_pitch(body) * TILE_CELLS;
    return (tile_coords){(int32_t)floorf(clampf(point.x / width + 0.5f, -MAX_TILE_NUMBER, MAX_TILE_NUMBER)),
                         (int32_t)floorf(clampf(point.y / width + 0.5f, -MAX_TILE_NUMBER, MAX_TILE_NUMBER))};
}

static inline bool has_node(const lattice *grid, int32_t node) {
    return node < grid->count && grid->nodes[node].room != 0;
}

static inline spot node_spot(const lattice *grid, int32_t node) {
    const body_class *body = &grid->key->body;
    lattice_node one = grid->nodes[node];
    float step = 0.5f * lattice_pitch(body) / SPOT_STEPS;
    vec2 at = v2_add(column_point(grid->key, column_x(node), column_y(node)),
                     (vec2){step * (float)one.x, step * (float)one.y});
    return (spot){{at, grid->heights ? grid->heights[node] : body->feet},
                  body->comfort * (float)(one.room - 1) / (FULL_ROOM - 1)};
}

// The node of a column that is nearest to a height. If the column is empty, so is that.
static inline int32_t node_at_height(const lattice *grid, int32_t column, float height) {
    int32_t best = column;
    for (int32_t node = column + TILE_COLUMNS; grid->heights && has_node(grid, node); node += TILE_COLUMNS) {
        // Storeys go downwards. The body cannot get to one without passing under the one before.
        float tall = grid->key->body.height;
        bool passes_under = grid->heights[best] - height >= tall;
        bool is_beside = grid->heights[best] - grid->heights[node] < tall;
        best = (passes_under || is_beside) && fabsf(grid->heights[node] - height) < fabsf(grid->heights[best] - height)
                   ? node
                   : best;
    }
    return best;
}

static inline int32_t column_offset(int32_t direction) {
    return direction_y[direction] * TILE_SIDE + direction_x[direction];
}

// The node that a link in this direction leads to, which must not leave the tile.
static inline int32_t next_node(const lattice *grid, int32_t node, int32_t direction) {
    int32_t offset = column_offset(direction);
    if (!grid->heights || grid->count == TILE_COLUMNS ||
        (grid->heights[node + offset] == grid->heights[node] && grid->nodes[node + offset].room != 0)) {
        return node + offset;
    }
    return node_at_height(grid, node % TILE_COLUMNS + offset, grid->heights[node]);
}

// For a finished tile. On the flat, every link is two-way.
static inline node_ties ties_of(const lattice *grid, int32_t node) {
    return grid->ties ? grid->ties[node] : (node_ties){grid->nodes[node].links, 0};
}

// As next_node() where there is a link either way, but quicker.
static inline int32_t tied_node(const lattice *grid, int32_t node, node_ties ties, int32_t direction) {
    return ties.shifted >> direction & 1u ? next_node(grid, node, direction) : node + column_offset(direction);
}

static inline bool has_link(const lattice *grid, int32_t node, int32_t direction) {
    return grid->nodes[node].links >> direction & 1u;
}

static inline bool has_two_way_link(const lattice *grid, int32_t node, int32_t direction) {
    return has_link(grid, node, direction) && has_link(grid, next_node(grid, node, direction), direction ^ 4);
}

// Whether two straight links already lead where a diagonal one would.
static inline bool has_way_round(const lattice *grid, int32_t node, int32_t direction) {
    for (int32_t turn = -1; turn <= 1 && direction % 2 == 1; turn += 2) {
        int32_t first = (direction + turn) % DIRECTIONS;
        if (has_two_way_link(grid, node, first) &&
            has_two_way_link(grid, next_node(grid, node, first), (direction - turn) % DIRECTIONS)) {
            return true;
        }
    }
    return false;
}

// What a link costs extra at a node as its room falls to none, and besides that at a squeeze.
enum { TIGHT_COST = 12, SQUEEZE_COST = 60 };

static inline int32_t tightness_at(const lattice *grid, int32_t node) {
    int32_t room = grid->nodes[node].room;
    return (((FULL_ROOM - room) * TIGHT_COST + FULL_ROOM / 2) >> 8) + SQUEEZE_COST * (room <= SQUEEZED_ROOM);
}

static inline int16_t link_cost(const lattice *grid, int32_t node, int32_t direction) {
    int32_t length = direction % 2 == 0 ? STRAIGHT_COST : DIAGONAL_COST;
    return (int16_t)((grid->weights ? (length * grid->weights[node] + UNIT_WEIGHT / 2) / UNIT_WEIGHT : length) +
                     tightness_at(grid, node));
}

// The least that the way between two nodes can cost where there are no areas.
static inline int32_t cost_by_links(int32_t from, int32_t to) {
    int32_t x = maxi(column_x(from) - column_x(to), column_x(to) - column_x(from));
    int32_t y = maxi(column_y(from) - column_y(to), column_y(to) - column_y(from));
    return STRAIGHT_COST * maxi(x, y) + (DIAGONAL_COST - STRAIGHT_COST) * mini(x, y);
}

// The cost of a way between two nodes, without what it lost by keeping to eight directions.
static inline int32_t straightened_cost(int32_t cost, int32_t from, int32_t to, bool weighted) {
    if (cost >= UNREACHED) {
        return UNREACHED;
    }
    int32_t x = column_x(from) - column_x(to);
    int32_t y = column_y(from) - column_y(to);
    int32_t by_links = cost_by_links(from, to);
    int32_t straight = (int32_t)(STRAIGHT_COST * sqrtf((float)(x * x + y * y)) + 0.5f);
    return weighted && by_links > 0 ? mini(cost * straight / by_links, cost) : maxi(cost - by_links + straight, 0);
}

static inline int32_t cost_of_way(const tile_ways *ways, int32_t node) {
    int32_t cost = ways->costs[WAYS_MARGIN + node];
    return cost == NO_WAY || cost == CLOSED_OFF ? UNREACHED : mini(cost + tightness_at(&ways->grid, node), SATURATED);
}

// tile_flood.c

// Makes every node unreached. The caller then sets the costs of the sources.
void cas_flood_clear(flood *ways, const lattice *grid);

// Finds the ways to the sources, and returns the effort that it took.
int32_t cas_flood_spread(flood *ways, const lattice *grid);

// After that: the way from a node to the source of one set.
trail cas_flood_trail(const flood *ways, const lattice *grid, int32_t node, int32_t set);

// tile_search.c

// Fills in the ties of a finished lattice.
void cas_tie_nodes(const lattice *grid);

// Makes every node unreached, and shuts out those in the survey's closure. Sources are added next, and then it is
// spread once.
void cas_ways_begin(tile_ways *restrict ways, const survey *level, const lattice *grid);
void cas_ways_add_source(tile_ways *ways, int32_t node, int32_t cost);

// Returns the effort that it took.
int32_t cas_ways_spread(tile_ways *restrict ways, flood_way way, way_limit limit);

// tile_portals.c

// Returns how many there are.
int32_t cas_find_portals(const lattice *grid, portal portals[MAX_PORTALS]);

// Fills in the costs and trails between a tile's portals, and returns the effort that it took.
int32_t cas_cost_portals(tile *head, flood *ways);

// Lists the nodes of the trail between two portals, and returns how many. That is zero if the tile has none.
int32_t cas_follow_trail(tile *head, tile_node from, tile_node to, int16_t *nodes);

// The index of a portal, or -1.
int32_t cas_portal_index(tile *head, tile_node portal_at);

// tile_joints.c

// The nodes round a place that the body can walk between it and.
enum { MAX_JOINTS = 12 };

typedef struct joint_list {
    int32_t nodes[MAX_JOINTS];
    int16_t costs[MAX_JOINTS];
    int32_t count;
} joint_list;

// `way` is FROM_SOURCES for a start, and TO_SOURCES for an end.
joint_list cas_join_lattice(survey *level, const lattice *grid, spot from, flood_way way);

// Finds the ways that have the joints as their only sources.
void cas_spread_joints(tile_ways *ways, survey *level, const lattice *grid, const joint_list *joints, flood_way way,
                       way_limit limit);

// tile_sight.c: about how far a body with this much room gets from a node towards a place. It is FLT_MAX if the tile
// shows nothing in the way.
float cas_lattice_sight(const lattice *grid, int32_t node, place to, float room);

// tile_markup.c

// Gives each node its weight. Returns false if the tile needs none.
bool cas_weigh_nodes(const lattice *grid, survey *level, uint16_t *weights);

// Gives a portal and an end for each end of a link in the tile that the body can use. Returns how many.
int32_t cas_join_links(const lattice *grid, survey *level, portal *portals, link_end *ends, int32_t capacity);

// tile_build.c

enum { BLOCK = 3, BLOCKS_ACROSS = (TILE_SIDE + BLOCK - 1) / BLOCK, BLOCKS = BLOCKS_ACROSS * BLOCKS_ACROSS };
enum { PLACE_NODES, LINK_STRAIGHT, LINK_DIAGONAL, PHASES };
enum { BUILD_PIECES = PHASES * BLOCKS };

// A tile that is being built, which can stop and go on at any point.
typedef struct tile_builder {
    tile head;
    int32_t busy;
    int32_t done; // Pieces of work.
    lattice_node nodes[MAX_TILE_NODES];
    float heights[MAX_TILE_NODES];
} tile_builder;

void cas_builder_begin(tile_builder *builder, const tile_key *key, uint32_t transients);

// Works while the budget lasts, with a survey of the tile's class. Returns true when the lattice is complete.
bool cas_builder_run(tile_builder *builder, survey *level);

static inline lattice lattice_in(tile_builder *builder) {
    return (lattice){&builder->head.key,
                     builder->nodes,
                     builder->head.key.body.grounded ? builder->heights : NULL,
                     builder->head.layers * TILE_COLUMNS,
                     NULL,
                     NULL};
}

#endif
