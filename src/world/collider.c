// Adding, changing and removing colliders. Each call checks and allocates everything before it changes anything.
#include "world/state.h"

#include <string.h>

#define FIRST_DEF_SIZE CAS_SIZE_THROUGH(cas_collider_def, flags)

enum {
    COLLIDER_BYTES = sizeof(collider) + 2 * sizeof(int32_t),
    MOVES_PER_REVIEW = 8, // In a batch, for each collider whose speed is reviewed.
    SWEEP_MOVES = 4,      // For each node. From so many on, a batch is stored in the order of the leaves.
    SWEEP_LEAD = 4,       // The shapes of a leaf are asked for this many nodes ahead.
    CACHED_NODES = 1024,  // A larger tree does not stay in the second-level cache, so a batch asks for its leaves
    PREFETCH_DISTANCE = 6 // this many moves ahead.
};

static const cas_collider_def default_def = {.size = sizeof(cas_collider_def), .layers = 1};

cas_status cas_collider_def_init(cas_collider_def *def, size_t size) {
    return cas_def_write(def, size, &default_def, FIRST_DEF_SIZE, sizeof default_def);
}

static cas_status read_def(cas_collider_def *own, const cas_collider_def *def) {
    *own = default_def;
    CAS_TRY(cas_def_read(own, def, FIRST_DEF_SIZE, NULL));
    return own->flags ? CAS_ERROR_RANGE : check_vec3(own->velocity);
}

static cas_status check_id(const cas_world *world, cas_collider_id id) {
    if (!world) {
        return CAS_ERROR_NULL;
    }
    return slot_matches(&world->set.ids, id.index, id.generation) ? CAS_OK : CAS_ERROR_ID;
}

cas_status cas_colliders_reserve(collider_set *set, const cas_host *host, int32_t capacity) {
    if (capacity <= set->capacity) {
        return CAS_OK;
    }
    CAS_TRY(cas_slots_reserve(&set->ids, host, capacity));
    collider *colliders = cas_allocate(host, (size_t)capacity, COLLIDER_BYTES);
    if (!colliders) {
        return CAS_ERROR_MEMORY;
    }
    int32_t *places = (void *)(colliders + capacity);
    if (set->colliders) {
        memcpy(colliders, set->colliders, (size_t)set->capacity * sizeof *colliders);
        memcpy(places, set->tree.places, (size_t)set->capacity * sizeof *places);
        cas_release(host, set->colliders, (size_t)set->capacity, COLLIDER_BYTES);
    }
    set->colliders = colliders;
    set->tree.places = places;
    set->deferred = places + capacity;
    set->capacity = capacity;
    return CAS_OK;
}

void cas_colliders_destroy(collider_set *set, const cas_host *host) {
    cas_slots_destroy(&set->ids, host);
    cas_release(host, set->colliders, (size_t)set->capacity, COLLIDER_BYTES);
    cas_release(host, set->boxes.slots, (size_t)set->boxes.capacity, sizeof *set->boxes.slots);
    cas_tree_destroy(&set->tree, host);
}

// Keeps the pool of rotated boxes in step with a collider's new shape, which is null for none. There must be room.
static inline void store_box(collider_set *set, int32_t index, const cas_shape *shape) {
    int32_t *link = &set->ids.slots[index].link;
    if (*link != TREE_NONE) {
        cas_boxes_remove(&set->boxes, *link);
    }
    *link = shape && shape->kind == CAS_SHAPE_BOX ? cas_boxes_add(&set->boxes, shape) : TREE_NONE;
}

// The entries of new shapes, under the indices that they will get. Returns the bounds of them all.
static bounds make_entries(const cas_world *world, const cas_shape *shapes, int32_t count, tree_entry *entries) {
    const slot_table *ids = &world->set.ids;
    int32_t reused = ids->count - ids->live;
    int32_t next_free = ids->first_free;
    bounds all = bounds_empty();
    for (int32_t i = 0; i < count; i++) {
        entries[i] = entry_of_shape(&shapes[i], i < reused ? next_free : ids->live + i, world->axes);
        all = bounds_join(all, entry_bounds(&entries[i]));
        if (i < reused) {
            next_free = ids->slots[next_free].link;
        }
    }
    return all;
}

static cas_status insert_each(box_tree *tree, const cas_host *host, const tree_entry *entries, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        if (cas_tree_insert(tree, host, &entries[i]) != CAS_OK) {
            while (i-- > 0) {
                cas_tree_remove(tree, ref_index(entries[i].ref));
            }
            return CAS_ERROR_MEMORY;
        }
    }
    return CAS_OK;
}

// Puts new shapes in the tree, all or none. A batch that is large beside the world builds the tree anew, which is some
// ten times as fast for each collider as inserting.
static cas_status plant(cas_world *world, const cas_shape *shapes, int32_t count, bounds *region) {
    collider_set *set = &world->set;
    if (count <= TREE_WIDTH) {
        tree_entry few[TREE_WIDTH];
        *region = make_entries(world, shapes, count, few);
        return insert_each(&set->tree, &world->host, few, count);
    }
    bool rebuilds = count >= set->ids.live / 4;
    int32_t total = rebuilds ? count + set->ids.live : count;
    tree_entry *entries = cas_allocate(&world->host, (size_t)total, sizeof *entries);
    if (!entries) {
        return CAS_ERROR_MEMORY;
    }
    *region = make_entries(world, shapes, count, entries);
    for (int32_t index = 0; count < total; index++) {
        if (slot_in_use(&set->ids, index)) {
            entries[count++] = entry_at(set, index);
        }
    }
    cas_status status = (rebuilds ? cas_tree_build : insert_each)(&set->tree, &world->host, entries, total);
    cas_release(&world->host, entries, (size_t)total, sizeof *entries);
    return status;
}

static cas_status prepare_additions(cas_world *world, const cas_shape *shapes, int32_t count) {
    collider_set *set = &world->set;
    CAS_TRY(check_array(shapes, count));
    if (count > CAS_MAX_COLLIDERS - set->ids.live) {
        return CAS_ERROR_LIMIT;
    }
    int32_t box_count = 0;
    for (int32_t i = 0; i < count; i++) {
        CAS_TRY(check_shape(&shapes[i]));
        box_count += shapes[i].kind == CAS_SHAPE_BOX;
    }
    if (set->ids.live + count > set->capacity) {
        CAS_TRY(cas_colliders_reserve(set, &world->host, next_capacity(set->capacity, set->ids.live + count)));
    }
    return cas_boxes_reserve(&set->boxes, &world->host, box_count);
}

cas_status cas_world_add_colliders(cas_world *world, const cas_collider_def *def, const cas_shape *shapes,
                                   int32_t count, cas_collider_id *ids) {
    if (!world) {
        return CAS_ERROR_NULL;
    }
    cas_collider_def own;
    bounds region;
    CAS_TRY(read_def(&own, def));
    CAS_TRY(prepare_additions(world, shapes, count));
    CAS_TRY(plant(world, shapes, count, &region));

    collider_set *set = &world->set;
    bool moves = is_moving(v3_flush(own.velocity));
    for (int32_t i = 0; i < count; i++) {
        int32_t index = cas_slots_take(&set->ids);
        set->ids.slots[index].link = TREE_NONE;
        store_box(set, index, &shapes[i]);
        set->colliders[index] = (collider){.user_data = own.user_data};
        set_layers(set, index, own.layers);
        if (moves) {
            cas_set_velocity(world, index, own.velocity);
        }
        if (ids) {
            ids[i] = id_at(set, index);
        }
    }
    if (count > 0) {
        cas_note_change(world, region);
    }
    return CAS_OK;
}

cas_status cas_collider_add(cas_world *world, const cas_collider_def *def, cas_shape shape, cas_collider_id *id) {
    return cas_world_add_colliders(world, def, &shape, 1, id);
}

static void note_change_at(cas_world *world, int32_t index) {
    tree_entry entry = entry_at(&world->set, index);
    cas_note_change(world, entry_bounds(&entry));
}

cas_status cas_collider_remove(cas_world *world, cas_collider_id id) {
    CAS_TRY(check_id(world, id));
    int32_t index = (int32_t)id.index;
    note_change_at(world, index);
    cas_set_velocity(world, index, (cas_vec3){0});
    store_box(&world->set, index, NULL);
    cas_tree_remove(&world->set.tree, index);
    cas_slots_give_back(&world->set.ids, index);
    return CAS_OK;
}

static bool same_point(cas_vec3 a, cas_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static bool has_shape(const collider_set *set, int32_t index, const cas_shape *shape) {
    cas_shape old = shape_at(set, index);
    if (old.kind != shape->kind || !same_point(old.a, shape->a)) {
        return false;
    }
    if (old.kind != CAS_SHAPE_SPHERE && !same_point(old.b, shape->b)) {
        return false;
    }
    if (old.kind == CAS_SHAPE_BOX) {
        return old.rotation.x == shape->rotation.x && old.rotation.y == shape->rotation.y &&
               old.rotation.z == shape->rotation.z && old.rotation.w == shape->rotation.w;
    }
    return old.kind == CAS_SHAPE_AABB || old.radius == shape->radius;
}

static void move_entry(cas_world *world, int32_t index, const cas_shape *shape) {
    tree_entry entry = entry_of_shape(shape, index, world->axes);
    tree_move(&world->set.tree, &entry);
}

// A game that mirrors every body in every frame changes nothing by those that stand still. Unless `deferral` is
// zero, a collider that moves on gets that mark in place of its new entry.
static void move_collider(cas_world *world, int32_t index, const cas_shape *shape, const cas_vec3 *velocity,
                          int32_t deferral) {
    collider_set *set = &world->set;
    bool stood = !is_moving(set->colliders[index].velocity);
    bool stands = stood;
    if (velocity && !same_point(*velocity, set->colliders[index].velocity)) {
        cas_set_velocity(world, index, *velocity);
        stands = !is_moving(set->colliders[index].velocity);
    }
    if (stood && stands && has_shape(set, index, shape)) {
        return;
    }
    if (stood) {
        note_change_at(world, index);
    }
    store_box(set, index, shape);
    set->deferred[index] = stands ? 0 : deferral;
    if (!set->deferred[index]) {
        move_entry(world, index, shape);
    }
    if (stands) {
        note_change_at(world, index);
    }
}

// Stores the deferred shapes that stay within the box of a leaf.
static void sweep_leaf(cas_world *world, int32_t node, const cas_shape *shapes) {
    collider_set *set = &world->set;
    tree_node *leaf = &set->tree.nodes[node];
    bounds home = bounds_of_node(&set->tree, node);
    for (int32_t lane = 0, count = set->tree.links[node].count; lane < count; lane++) {
        int32_t index = ref_index(leaf->ref[lane]);
        if (set->deferred[index]) {
            tree_entry entry = entry_of_shape(&shapes[set->deferred[index] - 1], index, world->axes);
            bounds box = entry_bounds(&entry);
            if (bounds_contain(&home, &box)) {
                node_set_entry(leaf, lane, &entry);
                set->deferred[index] = 0;
            }
        }
    }
}

// An entry is spread over eight cache lines. Going leaf by leaf fetches them once, and not once for each collider.
static void sweep_leaves(cas_world *world, const cas_collider_id *ids, const cas_shape *shapes, int32_t count) {
    collider_set *set = &world->set;
    for (int32_t node = 0, last = set->tree.node_capacity - 1; node <= last; node++) {
        prefetch_node(&set->tree.nodes[mini(node + 2 * SWEEP_LEAD, last)]);
        int32_t next = mini(node + SWEEP_LEAD, last);
        if (set->tree.links[next].height == 0) {
            prefetch_node(&set->tree.nodes[maxi(set->tree.links[next].parent, 0) / TREE_WIDTH]);
            for (int32_t lane = 0; lane < TREE_WIDTH; lane++) {
                const cas_shape *shape =
                    &shapes[maxi(set->deferred[ref_index(set->tree.nodes[next].ref[lane])] - 1, 0)];
                prefetch(&shape->kind);
                prefetch(&shape->radius);
            }
        }
        if (set->tree.links[node].height == 0) {
            sweep_leaf(world, node, shapes);
        }
    }
    // Those that leave their leaves come last, because they rearrange the tree.
    for (int32_t i = 0; i < count; i++) {
        if (set->deferred[ids[i].index] == i + 1) {
            set->deferred[ids[i].index] = 0;
            move_entry(world, (int32_t)ids[i].index, &shapes[i]);
        }
    }
}

cas_status cas_world_move_colliders(cas_world *world, const cas_collider_id *ids, const cas_shape *shapes,
                                    const cas_vec3 *velocities, int32_t count) {
    if (!world) {
        return CAS_ERROR_NULL;
    }
    CAS_TRY(check_array(ids, count));
    CAS_TRY(check_array(shapes, count));
    int32_t new_boxes = 0;
    for (int32_t i = 0; i < count; i++) {
        CAS_TRY(check_id(world, ids[i]));
        CAS_TRY(check_shape(&shapes[i]));
        CAS_TRY(velocities ? check_point(velocities[i]) : CAS_OK);
        new_boxes += shapes[i].kind == CAS_SHAPE_BOX && world->set.ids.slots[ids[i].index].link == TREE_NONE;
        prefetch(&world->set.colliders[ids[i].index]);
    }
    CAS_TRY(cas_boxes_reserve(&world->set.boxes, &world->host, mini(new_boxes, world->set.ids.live)));

    const box_tree *tree = &world->set.tree;
    bool sweeps = mini(count, world->speeds.moving) / SWEEP_MOVES >= tree->node_capacity;
    bool prefetches = !sweeps && tree->node_capacity > CACHED_NODES;
    for (int32_t i = 0; i < count; i++) {
        if (prefetches && i + PREFETCH_DISTANCE < count) {
            prefetch_node(&tree->nodes[(uint32_t)tree->places[ids[i + PREFETCH_DISTANCE].index] / TREE_WIDTH]);
        }
        move_collider(world, (int32_t)ids[i].index, &shapes[i], velocities ? &velocities[i] : NULL, sweeps ? i + 1 : 0);
    }
    if (sweeps) {
        sweep_leaves(world, ids, shapes, count);
    }
    cas_review_speeds(world, count > 0 ? 1 + count / MOVES_PER_REVIEW : 0);
    return CAS_OK;
}

cas_status cas_collider_move(cas_world *world, cas_collider_id id, cas_shape shape, cas_vec3 velocity) {
    return cas_world_move_colliders(world, &id, &shape, &velocity, 1);
}

cas_status cas_collider_get_shape(const cas_world *world, cas_collider_id id, cas_shape *shape) {
    CAS_TRY(shape ? check_id(world, id) : CAS_ERROR_NULL);
    *shape = shape_at(&world->set, (int32_t)id.index);
    return CAS_OK;
}

cas_status cas_collider_get_def(const cas_world *world, cas_collider_id id, cas_collider_def *def, size_t size) {
    CAS_TRY(check_id(world, id));
    const collider *stored = &world->set.colliders[id.index];
    cas_collider_def own = {sizeof own, stored->layers, stored->user_data, stored->velocity, 0};
    return cas_def_write(def, size, &own, FIRST_DEF_SIZE, sizeof own);
}

cas_status cas_collider_set_def(cas_world *world, cas_collider_id id, const cas_collider_def *def) {
    cas_collider_def own;
    CAS_TRY(def ? check_id(world, id) : CAS_ERROR_NULL);
    CAS_TRY(read_def(&own, def));
    int32_t index = (int32_t)id.index;
    collider *stored = &world->set.colliders[index];
    bool stood = !is_moving(stored->velocity);
    cas_set_velocity(world, index, own.velocity);
    bool stands = !is_moving(stored->velocity);
    if (stood != stands || (stands && stored->layers != own.layers)) {
        note_change_at(world, index);
    }
    cas_review_speeds(world, 1);
    set_layers(&world->set, index, own.layers);
    stored->user_data = own.user_data;
    return CAS_OK;
}

static cas_shape shifted_shape(const collider_set *set, int32_t index, cas_vec3 offset) {
    cas_shape shape = shape_at(set, index);
    shape.a = v3_add(shape.a, offset);
    if (shape.kind == CAS_SHAPE_AABB || shape.kind == CAS_SHAPE_CAPSULE) {
        shape.b = v3_add(shape.b, offset);
    }
    return shape;
}

cas_status cas_world_shift(cas_world *world, cas_vec3 offset) {
    CAS_TRY(world ? check_vec3(offset) : CAS_ERROR_NULL);
    collider_set *set = &world->set;
    for (int32_t index = 0; index < set->ids.count; index++) {
        if (slot_in_use(&set->ids, index)) {
            cas_shape shape = shifted_shape(set, index, offset);
            CAS_TRY(check_shape(&shape));
        }
    }
    for (int32_t index = 0; index < set->ids.count; index++) {
        if (slot_in_use(&set->ids, index)) {
            cas_shape shape = shifted_shape(set, index, offset);
            tree_entry entry = entry_of_shape(&shape, index, world->axes);
            store_box(set, index, &shape);
            tree_set_entry(&set->tree, set->tree.places[index], &entry);
        }
    }
    cas_tree_refit(&set->tree);
    cas_note_change(world, (bounds){{-FLT_MAX, -FLT_MAX, -FLT_MAX}, {FLT_MAX, FLT_MAX, FLT_MAX}});
    return CAS_OK;
}
