// The centre line, and the coordinates that it gives to the ground around it: a distance along it and an offset to its
// left.
//
// A lane is the polyline parallel to the centre line, mitred at the corners. Within one segment a lane is therefore a
// straight line, and its length is the segment's times a `stretch` that is linear in the offset. All lengths are as
// seen from above.
#ifndef CAS_LANE_LINE_H
#define CAS_LANE_LINE_H

#include "base/axes.h"
#include "base/host.h"

#include <cas/lane.h>

// A place on the ground plane and its height. Doubles keep an endless track exact.
typedef struct spot {
    double x;
    double y;
    double height;
} spot;

// The point at distance `anchor + u` and offset `d` lies `u + d * (skew + bend * u)` ahead of `origin`.
typedef struct segment {
    spot origin;
    double anchor;
    double end;   // The distance at which the next segment starts.
    double turn;  // The sum of bend times length before this segment,
    double swing; // and of its magnitude.
    vec2 direction;
    float slope;
    float skew;
    float bend;
} segment;

typedef struct center_line {
    segment *segments; // The first and last of an open line are endless.
    int32_t count;
    int32_t capacity;
    bool closed;
    bool straight; // No segment bends.
    double length;
    double lap_turn;
    double lap_swing;
    spot shift; // Added to every origin.
    float half_width;
    float steepest;
    float least_stretch;
    float most_stretch;
    float padding; // Two points on the track that are 1 apart differ by at most this much in distance.
} center_line;

// A segment on a certain lap.
typedef struct line_cursor {
    const segment *at;
    double lap_start;
} line_cursor;

static inline double cursor_anchor(line_cursor cursor) {
    return cursor.lap_start + cursor.at->anchor;
}

static inline double cursor_end(line_cursor cursor) {
    return cursor.lap_start + cursor.at->end;
}

static inline line_cursor cursor_next(const center_line *line, line_cursor cursor) {
    if (cursor.at + 1 < line->segments + line->count) {
        return (line_cursor){cursor.at + 1, cursor.lap_start};
    }
    return (line_cursor){line->segments, cursor.lap_start + line->length};
}

// How far ahead of the segment's origin a point is, and how far to its left.
static inline void segment_see(const center_line *line, const segment *at, vec2 point, double *ahead, double *left) {
    double x = (double)point.x - (at->origin.x + line->shift.x);
    double y = (double)point.y - (at->origin.y + line->shift.y);
    *ahead = x * (double)at->direction.x + y * (double)at->direction.y;
    *left = y * (double)at->direction.x - x * (double)at->direction.y;
}

// How far past its anchor the segment's lane at `offset` is `ahead` of the origin.
static inline double segment_progress(const segment *at, double ahead, float offset) {
    return (ahead - (double)(offset * at->skew)) / (double)(1.0f + offset * at->bend);
}

static inline vec2 spot_ground(spot place) {
    return (vec2){(float)place.x, (float)place.y};
}

// Builds the line of a def whose other fields are valid. After a failure it must still be destroyed.
cas_status cas_line_create(center_line *line, const cas_host *host, int32_t axes, const cas_track_def *def,
                           cas_error *error);

void cas_line_destroy(center_line *line, const cas_host *host);

line_cursor cas_line_find(const center_line *line, double distance);

spot cas_line_spot(const center_line *line, line_cursor cursor, double distance, float offset);

// The distance that is reached by running `length` along the lane at `offset`.
double cas_line_advance(const center_line *line, line_cursor cursor, double distance, float offset, float length);

// The shortest way over the next `gap` of distance for one who stays between two offsets.
float cas_line_shortest_way(const center_line *line, double distance, float gap, float offset, float other_offset);

// Finds the coordinates of a point, starting the search at `*distance`.
void cas_line_project(const center_line *line, vec2 point, double *distance, float *offset);

#endif
