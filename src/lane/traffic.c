#include "lane/traffic.h"

#include "lane/pack.h"

#define RUNNERS_AHEAD 3  // In each lane. Those farther on hardly bear on the next change.
#define RUNNERS_BEHIND 2 // The same behind.
#define WALK_LENGTH 12   // Bodies to look at for each lane, however dense the pack is.
#define CLEARANCE 0.1f   // In lanes: a moving obstacle this close to a lane counts as in it.

static void add_vehicle(traffic_lane *lane, vehicle found) {
    if (lane->count < MAX_VEHICLES) {
        lane->vehicles[lane->count++] = found;
    }
}

static vehicle vehicle_of(const body *other, span along) {
    float gain = other->top_speed - other->speed;
    float accel = gain >= 0.0f ? other->accel : -other->brake;
    return (vehicle){along, {0.0f, FLT_MAX}, other->speed, accel, gain / accel, other};
}

static void add_runners(traffic_lane *lanes, view *seen, const body *own, int32_t direction) {
    const cas_track *track = seen->track;
    int32_t counts[CAS_MAX_LANES] = {0};
    int32_t most = direction > 0 ? RUNNERS_AHEAD : RUNNERS_BEHIND;
    float range = direction > 0 ? seen->range.ahead : 2.0f * track->longest_stop;
    pack_walk walk = walk_from(track, own, direction);
    walk.left = mini(walk.left, WALK_LENGTH * track->lane_count);
    while (walk_on(track, &walk, range)) {
        const body *other = walk.at;
        float gap = (float)direction * walk.gap;
        span along = {gap - own->length - other->length, gap + own->length + other->length};
        if (other->parked && (direction > 0 || !claim_overlaps(other, own->low, own->high))) {
            float width = (own->width + other->width) * (1.0f - SKIN);
            // One that the runner is already inside is left sideways, since the guard lets nobody through.
            along.start =
                claim_overlaps(other, own->low, own->high) ? maxf(along.start, SKIN * own->radius) : along.start;
            cas_view_block_lanes(seen, along, other->position - width, other->position + width);
            continue;
        }
        for (int32_t lane = maxi(other->lane - 1, 0); lane <= mini(other->lane + 1, track->lane_count - 1); lane++) {
            // Those behind in the runner's own lane will keep their distance.
            if (claim_overlaps(other, (float)lane - own->width, (float)lane + own->width) &&
                (direction > 0 || lane != own->lane) && counts[lane]++ < most) {
                vehicle found = vehicle_of(other, along);
                found.when.end =
                    lane == other->lane ? FLT_MAX : runner_change_left(track, &track->runners[other->index]);
                add_vehicle(&lanes[lane], found);
            }
        }
    }
}

// What moves mostly along the track and drifts is changing lane, so it stays in the next one. Anything else crosses.
static void add_moving_obstacle(traffic_lane *lanes, const cas_track *track, const moving_obstacle *other) {
    float middle = 0.5f * (other->low + other->high);
    bool follows_track = fabsf(other->speed) > fabsf(other->drift) * track->lane_width;
    for (int32_t lane = 0; lane < track->lane_count; lane++) {
        span when = moving_obstacle_crossing(other, (float)lane - CLEARANCE, (float)lane + CLEARANCE);
        float onward = other->drift > 0.0f ? (float)lane - middle : middle - (float)lane;
        if (when.start > when.end || (follows_track && when.start > 0.0f && onward > 1.0f + CLEARANCE)) {
            continue;
        }
        when.end = follows_track && onward > 0.0f ? FLT_MAX : when.end;
        add_vehicle(&lanes[lane], (vehicle){other->along, when, other->speed, 0.0f, 0.0f, NULL});
    }
}

void cas_traffic_forecast(traffic_lane *lanes, view *seen, const body *own) {
    for (int32_t lane = 0; lane < seen->track->lane_count; lane++) {
        lanes[lane].count = 0;
    }
    add_runners(lanes, seen, own, 1);
    add_runners(lanes, seen, own, -1);
    for (int32_t index = 0; index < seen->moving_count; index++) {
        add_moving_obstacle(lanes, seen->track, &seen->moving_obstacles[index]);
    }
}
