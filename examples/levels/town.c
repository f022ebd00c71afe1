// Towns. Roads cut the land in two again and again, the narrower the smaller the piece, until blocks are left.
#include "levels/grid.h"

// Lengths are in metres.
enum {
    RING_ROAD = 3,         // Runs inside the border, so that every road leads somewhere at both ends.
    AVENUE_DISTRICT = 110, // A piece longer than this is cut by an avenue,
    STREET_DISTRICT = 48,  // one longer than this by a street, and the rest by alleys.
    MIN_BLOCK_LIMIT = 18,  // A piece is a block if it is no longer than a random limit between these two.
    MAX_BLOCK_LIMIT = 38,
    ALLEY = 2,
    HOUSE = 3,             // How deep the houses round a courtyard are.
    MIN_CARVED_BLOCK = 11, // A narrower block has no room for a courtyard or a dead end.
    MAX_PIECES = 64        // Waiting to be cut. Each cut adds one and leaves at most two thirds of a side.
};

// Of every 100 blocks, and of every 100 alleys.
enum { SQUARES = 10, COURTYARDS = 30, DEAD_ENDS = 30, WALLED_ALLEYS = 30 };

static level_area shrink(level_area area, int32_t by) {
    return (level_area){area.x + by, area.z + by, area.width - 2 * by, area.depth - 2 * by};
}

// The part of an area from `start` to `start + length` along X, or else along Z.
static level_area slice(level_area area, bool along_x, int32_t start, int32_t length) {
    return along_x ? (level_area){area.x + start, area.z, length, area.depth}
                   : (level_area){area.x, area.z + start, area.width, length};
}

static int32_t extent(level_area area, bool along_x) {
    return along_x ? area.width : area.depth;
}

// The first or the last `length` of an area, at random.
static level_area pick_end(level *map, level_area area, bool along_x, int32_t length) {
    return slice(area, along_x, level_roll(map, 0, 1) * (extent(area, along_x) - length), length);
}

// Digs an alley from a random side of a block, `percent` of the way through it.
static void dig_into(level *map, level_area block, int32_t percent) {
    bool along_x = level_roll(map, 0, 1) == 1;
    int32_t offset = level_roll(map, HOUSE, extent(block, !along_x) - HOUSE - ALLEY);
    level_area alley = slice(block, !along_x, offset, ALLEY);
    level_fill(map, pick_end(map, alley, along_x, extent(block, along_x) * percent / 100), CELL_FREE);
}

static void notch_corner(level *map, level_area block) {
    int32_t width = level_roll(map, ALLEY, ALLEY + block.width / 3);
    int32_t depth = level_roll(map, ALLEY, ALLEY + block.depth / 3);
    level_area side = pick_end(map, block, true, width);
    level_fill(map, pick_end(map, side, false, depth), CELL_FREE);
}

static void build_block(level *map, level_area block) {
    bool is_roomy = block.width >= MIN_CARVED_BLOCK && block.depth >= MIN_CARVED_BLOCK;
    int32_t kind = level_roll(map, 1, 100);
    if (kind <= SQUARES) {
        if (is_roomy) {
            level_area monument = {block.x + block.width / 2 - 1, block.z + block.depth / 2 - 1, 2, 2};
            level_fill(map, monument, CELL_SOLID);
        }
        return;
    }
    level_fill(map, block, CELL_SOLID);
    if (is_roomy && kind <= SQUARES + COURTYARDS) {
        level_fill(map, shrink(block, HOUSE), CELL_FREE);
        dig_into(map, block, 50);
    } else if (is_roomy && kind <= SQUARES + COURTYARDS + DEAD_ENDS) {
        dig_into(map, block, 75);
    } else {
        for (int32_t notches = level_roll(map, 0, 2); notches > 0; notches--) {
            notch_corner(map, block);
        }
    }
}

static int32_t pick_road_width(level *map, int32_t district) {
    if (district > AVENUE_DISTRICT) {
        return level_roll(map, 7, 11);
    }
    return district > STREET_DISTRICT ? level_roll(map, 4, 6) : level_roll(map, ALLEY, ALLEY + 1);
}

level *level_town(int32_t width, int32_t depth, uint64_t seed) {
    level *map = level_begin(width, depth, seed);
    if (!map) {
        return NULL;
    }
    level_area land = {1, 1, width - 2, depth - 2};
    level_fill(map, land, CELL_FREE);
    level_area pieces[MAX_PIECES] = {shrink(land, RING_ROAD)};
    for (int32_t count = 1; count > 0;) {
        level_area piece = pieces[--count];
        bool along_x = piece.width >= piece.depth;
        int32_t length = extent(piece, along_x);
        if (length <= level_roll(map, MIN_BLOCK_LIMIT, MAX_BLOCK_LIMIT)) {
            build_block(map, piece);
            continue;
        }
        int32_t road = pick_road_width(map, length);
        int32_t start = level_roll(map, (length - road) / 3, 2 * (length - road) / 3);
        if (length <= STREET_DISTRICT && level_roll(map, 1, 100) <= WALLED_ALLEYS) {
            level_fill(map, pick_end(map, slice(piece, along_x, start, road), !along_x, HOUSE), CELL_SOLID);
        }
        pieces[count++] = slice(piece, along_x, 0, start);
        pieces[count++] = slice(piece, along_x, start + road, length - start - road);
    }
    return level_finish(map);
}
