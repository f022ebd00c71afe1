// Searches of a mesh's BVH: for a box, for the triangle nearest to a point, and along a ray.
#define VF_AT_MOST_8 // MESH_WIDTH

#include "geometry/triangle_cast.h"
#include "world/descent_simd.h"
#include "world/entry_simd.h"

// A vector from the world's frame, turned into the mesh's but not yet scaled.
static inline cas_vec3 unrotate(const placed_mesh *placed, cas_vec3 vector) {
    return placed->is_moved ? vector : d3_round(direction_in_solid(&placed->frame, d3_from(vector)));
}

static inline cas_vec3 unrotate_point(const placed_mesh *placed, cas_vec3 point) {
    return placed->is_moved ? v3_sub(point, placed->transform.position)
                            : d3_round(point_in_solid(&placed->frame, d3_from(point)));
}

static inline cas_vec3 unscale(const placed_mesh *placed, cas_vec3 vector) {
    cas_vec3 scale = placed->transform.scale;
    return placed->is_moved ? vector : (cas_vec3){vector.x / scale.x, vector.y / scale.y, vector.z / scale.z};
}

// What culling allows for rounding, in the world's units, for a query whose coordinates are of this size.
static inline float slack_for(const placed_mesh *placed, float size) {
    return CULLING_SLACK * (size + placed->farthest) + CAS_TINY;
}

static inline wide_box child_boxes(const mesh_node *node, int32_t first) {
    return (wide_box){LOAD_WIDE3(node->planes[0], first), LOAD_WIDE3(node->planes[1], first)};
}

static inline wide_box triangle_boxes(const mesh_leaf *leaf, int32_t first) {
    wide3 a = LOAD_WIDE3(leaf->corners[0], first);
    wide3 b = LOAD_WIDE3(leaf->corners[1], first);
    wide3 c = LOAD_WIDE3(leaf->corners[2], first);
    return (wide_box){wide3_min(a, wide3_min(b, c)), wide3_max(a, wide3_max(b, c))};
}

static inline uint32_t filled_elements(uint32_t leaf_ref) {
    return (1u << triangles_in(leaf_ref)) - 1u;
}

// A box in the mesh's frame that holds what a box of the world has of the mesh.
static wide_box box_in_mesh(const placed_mesh *placed, const bounds *box) {
    bounds part = bounds_common(*box, placed->extent);
    cas_vec3 half = v3_scale(v3_sub(bounds_high(&part), bounds_low(&part)), 0.5f);
    cas_vec3 center = unscale(placed, unrotate_point(placed, v3_add(bounds_low(&part), half)));
    float reach[3];
    for (int32_t axis = 0; axis < 3; axis++) {
        reach[axis] = v3_dot(v3_abs(d3_round(placed->frame.axes[axis])), half) + slack_for(placed, 0.0f);
    }
    half = v3_abs(unscale(placed, (cas_vec3){reach[0], reach[1], reach[2]}));
    return (wide_box){wide3_set(v3_sub(center, half)), wide3_set(v3_add(center, half))};
}

static inline void add_triangles(const placed_mesh *placed, const bounds *box, const mesh_leaf *leaf, uint32_t elements,
                                 triangle_batch *batch) {
    for (; elements; elements &= elements - 1) {
        int32_t element = lowest_element(elements);
        place_corners(placed, leaf, element, batch->corners[batch->count]);
        batch->triangles[batch->count] = leaf->triangles[element];
        bounds own = triangle_bounds(batch->corners[batch->count]);
        batch->count += bounds_touch(&own, box);
    }
}

bool CAS_KERNEL(cas_search_mesh_box)(const placed_mesh *placed, const bounds *box, triangles_fn *visit, void *context) {
    if (!bounds_touch(box, &placed->extent)) {
        return false;
    }
    wide_box area = box_in_mesh(placed, box);
    triangle_batch batch;
    batch.count = 0;
    uint32_t waiting[MESH_STACK_SIZE];
    waiting[0] = 0;
    for (int32_t count = 1; count > 0;) {
        uint32_t ref = waiting[--count];
        uint32_t elements = 0;
        if (triangles_in(ref) == 0) {
            const mesh_node *node = mesh_part(placed->mesh, ref);
            for (int32_t first = 0; first < MESH_WIDTH; first += VF_WIDTH) {
                elements |= boxes_touch(child_boxes(node, first), area) << first;
            }
            for (; elements; elements &= elements - 1) {
                waiting[count++] = node->children[lowest_element(elements)];
            }
            continue;
        }
        const mesh_leaf *leaf = mesh_part(placed->mesh, ref);
        for (int32_t first = 0; first < MESH_WIDTH; first += VF_WIDTH) {
            elements |= boxes_touch(triangle_boxes(leaf, first), area) << first;
        }
        add_triangles(placed, box, leaf, elements & filled_elements(ref), &batch);
        if (batch.count > TRIANGLE_BATCH - MESH_WIDTH) {
            if (visit(context, &batch)) {
                return true;
            }
            batch.count = 0;
        }
    }
    return batch.count > 0 && visit(context, &batch);
}

// Equal distances go to the lowest triangle, and CAS_NO_TRIANGLE comes after all.
static inline void keep_if_nearer(found_triangle *found, int32_t triangle, float distance, const cas_vec3 *corners) {
    if (distance < found->distance || (distance == found->distance && (uint32_t)triangle < (uint32_t)found->triangle)) {
        found->triangle = triangle;
        found->distance = distance;
        for (int32_t i = 0; i < 3; i++) {
            found->corners[i] = (cas_vec3){corners[i].x, corners[i].y, corners[i].z};
        }
    }
}

typedef struct point_search {
    wide_box point; // In the mesh's frame.
    wide3 scale;    // Without its signs.
    vf slack;
} point_search;

// No more than the distance in the world to anything in the boxes. It is infinite for one that is inside out.
static inline vf least_distances(const point_search *search, wide_box boxes) {
    wide3 gap = wide3_max(gaps_between(boxes, search->point), wide3_set((cas_vec3){0.0f, 0.0f, 0.0f}));
    gap = (wide3){vf_mul(gap.x, search->scale.x), vf_mul(gap.y, search->scale.y), vf_mul(gap.z, search->scale.z)};
    return vf_sub(vf_sqrt(wide3_dot(gap, gap)), search->slack);
}

static void measure_leaf(const placed_mesh *placed, cas_vec3 point, uint32_t ref, const float *least,
                         found_triangle *found) {
    const mesh_leaf *leaf = mesh_part(placed->mesh, ref);
    for (int32_t element = 0; element < triangles_in(ref); element++) {
        if (least[element] <= found->distance) {
            cas_vec3 corners[3];
            place_corners(placed, leaf, element, corners);
            triangle_face face = face_of(corners);
            dvec3 offset = cas_offset_from_face(&face, d3_from(point));
            keep_if_nearer(found, leaf->triangles[element], (float)sqrt(d3_dot(offset, offset)), corners);
        }
    }
}

void CAS_KERNEL(cas_search_mesh_point)(const placed_mesh *placed, cas_vec3 point, found_triangle *found) {
    wide3 local = wide3_set(unscale(placed, unrotate_point(placed, point)));
    point_search search = {
        {local, local}, wide3_set(v3_abs(placed->transform.scale)), vf_set(slack_for(placed, v3_magnitudes(point)))};
    waiting_node waiting[MESH_STACK_SIZE];
    waiting[0] = (waiting_node){0, 0.0f};
    for (int32_t count = 1; count > 0;) {
        waiting_node next = waiting[--count];
        if (next.distance > found->distance) {
            continue;
        }
        bool is_leaf = triangles_in(next.ref) > 0;
        float least[MESH_WIDTH];
        for (int32_t first = 0; first < MESH_WIDTH; first += VF_WIDTH) {
            wide_box boxes = is_leaf ? triangle_boxes(mesh_part(placed->mesh, next.ref), first)
                                     : child_boxes(mesh_part(placed->mesh, next.ref), first);
            vf_store(least + first, least_distances(&search, boxes));
        }
        if (is_leaf) {
            measure_leaf(placed, point, next.ref, least, found);
            continue;
        }
        for (int32_t element = 0, siblings = count; element < MESH_WIDTH; element++) {
            if (least[element] <= found->distance) {
                uint32_t child = ((const mesh_node *)mesh_part(placed->mesh, next.ref))->children[element];
                wait_in_order(waiting, siblings, count++, (waiting_node){child, least[element]});
            }
        }
    }
}

// A ray in the mesh's frame. Its direction is scaled with the rest, so distances along it are those of the world.
typedef struct local_ray {
    float origin[3];
    float direction[3];
    float inverse[3];
    float margin[3];
    int32_t longest; // The axis on which the direction is longest.
} local_ray;

// Without their signs, floats are in the order of their bits.
static inline int32_t longest_axis(cas_vec3 vector) {
    uint32_t x = bits_of_float(vector.x) << 1;
    uint32_t y = bits_of_float(vector.y) << 1;
    uint32_t z = bits_of_float(vector.z) << 1;
    int32_t axis = y > x;
    return axis + (z > (x > y ? x : y)) * (2 - axis);
}

static inline void aim(const placed_mesh *placed, const cas_ray *ray, local_ray *local, node_ray *at_nodes) {
    cas_vec3 from = unscale(placed, unrotate_point(placed, ray->origin));
    cas_vec3 towards = unscale(placed, unrotate(placed, ray->direction));
    float reach = slack_for(placed, ray->radius) + ray->radius + CULLING_SLACK * v3_magnitudes(ray->origin);
    cas_vec3 margin = v3_abs(unscale(placed, (cas_vec3){reach, reach, reach}));
    cas_vec3 inverse = {1.0f / towards.x, 1.0f / towards.y, 1.0f / towards.z};
    aim_at_nodes(at_nodes, from, towards, inverse, margin, MESH_WIDTH);
    *local = (local_ray){{from.x, from.y, from.z},
                         {towards.x, towards.y, towards.z},
                         {inverse.x, inverse.y, inverse.z},
                         {margin.x, margin.y, margin.z},
                         longest_axis(towards)};
}

// The same for triangles, with the axes in an order in which the ray is longest along the last.
typedef struct leaf_ray {
    int32_t axes[3];
    float origin[3];
    float slopes[3];  // The first two parts of the direction, and 1, each over the last.
    float margins[2]; // Across the ray, and along it.
} leaf_ray;

// Many rays come to no leaf, and the others can do this while its memory is on the way.
static inline leaf_ray aim_at_leaves(const local_ray *local) {
    static const int32_t next_axes[] = {1, 2, 0, 1};
    const float *direction = local->direction;
    const float *margin = local->margin;
    int32_t z = local->longest;
    int32_t x = next_axes[z];
    int32_t y = next_axes[z + 1];
    float inverse = local->inverse[z];
    vec2 slope = {direction[x] * inverse, direction[y] * inverse};
    float across = maxf(margin[x] + fabsf(slope.x) * margin[z], margin[y] + fabsf(slope.y) * margin[z]);
    return (leaf_ray){{x, y, z},
                      {local->origin[x], local->origin[y], local->origin[z]},
                      {slope.x, slope.y, inverse},
                      {across, margin[z] * fabsf(inverse)}};
}

// A corner as the ray sees it: two coordinates across it, and the distance along it.
static inline wide3 project_corner(const leaf_ray *local, const float (*rows)[MESH_WIDTH], int32_t first) {
    vf x = vf_sub(vf_load(rows[local->axes[0]] + first), vf_set(local->origin[0]));
    vf y = vf_sub(vf_load(rows[local->axes[1]] + first), vf_set(local->origin[1]));
    vf z = vf_sub(vf_load(rows[local->axes[2]] + first), vf_set(local->origin[2]));
    return (wide3){vf_sub(x, vf_mul(z, vf_set(local->slopes[0]))), vf_sub(y, vf_mul(z, vf_set(local->slopes[1]))),
                   vf_mul(z, vf_set(local->slopes[2]))};
}

static inline vf side_of_edge(wide3 start, wide3 end) {
    return vf_sub(vf_mul(start.x, end.y), vf_mul(start.y, end.x));
}

static inline vf least_of(wide3 a) {
    return vf_min(a.x, vf_min(a.y, a.z));
}

static inline vf most_of(wide3 a) {
    return vf_max(a.x, vf_max(a.y, a.z));
}

// The distances between which a ray can meet triangles. It crosses their planes at the mean of the corners' distances,
// each with the weight of the opposite side. If a weight is off by `play`, that moves by at most twice `play` times the
// spread of the distances, over the sum of the weights. A triangle that is seen edge on gives an infinity or a NaN
// here, and its corners alone then bound the distance.
static inline passage pass_triangles(wide3 distances, wide3 weights, vf play, vf margin) {
    vf inverse = vf_div(vf_set(1.0f), vf_add(vf_add(weights.x, weights.y), weights.z));
    vf crossing = vf_mul(wide3_dot(weights, distances), inverse);
    vf spread = vf_sub(most_of(distances), least_of(distances));
    vf error = vf_mul(vf_mul(play, vf_add(vf_add(spread, spread), margin)), vf_abs(inverse));
    return (passage){vf_max(vf_sub(vf_max(vf_sub(crossing, error), least_of(distances)), margin), vf_set(0.0f)),
                     vf_add(vf_min(vf_add(crossing, error), most_of(distances)), margin)};
}

// Gives a bit for each triangle that the ray passes within its margin of, and then writes the least distance at which
// it can. Moving the ray by the margin changes the value for an edge by at most `play`.
static inline uint32_t cull_triangles(const leaf_ray *local, const mesh_leaf *leaf, int32_t first, float limit,
                                      float *enters) {
    wide3 a = project_corner(local, leaf->corners[0], first);
    wide3 b = project_corner(local, leaf->corners[1], first);
    wide3 c = project_corner(local, leaf->corners[2], first);
    wide3 low = wide3_min(a, wide3_min(b, c));
    wide3 high = wide3_max(a, wide3_max(b, c));
    vf zero = vf_set(0.0f);
    vf across = vf_set(local->margins[0]);
    vf aside = vf_max(vf_max(low.x, low.y), vf_sub(zero, vf_min(high.x, high.y)));
    vf play = vf_mul(across, vf_add(vf_add(vf_sub(high.x, low.x), vf_sub(high.y, low.y)), across));
    wide3 sides = {side_of_edge(b, c), side_of_edge(c, a), side_of_edge(a, b)};
    vf outside = vf_min(most_of(sides), vf_sub(zero, least_of(sides)));
    uint32_t elements = vmask_bits(vmask_and(vf_less_equal(aside, across), vf_less_equal(outside, play)));
    if (!elements) {
        return 0;
    }
    passage near = pass_triangles((wide3){a.z, b.z, c.z}, sides, play, vf_set(local->margins[1]));
    vf_store(enters + first, near.enter);
    return elements & elements_within(near, vf_set(limit));
}

NEVER_INLINE void cast_at_triangles(const placed_mesh *placed, const cas_ray *ray, uint32_t flags,
                                    const mesh_leaf *leaf, uint32_t elements, const float *enters,
                                    found_triangle *found) {
    for (; elements; elements &= elements - 1) {
        int32_t element = lowest_element(elements);
        if (enters[element] > maxf(found->distance, 0.0f)) {
            continue;
        }
        cas_vec3 corners[3];
        place_corners(placed, leaf, element, corners);
        if ((flags & CAST_ENTERING) && d3_dot(outward_normal(placed, corners), d3_from(ray->direction)) >= 0.0) {
            continue;
        }
        float distance = triangle_cast_distance(corners, ray);
        if (!(flags & CAS_CAST_SKIP_INSIDE) || (ray->radius > 0.0f ? distance >= 0.0f : distance > 0.0f)) {
            keep_if_nearer(found, leaf->triangles[element], distance, corners);
        }
    }
}

// Depth first, and the nearest child first.
int32_t CAS_KERNEL(cas_search_mesh_ray)(const placed_mesh *placed, const cas_ray *ray, uint32_t flags, cas_hit *hit) {
    const cas_mesh *mesh = placed->mesh;
    local_ray local;
    node_ray at_nodes;
    aim(placed, ray, &local, &at_nodes);
    const child_memory memory = {mesh->root, ~(MESH_REF_SCALE - 1u), CACHE_LINE / MESH_REF_SCALE, sizeof(mesh_leaf)};
    uint64_t waiting[MESH_STACK_SIZE];
    int32_t count = 0;
    float limit = minf(ray->max_distance, FARTHEST_SHAPE);
    found_triangle found; // Its corners are set only with a triangle.
    found.triangle = CAS_NO_TRIANGLE;
    found.distance = limit;
    uint32_t ref = 0;
    do {
        float enters[MESH_WIDTH];
        while (triangles_in(ref) == 0) {
            const mesh_node *node = mesh_part(mesh, ref);
            uint32_t children = cull_children(&at_nodes, node, MESH_WIDTH, limit, enters);
            if (!children) {
                break;
            }
            ref = choose_child(memory, node->children, children, enters, waiting, &count);
        }
        uint32_t elements = 0;
        if (triangles_in(ref) > 0) {
            leaf_ray at_leaf = aim_at_leaves(&local);
            for (int32_t first = 0; first < MESH_WIDTH && first < triangles_in(ref); first += VF_WIDTH) {
                elements |= cull_triangles(&at_leaf, mesh_part(mesh, ref), first, limit, enters) << first;
            }
        }
        if (elements) {
            cast_at_triangles(placed, ray, flags, mesh_part(mesh, ref), elements & filled_elements(ref), enters,
                              &found);
            limit = maxf(found.distance, 0.0f);
            count = (flags & CAST_ANY) && found.triangle != CAS_NO_TRIANGLE ? 0 : count;
        }
    } while (take_waiting(waiting, &count, limit, &ref));
    if (found.triangle != CAS_NO_TRIANGLE) {
        *hit = triangle_cast_hit(found.corners, ray, found.distance);
    }
    return found.triangle;
}
