// Finding places on the centre line.
#include "lane/line.h"

#include "base/inlining.h"

ALWAYS_INLINE line_cursor find_cursor(const center_line *line, double distance) {
    if (line->count == 1) {
        return (line_cursor){line->segments, 0.0};
    }
    double lap_start = line_lap_start(line, distance);
    int32_t bucket = (int32_t)mind(maxd((distance - lap_start) * line->bucket_scale, 0.0), (double)(line->count - 1));
    const segment *first = line->segments + line->buckets[bucket];
    for (int32_t count = line->buckets[bucket + 1] - line->buckets[bucket] + 1; count > 2; count -= count / 2) {
        first += lap_start + first[count / 2 - 1].end <= distance ? count / 2 : 0;
    }
    first += (first + 1 < line->segments + line->count) & (lap_start + first->end <= distance);
    // Rounding may have picked the bucket next to the right one.
    while (lap_start + first->end <= distance && first + 1 < line->segments + line->count) {
        first++;
    }
    while (first > line->segments && lap_start + first[-1].end > distance) {
        first--;
    }
    return (line_cursor){first, lap_start};
}

line_cursor cas_line_find(const center_line *line, double distance) {
    return find_cursor(line, distance);
}

double cas_line_advance(const center_line *line, line_cursor cursor, double distance, float offset, float length) {
    double left = (double)length;
    if (line->straight) {
        return distance + left;
    }
    double lap = line->length + (double)offset * line->lap_turn;
    double laps = line->closed && left > lap ? floor(left / lap) : 0.0;
    left = maxd(mind(left - laps * lap, line->closed ? lap : left), 0.0);
    for (;; cursor = cursor_next(line, cursor)) {
        double stretch = (double)(1.0f + offset * cursor.at->bend);
        double rest = (cursor_end(cursor) - distance) * stretch;
        if (left <= rest) {
            return distance + left / stretch + laps * line->length;
        }
        left -= rest;
        distance = cursor_end(cursor);
    }
}

// Adds `sign` times the turn and swing from the start of the line up to a distance.
ALWAYS_INLINE void add_bends(const center_line *line, double distance, double sign, double *turn, double *swing) {
    line_cursor cursor = find_cursor(line, distance);
    double laps = cursor.lap_start == 0.0 ? 0.0 : cursor.lap_start / line->length;
    double bent = (double)cursor.at->bend * (distance - cursor_anchor(cursor));
    *turn += sign * (laps * line->lap_turn + cursor.at->turn + bent);
    *swing += sign * (laps * line->lap_swing + cursor.at->swing + fabs(bent));
}

float cas_line_shortest_way(const center_line *line, double distance, float gap, offsets across) {
    if (line->straight || gap <= 0.0f) {
        return gap;
    }
    double turn = 0.0;
    double swing = 0.0;
    add_bends(line, distance + (double)gap, 1.0, &turn, &swing);
    add_bends(line, distance, -1.0, &turn, &swing);
    double middle = 0.5 * (double)(across.right + across.left);
    double spread = 0.5 * (double)(across.left - across.right);
    return (float)((double)gap + middle * turn - spread * swing);
}

// The length of a segment's lane. Nothing is rounded off on an endless segment, so any length will do for one.
static float lane_length(const segment *at, float offset) {
    double length = at->end - at->anchor;
    return length > 0.0 && length < HUGE_VAL ? (float)length * maxf(1.0f + offset * at->bend, CAS_TINY) : 0.0f;
}

// The corner between two segments, in one lane.
typedef struct corner {
    vec2 turn;
    float rise;
    float first; // The lengths of the two, as shares of their sum.
    float second;
    float shift; // Times `turn`, how far rounding off moves the corner itself.
} corner;

ALWAYS_INLINE corner corner_between(const segment *before, float first, const segment *after, float second) {
    if (first == 0.0f || second == 0.0f) {
        return (corner){0};
    }
    float scale = 1.0f / (first + second);
    return (corner){v2_sub(after->direction, before->direction), after->slope - before->slope, first * scale,
                    second * scale, first * scale * second * (1.0f / 3.0f)};
}

// Rounds off a corner with a cubic, for a pose that is `share` of the way from the far end of one of its segments to
// it. `weight` is that segment's share, and is negative for the second.
ALWAYS_INLINE void round_corner(line_pose *pose, corner at, float weight, float share) {
    float square = flush_tiny(share * share);
    double shift = (double)flush_tiny(at.shift * square * share);
    float lean = flush_tiny(weight * square);
    pose->place.x += shift * (double)at.turn.x;
    pose->place.y += shift * (double)at.turn.y;
    pose->place.height += shift * (double)at.rise;
    pose->direction = v2_step(pose->direction, at.turn, lean);
    pose->slope += at.rise * lean;
}

// What rounds off one lane of a segment.
typedef struct rounding {
    corner start;
    corner end;
    double scale; // From a distance past the anchor to a share of the segment, or 0 if nothing is rounded off.
} rounding;

ALWAYS_INLINE rounding rounding_of(const center_line *line, line_cursor cursor, float offset) {
    const segment *at = cursor.at;
    offset = clampf(offset, -line->half_width, line->half_width);
    float length = line->smooth ? lane_length(at, offset) : 0.0f;
    if (length == 0.0f) {
        return (rounding){.scale = 0.0};
    }
    const segment *before = cursor_previous(line, cursor).at;
    const segment *after = cursor_next(line, cursor).at;
    return (rounding){corner_between(before, lane_length(before, offset), at, length),
                      corner_between(at, length, after, lane_length(after, offset)), 1.0 / (at->end - at->anchor)};
}

ALWAYS_INLINE line_pose find_pose(const center_line *line, line_cursor cursor, rounding round, double distance,
                                  float offset) {
    const segment *at = cursor.at;
    line_pose pose = {line_spot(line, cursor, distance, offset), at->direction, at->slope};
    if (round.scale > 0.0) {
        float share = clampf((float)((distance - cursor_anchor(cursor)) * round.scale), 0.0f, 1.0f);
        round_corner(&pose, round.start, -round.start.second, 1.0f - share);
        round_corner(&pose, round.end, round.end.first, share);
        pose.direction = v2_unit_or(v2_flush(pose.direction), at->direction);
    }
    return pose;
}

line_pose cas_line_pose(const center_line *line, line_cursor cursor, double distance, float offset) {
    return find_pose(line, cursor, rounding_of(line, cursor, offset), distance, offset);
}

spot cas_line_displacement(const center_line *line, line_cursor cursor, double from, float from_offset, double to,
                           float to_offset) {
    rounding round = rounding_of(line, cursor, from_offset);
    spot start = find_pose(line, cursor, round, from, from_offset).place;
    if (to >= cursor_end(cursor) || to_offset != from_offset) {
        cursor = cas_line_find(line, to);
        round = rounding_of(line, cursor, to_offset);
    }
    spot end = find_pose(line, cursor, round, to, to_offset).place;
    return (spot){end.x - start.x, end.y - start.y, end.height - start.height};
}

double cas_line_nearest(const center_line *line, spot point) {
    double nearest = 0.0;
    double least = HUGE_VAL;
    for (const segment *at = line->segments; at < line->segments + line->count;) {
        line_cursor cursor = {at, 0.0};
        double ahead;
        double left;
        segment_see(line, at, spot_ground(point), &ahead, &left);
        double distance = mind(maxd(at->anchor + ahead, cursor_start(line, cursor)), at->end);
        spot place = line_spot(line, cursor, distance, 0.0f);
        double flat = spot_distance(place, point);
        double apart = sqrt(flat * flat + (place.height - point.height) * (place.height - point.height));
        nearest = apart < least ? distance : nearest;
        least = mind(least, apart);
        // The line cannot come nearer faster than it runs.
        double resume = distance + flat - least;
        if (line->closed && resume >= line->length) {
            break;
        }
        const segment *next = resume > at->end ? cas_line_find(line, resume).at : at;
        at = next > at ? next : at + 1;
    }
    return nearest;
}

static void project_on_segments(const center_line *line, vec2 point, double *distance, float *offset) {
    line_cursor cursor = cas_line_find(line, *distance);
    int32_t heading = 0; // The search never turns back, so that it ends.
    for (int32_t tries = line->count;; tries--) {
        double ahead;
        double left;
        segment_see(line, cursor.at, point, &ahead, &left);
        *offset = flush_tiny((float)left);
        float on_track = clampf(*offset, -line->half_width, line->half_width);
        double start = cursor_start(line, cursor);
        double found = cursor_anchor(cursor) + segment_progress(cursor.at, ahead, on_track);
        int32_t side = (found > cursor_end(cursor)) - (found < start);
        if (side == 0 || side == -heading || tries == 0) {
            *distance = mind(maxd(found, start), cursor_end(cursor));
            return;
        }
        heading = side;
        cursor = side > 0 ? cursor_next(line, cursor) : cursor_previous(line, cursor);
    }
}

void cas_line_project(const center_line *line, vec2 point, double *distance, float *offset) {
    project_on_segments(line, point, distance, offset);
    if (line->smooth) {
        line_cursor cursor = cas_line_find(line, *distance);
        spot plain = line_spot(line, cursor, *distance, *offset);
        spot shown = cas_line_pose(line, cursor, *distance, *offset).place;
        vec2 moved = {(float)(shown.x - plain.x), (float)(shown.y - plain.y)};
        project_on_segments(line, v2_sub(point, moved), distance, offset);
    }
}
