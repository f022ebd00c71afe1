// Fills a view from the world's colliders. Each footprint is cut exactly against the strips, a segment at a time.
#include "lane/view.h"

#define PIECE_BEND 4.0f  // In lanes: keeps the rectangle round a piece close to the track.
#define ROUNDING 2.5e-7f // Of a coordinate: two units in its last place.

// A rounded box about the origin.
typedef struct outline {
    vec2 first; // From the centre to the middles of two sides.
    vec2 second;
    vec2 axis;
    float radius;
    vec2 extent; // Half its bounding box.
} outline;

typedef struct search {
    view *seen;
    track_piece piece;
    vec2 low; // What does not touch this rectangle is left out, whether or not the world offers it.
    vec2 high;
    float reach;
} search;

static const span nothing = {FLT_MAX, -FLT_MAX};

static void cover(span *hull, float start, float end) {
    *hull = (span){minf(hull->start, start), maxf(hull->end, end)};
}

static outline outline_of(const footprint *shape, vec2 forward, float reach) {
    vec2 axis = v2_unrotate(shape->axis, forward);
    outline made = {v2_scale(axis, shape->half.x),
                    v2_scale(v2_left(axis), shape->half.y),
                    axis,
                    shape->radius + reach,
                    {0.0f, 0.0f}};
    made.extent = (vec2){fabsf(made.first.x) + fabsf(made.second.x) + made.radius,
                         fabsf(made.first.y) + fabsf(made.second.y) + made.radius};
    return made;
}

// Covers the part of a straight edge that has y from `low` to `high`.
static void cut_edge(span *hull, vec2 middle, vec2 half, float low, float high) {
    float from = maxf(low - middle.y, -fabsf(half.y));
    float to = minf(high - middle.y, fabsf(half.y));
    if (from <= to && fabsf(half.y) > CAS_TINY) {
        float lean = half.x / half.y;
        cover(hull, middle.x + minf(from * lean, to * lean), middle.x + maxf(from * lean, to * lean));
    }
}

// The range of x over the part of an outline that has y from `low` to `high`: the hull of its corners and edges.
static span cut_outline(const outline *shape, float low, float high) {
    span hull = nothing;
    vec2 first = shape->first;
    vec2 second = shape->second;
    vec2 out = v2_scale(shape->axis, shape->radius);
    for (int32_t side = 0; side < 4; side++) {
        vec2 corner = v2_add(first, second);
        float away = maxf(maxf(low - corner.y, corner.y - high), 0.0f);
        if (away <= shape->radius) {
            float chord = sqrtf((shape->radius - away) * (shape->radius + away));
            cover(&hull, corner.x - chord, corner.x + chord);
        }
        cut_edge(&hull, v2_add(first, out), second, low, high);
        vec2 next = second;
        second = v2_scale(first, -1.0f);
        first = next;
        out = v2_left(out);
    }
    return hull;
}

static bool touches_rectangle(const search *query, const footprint *shape) {
    vec2 low = v2_sub(query->low, shape->center);
    vec2 high = v2_sub(query->high, shape->center);
    if (low.x <= 0.0f && low.y <= 0.0f && high.x >= 0.0f && high.y >= 0.0f) {
        return true;
    }
    outline seen = outline_of(shape, (vec2){1.0f, 0.0f}, 0.0f);
    span cut = cut_outline(&seen, low.y, high.y);
    return cut.start <= high.x && cut.end >= low.x;
}

// A footprint as one segment sees it.
typedef struct placed {
    outline shape;
    double ahead;
    float left;
    line_cursor cursor;
    double from; // The distances that are both in the segment and in the piece.
    double to;
} placed;

static placed place_in(const search *query, const footprint *shape, line_cursor cursor) {
    placed found = {.shape = outline_of(shape, cursor.at->direction, query->reach), .cursor = cursor};
    double left;
    segment_see(&query->seen->track->line, cursor.at, shape->center, &found.ahead, &left);
    found.left = (float)left;
    found.from = cursor.at == query->piece.first.at && cursor.lap_start == query->piece.first.lap_start
                     ? query->piece.from
                     : cursor_anchor(cursor);
    found.to = mind(cursor_end(cursor), query->piece.to);
    return found;
}

// Covers the gaps at which a range about the footprint's centre lies, between two offsets. Returns whether any do.
static bool cover_gaps(span *hull, const search *query, const placed *found, span range, float right, float left) {
    const segment *at = found->cursor.at;
    double start = found->ahead + (double)range.start;
    double end = found->ahead + (double)range.end;
    if (at->bend != 0.0f || at->skew != 0.0f) {
        start = mind(segment_progress(at, start, right), segment_progress(at, start, left));
        end = maxd(segment_progress(at, end, right), segment_progress(at, end, left));
    }
    start = maxd(cursor_anchor(found->cursor) + start, found->from);
    end = mind(cursor_anchor(found->cursor) + end, found->to);
    if (start <= end) {
        double here = query->seen->self->distance;
        cover(hull, (float)(start - here), (float)(end - here));
    }
    return start <= end;
}

// Covers the gaps of the footprint's bounding box, as far as that is on the track.
static bool cover_bounds(span *hull, const search *query, const placed *found) {
    float edge = query->seen->track->line.half_width;
    vec2 extent = found->shape.extent;
    return cover_gaps(hull, query, found, (span){-extent.x, extent.x}, clampf(found->left - extent.y, -edge, edge),
                      clampf(found->left + extent.y, -edge, edge));
}

static bool is_last(const search *query, line_cursor cursor) {
    return cursor.at == query->piece.last.at && cursor.lap_start == query->piece.last.lap_start;
}

static void cut_strips(const search *query, const placed *found, span *hulls) {
    const view *seen = query->seen;
    int32_t stride = seen->range.reach > 0.0f ? 1 : 2;
    for (int32_t index = 0; index < seen->strip_count; index += stride) {
        float left = lane_offset(seen->track, seen->strips[index].low);
        float right = lane_offset(seen->track, seen->strips[index].high);
        if (right - found->left > found->shape.extent.y || found->left - left > found->shape.extent.y) {
            continue;
        }
        span cut = cut_outline(&found->shape, right - found->left, left - found->left);
        if (cut.start <= cut.end) {
            cover_gaps(&hulls[index], query, found, cut, right, left);
        }
    }
}

// Adds a footprint as if it stood still. One that moves is only sighted.
static void add_spans(const search *query, const footprint *shape, int32_t cause, float speed) {
    view *seen = query->seen;
    span hulls[MAX_STRIPS];
    for (int32_t index = 0; index < seen->strip_count; index++) {
        hulls[index] = nothing;
    }
    for (line_cursor cursor = query->piece.first;; cursor = cursor_next(&seen->track->line, cursor)) {
        placed found = place_in(query, shape, cursor);
        span bounds = nothing;
        if (cover_bounds(&bounds, query, &found)) {
            cut_strips(query, &found, hulls);
        }
        if (is_last(query, cursor)) {
            break;
        }
    }
    for (int32_t index = 0; index < seen->strip_count; index++) {
        if (index == 0 && hulls[0].end >= 0.0f) {
            cas_view_sight(seen, (sighting){hulls[0].start, speed, cause, shape->collider});
        }
        if (cause == CAS_CAUSE_OBSTACLE && hulls[index].start <= hulls[index].end) {
            cas_view_block(seen, &seen->strips[index], hulls[index]);
        }
    }
}

static void add_mover(const search *query, const footprint *shape) {
    view *seen = query->seen;
    const cas_track *track = seen->track;
    mover made = {nothing, FLT_MAX, -FLT_MAX, 0.0f, 0.0f};
    double nearest = HUGE_VAL;
    for (line_cursor cursor = query->piece.first;; cursor = cursor_next(&track->line, cursor)) {
        placed found = place_in(query, shape, cursor);
        if (cover_bounds(&made.along, query, &found)) {
            made.low = minf(made.low, offset_lane(track, found.left + found.shape.extent.y));
            made.high = maxf(made.high, offset_lane(track, found.left - found.shape.extent.y));
        }
        // Its velocity is read in the segment that its centre is in.
        double outside = maxd(-found.ahead, found.ahead - (cursor.at->end - cursor.at->anchor));
        if (outside < nearest) {
            vec2 velocity = v2_unrotate(shape->velocity, cursor.at->direction);
            nearest = outside;
            made.speed = flush_tiny(velocity.x);
            made.drift = flush_tiny(-velocity.y / track->lane_width);
        }
        if (is_last(query, cursor)) {
            break;
        }
    }
    if (made.low > made.high) {
        return;
    }
    cas_view_add_mover(seen, made);
    if (made.low <= seen->strips[0].low && made.high >= seen->strips[0].low && made.along.end >= 0.0f) {
        add_spans(query, shape, CAS_CAUSE_MOVER, made.speed);
    }
}

static void add_footprints(void *context, const footprint *shapes, int32_t count) {
    const search *query = context;
    float still = query->seen->still_speed;
    for (const footprint *shape = shapes; shape < shapes + count; shape++) {
        if (!touches_rectangle(query, shape)) {
            continue;
        }
        if (v2_dot(shape->velocity, shape->velocity) > still * still) {
            add_mover(query, shape);
        } else {
            add_spans(query, shape, CAS_CAUSE_OBSTACLE, 0.0f);
        }
    }
}

// Finds the rectangle round the piece between the outer lines.
static void bound_piece(search *query) {
    const view *seen = query->seen;
    const center_line *line = &seen->track->line;
    const float sides[] = {seen->strips[0].low, seen->strips[seen->strip_count - 1].low};
    span xs = nothing;
    span ys = nothing;
    for (int32_t side = 0; side < mini(seen->strip_count, 2); side++) {
        float offset = lane_offset(seen->track, sides[side]);
        vec2 point = spot_ground(cas_line_spot(line, query->piece.first, query->piece.from, offset));
        xs = (span){minf(xs.start, point.x), maxf(xs.end, point.x)};
        ys = (span){minf(ys.start, point.y), maxf(ys.end, point.y)};
        for (line_cursor cursor = query->piece.first;; cursor = cursor_next(line, cursor)) {
            point = spot_ground(cas_line_spot(line, cursor, mind(cursor_end(cursor), query->piece.to), offset));
            cover(&xs, point.x, point.x);
            cover(&ys, point.y, point.y);
            if (is_last(query, cursor)) {
                break;
            }
        }
    }
    query->low = (vec2){xs.start, ys.start};
    query->high = (vec2){xs.end, ys.end};
}

static void widen(vec2 *low, vec2 *high, float room) {
    *low = (vec2){low->x - room, low->y - room};
    *high = (vec2){high->x + room, high->y + room};
}

void cas_view_look_at_colliders(view *seen) {
    const runner *self = seen->self;
    bool movers = cas_world_top_speed(seen->track->world) > seen->still_speed;
    double from = self->distance - (double)maxf(seen->look_back, movers ? seen->range.behind : 0.0f);
    double to = self->distance + (double)seen->range.ahead;
    do {
        search query = {.seen = seen, .piece = cas_view_piece(seen, from, to, PIECE_BEND * seen->track->lane_width)};
        bound_piece(&query);
        float rounding = ROUNDING * maxf(maxf(-query.low.x, query.high.x), maxf(-query.low.y, query.high.y));
        query.reach = seen->range.reach;
        widen(&query.low, &query.high, query.reach + rounding + (movers ? seen->range.aside : 0.0f));
        footprint_query ask = {query.low, query.high, query.piece.bottom, query.piece.top, self->def.collider_mask};
        widen(&ask.low, &ask.high, rounding + SKIN * self->def.radius);
        cas_world_visit_footprints(seen->track->world, &ask, add_footprints, &query);
        from = query.piece.to;
    } while (from < to);
}
