// A level's grid, and the boxes that stand for it in a world.
#include "levels/grid.h"
#include "levels/roll.h"

#include <stdlib.h>
#include <string.h>

level *level_begin(int32_t width, int32_t depth, uint64_t seed) {
    if (width < LEVEL_MIN_SIDE || width > LEVEL_MAX_SIDE || depth < LEVEL_MIN_SIDE || depth > LEVEL_MAX_SIDE) {
        return NULL;
    }
    level *map = malloc(sizeof *map);
    uint8_t *cells = calloc((size_t)width, (size_t)depth);
    if (!map || !cells) {
        free(map);
        free(cells);
        return NULL;
    }
    *map = (level){.width = width, .depth = depth, .cells = cells, .random = seed};
    return map;
}

void level_destroy(level *map) {
    if (map) {
        free(map->cells);
        free(map->boxes);
        free(map);
    }
}

void level_fill(level *map, level_area area, uint8_t cell) {
    for (int32_t z = area.z > 1 ? area.z : 1; z < area.z + area.depth && z < map->depth - 1; z++) {
        for (int32_t x = area.x > 1 ? area.x : 1; x < area.x + area.width && x < map->width - 1; x++) {
            map->cells[z * map->width + x] = cell;
        }
    }
}

// SplitMix64, from Steele, Lea and Flood, "Fast splittable pseudorandom number generators", 2014.
int32_t level_roll(level *map, int32_t low, int32_t high) {
    return roll_between(&map->random, low, high);
}

// Takes the widest box that starts at a solid cell out of a copy of the grid, and makes it as deep as it can be.
static cas_shape take_box(const level *map, uint8_t *cells, int32_t x, int32_t z) {
    int32_t end_x = x;
    while (end_x < map->width && cells[z * map->width + end_x] == CELL_SOLID) {
        end_x++;
    }
    size_t width = (size_t)(end_x - x);
    int32_t end_z = z;
    while (end_z < map->depth && !memchr(&cells[end_z * map->width + x], CELL_FREE, width)) {
        memset(&cells[end_z * map->width + x], CELL_FREE, width);
        end_z++;
    }
    return cas_shape_aabb((cas_vec3){(float)x, 0, (float)z}, (cas_vec3){(float)end_x, LEVEL_WALL_HEIGHT, (float)end_z});
}

// Counts the boxes, and writes them unless `boxes` is null.
static int32_t merge_boxes(const level *map, uint8_t *scratch, cas_shape *boxes) {
    memcpy(scratch, map->cells, (size_t)map->width * (size_t)map->depth);
    int32_t count = 0;
    for (int32_t i = 0; i < map->width * map->depth; i++) {
        if (scratch[i] == CELL_SOLID) {
            cas_shape box = take_box(map, scratch, i % map->width, i / map->width);
            if (boxes) {
                boxes[count] = box;
            }
            count++;
        }
    }
    return count;
}

level *level_finish(level *map) {
    uint8_t *scratch = malloc((size_t)map->width * (size_t)map->depth);
    if (scratch && level_keep_largest_region(map)) {
        map->box_count = merge_boxes(map, scratch, NULL);
        map->boxes = map->box_count > 0 ? calloc((size_t)map->box_count, sizeof *map->boxes) : NULL;
    }
    if (map->boxes && scratch) {
        merge_boxes(map, scratch, map->boxes);
    } else {
        level_destroy(map);
        map = NULL;
    }
    free(scratch);
    return map;
}

int32_t level_width(const level *map) {
    return map->width;
}

int32_t level_depth(const level *map) {
    return map->depth;
}

int32_t level_free_count(const level *map) {
    return map->free_count;
}

bool level_is_free(const level *map, int32_t x, int32_t z) {
    return x >= 0 && x < map->width && z >= 0 && z < map->depth && map->cells[z * map->width + x] == CELL_FREE;
}

int32_t level_box_count(const level *map) {
    return map->box_count;
}

const cas_shape *level_boxes(const level *map) {
    return map->boxes;
}

cas_status level_add_to_world(const level *map, cas_world *world) {
    return cas_world_add_colliders(world, NULL, map->boxes, map->box_count, NULL);
}

cas_vec3 level_cell_center(level_cell cell) {
    return (cas_vec3){(float)cell.x + 0.5f, 0, (float)cell.z + 0.5f};
}
