#include "tool/scene_track.h"

#include <stdio.h>
#include <stdlib.h>

enum { PLACE_SIZE = 800 }; // Bytes for a file's name and a key.

// Where a number of laps ends is known only once the centre line has been smoothed, so such a track is made twice.
static cas_status make_track(scene_runner *runner, cas_error *error) {
    cas_track_def *def = &runner->track_def;
    int32_t laps = runner->scene->track.laps;
    cas_status status = cas_track_create(runner->world, def, &runner->track, error);
    if (status == CAS_OK && laps > 0) {
        cas_track_get_length(runner->track, &def->finish);
        def->finish *= laps;
        cas_track_destroy(runner->track);
        runner->track = NULL;
        status = cas_track_create(runner->world, def, &runner->track, error);
    }
    return status;
}

// How many of a zone's periods have begun at a time, and how many have ended, together. It is on while that is odd.
static int32_t count_switches(const scene_zone *zone, double time) {
    int32_t begun = 0;
    for (int32_t high = zone->period_count; begun < high;) {
        int32_t middle = begun + (high - begun) / 2;
        if (zone->periods[middle].from <= time) {
            begun = middle + 1;
        } else {
            high = middle;
        }
    }
    return 2 * begun - (begun > 0 && time < zone->periods[begun - 1].to);
}

static cas_zone_def zone_def_at(const scene_zone *zone, double time) {
    cas_zone_def def;
    cas_zone_def_init(&def, sizeof def);
    def.flags = zone->periods && count_switches(zone, time) % 2 == 0 ? CAS_ZONE_OFF : 0;
    def.kind = zone->kind;
    def.start = zone->start;
    def.length = (float)zone->length;
    def.value = (float)zone->value;
    def.lanes = zone->lanes;
    def.layers = zone->layers;
    return def;
}

bool scene_track_create(scene_runner *runner, uint64_t seed, tool_problem *problem) {
    const tool_scene *scene = runner->scene;
    cas_vec3 *points = calloc((size_t)scene->track.point_count + 1, sizeof *points);
    runner->zones = calloc((size_t)scene->zone_count + 1, sizeof *runner->zones);
    if (!points || !runner->zones) {
        free(points);
        return FAIL_MEMORY(problem);
    }
    for (int32_t i = 0; i < scene->track.point_count; i++) {
        points[i] = scene_runner_point(runner, scene->track.points[i]);
    }
    cas_track_def *def = &runner->track_def;
    cas_track_def_init(def, sizeof *def);
    def->flags = scene->track.closed ? CAS_TRACK_CLOSED : 0;
    def->seed = seed;
    def->direction = (cas_vec3){0, 1, 0};
    def->finish = scene->track.length;
    def->points = points;
    def->point_count = scene->track.point_count;
    def->smoothing = (float)scene->track.smoothing;
    def->lane_count = scene->track.lane_count;
    def->lane_width = (float)scene->track.lane_width;
    cas_error error;
    cas_status status = make_track(runner, &error);
    free(points);
    def->points = NULL;
    for (int32_t i = 0; status == CAS_OK && i < scene->zone_count; i++) {
        cas_zone_def zone = zone_def_at(&scene->zones[i], 0);
        status = cas_zone_add(runner->track, &zone, &runner->zones[i], &error);
    }
    char place[PLACE_SIZE];
    snprintf(place, sizeof place, "%s: track", scene->file);
    return succeeded(status, &error, place, problem);
}

static cas_move_def move_def_of(scene_move move) {
    return (cas_move_def){(float)move.reach, (float)move.duration, (float)move.cost};
}

cas_status scene_track_add_runner(const scene_runner *runner, uint32_t flags, int32_t index, cas_error *error) {
    const scene_character *character = &runner->scene->characters[index];
    const scene_vehicle *vehicle = &character->vehicle;
    cas_runner_def def;
    cas_runner_def_init(&def, sizeof def);
    def.flags =
        flags | (vehicle->face_velocity ? CAS_RUNNER_FACE_VELOCITY : 0u) | (vehicle->wheeled ? CAS_RUNNER_WHEELED : 0u);
    def.user_data = (uint64_t)index;
    def.height = SCENE_HEIGHT;
    def.skill = (float)character->skill;
    def.preferred_lane = character->preferred_lane;
    def.lane_preference = (float)character->lane_preference;
    def.zone_mask = character->zone_mask;
    def.radius = (float)vehicle->radius;
    def.length = (float)vehicle->length;
    def.max_speed = (float)vehicle->max_speed;
    def.max_accel = (float)vehicle->max_accel;
    def.max_brake = (float)vehicle->max_brake;
    def.max_side_speed = (float)vehicle->max_side_speed;
    def.max_side_accel = (float)vehicle->max_side_accel;
    def.grip = (float)vehicle->grip;
    def.time_gap = (float)vehicle->time_gap;
    def.comfort_brake = (float)vehicle->comfort_brake;
    def.mover_brake = (float)vehicle->mover_brake;
    def.jump = move_def_of(vehicle->jump);
    def.slide = move_def_of(vehicle->slide);
    return cas_runner_add(runner->track, &def, character->lane, character->position.y, &runner->runners[index], error);
}

cas_status scene_track_switch_zones(const scene_runner *runner) {
    const tool_scene *scene = runner->scene;
    double time = runner->step * scene->step;
    cas_status status = CAS_OK;
    for (int32_t i = 0; status == CAS_OK && i < scene->zone_count; i++) {
        const scene_zone *zone = &scene->zones[i];
        if (count_switches(zone, time) != count_switches(zone, (runner->step - 1) * scene->step)) {
            cas_zone_def def = zone_def_at(zone, time);
            status = cas_zone_set_def(runner->track, runner->zones[i], &def, NULL);
        }
    }
    return status;
}
