// Covers convex polygons on the ground plane with footprints.
#ifndef CAS_WORLD_SLICE_COVER_H
#define CAS_WORLD_SLICE_COVER_H

#include "world/mesh_footprint.h"

enum {
    MAX_SLICE_POINTS = 18, // Each of the nine edges of a solid's piece keeps at most two points in the band.
    MAX_WALLS = 24
};

typedef struct dvec2 {
    double x;
    double y;
} dvec2;

typedef struct slice {
    dvec2 points[MAX_SLICE_POINTS];
    int32_t count;
} slice;

// A segment, and room on each side of it for rounding.
typedef struct wall_run {
    dvec2 start;
    dvec2 axis; // Of unit length.
    double length;
    double half_width;
} wall_run;

// The footprints of one collider that have yet to be handed over.
typedef struct slice_cover {
    const footprint_search *search;
    footprint model; // What they all share.
    double band_height;
    double wall_rounding; // The most half width that a wall may have.
    wall_run walls[MAX_WALLS];
    int32_t wall_count;
    footprint cuts[SEARCH_BATCH];
    int32_t count;
} slice_cover;

void cas_cover_begin(slice_cover *cover, const footprint_search *search, int32_t index);

// Whether the latest wall holds these points. It may widen that by rounding.
bool cas_cover_holds(slice_cover *cover, const dvec2 *points, int32_t count);

// The outline is convex and counter-clockwise, and may be only a segment or a point.
void cas_cover_add(slice_cover *cover, const slice *outline);

void cas_cover_end(slice_cover *cover);

#endif
