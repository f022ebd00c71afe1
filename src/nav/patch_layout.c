// Copies what the builder has found into a patch.
#include "nav/patch_builder.h"

// Where the builder has the first node of one of the patch's columns.
static const int32_t *nodes_in_column(const patch_builder *builder, int32_t column) {
    return &builder->first_nodes[(column / PATCH_SIDE + PATCH_BORDER) * GRID_SIDE + column % PATCH_SIDE + PATCH_BORDER];
}

// Gives the end of the block that begins at an edge, and the heights at which it counts. A storey begins a new block.
static int32_t end_of_block(const patch_builder *builder, int32_t first, band *heights) {
    const ground_edge *edges = builder->edges;
    *heights = (band){edges[first].low, edges[first].high};
    int32_t end = first + 1;
    for (; end < mini(first + BLOCK_EDGES, builder->edge_count) &&
           edges[end].low <= heights->top + builder->head.key.body.height;
         end++) {
        heights->top = maxf(heights->top, edges[end].high);
    }
    return end;
}

void cas_patch_count(patch_builder *builder) {
    patch *head = &builder->head;
    for (int32_t column = 0; column < PATCH_COLUMNS; column++) {
        const int32_t *nodes = nodes_in_column(builder, column);
        head->first_nodes[column + 1] = (uint16_t)(head->first_nodes[column] + nodes[1] - nodes[0]);
    }
    head->node_count = head->first_nodes[PATCH_COLUMNS];
    for (int32_t first = 0; first < builder->edge_count; head->block_count++) {
        band heights;
        first = end_of_block(builder, first, &heights);
    }
}

static void fill_block(edge_block *block, const ground_edge *edges, int32_t count, vec2 origin) {
    for (int32_t i = 0; i < BLOCK_EDGES; i++) {
        ground_edge edge = i < count ? edges[i] : (ground_edge){.low = NO_TOP, .high = -NO_TOP};
        vec2 center = v2_flush(v2_add(edge.center, origin));
        block->low[i] = edge.low;
        block->high[i] = edge.high;
        block->x[i] = center.x;
        block->y[i] = center.y;
        block->axis_x[i] = edge.axis.x;
        block->axis_y[i] = edge.axis.y;
        block->half[i] = edge.half;
        block->radius[i] = edge.radius;
        block->top[i] = edge.top;
    }
}

static void copy_triangles(const patch_builder *builder, bounds_block *blocks) {
    const patch *head = &builder->head;
    ground_triangle *triangles = (void *)(blocks + bounds_count(head));
    for (uint32_t index = 0; index < bounds_count(head) * BLOCK_TRIANGLES; index++) {
        ground_box box = {.heights = {NO_TOP, -NO_TOP}};
        if (index < head->triangle_count) {
            const bounded_face *one = &builder->faces[builder->triangles[index]];
            memcpy(triangles[index].corners, one->is.corners, sizeof one->is.corners);
            memcpy(triangles[index].heights, one->is.heights, sizeof one->is.heights);
            box = (ground_box){one->bounds, {one->is.low, one->is.high}};
        }
        bounds_block *block = &blocks[index / BLOCK_TRIANGLES];
        uint32_t i = index % BLOCK_TRIANGLES;
        block->bottom[i] = box.heights.bottom;
        block->top[i] = box.heights.top;
        block->low_x[i] = box.area.low.x;
        block->low_y[i] = box.area.low.y;
        block->high_x[i] = box.area.high.x;
        block->high_y[i] = box.area.high.y;
    }
}

void cas_patch_lay_out(const patch_builder *builder, patch *made) {
    *made = builder->head;
    vec2 origin = patch_origin(&made->key);
    float *heights = (void *)(made + 1);
    for (int32_t column = 0; column < PATCH_COLUMNS; column++) {
        for (int32_t i = 0; i < made->first_nodes[column + 1] - made->first_nodes[column]; i++) {
            *heights++ = builder->nodes[*nodes_in_column(builder, column) + i].height;
        }
    }
    ground_box *slopes = (void *)heights;
    for (int32_t i = 0; i < made->slope_count; i++) {
        ground_rectangle area = builder->slopes[i].area;
        slopes[i] = (ground_box){{v2_flush(v2_add(area.low, origin)), v2_flush(v2_add(area.high, origin))},
                                 builder->slopes[i].heights};
    }
    band *block_heights = (void *)(slopes + made->slope_count);
    edge_block *blocks = (void *)(block_heights + made->block_count);
    for (int32_t i = 0, first = 0; i < made->block_count; i++) {
        int32_t end = end_of_block(builder, first, &block_heights[i]);
        fill_block(&blocks[i], builder->edges + first, end - first, origin);
        first = end;
    }
    copy_triangles(builder, (void *)(blocks + made->block_count));
}
