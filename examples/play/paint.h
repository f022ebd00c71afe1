// Flat shapes with smooth edges, and text. Positions are in pixels, with y down the screen.
#ifndef CAS_PLAY_PAINT_H
#define CAS_PLAY_PAINT_H

#include <SDL.h>
#include <SDL_ttf.h>

#include <stdbool.h>

#define PLAY_PI 3.14159265f

typedef SDL_FPoint pixel;

// 0xRRGGBB, with how transparent it is, from 0 to 255, in the top byte.
typedef uint32_t color;

typedef enum text_size { TEXT_SMALL, TEXT_NORMAL, TEXT_LARGE, TEXT_HUGE, TEXT_SIZE_COUNT } text_size;
typedef enum text_align { ALIGN_LEFT, ALIGN_CENTER, ALIGN_RIGHT } text_align;

typedef struct text_style {
    text_size size;
    text_align align;
    color ink;
} text_style;

typedef struct painter {
    SDL_Renderer *renderer;
    TTF_Font *fonts[TEXT_SIZE_COUNT];
    float width; // Of the window, like the next.
    float height;
    SDL_Vertex *vertices; // Triangles that wait to be drawn together.
    int vertex_count;
} painter;

// On failure SDL_GetError() says why. Call paint_close() either way.
bool paint_open(painter *paint, SDL_Window *window);
void paint_close(painter *paint);

// These stand round the drawing of each frame.
void paint_begin(painter *paint);
void paint_flush(painter *paint);

// `opacity` and `share` run from 0 to 1.
color color_fade(color base, float opacity);
color color_mix(color from, color to, float share);

// The polygon must be convex.
void paint_polygon(painter *paint, const pixel *corners, int count, color fill);
void paint_line(painter *paint, pixel from, pixel to, float width, color fill);
void paint_ellipse(painter *paint, pixel center, pixel radii, color fill);
void paint_disc(painter *paint, pixel center, float radius, color fill);
void paint_ring(painter *paint, pixel center, float radius, float width, color fill);

// A box of size 2 * `half`, grown by `radius` all round, and turned clockwise.
void paint_rounded(painter *paint, pixel center, pixel half, float angle, float radius, color fill);
void paint_panel(painter *paint, SDL_FRect area, float radius, color fill);
void paint_gradient(painter *paint, SDL_FRect area, color top, color bottom);

// `at` is on the middle of the line. Returns the text's width.
float paint_text(painter *paint, pixel at, text_style style, SDL_PRINTF_FORMAT_STRING const char *format, ...)
    SDL_PRINTF_VARARG_FUNC(4);

// A key cap, and what the key does. Returns their width.
float paint_key(painter *paint, pixel at, const char *key, const char *action, bool is_on);

#endif
