#include "paint.h"

#include <math.h>

#define FRINGE 0.9f // Pixels over which an edge fades out.

enum {
    MAX_VERTICES = 60000,
    MAX_QUARTER_SEGMENTS = 12,
    MAX_CORNERS = 4 * (MAX_QUARTER_SEGMENTS + 1),
    LINE_SIZE = 1200
};

bool paint_open(painter *paint, SDL_Window *window) {
    static const int points[TEXT_SIZE_COUNT] = {13, 16, 26, 72};
    paint->renderer = SDL_CreateRenderer(window, -1, SDL_RENDERER_PRESENTVSYNC);
    paint->vertices = SDL_calloc(MAX_VERTICES, sizeof *paint->vertices);
    bool ok = paint->renderer && paint->vertices && TTF_Init() == 0 &&
              SDL_SetRenderDrawBlendMode(paint->renderer, SDL_BLENDMODE_BLEND) == 0;
    for (int size = 0; ok && size < TEXT_SIZE_COUNT; size++) {
        paint->fonts[size] = TTF_OpenFont(PLAY_FONT, points[size]);
        ok = paint->fonts[size] != NULL;
        if (ok && size >= TEXT_LARGE) {
            TTF_SetFontStyle(paint->fonts[size], TTF_STYLE_BOLD);
        }
    }
    return ok;
}

void paint_close(painter *paint) {
    for (int size = 0; size < TEXT_SIZE_COUNT && paint->fonts[size]; size++) {
        TTF_CloseFont(paint->fonts[size]);
    }
    TTF_Quit();
    if (paint->renderer) {
        SDL_DestroyRenderer(paint->renderer);
    }
    SDL_free(paint->vertices);
}

void paint_begin(painter *paint) {
    int width = 0;
    int height = 0;
    SDL_GetRendererOutputSize(paint->renderer, &width, &height);
    paint->width = (float)width;
    paint->height = (float)height;
    SDL_RenderClear(paint->renderer);
}

void paint_flush(painter *paint) {
    if (paint->vertex_count > 0) {
        SDL_RenderGeometry(paint->renderer, NULL, paint->vertices, paint->vertex_count, NULL, 0);
    }
    paint->vertex_count = 0;
}

color color_fade(color base, float opacity) {
    return (base & 0xffffff) | (color)(255 * (1 - SDL_clamp(opacity, 0, 1))) << 24;
}

color color_mix(color from, color to, float share) {
    color mixed = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        float start = (float)(from >> shift & 0xff);
        mixed |= (color)lroundf(start + ((float)(to >> shift & 0xff) - start) * SDL_clamp(share, 0, 1)) << shift;
    }
    return mixed;
}

static SDL_Color to_sdl(color value) {
    return (SDL_Color){(Uint8)(value >> 16), (Uint8)(value >> 8), (Uint8)value, (Uint8)(255 - (value >> 24))};
}

static SDL_Vertex vertex(pixel position, color fill) {
    return (SDL_Vertex){.position = position, .color = to_sdl(fill)};
}

static void add_triangle(painter *paint, SDL_Vertex a, SDL_Vertex b, SDL_Vertex c) {
    if (paint->vertex_count + 3 > MAX_VERTICES) {
        paint_flush(paint);
    }
    paint->vertices[paint->vertex_count++] = a;
    paint->vertices[paint->vertex_count++] = b;
    paint->vertices[paint->vertex_count++] = c;
}

// A strip between two edges that run the same way, each with its own colour.
static void add_strip(painter *paint, const pixel first[2], color first_fill, const pixel second[2],
                      color second_fill) {
    add_triangle(paint, vertex(first[0], first_fill), vertex(first[1], first_fill), vertex(second[1], second_fill));
    add_triangle(paint, vertex(first[0], first_fill), vertex(second[1], second_fill), vertex(second[0], second_fill));
}

// The step of a given length to the right of the way from one point to another.
static pixel sideways(pixel from, pixel to, float length) {
    float scale = length / fmaxf(hypotf(to.x - from.x, to.y - from.y), 1e-6f);
    return (pixel){(from.y - to.y) * scale, (to.x - from.x) * scale};
}

void paint_polygon(painter *paint, const pixel *corners, int count, color fill) {
    float area = 0; // Its sign says which side of an edge is the outside.
    for (int i = 2; i < count; i++) {
        add_triangle(paint, vertex(corners[0], fill), vertex(corners[i - 1], fill), vertex(corners[i], fill));
        area += (corners[i - 1].x - corners[0].x) * (corners[i].y - corners[0].y) -
                (corners[i - 1].y - corners[0].y) * (corners[i].x - corners[0].x);
    }
    for (int i = 0; i < count; i++) {
        pixel edge[2] = {corners[i], corners[(i + 1) % count]};
        pixel out = sideways(edge[0], edge[1], area > 0 ? -FRINGE : FRINGE);
        pixel outer[2] = {{edge[0].x + out.x, edge[0].y + out.y}, {edge[1].x + out.x, edge[1].y + out.y}};
        add_strip(paint, edge, fill, outer, color_fade(fill, 0));
    }
}

void paint_line(painter *paint, pixel from, pixel to, float width, color fill) {
    pixel side = sideways(from, to, fmaxf(width - FRINGE, 0.1f) / 2);
    pixel corners[] = {{from.x + side.x, from.y + side.y},
                       {to.x + side.x, to.y + side.y},
                       {to.x - side.x, to.y - side.y},
                       {from.x - side.x, from.y - side.y}};
    paint_polygon(paint, corners, 4, fill);
}

// Enough for a curve to stay within a fraction of a pixel.
static int quarter_segments(float radius) {
    return (int)fminf(sqrtf(fmaxf(radius, 0)) + 0.9f, MAX_QUARTER_SEGMENTS);
}

void paint_ellipse(painter *paint, pixel center, pixel radii, color fill) {
    pixel corners[MAX_CORNERS];
    int count = 4 * quarter_segments(fmaxf(radii.x, radii.y));
    for (int i = 0; i < count; i++) {
        float angle = 2 * PLAY_PI * (float)i / (float)count;
        corners[i] = (pixel){center.x + radii.x * cosf(angle), center.y + radii.y * sinf(angle)};
    }
    paint_polygon(paint, corners, count, fill);
}

// A tiny disc is a plain square, which makes a crowd of thousands several times cheaper to draw.
void paint_disc(painter *paint, pixel center, float radius, color fill) {
    if (radius < 2 * FRINGE) {
        paint_gradient(paint, (SDL_FRect){center.x - radius, center.y - radius, 2 * radius, 2 * radius}, fill, fill);
    } else {
        paint_ellipse(paint, center, (pixel){radius - FRINGE / 2, radius - FRINGE / 2}, fill);
    }
}

void paint_ring(painter *paint, pixel center, float radius, float width, color fill) {
    int count = 4 * quarter_segments(radius);
    pixel last = {center.x + radius, center.y};
    for (int i = 1; i <= count; i++) {
        float angle = 2 * PLAY_PI * (float)i / (float)count;
        pixel next = {center.x + radius * cosf(angle), center.y + radius * sinf(angle)};
        paint_line(paint, last, next, width, fill);
        last = next;
    }
}

void paint_rounded(painter *paint, pixel center, pixel half, float angle, float radius, color fill) {
    static const pixel signs[] = {{1, 1}, {-1, 1}, {-1, -1}, {1, -1}};
    pixel along = {cosf(angle), sinf(angle)};
    pixel corners[MAX_CORNERS];
    int segments = quarter_segments(radius);
    int count = 0;
    for (int quarter = 0; quarter < 4; quarter++) {
        for (int i = 0; i <= segments; i++) {
            float turn = PLAY_PI / 2 * ((float)quarter + (float)i / (float)SDL_max(segments, 1));
            float x = signs[quarter].x * half.x + radius * cosf(turn);
            float y = signs[quarter].y * half.y + radius * sinf(turn);
            corners[count++] = (pixel){center.x + x * along.x - y * along.y, center.y + x * along.y + y * along.x};
        }
    }
    paint_polygon(paint, corners, count, fill);
}

void paint_panel(painter *paint, SDL_FRect area, float radius, color fill) {
    radius = fminf(radius, fminf(area.w, area.h) / 2);
    paint_rounded(paint, (pixel){area.x + area.w / 2, area.y + area.h / 2},
                  (pixel){area.w / 2 - radius, area.h / 2 - radius}, 0, radius, fill);
}

void paint_gradient(painter *paint, SDL_FRect area, color top, color bottom) {
    pixel upper[2] = {{area.x, area.y}, {area.x + area.w, area.y}};
    pixel lower[2] = {{area.x, area.y + area.h}, {area.x + area.w, area.y + area.h}};
    add_strip(paint, upper, top, lower, bottom);
}

float paint_text(painter *paint, pixel at, text_style style, const char *format, ...) {
    char line[LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    SDL_vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);

    SDL_Surface *surface = TTF_RenderUTF8_Blended(paint->fonts[style.size], line, to_sdl(style.ink));
    if (!surface) {
        return 0; // The line is empty.
    }
    SDL_Rect area = {(int)at.x - surface->w * (int)style.align / 2, (int)at.y - surface->h / 2, surface->w, surface->h};
    SDL_Texture *texture = SDL_CreateTextureFromSurface(paint->renderer, surface);
    paint_flush(paint);
    SDL_RenderCopy(paint->renderer, texture, NULL, &area);
    SDL_DestroyTexture(texture);
    SDL_FreeSurface(surface);
    return (float)area.w;
}

float paint_key(painter *paint, pixel at, const char *key, const char *action, bool is_on) {
    int width = 0;
    TTF_SizeUTF8(paint->fonts[TEXT_SMALL], key, &width, NULL);
    float cap = fmaxf((float)width + 10, 20);
    paint_panel(paint, (SDL_FRect){at.x, at.y - 8, cap, 17}, 4, is_on ? 0x4cc9f0 : 0x354258);
    paint_text(paint, (pixel){at.x + cap / 2, at.y},
               (text_style){TEXT_SMALL, ALIGN_CENTER, is_on ? 0x06202b : 0xffffff}, "%s", key);
    return cap + 7 + paint_text(paint, (pixel){at.x + cap + 7, at.y}, (text_style){.ink = 0xc9d3e3}, "%s", action);
}
