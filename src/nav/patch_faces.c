// The first stage of building a patch: collects the faces, and sorts them into cells.
#include "nav/patch_builder.h"

#define ROUNDNESS 0.04f // In cells: how closely faces follow a sphere or capsule.

enum { FACE_EFFORT = 10, BINNED_PER_EFFORT = 2 };

static void find_sides(bounded_face *one) {
    one->bounds = empty_rectangle();
    for (int32_t i = 0; i < 3; i++) {
        vec2 from = one->is.corners[i];
        vec2 to = one->is.corners[(i + 1) % 3];
        one->inward[i] = v2_left(v2_unit_or(v2_sub(to, from), (vec2){0.0f, 0.0f}));
        one->offset[i] = v2_dot(one->inward[i], v2_dot(from, from) < v2_dot(to, to) ? from : to);
        one->bounds = rectangle_union(one->bounds, square_round(from, 0.0f));
    }
}

static void keep_face(void *context, const face *found, cas_collider_id collider, vec2 velocity) {
    patch_builder *builder = context;
    if (!v2_equal(velocity, (vec2){0.0f, 0.0f})) {
        return;
    }
    bool goes_on = builder->run_count > 0 && builder->runs[builder->run_count - 1].collider == collider.index;
    if (builder->face_count == MAX_FACES || (!goes_on && builder->run_count == MAX_COLLIDER_RUNS)) {
        builder->overflowed = true;
        return;
    }
    if (!goes_on) {
        builder->runs[builder->run_count++] = (face_run){collider.index, builder->face_count, 0};
    }
    builder->runs[builder->run_count - 1].count++;
    builder->faces[builder->face_count].is = *found;
    builder->faces[builder->face_count].listed = false;
    find_sides(&builder->faces[builder->face_count++]);
}

// The order in which colliders are found depends on the world's history, which a patch must not.
static void sort_runs(patch_builder *builder) {
    for (int32_t sorted = 1; sorted < builder->run_count; sorted++) {
        face_run next = builder->runs[sorted];
        int32_t at = sorted;
        for (; at > 0 && builder->runs[at - 1].collider > next.collider; at--) {
            builder->runs[at] = builder->runs[at - 1];
        }
        builder->runs[at] = next;
    }
}

// The cell that holds a coordinate, from -1 to GRID_CELLS.
static int32_t cell_number(float coordinate, float cells_per_unit) {
    return (int32_t)clampf(coordinate * cells_per_unit + (PATCH_BORDER + 1), 0.0f, GRID_CELLS + 1) - 1;
}

// The least and greatest x of the part of a face between two values of y.
static vec2 span_in_row(const face *one, float bottom, float top) {
    vec2 span = {FLT_MAX, -FLT_MAX};
    for (int32_t i = 0; i < 3; i++) {
        vec2 from = one->corners[i];
        vec2 to = one->corners[(i + 1) % 3];
        if (maxf(from.y, to.y) < bottom || minf(from.y, to.y) > top) {
            continue;
        }
        float first = from.x;
        float last = to.x;
        if (from.y != to.y) {
            float slant = (to.x - from.x) / (to.y - from.y);
            first += slant * (clampf(from.y, bottom, top) - from.y);
            last += slant * (clampf(to.y, bottom, top) - to.y);
        }
        span = (vec2){minf(span.x, minf(first, last)), maxf(span.y, maxf(first, last))};
    }
    return span;
}

// Finds the cells of each row that a face touches, and counts it in those. The faces are then filed by a counting sort.
static void count_face(patch_builder *builder, int32_t index) {
    const bounded_face *one = &builder->faces[index];
    float cell = builder->head.key.body.cell;
    float scale = 1.0f / cell;
    float rim = (one->is.walkable ? OVERHANG + 0.05f : 0.05f) * cell;
    int32_t first_row = maxi(cell_number(one->bounds.low.y - rim, scale), 0);
    int32_t last_row = mini(cell_number(one->bounds.high.y + rim, scale), GRID_CELLS - 1);
    vec2 span = {one->bounds.low.x, one->bounds.high.x};
    bool small = last_row - first_row < 2 || span.y - span.x < cell;
    for (int32_t row = first_row; row <= last_row && !builder->overflowed; row++) {
        float bottom = grid_point(builder, 0, row).y;
        span = small ? span : span_in_row(&one->is, bottom - rim, bottom + cell + rim);
        int32_t first = row * GRID_CELLS + maxi(cell_number(span.x - rim, scale), 0);
        int32_t last = row * GRID_CELLS + mini(cell_number(span.y + rim, scale), GRID_CELLS - 1);
        for (int32_t at = first; at <= last; at++) {
            builder->first_binned[at + 2]++;
        }
        builder->spans[builder->span_count] = (face_span){(uint16_t)index, (int16_t)first, (int16_t)last};
        builder->span_count += first <= last;
        builder->overflowed = builder->span_count == MAX_BINNED;
    }
}

static void count_faces(patch_builder *builder, bool upright) {
    for (const face_run *run = builder->runs; run < builder->runs + builder->run_count; run++) {
        for (int32_t index = run->first; index < run->first + run->count; index++) {
            if (builder->faces[index].is.upright == upright) {
                count_face(builder, index);
            }
        }
    }
}

void cas_patch_gather_faces(patch_builder *builder, const cas_world *world) {
    const patch_key *key = &builder->head.key;
    ground_rectangle area = patch_reach(key);
    builder->face_count = 0;
    builder->run_count = 0;
    cas_visit_faces(
        world, &(footprint_query){area.low, area.high, -4.0f * CAS_MAX_LENGTH, 4.0f * CAS_MAX_LENGTH, key->body.mask},
        &(face_search){patch_origin(key), key->body.steepest, ROUNDNESS * key->body.cell, keep_face, NULL, builder,
                       -FLT_MAX});
    builder->effort += (builder->overflowed ? MAX_FACES : builder->face_count) * FACE_EFFORT;
    if (builder->overflowed) {
        return;
    }
    sort_runs(builder);

    enum { LAST = GRID_CELLS * GRID_CELLS + 1 };
    memset(builder->first_binned, 0, sizeof builder->first_binned);
    builder->span_count = 0;
    count_faces(builder, false);
    count_faces(builder, true);
    for (int32_t cell = 1; cell <= LAST; cell++) {
        builder->first_binned[cell] += builder->first_binned[cell - 1];
    }
    builder->effort += builder->first_binned[LAST] / BINNED_PER_EFFORT;
    builder->overflowed = builder->overflowed || builder->first_binned[LAST] > MAX_BINNED;
    for (const face_span *span = builder->spans; span < builder->spans + builder->span_count && !builder->overflowed;
         span++) {
        for (int32_t cell = span->first; cell <= span->last; cell++) {
            builder->binned[builder->first_binned[cell + 1]++] = span->face;
        }
    }
}
