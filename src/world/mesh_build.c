// Builds a mesh's BVH from the top down, by the surface area heuristic over bins (Wald, "On fast Construction of
// SAH-based Bounding Volume Hierarchies", 2007).
//
// A large range is split by a sample of its triangles. The upper levels then cost little more than a pass that
// partitions them, and the whole takes about linear time.
#include "base/cache.h"
#include "world/mesh.h"

enum {
    BIN_COUNT = 16,
    MOST_SAMPLES = 128,
    // From here down, ranges are only halved. Each level then divides by MESH_WIDTH, and eight are enough for any mesh.
    HALVING_DEPTH = MESH_MAX_DEPTH - 8
};

typedef struct item_range {
    int32_t first;
    int32_t count;
    bounds box;
} item_range;

// A range that has yet to be made into its node.
typedef struct pending_node {
    item_range range;
    int32_t node;
    int32_t depth;
} pending_node;

// Until the leaves are written, a leaf's ref holds the index of its first item.
typedef struct mesh_builder {
    const cas_host *host;
    box_entry *items; // A ref is a triangle's index.
    mesh_node *nodes;
    int32_t node_count;
    int32_t node_capacity;
    int32_t leaf_count;
} mesh_builder;

// Items whose doubled centres on an axis fall in a bin before `bin` go to the left.
typedef struct split_plane {
    int32_t axis;
    int32_t bin;
    float start;
    float scale;
    float cost;
} split_plane;

static float half_area(const bounds *box) {
    cas_vec3 size = v3_sub(bounds_high(box), bounds_low(box));
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

static inline int32_t bin_of(const split_plane *plane, const box_entry *item) {
    float center = item->core.low[plane->axis] + item->core.high[plane->axis];
    return (int32_t)clampf((center - plane->start) * plane->scale, 0.0f, (float)(BIN_COUNT - 1));
}

// A leaf costs the same however full it is.
static float cost_of(const bounds *box, int32_t count) {
    int32_t leaves = (count + MESH_WIDTH - 1) / MESH_WIDTH;
    return half_area(box) * (float)leaves;
}

// Finds the cheapest bin to split at, among every `stride`th item.
static void choose_bin(split_plane *plane, const box_entry *items, int32_t count, int32_t stride) {
    bounds boxes[BIN_COUNT];
    int32_t counts[BIN_COUNT] = {0};
    for (int32_t i = 0; i < count; i += stride) {
        int32_t bin = bin_of(plane, &items[i]);
        boxes[bin] = counts[bin] ? bounds_join(boxes[bin], items[i].core) : items[i].core;
        counts[bin] += stride;
    }
    float right_costs[BIN_COUNT];
    bounds side = bounds_empty();
    for (int32_t bin = BIN_COUNT - 1, total = 0; bin > 0; bin--) {
        if (counts[bin]) {
            side = bounds_join(side, boxes[bin]);
            total += counts[bin];
            right_costs[bin] = cost_of(&side, total);
        }
    }
    side = bounds_empty();
    for (int32_t bin = 0, total = 0; bin < BIN_COUNT; bin++) {
        if (counts[bin]) {
            float cost = total > 0 ? cost_of(&side, total) + right_costs[bin] : FLT_MAX;
            plane->bin = cost < plane->cost ? bin : plane->bin;
            plane->cost = minf(cost, plane->cost);
            side = bounds_join(side, boxes[bin]);
            total += counts[bin];
        }
    }
}

// The cost is FLT_MAX if the centres are all in one place.
static split_plane choose_plane(const box_entry *items, int32_t count) {
    // An odd stride does not keep to one triangle of each quad.
    int32_t stride = count / MOST_SAMPLES | 1;
    bounds centers = bounds_empty();
    for (int32_t i = 0; i < count; i += stride) {
        cas_vec3 center = v3_add(bounds_low(&items[i].core), bounds_high(&items[i].core));
        centers = bounds_join(centers, bounds_between(center, center));
    }
    split_plane best = {.cost = FLT_MAX};
    for (int32_t axis = 0; axis < 3; axis++) {
        float spread = centers.high[axis] - centers.low[axis];
        if (spread > CAS_TINY) {
            split_plane plane = {axis, 0, centers.low[axis], (float)BIN_COUNT / spread, FLT_MAX};
            choose_bin(&plane, items, count, stride);
            best = plane.cost < best.cost ? plane : best;
        }
    }
    return best;
}

// Without a branch that depends on the items. Returns how many go to the left.
static int32_t partition(box_entry *items, int32_t count, const split_plane *plane) {
    int32_t left = 0;
    for (int32_t i = 0; i < count; i++) {
        box_entry item = items[i];
        items[i] = items[left];
        items[left] = item;
        left += bin_of(plane, &item) < plane->bin;
    }
    return left;
}

static item_range range_of(const box_entry *items, int32_t first, int32_t count) {
    bounds box = bounds_empty();
    for (int32_t i = first; i < first + count; i++) {
        box = bounds_join(box, items[i].core);
    }
    return (item_range){first, count, box};
}

// Leaves the left part in `range`, and returns the right.
static item_range split_range(box_entry *items, item_range *range, bool halves) {
    item_range whole = *range;
    split_plane plane = halves ? (split_plane){.cost = FLT_MAX} : choose_plane(items + whole.first, whole.count);
    int32_t left = plane.cost < FLT_MAX ? partition(items + whole.first, whole.count, &plane) : whole.count / 2;
    *range = range_of(items, whole.first, left);
    return range_of(items, whole.first + left, whole.count - left);
}

// Splits the largest part that is too much for a leaf, until a node is full. Returns the number of parts.
static int32_t divide(box_entry *items, const pending_node *pending, item_range *parts) {
    bool halves = pending->depth >= HALVING_DEPTH;
    int32_t count = 1;
    for (parts[0] = pending->range; count < MESH_WIDTH; count++) {
        item_range *largest = NULL;
        float most = -1.0f;
        for (item_range *part = parts; part < parts + count; part++) {
            float size = halves ? (float)part->count : half_area(&part->box);
            if (part->count > MESH_WIDTH && size > most) {
                largest = part;
                most = size;
            }
        }
        if (!largest) {
            break;
        }
        parts[count] = split_range(items, largest, halves);
    }
    return count;
}

static cas_status make_room(mesh_builder *builder, int32_t needed) {
    if (needed > builder->node_capacity) {
        mesh_node *nodes =
            cas_grow(builder->host, builder->nodes, (size_t)builder->node_capacity, 2 * (size_t)needed, sizeof *nodes);
        if (!nodes) {
            return CAS_ERROR_MEMORY;
        }
        builder->nodes = nodes;
        builder->node_capacity = 2 * needed;
    }
    return CAS_OK;
}

static cas_status build_nodes(mesh_builder *builder, item_range all) {
    pending_node waiting[MESH_STACK_SIZE];
    waiting[0] = (pending_node){all, builder->node_count++, 0};
    for (int32_t top = 1; top > 0;) {
        pending_node pending = waiting[--top];
        item_range parts[MESH_WIDTH];
        int32_t count = divide(builder->items, &pending, parts);
        CAS_TRY(make_room(builder, builder->node_count));
        mesh_node *node = &builder->nodes[pending.node];
        for (int32_t i = 0; i < MESH_WIDTH; i++) {
            bounds box = i < count ? parts[i].box : bounds_empty();
            for (int32_t axis = 0; axis < 3; axis++) {
                node->planes[0][axis][i] = box.low[axis];
                node->planes[1][axis][i] = box.high[axis];
            }
            if (i < count && parts[i].count <= MESH_WIDTH) {
                node->children[i] = make_ref(parts[i].first, (uint32_t)parts[i].count);
                builder->leaf_count++;
            } else if (i < count) {
                node->children[i] = make_ref(builder->node_count, 0);
                waiting[top++] = (pending_node){parts[i], builder->node_count++, pending.depth + 1};
            }
        }
    }
    return CAS_OK;
}

static void read_corners(const triangle_source *source, int32_t triangle, cas_vec3 *corners) {
    source->read(source->context, triangle, corners);
    for (int32_t corner = 0; corner < 3; corner++) {
        corners[corner] = v3_flush(corners[corner]);
    }
}

// Returns the checksum.
static uint64_t make_items(const triangle_source *source, box_entry *items) {
    uint64_t checksum = 0;
    for (int32_t triangle = 0; triangle < source->count; triangle++) {
        cas_vec3 corners[3];
        read_corners(source, triangle, corners);
        items[triangle] = (box_entry){triangle_bounds(corners), 0.0f, (uint32_t)triangle};
        for (const cas_vec3 *corner = corners; corner < corners + 3; corner++) {
            checksum = mix_checksum(checksum, (uint64_t)bits_of_float(corner->x) << 32 | bits_of_float(corner->y));
            checksum = mix_checksum(checksum, bits_of_float(corner->z));
        }
    }
    return checksum;
}

// Spare elements repeat the last triangle.
static void write_leaf(const triangle_source *source, const box_entry *items, int32_t count, mesh_leaf *leaf) {
    cas_vec3 corners[3];
    for (int32_t element = 0; element < MESH_WIDTH; element++) {
        leaf->triangles[element] = (int32_t)items[mini(element, count - 1)].ref;
        if (element < count) {
            read_corners(source, leaf->triangles[element], corners);
        }
        for (int32_t corner = 0; corner < 3; corner++) {
            leaf->corners[corner][0][element] = corners[corner].x;
            leaf->corners[corner][1][element] = corners[corner].y;
            leaf->corners[corner][2][element] = corners[corner].z;
        }
    }
}

// Returns null if there is no memory.
static cas_mesh *write_mesh(const mesh_builder *builder, const triangle_source *source) {
    size_t size = sizeof(cas_mesh) + CACHE_LINE + (size_t)source->count * sizeof(int32_t);
    uint64_t arrays =
        (uint64_t)builder->node_count * sizeof(mesh_node) + (uint64_t)builder->leaf_count * sizeof(mesh_leaf);
    cas_mesh *mesh = arrays <= SIZE_MAX - size ? cas_reserve(builder->host, size + (size_t)arrays, 1) : NULL;
    if (!mesh) {
        return NULL;
    }
    mesh_node *nodes = align_to_line(mesh + 1);
    mesh_leaf *leaves = (void *)(nodes + builder->node_count);
    int32_t *places = (void *)(leaves + builder->leaf_count);
    for (int32_t node = 0, leaf = 0; node < builder->node_count; node++) {
        nodes[node] = builder->nodes[node];
        for (uint32_t *child = nodes[node].children; child < nodes[node].children + MESH_WIDTH; child++) {
            int32_t count = (int32_t)ref_tag(*child);
            if (count > 0) {
                write_leaf(source, builder->items + ref_index(*child), count, &leaves[leaf]);
                for (int32_t element = 0; element < count; element++) {
                    places[leaves[leaf].triangles[element]] = leaf * MESH_WIDTH + element;
                }
                *child = make_ref(leaf++, (uint32_t)count);
            }
        }
    }
    *mesh = (cas_mesh){.host = *builder->host,
                       .size = size + (size_t)arrays,
                       .nodes = nodes,
                       .leaves = leaves,
                       .places = places,
                       .triangle_count = source->count};
    return mesh;
}

cas_status cas_mesh_build(const cas_host *host, const triangle_source *source, cas_mesh **mesh) {
    mesh_builder builder = {.host = host, .items = cas_reserve(host, (size_t)source->count, sizeof(box_entry))};
    if (!builder.items) {
        return CAS_ERROR_MEMORY;
    }
    uint64_t checksum = make_items(source, builder.items);
    item_range all = range_of(builder.items, 0, source->count);
    cas_mesh *made = build_nodes(&builder, all) == CAS_OK ? write_mesh(&builder, source) : NULL;
    cas_release(host, builder.nodes, (size_t)builder.node_capacity, sizeof *builder.nodes);
    cas_release(host, builder.items, (size_t)source->count, sizeof *builder.items);
    if (!made) {
        return CAS_ERROR_MEMORY;
    }
    made->extent = all.box;
    made->checksum = checksum;
    *mesh = made;
    return CAS_OK;
}
