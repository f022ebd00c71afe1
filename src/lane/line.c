// Finding places on the centre line.
#include "lane/line.h"

line_cursor cas_line_find(const center_line *line, double distance) {
    double lap_start = line->closed ? floor(distance / line->length) * line->length : 0.0;
    const segment *first = line->segments;
    for (int32_t count = line->count; count > 1; count -= count / 2) {
        first += lap_start + first[count / 2 - 1].end <= distance ? count / 2 : 0;
    }
    return (line_cursor){first, lap_start};
}

spot cas_line_spot(const center_line *line, line_cursor cursor, double distance, float offset) {
    const segment *at = cursor.at;
    double past = distance - cursor_anchor(cursor);
    double left = (double)offset;
    double ahead = past + left * ((double)at->skew + (double)at->bend * past);
    return (spot){at->origin.x + line->shift.x + ahead * (double)at->direction.x - left * (double)at->direction.y,
                  at->origin.y + line->shift.y + ahead * (double)at->direction.y + left * (double)at->direction.x,
                  at->origin.height + line->shift.height + past * (double)at->slope};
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
static void add_bends(const center_line *line, double distance, double sign, double *turn, double *swing) {
    line_cursor cursor = cas_line_find(line, distance);
    double laps = cursor.lap_start / line->length;
    double bent = (double)cursor.at->bend * (distance - cursor_anchor(cursor));
    *turn += sign * (laps * line->lap_turn + cursor.at->turn + bent);
    *swing += sign * (laps * line->lap_swing + cursor.at->swing + fabs(bent));
}

float cas_line_shortest_way(const center_line *line, double distance, float gap, float offset, float other_offset) {
    if (line->straight || gap <= 0.0f) {
        return gap;
    }
    double turn = 0.0;
    double swing = 0.0;
    add_bends(line, distance + (double)gap, 1.0, &turn, &swing);
    add_bends(line, distance, -1.0, &turn, &swing);
    double middle = 0.5 * (double)(offset + other_offset);
    double spread = 0.5 * (double)fabsf(offset - other_offset);
    return (float)((double)gap + middle * turn - spread * swing);
}

static line_cursor cursor_previous(const center_line *line, line_cursor cursor) {
    if (cursor.at > line->segments) {
        return (line_cursor){cursor.at - 1, cursor.lap_start};
    }
    return (line_cursor){line->segments + line->count - 1, cursor.lap_start - line->length};
}

void cas_line_project(const center_line *line, vec2 point, double *distance, float *offset) {
    line_cursor cursor = cas_line_find(line, *distance);
    int32_t heading = 0; // The search never turns back, so that it ends.
    for (int32_t tries = line->count;; tries--) {
        double ahead;
        double left;
        segment_see(line, cursor.at, point, &ahead, &left);
        *offset = flush_tiny(clampf((float)left, -line->half_width, line->half_width));
        double start = line->closed || cursor.at > line->segments ? cursor_anchor(cursor) : -HUGE_VAL;
        double found = cursor_anchor(cursor) + segment_progress(cursor.at, ahead, *offset);
        int32_t side = (found > cursor_end(cursor)) - (found < start);
        if (side == 0 || side == -heading || tries == 0) {
            *distance = mind(maxd(found, start), cursor_end(cursor));
            return;
        }
        heading = side;
        cursor = side > 0 ? cursor_next(line, cursor) : cursor_previous(line, cursor);
    }
}
