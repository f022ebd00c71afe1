#include "tool/outcome.h"

#include "tool/trace.h"

#include <math.h>
#include <stdlib.h>

#define ARRIVAL_SLACK 1e-4 // Metres. libcas judges arrival in floats, and an agent that it has stopped must count.

enum { MAX_LISTED = 12 }; // Characters in the report.

bool outcome_begin(run_outcome *outcome, const scene_runner *runner, FILE *trace, tool_problem *problem) {
    *outcome = (run_outcome){
        .characters = calloc((size_t)runner->scene->character_count, sizeof *outcome->characters),
        .contact_check = {.world = runner->world, .crowd = runner->crowd, .track = runner->track, .up = {0, 0, 1}},
        .trace = trace,
    };
    if (trace) {
        trace_write_header(runner->scene, trace);
    }
    return outcome->characters || FAIL_MEMORY(problem);
}

// On a straight track the distance is y, and is the more exact.
static scene_point place_in_scene(const scene_runner *runner, const replay_body *body) {
    bool is_straight = runner->track && !runner->scene->track.points;
    return (scene_point){runner->origin.x + (double)body->position.x,
                         is_straight ? body->distance : runner->origin.y + (double)body->position.y,
                         runner->origin.z + (double)body->position.z};
}

static bool has_arrived(const scene_runner *runner, const replay_body *body, scene_point place) {
    if (runner->track) {
        return body->distance >= runner->track_def.finish;
    }
    const scene_character *character = &runner->scene->characters[body->user_data];
    scene_point goal = character->route[character->route_count - 1];
    return hypot(place.x - goal.x, place.y - goal.y) <= character->arrive_radius + ARRIVAL_SLACK &&
           fabs(place.z - goal.z) <= character->vehicle.height;
}

static cas_status count_pickups(run_outcome *outcome, const scene_runner *runner) {
    int32_t count = 0;
    if (runner->scene->zone_count == 0 ||
        cas_track_get_events(runner->track, NULL, sizeof(cas_runner_event), 0, &count) != CAS_OK || count == 0) {
        return CAS_OK;
    }
    cas_runner_event *events = calloc((size_t)count, sizeof *events);
    cas_status status =
        events ? cas_track_get_events(runner->track, events, sizeof *events, count, &count) : CAS_ERROR_MEMORY;
    for (int32_t i = 0; status == CAS_OK && i < count; i++) {
        outcome->characters[events[i].user_data].pickups += events[i].kind == CAS_RUNNER_EVENT_PICKUP;
    }
    free(events);
    return status;
}

bool outcome_note_step(run_outcome *outcome, const scene_runner *runner, tool_problem *problem) {
    cas_status status = count_pickups(outcome, runner);
    status = status == CAS_OK ? replay_contact_check_update(&outcome->contact_check) : status;
    for (int32_t i = 0; status == CAS_OK && i < outcome->contact_check.count; i++) {
        const replay_body *body = &outcome->contact_check.bodies[i];
        int32_t id = (int32_t)body->user_data;
        scene_point place = place_in_scene(runner, body);
        if (outcome->trace) {
            double heading = atan2((double)body->forward.y, (double)body->forward.x);
            trace_write_row(runner->scene, runner->step, id, place, heading, outcome->trace);
        }
        character_outcome *result = &outcome->characters[id];
        result->activity = body->activity;
        if (result->touched == CAS_CAUSE_NONE) {
            result->touched = body->touches;
            result->first_contact = runner->step;
        }
        if (runner->step > 0 && has_arrived(runner, body, place)) {
            result->arrival = runner->step;
            outcome->arrived++;
            status = runner->track ? cas_runner_remove(runner->track, runner->runners[id])
                                   : cas_agent_remove(runner->crowd, runner->agents[id]);
        }
    }
    return succeeded(status, NULL, runner->scene->file, problem);
}

static void print_character(const tool_scene *scene, int32_t id, const character_outcome *result, FILE *stream) {
    static const char *const things[] = {[CAS_CAUSE_OBSTACLE] = "an obstacle",
                                         [CAS_CAUSE_MOVER] = "a mover",
                                         [CAS_CAUSE_CHARACTER] = "another character"};
    const scene_character *character = &scene->characters[id];
    fprintf(stream, "  %s %d", scene_has_track(scene) ? "runner" : "agent", id);
    if (character->name) {
        fprintf(stream, " (%s)", character->name);
    }
    if (result->arrival > 0) {
        fprintf(stream, ": arrived after %.2f s", result->arrival * scene->step);
    } else {
        fprintf(stream, ": %s", result->activity == CAS_ACTIVITY_BLOCKED ? "blocked" : "still on its way");
    }
    if (character->par > 0) {
        fprintf(stream, " (par %.2f s)", character->par);
    }
    if (result->pickups > 0) {
        fprintf(stream, "; took %d pickup%s", result->pickups, result->pickups == 1 ? "" : "s");
    }
    if (result->touched != CAS_CAUSE_NONE) {
        fprintf(stream, "; touched %s at %.2f s", things[result->touched], result->first_contact * scene->step);
    }
    fputc('\n', stream);
}

// In a small scene it lists everyone, and in a large one those who had trouble.
void outcome_print(const run_outcome *outcome, const scene_runner *runner, FILE *stream) {
    const tool_scene *scene = runner->scene;
    int32_t touched = 0;
    for (int32_t i = 0; i < scene->character_count; i++) {
        touched += outcome->characters[i].touched != CAS_CAUSE_NONE;
    }
    fprintf(stream, "%d of %d %s arrived in %.2f s, and %d touched something.\n", outcome->arrived,
            scene->character_count, scene_characters_key(scene), runner->step * scene->step, touched);
    int32_t listed = 0;
    for (int32_t i = 0; i < scene->character_count; i++) {
        const character_outcome *result = &outcome->characters[i];
        bool had_trouble = result->arrival == 0 || result->touched != CAS_CAUSE_NONE;
        if ((had_trouble || scene->character_count <= MAX_LISTED) && listed++ < MAX_LISTED) {
            print_character(scene, i, result, stream);
        }
    }
    if (listed > MAX_LISTED) {
        fprintf(stream, "  and %d more that did not arrive or touched something\n", listed - MAX_LISTED);
    }
}

void outcome_end(run_outcome *outcome) {
    replay_contact_check_free(&outcome->contact_check);
    free(outcome->characters);
    *outcome = (run_outcome){0};
}
