// Reads what only a scene with a track has: the track, its zones and the options of its runners.
#include "tool/scene_fields.h"

// The limits, which docs/command.md lists too.
enum { MAX_ZONES = 100000, MAX_LAPS = 1000000, MAX_PERIODS = 100000 };
static const field_range shares = {0, 1};
static const field_range slide_reaches = {0, 1.6}; // The head stays above what a runner steps over.
static const field_range zone_values[] = {[CAS_ZONE_PICKUP] = {-1e6, 1e6},
                                          [CAS_ZONE_SPEED_SCALE] = {0.01, 10}, // As in cas_zone_def.
                                          [CAS_ZONE_SPEED_LIMIT] = {1e-3, 1e6}};

static bool read_points(const json_field *field, scene_track *track) {
    json_field list = field_member(field, "points");
    if (!list.value) {
        return (!track->closed && track->smoothing == 0) ||
               FIELD_REFUSE(field, "\"closed\" and \"smoothing\" need \"points\"");
    }
    track->points =
        allocate_items(&list, 2 + track->closed, CAS_MAX_TRACK_POINTS, sizeof *track->points, &track->point_count);
    bool ok = track->points != NULL;
    for (int32_t i = 0; ok && i < track->point_count; i++) {
        ok = read_point(field_item(&list, i), &track->points[i]);
    }
    return ok;
}

bool read_track(const json_field *field, scene_track *track) {
    static const char *const keys[] = {"lanes", "lane_width", "length", "points", "closed", "smoothing", "laps"};
    bool has_laps = field_member(field, "laps").value != NULL;
    if (!field_object(field, keys, LENGTH_OF(keys), has_laps ? 2 : 3) ||
        !field_integer(field, "lanes", 1, CAS_MAX_LANES, &track->lane_count) ||
        !field_number(field, "lane_width", positive_amounts, &track->lane_width) ||
        !field_number(field, "length", positive_amounts, &track->length) ||
        !field_integer(field, "laps", 1, MAX_LAPS, &track->laps) || !field_boolean(field, "closed", &track->closed) ||
        !field_number(field, "smoothing", amounts, &track->smoothing)) {
        return false;
    }
    if (has_laps && (!track->closed || track->length > 0)) {
        return FIELD_REFUSE(field, "\"laps\" is for a track that is \"closed\", in place of \"length\"");
    }
    return read_points(field, track);
}

bool read_lane(const json_field *field, const scene_track *track, int32_t *lane) {
    if (!field->value) {
        return true;
    }
    if (!field_whole(field, -INT32_MAX, INT32_MAX, lane)) {
        return false;
    }
    return (*lane >= 0 && *lane < track->lane_count) ||
           FIELD_REFUSE(field, "there is no lane %d; the track's lanes are 0 to %d", *lane, track->lane_count - 1);
}

static bool read_move(const json_field *vehicle, const char *key, field_range reaches, scene_move *move) {
    static const char *const keys[] = {"reach", "duration", "cost"};
    json_field field = field_member(vehicle, key);
    return !field.value || (field_object(&field, keys, LENGTH_OF(keys), move->reach == 0) &&
                            field_number(&field, "reach", reaches, &move->reach) &&
                            field_number(&field, "duration", positive_amounts, &move->duration) &&
                            field_number(&field, "cost", amounts, &move->cost));
}

bool read_lane_vehicle(const json_field *field, scene_vehicle *vehicle) {
    return read_move(field, "jump", amounts, &vehicle->jump) &&
           read_move(field, "slide", slide_reaches, &vehicle->slide) &&
           field_number(field, "length", amounts, &vehicle->length) &&
           field_number(field, "max_side_accel", amounts, &vehicle->max_side_accel) &&
           field_number(field, "grip", amounts, &vehicle->grip) &&
           field_number(field, "time_gap", amounts, &vehicle->time_gap) &&
           field_number(field, "comfort_brake", amounts, &vehicle->comfort_brake) &&
           field_number(field, "mover_brake", amounts, &vehicle->mover_brake) &&
           field_boolean(field, "face_velocity", &vehicle->face_velocity) &&
           field_boolean(field, "wheeled", &vehicle->wheeled);
}

bool read_runner(const json_field *field, const tool_scene *scene, scene_character *runner) {
    static const char *const keys[] = {"lane",  "start",          "vehicle",         "par",      "name",
                                       "skill", "preferred_lane", "lane_preference", "zone_mask"};
    const scene_track *track = &scene->track;
    json_field lane = field_member(field, "lane");
    json_field preferred_lane = field_member(field, "preferred_lane");
    runner->skill = 1;
    runner->preferred_lane = CAS_ANY_LANE;
    runner->zone_mask = UINT32_MAX;
    if (!field_object(field, keys, LENGTH_OF(keys), 1) || !read_character(field, scene, runner) ||
        !read_lane(&lane, track, &runner->lane) || !field_number(field, "start", coordinates, &runner->position.y) ||
        !field_number(field, "skill", shares, &runner->skill) ||
        !read_lane(&preferred_lane, track, &runner->preferred_lane) ||
        !field_number(field, "lane_preference", shares, &runner->lane_preference) ||
        !field_bits(field, "zone_mask", &runner->zone_mask)) {
        return false;
    }
    if (2 * runner->vehicle.radius > track->lane_width) {
        return FIELD_REFUSE(field, "with a radius of %g it is wider than a lane, which is %g wide",
                            runner->vehicle.radius, track->lane_width);
    }
    runner->position.x = (runner->lane - (track->lane_count - 1) / 2.0) * track->lane_width;
    return true;
}

static bool read_zone_lanes(const json_field *field, const scene_track *track, uint32_t *lanes) {
    json_field list = field_member(field, "lanes");
    int32_t count = 0;
    bool ok = !list.value || field_list(&list, 1, CAS_MAX_LANES, &count);
    *lanes = list.value ? 0 : UINT32_MAX;
    for (int32_t i = 0; ok && i < count; i++) {
        json_field item = field_item(&list, i);
        int32_t lane = 0;
        ok = read_lane(&item, track, &lane);
        *lanes |= ok ? 1u << lane : 0;
    }
    return ok;
}

static bool read_periods(const json_field *field, scene_zone *zone) {
    json_field list = field_member(field, "on");
    if (!list.value) {
        return true;
    }
    zone->periods = allocate_items(&list, 0, MAX_PERIODS, sizeof *zone->periods, &zone->period_count);
    bool ok = zone->periods != NULL;
    for (int32_t i = 0; ok && i < zone->period_count; i++) {
        json_field item = field_item(&list, i);
        double times[2];
        ok = field_tuple(&item, "[from, to]", coordinates, times, 2) &&
             ((times[0] < times[1] && (i == 0 || zone->periods[i - 1].to <= times[0])) ||
              FIELD_REFUSE(&item, "must end after it begins, and begin after the one before has ended"));
        zone->periods[i] = ok ? (scene_period){times[0], times[1]} : (scene_period){0, 0};
    }
    return ok;
}

static bool read_zone(const json_field *field, const scene_track *track, scene_zone *zone) {
    static const char *const keys[] = {"kind", "start", "length", "value", "lanes", "layers", "on"};
    static const char *const kinds[] = {[CAS_ZONE_PICKUP] = "pickup",
                                        [CAS_ZONE_SPEED_SCALE] = "speed_scale",
                                        [CAS_ZONE_SPEED_LIMIT] = "speed_limit",
                                        [CAS_ZONE_STOP_LINE] = "stop_line"};
    *zone = (scene_zone){.value = 1, .layers = 1};
    if (!field_object(field, keys, LENGTH_OF(keys), 2) ||
        !field_choice(field, "kind", kinds, LENGTH_OF(kinds), &zone->kind)) {
        return false;
    }
    json_field value = field_member(field, "value");
    if (zone->kind == CAS_ZONE_STOP_LINE && value.value) {
        return FIELD_REFUSE(&value, "a stop line has none");
    }
    bool is_stretch = zone->kind == CAS_ZONE_SPEED_SCALE || zone->kind == CAS_ZONE_SPEED_LIMIT;
    return (!is_stretch || field_object(field, keys, LENGTH_OF(keys), 4)) &&
           (!value.value || field_number(field, "value", zone_values[zone->kind], &zone->value)) &&
           field_number(field, "start", coordinates, &zone->start) &&
           field_number(field, "length", amounts, &zone->length) && field_bits(field, "layers", &zone->layers) &&
           read_zone_lanes(field, track, &zone->lanes) && read_periods(field, zone);
}

bool read_zones(const json_field *root, tool_scene *scene) {
    json_field list = field_member(root, "zones");
    if (list.value && !scene_has_track(scene)) {
        return FIELD_REFUSE(&list, "these are for runners; agents have \"areas\"");
    }
    scene->zones = allocate_items(&list, 0, MAX_ZONES, sizeof *scene->zones, &scene->zone_count);
    bool ok = scene->zones != NULL;
    for (int32_t i = 0; ok && i < scene->zone_count; i++) {
        json_field item = field_item(&list, i);
        ok = read_zone(&item, &scene->track, &scene->zones[i]);
    }
    return ok;
}
