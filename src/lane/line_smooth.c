// Easing the corners of a polyline.
//
// The line is averaged with a triangular weight, which turns each corner into a bend whose curvature rises and falls
// evenly. That moves a point by a cubic of its distance from each corner in reach.
#include "lane/line.h"

typedef struct polyline {
    const line_point *points;
    int32_t segment_count;
    bool closed;
    double length;
} polyline;

// The distance of a point. On a closed line the index may lie a lap either way.
static double point_distance(const polyline *line, int32_t index) {
    if (index >= 0 && index <= line->segment_count) {
        return line->points[index].distance;
    }
    if (!line->closed) {
        return index < 0 ? -HUGE_VAL : HUGE_VAL;
    }
    return index < 0 ? line->points[index + line->segment_count].distance - line->length
                     : line->points[index - line->segment_count].distance + line->length;
}

// Moves a place by `way` along a segment.
static void step_along(spot *place, const polyline *line, int32_t index, double way) {
    const line_point *from = &line->points[(index + line->segment_count) % line->segment_count];
    double share = way / (from[1].distance - from->distance);
    place->x += share * (from[1].place.x - from->place.x);
    place->y += share * (from[1].place.y - from->place.y);
    place->height += share * (from[1].place.height - from->place.height);
}

static line_point sample(const polyline *line, int32_t index, double distance, double reach) {
    line_point made = line->points[index];
    double past = distance - made.distance;
    step_along(&made.place, line, index, past);
    made.source = line->points[index + (2.0 * past > point_distance(line, index + 1) - made.distance)].source;
    int32_t corner = index;
    while (point_distance(line, corner) > distance - reach) {
        corner--;
    }
    for (corner++; point_distance(line, corner) < distance + reach; corner++) {
        if (line->closed || (corner > 0 && corner < line->segment_count)) {
            double left = reach - fabs(point_distance(line, corner) - distance);
            double way = left * left * left / (6.0 * reach * reach);
            step_along(&made.place, line, corner, way);
            step_along(&made.place, line, corner - 1, -way);
        }
    }
    return made;
}

int32_t cas_line_smooth(const line_point *points, int32_t count, bool closed, line_easing easing, line_point *samples) {
    double length = easing.length;
    const polyline line = {points, count - 1, closed, points[count - 1].distance};
    double last = ceil(line.length * easing.samples / length);
    double spacing = line.length / last;
    int32_t written = 0;
    int32_t index = 0;
    for (double number = 0.0; number <= last && written <= CAS_MAX_TRACK_POINTS; written++) {
        double distance = number * spacing;
        while (index + 1 < line.segment_count && points[index + 1].distance <= distance) {
            index++;
        }
        if (samples) {
            samples[written] = closed && number == last ? samples[0] : sample(&line, index, distance, length);
        }
        // A straight needs no samples between its ends.
        bool straight = distance > points[index].distance + length + spacing;
        number = maxd(number + 1.0, straight ? floor((points[index + 1].distance - length) / spacing) - 1.0 : 0.0);
    }
    return written;
}
