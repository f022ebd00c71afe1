// A body's underside is a cone, with its tip at the feet, and it rests on the highest walkable face that the cone can
// touch. No walkable slope is steeper than the cone, so on those the feet are exactly on the ground. Over a stair or a
// kerb they rise and fall in straight lines from edge to edge, and they do not drop into cracks.
#include "nav/ground_support.h"

#include "nav/faces.h"

#define FOLLOW_STRIDE 0.5f // In radii.
#define HANGING 0.25f      // In radii: a centre that is this far from what the body rests on is over no mere crack.
#define FAR_RADII 500.0f   // How far above and below a place its ground is looked for.
#define CEILING 0.7f       // In heights: what lies above this is over the body's head, and not under its feet.

enum { MAX_FOLLOW_STRIDES = 400, UNDERSIDE_RINGS = 3 };

typedef struct support_job {
    int32_t axes;
    vec2 center;
    float radius;
    float cone;     // Rise over run.
    float steepest; // The same, of the ground.
    float lowest;   // The feet may sink to this,
    float highest;  // on ground that is no higher than this where the cone touches it.
    float overhead; // What is higher than this is a ceiling.
    float ceiling;  // The lowest over the disc.
    float feet;     // So far, or -FLT_MAX.
    float below;    // The ground under the centre, or -FLT_MAX,
    float beside;   // and the highest that is only a crack's width from there.
    uint32_t collider;
    ground_contact contact;
} support_job;

// The part of a face's side that is within the disc. It is measured from the side's nearest approach to the centre.
typedef struct chord {
    float distance; // Of its line from the centre. It is positive if the centre is on the face's side.
    float from;
    float to;
    float height; // At the nearest approach,
    float slope;  // and its rise over run.
} chord;

static chord chord_of(const face *one, int32_t side, float radius) {
    int32_t next = (side + 1) % 3;
    vec2 span = v2_sub(one->corners[next], one->corners[side]);
    float length = v2_length(span);
    if (length <= CAS_TINY) {
        return (chord){.distance = -FLT_MAX, .from = 1.0f};
    }
    vec2 along = v2_scale(span, 1.0f / length);
    chord made = {.distance = v2_cross(one->corners[side], along), .from = 1.0f};
    if (fabsf(made.distance) <= radius) {
        float start = v2_dot(one->corners[side], along);
        float half = sqrtf((radius - made.distance) * (radius + made.distance));
        made.from = maxf(start, -half);
        made.to = minf(start + length, half);
        made.slope = (one->heights[next] - one->heights[side]) / length;
        made.height = one->heights[side] - made.slope * start;
    }
    return made;
}

// Colliders come in any order, so ties go by their indices.
static void offer_ground(support_job *job, float height, float distance, ground_contact contact, uint32_t collider) {
    float feet = height - job->cone * distance;
    job->below = distance == 0.0f && height <= job->highest ? maxf(job->below, height) : job->below;
    job->beside = distance <= HANGING * job->radius && height <= job->highest ? maxf(job->beside, height) : job->beside;
    if (height <= job->highest && feet >= job->lowest &&
        (feet > job->feet || (feet == job->feet && collider < job->collider))) {
        job->feet = feet;
        job->contact = contact;
        job->collider = collider;
    }
}

static void rest_on_side(support_job *job, chord side, ground_contact contact, uint32_t collider) {
    float steeper = job->cone * job->cone - side.slope * side.slope;
    float best = steeper > CAS_TINY ? side.slope * fabsf(side.distance) / sqrtf(steeper) : side.slope * FLT_MAX / 8;
    best = clampf(best, side.from, side.to);
    offer_ground(job, side.height + side.slope * best, v2_length(v2_flush((vec2){best, side.distance})), contact,
                 collider);
}

static void take_face(void *context, const face *one, cas_collider_id collider, vec2 velocity) {
    support_job *job = context;
    bool may_hang = one->high > job->overhead && one->low < job->ceiling;
    if (!may_hang && (!one->walkable || one->high < job->below)) {
        return;
    }
    const vec2 *corners = one->corners;
    bool under_center = !one->upright && minf(minf(v2_cross(corners[0], corners[1]), v2_cross(corners[1], corners[2])),
                                              v2_cross(corners[2], corners[0])) >= 0.0f;
    ground_contact contact = {one->gradient, v2_flush(velocity)};
    float lowest = under_center ? maxf(one->base - job->radius * v2_length(one->gradient), one->low) : FLT_MAX;
    if (under_center && one->walkable) {
        offer_ground(job, one->base, 0.0f, contact, collider.index);
    }
    for (int32_t i = 0; i < 3 && (may_hang || !under_center); i++) {
        chord side = chord_of(one, i, job->radius);
        if (side.from <= side.to) {
            lowest = minf(lowest, side.height + minf(side.slope * side.from, side.slope * side.to));
            if (one->walkable && !under_center) {
                rest_on_side(job, side, contact, collider.index);
            }
        }
    }
    job->ceiling = lowest > job->overhead ? minf(job->ceiling, lowest) : job->ceiling;
}

// A sphere or capsule has no edges, so only what is under the centre counts.
static void take_round(void *context, const cas_shape *shape, cas_collider_id collider, vec2 velocity) {
    support_job *job = context;
    cas_ray ray = {axes_point(job->axes, job->center, job->highest), axes_point(job->axes, (vec2){0.0f, 0.0f}, -1.0f),
                   job->highest - job->lowest, 0.0f};
    cas_hit hit;
    if (cas_shape_cast(shape, &ray, 0, &hit) != CAS_OK || hit.kind != CAS_HIT_SURFACE) {
        return;
    }
    vec2 lean = v2_flush(axes_ground(job->axes, hit.normal));
    float up = axes_height(job->axes, hit.normal);
    if (v2_length(lean) <= job->steepest * up) {
        ground_contact contact = {v2_flush(v2_scale(lean, -1.0f / up)), v2_flush(velocity)};
        offer_ground(job, job->highest - hit.distance, 0.0f, contact, collider.index);
    }
}

// Returns false if the patches do not have the ground there.
static bool search_patches(const view *sight, place feet, const footprint_query *query, const face_search *search) {
    support_job *job = search->context;
    ground_outline outline;
    if (!cas_ground_open_under(sight, feet, query, &outline)) {
        return false;
    }
    near_triangle near[MAX_NEAR_TRIANGLES];
    int32_t count = CAS_PICK_KERNEL(cas_list_triangles, outline.simd)(&outline, feet.at, job->radius,
                                                                      (band){query->bottom, query->top}, near);
    if (count == MAX_NEAR_TRIANGLES) {
        return false;
    }
    // What may be under the centre goes first, since few others can then raise the feet.
    for (const near_triangle *one = near; one < near + count; one++) {
        if (one->distance == 0.0f && one->high > job->below) {
            cas_visit_triangle(one->is, one->base, search);
        }
    }
    for (const near_triangle *one = near; one < near + count; one++) {
        bool matters = one->high > job->overhead || one->high - job->cone * one->distance > job->feet ||
                       (one->distance <= HANGING * job->radius && one->high > job->beside);
        if (one->distance > 0.0f && matters) {
            cas_visit_triangle(one->is, one->base, search);
        }
    }
    return job->below >= outline.node - node_reach(&outline.body) && job->feet > -FLT_MAX;
}

// Puts feet that have come so far from that height on the colliders. Returns false if none is in reach.
static bool rest_on_colliders(view *sight, place *feet, ground_contact *contact, float run) {
    const cas_agent_def *def = sight->def;
    float steepest = sight->ground.steepest;
    float skin = skin_at(def, feet->at);
    float cone = cone_slope(def, steepest);
    float step = def->step_height + run * steepest + skin;
    // Stairs that are entered from the side are steeper than any slope, so the rim may meet the next step but one.
    float rim = step + def->radius * cone;
    float overhead = maxf(CEILING * def->height, def->step_height + (RIM_REACH * def->radius + run) * steepest);
    support_job job = {.axes = cas_world_axes(sight->level.world),
                       .center = feet->at,
                       .radius = def->radius,
                       .cone = cone,
                       .steepest = steepest,
                       .lowest = feet->height - def->max_drop - (def->radius + run) * cone - skin,
                       .highest = feet->height + minf(rim, maxf(CEILING * def->height, step)),
                       .overhead = feet->height + overhead,
                       .ceiling = FLT_MAX,
                       .feet = -FLT_MAX,
                       .below = -FLT_MAX,
                       .beside = -FLT_MAX};
    ground_rectangle area = square_round(feet->at, def->radius);
    footprint_query query = {area.low, area.high, job.lowest, job.highest + def->height, def->collider_mask};
    face_search search = {feet->at, steepest, 0.0f, take_face, take_round, &job, job.overhead};
    if (!search_patches(sight, *feet, &query, &search)) {
        cas_visit_faces(sight->level.world, &query, &search);
    }
    sight->work.visits++;
    if (job.feet == -FLT_MAX) {
        return false;
    }
    // The cone may lift the body above where the ground has headroom for it. It then sinks a little into the stairs.
    float most = job.ceiling - def->height;
    // Nor may one that is stepping off a ramp's side ride up along it, to where the drop is too deep.
    if (job.below > -FLT_MAX) {
        most = minf(most, job.beside + maxf(def->max_drop, def->step_height));
    }
    feet->height = flush_tiny(clampf(most, job.feet - def->step_height, job.feet));
    *contact = job.contact;
    return true;
}

// Whether an edge would be inside the body, were its feet at this place. Its underside is felt in rings.
static bool is_caught(view *sight, place feet) {
    const cas_agent_def *def = sight->def;
    bool caught = false;
    for (int32_t ring = UNDERSIDE_RINGS; ring > 0 && !caught; ring--) {
        vec2 normal;
        float radius = (1.0f - OVERLAP_DEPTH) * def->radius * (float)ring / UNDERSIDE_RINGS;
        float inner = radius - def->radius / UNDERSIDE_RINGS / 2;
        sight->origin = (place){feet.at, feet.height - (RIM_REACH * def->radius - inner) * steepest_slope(def)};
        caught = cas_view_distance(sight, feet.at, radius, &normal) < radius || cas_host_touches(sight, radius);
    }
    return caught;
}

// The host tells only of the ground under the centre. So the feet take a step no faster than they could a slope, and
// step down only as the body clears the edge.
static void rest_on_host(view *sight, place from, place *feet, ground_contact *contact, float most_run) {
    const cas_agent_def *def = sight->def;
    place ground = *feet;
    if (!cas_ground_probe(sight, from, &ground, &contact->gradient)) {
        return;
    }
    contact->velocity = sight->probed_velocity;
    float most_rise = most_run * cone_slope(def, steepest_slope(def));
    float sloping = v2_distance(from.at, feet->at) * v2_length(contact->gradient) + skin_at(def, feet->at);
    float lag = 0.9f * minf(def->step_height, def->max_drop);
    float eased = clampf(ground.height, from.height - most_rise, from.height + most_rise);
    place next = {feet->at, flush_tiny(clampf(eased, ground.height - lag, ground.height + lag))};
    if (from.height - ground.height <= sloping || !is_caught(sight, next)) {
        *feet = next;
    }
}

void cas_ground_follow(view *sight, place *feet, ground_contact *contact, vec2 to, float most_run) {
    vec2 start = feet->at;
    float distance = v2_distance(start, to);
    int32_t strides = 1 + (int32_t)minf(distance / (FOLLOW_STRIDE * sight->def->radius), MAX_FOLLOW_STRIDES);
    for (int32_t done = 1; done <= strides; done++) {
        place from = *feet;
        feet->at = done == strides ? to : v2_step(start, v2_sub(to, start), (float)done / (float)strides);
        if (sight->hosted) {
            rest_on_host(sight, from, feet, contact, most_run / (float)strides);
        } else {
            rest_on_colliders(sight, feet, contact, distance / (float)strides);
        }
    }
}

float cas_ground_near(view *sight, place where) {
    const cas_agent_def *def = sight->def;
    if (cas_ground_is_level_at(sight, &where)) {
        return where.height;
    }
    float far = FAR_RADII * def->radius;
    float tops[] = {where.height + 0.5f * def->height, where.height + far};
    for (size_t i = 0; i < sizeof tops / sizeof *tops; i++) {
        cas_hit hit = cas_ground_look_down(sight, where.at, tops[i], far, 0);
        bool found = hit.kind == CAS_HIT_SURFACE;
        float height = flush_tiny(tops[i] - hit.distance);
        // A ray can fall through a crack that the body stands on.
        if (i == 0 && (!found || height < where.height - def->height) &&
            rest_on_colliders(sight, &where, &(ground_contact){{0.0f, 0.0f}, {0.0f, 0.0f}}, 0.0f)) {
            return where.height;
        }
        if (found) {
            return height;
        }
    }
    return where.height;
}
