// A sack race against two libcas runners, over three levels.
//
//     sack_race [--film FOLDER]
#include "race.h"

#include <stdio.h>

#define FILM_SECONDS 10.0f

static void start_level(sack_race *race, int level) {
    race->level = level;
    race_start(race);
}

static void toggle(bool *choice, const char *name) {
    *choice = !*choice;
    SDL_Log("%s: %s", name, *choice ? "on" : "off");
}

static void handle(void *state, const SDL_Event *event) {
    sack_race *race = state;
    SDL_Keycode key = event->type == SDL_KEYDOWN && !event->key.repeat ? event->key.keysym.sym : SDLK_UNKNOWN;
    if (key == SDLK_LEFT || key == SDLK_a) {
        race_order(race, CAS_ORDER_LEFT);
    } else if (key == SDLK_RIGHT || key == SDLK_d) {
        race_order(race, CAS_ORDER_RIGHT);
    } else if (key == SDLK_UP || key == SDLK_w || key == SDLK_SPACE) {
        race_order(race, CAS_ORDER_JUMP);
    } else if (key >= SDLK_1 && key < SDLK_1 + LEVELS) {
        start_level(race, key - SDLK_1);
    } else if (key == SDLK_RETURN && race->racers[PLAYER].finish_time > 0) {
        start_level(race, (race->level + 1) % LEVELS);
    } else if (key == SDLK_r) {
        race_start(race);
    } else if (key == SDLK_c) {
        toggle(&race->classic, "Classic rivals");
    } else if (key == SDLK_o) {
        toggle(&race->autopilot, "Autopilot");
    } else if (key == SDLK_p) {
        toggle(&race->shows_plans, "Plans");
    } else if (key == SDLK_ESCAPE) {
        SDL_PushEvent(&(SDL_Event){.type = SDL_QUIT});
    }
}

static void step(void *state) {
    race_step(state);
}

static void draw(void *state, painter *paint) {
    race_draw_view(state, paint);
    race_draw_panel(state, paint);
}

int main(int argc, char **argv) {
    const char *film_folder = window_take_film_option(&argc, &argv);
    if (argc > 1) {
        fputs("Usage: sack_race [--film FOLDER]\nThe keys are shown in the window.\n", stderr);
        return 2;
    }
    sack_race race = {.autopilot = film_folder != NULL, .level = film_folder ? LEVELS - 1 : 0};
    race_start(&race);
    int status = window_run(&(play_program){"libcas sack race", &race, handle, step, draw}, film_folder, FILM_SECONDS);
    race_end(&race);
    return status;
}
