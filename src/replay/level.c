// Records what is taken once, at the first frame: the triangles of meshes that stand still, links and areas.
#include "replay/recording.h"
#include "replay/vec3.h"

#include <stdlib.h>

#define WIDEST_REACH 1e7f // Units. From here, the part of a level that is kept shrinks until it fits.

enum { MAX_LEVEL_TRIANGLES = 500000 }; // About 12 MB.

static bool is_level(const cas_replay *replay, cas_collider_id id) {
    const cas_world *world = replay->contact_check.world;
    const cas_mesh *mesh = NULL;
    cas_transform transform;
    cas_collider_def def;
    return cas_collider_get_mesh(world, id, &mesh, &transform) == CAS_OK && mesh &&
           cas_collider_get_def(world, id, &def, sizeof def) == CAS_OK && !(def.layers & replay->hidden_layers) &&
           dot(def.velocity, def.velocity) == 0;
}

static int64_t count_triangles(const cas_replay *replay, const cas_shape *region) {
    int64_t total = 0;
    for (int32_t i = 0; i < replay->scenery.id_count; i++) {
        int32_t count = 0;
        if (is_level(replay, replay->scenery.ids[i])) {
            cas_collider_find_triangles(replay->contact_check.world, replay->scenery.ids[i], region, NULL, 0, &count);
        }
        total += count;
    }
    return total;
}

// A ball round the first character.
static cas_shape region_that_fits(const cas_replay *replay) {
    const replay_contact_check *check = &replay->contact_check;
    cas_shape region = cas_shape_sphere(check->count > 0 ? check->bodies[0].position : (cas_vec3){0}, WIDEST_REACH);
    while (region.radius * WIDEST_REACH > 1 && count_triangles(replay, &region) > MAX_LEVEL_TRIANGLES) {
        region.radius *= region.radius > WIDEST_REACH / 100 ? 0.1f : 0.7f;
    }
    return region;
}

// Each corner is measured from the one before.
static cas_status put_mesh(const cas_replay *replay, cas_collider_id id, const cas_shape *region, replay_tape *tape) {
    const cas_world *world = replay->contact_check.world;
    int32_t count = 0;
    cas_collider_find_triangles(world, id, region, NULL, 0, &count);
    int32_t *triangles = calloc((size_t)count + 1, sizeof *triangles);
    if (!triangles) {
        return CAS_ERROR_MEMORY;
    }
    cas_collider_find_triangles(world, id, region, triangles, count, &count);
    replay_put(tape, id.index);
    replay_put(tape, count);
    plan_spot last = {0, 0, 0};
    for (int32_t i = 0; i < count; i++) {
        cas_vec3 corners[3] = {{0}};
        cas_collider_get_triangle(world, id, triangles[i], corners);
        for (int32_t k = 0; k < 3; k++) {
            plan_spot spot = replay_plan_spot(replay->plan, corners[k]);
            replay_put_spot(tape, (plan_spot){spot.x - last.x, spot.y - last.y, spot.z - last.z});
            last = spot;
        }
    }
    free(triangles);
    return CAS_OK;
}

static void put_links(const cas_replay *replay, replay_tape *tape) {
    const cas_world *world = replay->contact_check.world;
    int32_t count = 0;
    cas_world_list_links(world, NULL, 0, &count);
    cas_link_id *ids = calloc((size_t)count + 1, sizeof *ids);
    tape->failed |= !ids || cas_world_list_links(world, ids, count, &count) != CAS_OK;
    for (int32_t i = 0; ids && i < count; i++) {
        cas_link_def def = {0};
        cas_link_get_def(world, ids[i], &def, sizeof def);
        replay_put_spot(tape, replay_plan_spot(replay->plan, def.start));
        replay_put_spot(tape, replay_plan_spot(replay->plan, def.end));
        replay_put(tape, def.kind);
        replay_put(tape, (def.flags & CAS_LINK_ONE_WAY) != 0);
    }
    free(ids);
}

static void put_areas(const cas_replay *replay, replay_tape *tape) {
    const cas_world *world = replay->contact_check.world;
    int32_t count = 0;
    cas_world_list_areas(world, NULL, 0, &count);
    cas_area_id *ids = calloc((size_t)count + 1, sizeof *ids);
    tape->failed |= !ids || cas_world_list_areas(world, ids, count, &count) != CAS_OK;
    for (int32_t i = 0; ids && i < count; i++) {
        cas_area_def def = {0};
        cas_area_get_def(world, ids[i], &def, sizeof def);
        plan_outline outline = replay_plan_outline(replay->plan, &def.shape);
        plan_span heights = replay_plan_heights(replay->plan, &def.shape);
        replay_put_outline(tape, &outline);
        replay_put(tape, heights.low);
        replay_put(tape, heights.high);
        replay_put(tape, REPLAY_MILLI * (double)def.cost);
        replay_put(tape, REPLAY_MILLI * (double)def.speed_scale);
    }
    free(ids);
}

cas_status replay_record_level(cas_replay *replay) {
    replay_scenery *scenery = &replay->scenery;
    cas_shape region = region_that_fits(replay);
    cas_status status = CAS_OK;
    for (int32_t i = 0; status == CAS_OK && i < scenery->id_count; i++) {
        if (is_level(replay, scenery->ids[i])) {
            status = put_mesh(replay, scenery->ids[i], &region, &scenery->meshes);
        }
    }
    put_links(replay, &scenery->links);
    put_areas(replay, &scenery->areas);
    return scenery->meshes.failed || scenery->links.failed || scenery->areas.failed ? CAS_ERROR_MEMORY : status;
}
