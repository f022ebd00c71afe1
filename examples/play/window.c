#include "window.h"

#include <stdio.h>

#define FAST_FORWARD 6.0  // Times the normal speed.
#define STEP_BUDGET 0.030 // Seconds of stepping in a frame. Past it the game slows down, and the window still answers.
#define LONGEST_FRAME 0.1 // Seconds. After a longer stall the game goes on from where it was.
#define SHORTEST_FRAME 8  // Milliseconds, for displays that do not make the program wait.

enum { WIDTH = 1120, HEIGHT = 700, LEAST_WIDTH = 900, STEPS_A_PICTURE = 5 }; // A film has 12 pictures a second.

static double now(void) {
    return (double)SDL_GetPerformanceCounter() / (double)SDL_GetPerformanceFrequency();
}

const char *window_take_film_option(int *argc, char ***argv) {
    if (*argc < 3 || SDL_strcmp((*argv)[1], "--film") != 0) {
        return NULL;
    }
    *argc -= 2;
    *argv += 2;
    return (*argv)[0];
}

static void draw(const play_program *program, painter *paint) {
    paint_begin(paint);
    program->draw(program->state, paint);
    paint_flush(paint);
}

static void play(const play_program *program, painter *paint) {
    double owed = 0;
    for (double last = now();;) {
        SDL_Event event;
        while (SDL_PollEvent(&event)) {
            if (event.type == SDL_QUIT) {
                return;
            }
            program->handle(program->state, &event);
        }
        double start = now();
        owed +=
            SDL_min(start - last, LONGEST_FRAME) * (SDL_GetKeyboardState(NULL)[SDL_SCANCODE_TAB] ? FAST_FORWARD : 1);
        last = start;
        while (owed >= (double)PLAY_STEP) {
            program->step(program->state);
            owed = now() - start < STEP_BUDGET ? owed - (double)PLAY_STEP : 0;
        }
        draw(program, paint);
        SDL_RenderPresent(paint->renderer);
        SDL_Delay((Uint32)SDL_max(SHORTEST_FRAME - 1000 * (now() - start), 0));
    }
}

static bool film(const play_program *program, painter *paint, const char *folder, float seconds) {
    SDL_Surface *picture = SDL_CreateRGBSurfaceWithFormat(0, WIDTH, HEIGHT, 24, SDL_PIXELFORMAT_BGR24);
    SDL_Rect all = {0, 0, WIDTH, HEIGHT};
    bool ok = picture != NULL;
    for (int step = 0; ok && (float)step * PLAY_STEP < seconds; step++) {
        program->step(program->state);
        if (step % STEPS_A_PICTURE == 0) {
            char path[FILENAME_MAX];
            SDL_snprintf(path, sizeof path, "%s/%04d.bmp", folder, step / STEPS_A_PICTURE);
            draw(program, paint);
            ok = SDL_RenderReadPixels(paint->renderer, &all, SDL_PIXELFORMAT_BGR24, picture->pixels, picture->pitch) ==
                     0 &&
                 SDL_SaveBMP(picture, path) == 0;
        }
    }
    SDL_FreeSurface(picture);
    return ok;
}

int window_run(const play_program *program, const char *film_folder, float film_seconds) {
    SDL_Window *window = NULL;
    if (SDL_Init(SDL_INIT_VIDEO) == 0) {
        window = SDL_CreateWindow(program->title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, WIDTH, HEIGHT,
                                  film_folder ? 0 : SDL_WINDOW_RESIZABLE);
    }
    painter paint = {0};
    bool ok = window && paint_open(&paint, window);
    if (ok && film_folder) {
        ok = film(program, &paint, film_folder, film_seconds);
    } else if (ok) {
        SDL_SetWindowMinimumSize(window, LEAST_WIDTH, HEIGHT);
        play(program, &paint);
    }
    if (!ok) {
        fprintf(stderr, "%s: %s\n", program->title, SDL_GetError());
    }
    paint_close(&paint);
    if (window) {
        SDL_DestroyWindow(window);
    }
    SDL_Quit();
    return ok ? 0 : 1;
}
