// A crowd's life: making it, growing it, shifting it and freeing it.
#include "roam/crowd/crowd.h"

#include "base/cache.h"

#define FIRST_SIZE CAS_SIZE_THROUGH(cas_crowd_def, cast_budget)
#define MIN_SEARCH_NODES 64
#define QUICK_SHARE 32 // A quick queue's pool is one part in this many.

static cas_crowd_def default_def(void) {
    return (cas_crowd_def){.size = sizeof(cas_crowd_def),
                           .search_nodes = 32768,
                           .search_budget = 200,
                           .search_budget_per_agent = 0.1f,
                           .cast_budget = 4096};
}

cas_status cas_crowd_def_init(cas_crowd_def *def, size_t size) {
    cas_crowd_def defaults = default_def();
    return cas_def_write(def, size, &defaults, FIRST_SIZE, sizeof defaults);
}

static cas_status read_def(cas_crowd_def *own, const cas_crowd_def *def, cas_error *error) {
    const int32_t most_work = 1000000000;
    *own = default_def();
    CAS_TRY(cas_def_read(own, def, FIRST_SIZE, error));
    CAS_TRY(cas_check_integer(error, "capacity", own->capacity, 0, CAS_MAX_CHARACTERS));
    CAS_TRY(cas_check_integer(error, "search_nodes", own->search_nodes, MIN_SEARCH_NODES, CAS_MAX_SEARCH_NODES));
    CAS_TRY(cas_check_integer(error, "search_budget", own->search_budget, 1, most_work));
    CAS_TRY(cas_check_integer(error, "cast_budget", own->cast_budget, 1, most_work));
    return cas_check_field(error, "search_budget_per_agent", own->search_budget_per_agent, 0.0f, 1000.0f,
                           "from 0 to 1000");
}

// Kernels read up to a vector past the last body's numbers, and point as far past the last body.
static size_t block_size(int32_t capacity) {
    size_t each = sizeof(agent) + sizeof(body) + 2 * sizeof(int32_t) + 3 * sizeof(float) + 2 * sizeof(uint8_t);
    return CACHE_LINE + (size_t)capacity * each + sizeof(int32_t) + FAN_WIDTH * sizeof(body);
}

// The most strictly aligned arrays come first.
static void lay_out(cas_crowd *crowd, crowd_block block) {
    crowd->block = block;
    crowd->grid.bodies = align_to_line(block.memory);
    crowd->agents = (void *)(crowd->grid.bodies + block.capacity);
    crowd->grid.places = (void *)(crowd->agents + block.capacity);
    crowd->grid.starts = crowd->grid.places + block.capacity;
    crowd->grid.x = (void *)(crowd->grid.starts + block.capacity + 1);
    crowd->grid.y = crowd->grid.x + block.capacity;
    crowd->grid.reaches = crowd->grid.y + block.capacity;
    crowd->events = (void *)(crowd->grid.reaches + block.capacity + FAN_WIDTH);
    crowd->waiting = crowd->events + block.capacity;
}

cas_status cas_crowd_reserve(cas_crowd *crowd, int32_t capacity) {
    if (capacity <= crowd->block.capacity) {
        return CAS_OK;
    }
    CAS_TRY(cas_slots_reserve(&crowd->slots, crowd->host, capacity));
    void *memory = cas_allocate(crowd->host, block_size(capacity), 1);
    if (!memory) {
        return CAS_ERROR_MEMORY;
    }
    const cas_crowd old = *crowd;
    lay_out(crowd, (crowd_block){memory, capacity});
    if (old.block.memory) {
        size_t count = (size_t)old.block.capacity;
        memcpy(crowd->agents, old.agents, count * sizeof *old.agents);
        memcpy(crowd->events, old.events, count);
        cas_release(crowd->host, old.block.memory, block_size(old.block.capacity), 1);
    }
    return CAS_OK;
}

void cas_crowd_release_agents(cas_crowd *crowd) {
    for (int32_t index = 0; index < crowd->block.capacity; index++) {
        cas_goal_release_route(&crowd->agents[index].goal, crowd->host);
    }
    cas_release(crowd->host, crowd->block.memory, block_size(crowd->block.capacity), 1);
    cas_slots_destroy(&crowd->slots, crowd->host);
}

void cas_crowd_run(const cas_crowd *crowd, cas_task_fn *task, void *context, int32_t count) {
    if (cas_world_has_cast(crowd->world) && !cas_world_casts_on_any_thread(crowd->world)) {
        for (int32_t index = 0; index < count; index++) {
            task(context, index);
        }
    } else {
        cas_run_tasks(crowd->host, task, context, count);
    }
}

static cas_status create_search(search *one, const cas_host *host, int32_t capacity) {
    size_t count = (size_t)capacity;
    one->capacity = capacity;
    one->nodes = cas_allocate(host, count, sizeof *one->nodes);
    one->heap = cas_allocate(host, count, sizeof *one->heap);
    one->table = cas_allocate(host, 2 * count, sizeof *one->table);
    return one->nodes && one->heap && one->table ? CAS_OK : CAS_ERROR_MEMORY;
}

static void destroy_search(search *one, const cas_host *host) {
    size_t count = (size_t)one->capacity;
    cas_release(host, one->nodes, count, sizeof *one->nodes);
    cas_release(host, one->heap, count, sizeof *one->heap);
    cas_release(host, one->table, 2 * count, sizeof *one->table);
}

static cas_status create_parts(cas_crowd *crowd) {
    int32_t nodes = crowd->def.search_nodes;
    for (int32_t queue = 0; queue < QUICK_QUEUES; queue++) {
        CAS_TRY(create_search(&crowd->searches[queue], crowd->host, maxi(nodes / QUICK_SHARE, MIN_SEARCH_NODES)));
    }
    CAS_TRY(create_search(&crowd->searches[DEEP_QUEUE], crowd->host, nodes));
    CAS_TRY(cas_crowd_reserve(crowd, maxi(crowd->def.capacity, 1)));
    return cas_brain_load_builtin(crowd->host, "default", &crowd->default_brain, NULL);
}

cas_status cas_crowd_create(const cas_world *world, const cas_crowd_def *def, cas_crowd **crowd, cas_error *error) {
    CAS_TRY(blame(error, world && crowd ? CAS_OK : CAS_ERROR_NULL, world ? "crowd" : "world"));
    cas_crowd_def own;
    CAS_TRY(read_def(&own, def, error));
    const cas_host *host = cas_world_host(world);
    cas_crowd *made = cas_allocate(host, 1, sizeof *made);
    if (!made) {
        return blame(error, CAS_ERROR_MEMORY, "crowd");
    }
    made->world = world;
    made->host = host;
    made->axes = cas_world_axes(world);
    made->def = own;
    made->grid.shape = (grid_shape){1.0f, 1, 1};
    cas_status status = create_parts(made);
    if (status != CAS_OK) {
        cas_crowd_destroy(made);
        return blame(error, status, "crowd");
    }
    *crowd = made;
    return CAS_OK;
}

void cas_crowd_destroy(cas_crowd *crowd) {
    if (!crowd) {
        return;
    }
    cas_crowd_release_agents(crowd);
    for (int32_t queue = 0; queue < QUEUE_COUNT; queue++) {
        destroy_search(&crowd->searches[queue], crowd->host);
    }
    cas_brain_destroy(crowd->default_brain);
    cas_release(crowd->host, crowd, 1, sizeof *crowd);
}

static void shift_places(place *places, int32_t count, place offset) {
    for (place *one = places; one < places + count; one++) {
        one->at = v2_flush(within_limits(v2_add(one->at, offset.at)));
        one->height = flush_tiny(clampf(one->height + offset.height, -CAS_MAX_LENGTH, CAS_MAX_LENGTH));
    }
}

static void shift_agent(agent *self, place offset) {
    shift_places(&self->vehicle.motion.here, 1, offset);
    shift_places(&self->goal.target, 1, offset);
    shift_places(&self->goal.point, 1, offset);
    shift_places(self->goal.path.corners, self->goal.path.corner_count, offset);
    if (self->goal.route) {
        shift_places(self->goal.route, self->goal.route_count, offset);
    }
    self->steer.aim = within_limits(v2_add(self->steer.aim, offset.at));
    self->goal.path.planned_for = within_limits(v2_add(self->goal.path.planned_for, offset.at));
}

cas_status cas_crowd_shift(cas_crowd *crowd, cas_vec3 offset) {
    CAS_TRY(crowd ? check_vec3(offset) : CAS_ERROR_NULL);
    for (int32_t index = 0; index < crowd->slots.count; index++) {
        place here = crowd->agents[index].vehicle.motion.here;
        if (slot_in_use(&crowd->slots, index)) {
            CAS_TRY(check_vec3(v3_add(axes_point(crowd->axes, here.at, here.height), offset)));
        }
    }
    for (int32_t index = 0; index < crowd->slots.count; index++) {
        if (slot_in_use(&crowd->slots, index)) {
            shift_agent(&crowd->agents[index], place_of(crowd->axes, offset));
        }
    }
    // Cells are counted from the start, so they stay as they are.
    for (search *one = crowd->searches; one < crowd->searches + QUEUE_COUNT; one++) {
        place shift = place_of(crowd->axes, offset);
        shift_places(&one->now.start, 1, shift);
        shift_places(&one->now.goal, 1, shift);
        shift_places(one->now.corners, one->now.corner_count, shift);
        for (int32_t node = 0; node < one->now.node_count; node++) {
            shift_places(&one->nodes[node].where, 1, shift);
        }
    }
    return CAS_OK;
}
