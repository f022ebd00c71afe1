// Builds a mesh's BVH from the top down, by the surface area heuristic over bins (Wald, "On fast Construction of
// SAH-based Bounding Volume Hierarchies", 2007).
//
// A large range is split by a sample of its triangles. The upper levels then cost little more than a pass that
// partitions them, and the whole takes about linear time.
#include "world/mesh.h"

enum {
    BIN_COUNT = 16,
    MOST_SAMPLES = 1024,
    // From here down, ranges are only halved. Each level then divides by MESH_WIDTH, and eight are enough for any mesh.
    HALVING_DEPTH = MESH_MAX_DEPTH - 8
};

typedef struct item_range {
    int32_t first;
    int32_t count;
    bounds box;
} item_range;

// A range that has yet to be made into a node.
typedef struct pending_node {
    item_range range;
    int32_t parent; // A draft's index times MESH_WIDTH, plus an element.
    int32_t depth;
} pending_node;

typedef struct draft_node {
    mesh_node node;
    int32_t firsts[MESH_WIDTH]; // The first item of each leaf.
} draft_node;

typedef struct mesh_builder {
    const cas_host *host;
    box_entry *items;   // A ref is a triangle's index.
    draft_node *drafts; // In the order in which they will lie.
    int32_t draft_count;
    int32_t draft_capacity;
    uint32_t lines; // That the nodes and leaves so far will take.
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

// Returns null if there is no memory.
static draft_node *add_draft(mesh_builder *builder) {
    if (builder->draft_count == builder->draft_capacity) {
        int32_t capacity = 2 * builder->draft_capacity + 1;
        draft_node *drafts =
            cas_grow(builder->host, builder->drafts, (size_t)builder->draft_capacity, (size_t)capacity, sizeof *drafts);
        if (!drafts) {
            return NULL;
        }
        builder->drafts = drafts;
        builder->draft_capacity = capacity;
    }
    return &builder->drafts[builder->draft_count++];
}

// Returns the ref of the next node or leaf.
static uint32_t take_lines(mesh_builder *builder, int32_t triangles) {
    uint32_t ref = builder->lines * MESH_REF_SCALE + (uint32_t)triangles;
    builder->lines += (uint32_t)((triangles > 0 ? sizeof(mesh_leaf) : sizeof(mesh_node)) / CACHE_LINE);
    return ref;
}

static cas_status build_nodes(mesh_builder *builder, item_range all) {
    pending_node waiting[MESH_STACK_SIZE];
    waiting[0] = (pending_node){all, 0, 0};
    for (int32_t top = 1; top > 0;) {
        pending_node pending = waiting[--top];
        draft_node *draft = add_draft(builder);
        if (!draft) {
            return CAS_ERROR_MEMORY;
        }
        // The root writes a zero into itself.
        builder->drafts[pending.parent / MESH_WIDTH].node.children[pending.parent % MESH_WIDTH] =
            take_lines(builder, 0);
        item_range parts[MESH_WIDTH];
        int32_t count = divide(builder->items, &pending, parts);
        for (int32_t i = 0; i < MESH_WIDTH; i++) {
            bounds box = i < count ? parts[i].box : bounds_empty();
            for (int32_t axis = 0; axis < 3; axis++) {
                draft->node.planes[0][axis][i] = box.low[axis];
                draft->node.planes[1][axis][i] = box.high[axis];
            }
            if (i < count && parts[i].count <= MESH_WIDTH) {
                draft->node.children[i] = take_lines(builder, parts[i].count);
                draft->firsts[i] = parts[i].first;
            } else if (i < count) {
                waiting[top++] =
                    (pending_node){parts[i], (builder->draft_count - 1) * MESH_WIDTH + i, pending.depth + 1};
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
    uint64_t size =
        sizeof(cas_mesh) + ((uint64_t)builder->lines + 1) * CACHE_LINE + (uint64_t)source->count * sizeof(uint32_t);
    cas_mesh *mesh = size == (size_t)size ? cas_reserve(builder->host, (size_t)size, 1) : NULL;
    if (!mesh) {
        return NULL;
    }
    char *next = align_to_line(mesh + 1);
    uint32_t *places = (void *)(next + (size_t)builder->lines * CACHE_LINE);
    *mesh = (cas_mesh){
        .host = *builder->host, .size = (size_t)size, .root = next, .places = places, .triangle_count = source->count};
    for (const draft_node *draft = builder->drafts; draft < builder->drafts + builder->draft_count; draft++) {
        memcpy(next, &draft->node, sizeof draft->node);
        next += sizeof draft->node;
        for (int32_t i = 0; i < MESH_WIDTH; i++) {
            int32_t count = triangles_in(draft->node.children[i]);
            const box_entry *items = builder->items + draft->firsts[i];
            for (int32_t element = 0; element < count; element++) {
                places[items[element].ref] = draft->node.children[i] - (uint32_t)(count - element);
            }
            if (count > 0) {
                write_leaf(source, items, count, (void *)next);
                next += sizeof(mesh_leaf);
            }
        }
    }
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
    cas_release(host, builder.drafts, (size_t)builder.draft_capacity, sizeof *builder.drafts);
    cas_release(host, builder.items, (size_t)source->count, sizeof *builder.items);
    if (!made) {
        return CAS_ERROR_MEMORY;
    }
    made->extent = all.box;
    made->checksum = checksum;
    *mesh = made;
    return CAS_OK;
}
