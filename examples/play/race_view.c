// Draws the race in perspective. The camera looks straight down the track, so things are painted from far to near.
#include "race.h"

#include <math.h>

// Metres.
#define CAMERA_BEHIND 9.5f
#define CAMERA_HEIGHT 4.6f
#define NEAREST 2.5f
#define FARTHEST 170.0f
#define HALF_TRACK (LANES * LANE_WIDTH / 2)
#define HOP_LENGTH 3.2f
#define HOP_HEIGHT 0.3f

// Shares of the window's height.
#define HORIZON 0.3f
#define FOCAL_LENGTH 1.05f

enum {
    SECTION = 6,
    MAX_THINGS = MAX_PROPS + 64,
    MAX_STROKES = 64
}; // A section, in metres, has a stripe, two posts and two trees.
enum { HAZE = 0xc4e3d3, CHALK = 0xfdfaf0, WOOD = 0x7a5230, SACK = 0xc9a26b, INK = 0x22252c };

typedef struct race_view {
    const sack_race *race;
    painter *paint;
    cas_vec3 eye;
} race_view;

// Something that stands up from the ground.
typedef struct thing {
    float z;
    int index;
    void (*draw)(const race_view *view, int index);
} thing;

// Pixels a metre.
static float scale_at(const race_view *view, float z) {
    return FOCAL_LENGTH * view->paint->height / fmaxf(z - view->eye.z, NEAREST);
}

static pixel project(const race_view *view, float x, float y, float z) {
    float scale = scale_at(view, z);
    return (pixel){view->paint->width / 2 + (x - view->eye.x) * scale,
                   HORIZON * view->paint->height + (view->eye.y - y) * scale};
}

static color hazy(const race_view *view, color base, float z) {
    float far = (z - view->eye.z) / FARTHEST;
    return color_mix(base, HAZE, far * far);
}

// A level rectangle between two corners, at the height of the first.
static void draw_level(const race_view *view, cas_vec3 low, cas_vec3 high, color fill) {
    pixel corners[] = {project(view, low.x, low.y, low.z), project(view, high.x, low.y, low.z),
                       project(view, high.x, low.y, high.z), project(view, low.x, low.y, high.z)};
    if (high.z > view->eye.z + NEAREST) {
        paint_polygon(view->paint, corners, 4, fill);
    }
}

// An upright rectangle between two corners.
static void draw_upright(const race_view *view, cas_vec3 low, cas_vec3 high, color fill) {
    pixel corners[] = {project(view, low.x, low.y, low.z), project(view, high.x, low.y, high.z),
                       project(view, high.x, high.y, high.z), project(view, low.x, high.y, low.z)};
    paint_polygon(view->paint, corners, 4, hazy(view, fill, low.z));
}

static void draw_sky(const race_view *view) {
    static const struct {
        pixel at; // In window heights, from the middle of the horizon, like the next.
        pixel radii;
        color fill;
    } shapes[] = {
        {{-0.52f, -0.17f}, {0.09f, 0.018f}, 0xffffff}, {{-0.5f, -0.185f}, {0.05f, 0.024f}, 0xffffff},
        {{0.38f, -0.15f}, {0.11f, 0.018f}, 0xffffff},  {{0.35f, -0.167f}, {0.055f, 0.025f}, 0xffffff},
        {{-0.75f, 0.05f}, {0.6f, 0.15f}, 0xa9d2cf},    {{0.7f, 0.06f}, {0.7f, 0.145f}, 0xa9d2cf},
        {{-0.25f, 0.04f}, {0.45f, 0.085f}, 0xb9dcd2},  {{0.95f, 0.03f}, {0.5f, 0.08f}, 0x9ccabb},
    };
    painter *paint = view->paint;
    float unit = paint->height;
    paint_gradient(paint, (SDL_FRect){0, 0, paint->width, HORIZON * unit}, 0x62b4ee, 0xd9eef6);
    for (size_t i = 0; i < SDL_arraysize(shapes); i++) {
        pixel center = {paint->width / 2 + shapes[i].at.x * unit, (HORIZON + shapes[i].at.y) * unit};
        paint_ellipse(paint, center, (pixel){shapes[i].radii.x * unit, shapes[i].radii.y * unit}, shapes[i].fill);
    }
    paint_gradient(paint, (SDL_FRect){0, HORIZON * unit, paint->width, unit}, HAZE, HAZE);
}

static void draw_ground(const race_view *view, int section) {
    float near = (float)(section * SECTION);
    float far = near + SECTION;
    draw_level(view, (cas_vec3){-400, 0, near}, (cas_vec3){400, 0, far}, hazy(view, 0x6fb84f, near));
    draw_level(view, (cas_vec3){-HALF_TRACK, 0, near}, (cas_vec3){HALF_TRACK, 0, far}, hazy(view, 0xc8714b, near));
    for (int line = 0; line <= LANES; line++) {
        float x = (float)line * LANE_WIDTH - HALF_TRACK;
        float end = line == 0 || line == LANES ? far : near + SECTION / 2.0f;
        draw_level(view, (cas_vec3){x - 0.06f, 0, near}, (cas_vec3){x + 0.06f, 0, end}, hazy(view, CHALK, near));
    }
}

static void draw_checkered_line(const race_view *view, float z) {
    const int squares = 4 * LANES;
    float side = 2 * HALF_TRACK / (float)squares;
    for (int i = 0; z < view->eye.z + FARTHEST && i < 2 * squares; i++) {
        int row = i / squares;
        cas_vec3 low = {side * (float)(i % squares) - HALF_TRACK, 0, z + side * (float)row};
        draw_level(view, low, (cas_vec3){low.x + side, 0, low.z + side}, hazy(view, (i + row) % 2 ? INK : CHALK, z));
    }
}

// What libcas has in mind for a racer: its plan and its claim, or its rays.
static void draw_plan(const race_view *view, const racer *runner) {
    cas_stroke strokes[MAX_STROKES];
    int32_t count = 0;
    cas_runner_draw(view->race->track, runner->id, strokes, MAX_STROKES, &count);
    for (const cas_stroke *stroke = strokes; stroke < strokes + SDL_min(count, MAX_STROKES); stroke++) {
        cas_vec3 from = stroke->start;
        cas_vec3 to = stroke->end;
        float half = 0.1f;
        pixel corners[] = {project(view, from.x - half, 0, from.z), project(view, from.x + half, 0, from.z),
                           project(view, to.x + half, 0, to.z), project(view, to.x - half, 0, to.z)};
        if (stroke->radius == 0 && to.z > view->eye.z + NEAREST) {
            paint_polygon(view->paint, corners, 4, stroke->kind == CAS_STROKE_SENSOR_HIT ? CHALK : runner->shirt);
        }
    }
}

// The trees and the bunting of one section.
static void draw_verge(const race_view *view, int section) {
    static const color flags[] = {0xe63946, 0xffd166, 0x2f7de1, CHALK};
    float z = (float)(section * SECTION);
    float scale = scale_at(view, z);
    for (int side = -1; side <= 1; side += 2) {
        uint32_t scatter = (uint32_t)(2 * section + (side > 0)) * 2654435761U >> 16;
        float x = (float)side * (HALF_TRACK + 7 + (float)(scatter % 23));
        float crown = 1.6f + 0.2f * (float)(scatter % 5);
        if (scatter % 3 > 0) {
            draw_upright(view, (cas_vec3){x - 0.22f, 0, z}, (cas_vec3){x + 0.22f, 2.4f, z}, WOOD);
            paint_disc(view->paint, project(view, x, 1.8f + crown, z), crown * scale, hazy(view, 0x35803f, z));
            paint_disc(view->paint, project(view, x - 0.2f * crown, 1.8f + 1.2f * crown, z), 0.65f * crown * scale,
                       hazy(view, 0x47994a, z));
        }
        x = (float)side * (HALF_TRACK + 1.2f);
        for (int i = 0; i < (int)SDL_arraysize(flags); i++) {
            float start = z + 1.5f * (float)i;
            pixel corners[] = {project(view, x, 1.3f, start), project(view, x, 1.3f, start + 1.5f),
                               project(view, x, 0.75f, start + 0.75f)};
            paint_polygon(view->paint, corners, 3, hazy(view, flags[i], z));
        }
        draw_upright(view, (cas_vec3){x - 0.05f, 0, z}, (cas_vec3){x + 0.05f, 1.4f, z}, CHALK);
    }
}

static void draw_gate(const race_view *view, int unused) {
    (void)unused;
    const int squares = 24;
    float z = view->race->rules->length;
    if (z - view->eye.z < 0.8f * CAMERA_BEHIND) {
        return; // Any nearer, its banner would lie behind the words at the top of the window.
    }
    float half = HALF_TRACK + 0.6f;
    float side = 2 * half / (float)squares;
    draw_upright(view, (cas_vec3){-half - 0.25f, 0, z}, (cas_vec3){-half, 6.4f, z}, WOOD);
    draw_upright(view, (cas_vec3){half, 0, z}, (cas_vec3){half + 0.25f, 6.4f, z}, WOOD);
    for (int i = 0; i < 2 * squares; i++) {
        int row = i / squares;
        cas_vec3 low = {side * (float)(i % squares) - half, 5.4f + side * (float)row, z};
        draw_upright(view, low, (cas_vec3){low.x + side, low.y + side, z}, (i + row) % 2 ? INK : CHALK);
    }
}

static void draw_bale(const race_view *view, int index) {
    cas_vec3 center = view->race->props[index].foot;
    cas_vec3 low = {center.x - BALE_HALF.x, 0, center.z - BALE_HALF.z};
    cas_vec3 high = {center.x + BALE_HALF.x, 2 * BALE_HALF.y, center.z + BALE_HALF.z};
    draw_level(view, (cas_vec3){low.x, 0, low.z - 0.35f}, (cas_vec3){high.x + 0.3f, 0, high.z}, color_fade(0, 0.18f));
    float side = center.x < view->eye.x ? high.x : low.x;
    draw_upright(view, (cas_vec3){side, 0, low.z}, (cas_vec3){side, high.y, high.z}, 0xc99a35);
    draw_upright(view, low, (cas_vec3){high.x, high.y, low.z}, 0xe5b747);
    draw_level(view, (cas_vec3){low.x, high.y, low.z}, high, hazy(view, 0xf8dc7c, low.z));
    for (int twine = -1; twine <= 1; twine += 2) {
        float x = center.x + 0.5f * (float)twine * BALE_HALF.x;
        draw_upright(view, (cas_vec3){x - 0.025f, 0, low.z}, (cas_vec3){x + 0.025f, high.y, low.z}, 0x9c7026);
        draw_level(view, (cas_vec3){x - 0.025f, high.y, low.z}, (cas_vec3){x + 0.025f, 0, high.z},
                   hazy(view, 0xb98d38, low.z));
    }
}

static void draw_hurdle(const race_view *view, int index) {
    const int stripes = 5;
    cas_vec3 foot = view->race->props[index].foot;
    float left = foot.x - HURDLE_HALF.x;
    float right = foot.x + HURDLE_HALF.x;
    float top = 2 * HURDLE_HALF.y;
    float stripe = (right - left) / (float)stripes;
    draw_level(view, (cas_vec3){left, 0, foot.z - 0.3f}, (cas_vec3){right, 0, foot.z}, color_fade(0, 0.18f));
    draw_upright(view, (cas_vec3){left, 0, foot.z}, (cas_vec3){left + 0.12f, top, foot.z}, WOOD);
    draw_upright(view, (cas_vec3){right - 0.12f, 0, foot.z}, (cas_vec3){right, top, foot.z}, WOOD);
    for (int i = 0; i < stripes; i++) {
        cas_vec3 low = {left + stripe * (float)i, top - 0.25f, foot.z};
        draw_upright(view, low, (cas_vec3){low.x + stripe, top, foot.z}, i % 2 ? INK : CHALK);
    }
}

static void draw_coin(const race_view *view, int index) {
    cas_vec3 foot = view->race->props[index].foot;
    float radius = 0.36f * scale_at(view, foot.z);
    float width = radius * (0.25f + 0.75f * fabsf(cosf(3 * view->race->time + 0.3f * foot.z)));
    pixel center = project(view, foot.x, 0.9f, foot.z);
    paint_ellipse(view->paint, project(view, foot.x, 0, foot.z), (pixel){width, 0.3f * radius}, color_fade(0, 0.18f));
    paint_ellipse(view->paint, center, (pixel){width, radius}, hazy(view, 0xe09b00, foot.z));
    paint_ellipse(view->paint, center, (pixel){0.75f * width, 0.78f * radius}, hazy(view, 0xffe14d, foot.z));
}

static void draw_racer(const race_view *view, int who) {
    const racer *runner = &view->race->racers[who];
    const struct {
        pixel at; // In metres from its feet, like the next two.
        pixel half;
        float radius;
        color fill;
    } parts[] = {
        {{-0.4f, 1.18f}, {0, 0.14f}, 0.09f, 0xf0bf9a},
        {{0.4f, 1.18f}, {0, 0.14f}, 0.09f, 0xf0bf9a}, // Arms.
        {{0, 1.25f}, {0.16f, 0.14f}, 0.18f, runner->shirt},
        {{0, 1.4f}, {0.33f, 0}, 0.13f, runner->shirt},
        {{0, 0.5f}, {0.2f, 0.24f}, 0.26f, SACK},
        {{0, 0.98f}, {0.42f, 0}, 0.08f, 0xa9824e},
        {{0.14f, 0.42f}, {0.08f, 0.08f}, 0.02f, 0xa9824e}, // A patch.
        {{0, 1.72f}, {0.22f, 0}, 0.06f, 0xf0bf9a},
        {{0, 1.77f}, {0, 0}, 0.23f, 0x4d3222}, // Ears and hair.
    };
    cas_vec3 at = runner->state.position;
    float scale = scale_at(view, at.z);
    float bounce = fabsf(sinf(PLAY_PI * at.z / HOP_LENGTH + (float)who)) * fminf(runner->state.speed / 4, 1);
    float hop = fmaxf(HOP_HEIGHT * bounce, runner->state.jump_height);
    float wobble = runner->stumble > 0 ? 0.5f * runner->stumble * sinf(25 * runner->stumble) : 0;
    float lean = 0.018f * runner->state.velocity.x + wobble;
    paint_ellipse(view->paint, project(view, at.x, 0, at.z), (pixel){0.55f * scale, 0.18f * scale},
                  color_fade(0, 0.22f));
    for (size_t i = 0; i < SDL_arraysize(parts); i++) {
        float x = parts[i].at.x * cosf(lean) + parts[i].at.y * sinf(lean);
        float y = parts[i].at.y * cosf(lean) - parts[i].at.x * sinf(lean);
        paint_rounded(view->paint, project(view, at.x + x, hop + y, at.z),
                      (pixel){parts[i].half.x * scale, parts[i].half.y * scale}, lean, parts[i].radius * scale,
                      hazy(view, parts[i].fill, at.z));
    }
}

static int farther_first(const void *first, const void *second) {
    const thing *a = first;
    const thing *b = second;
    return a->z != b->z ? (a->z < b->z) - (a->z > b->z) : a->index - b->index;
}

void race_draw_view(const sack_race *race, painter *paint) {
    static void (*const draw_prop[])(const race_view *, int) = {
        [PROP_BALE] = draw_bale, [PROP_HURDLE] = draw_hurdle, [PROP_COIN] = draw_coin};
    cas_vec3 player = race->racers[PLAYER].state.position;
    race_view view = {race, paint, {0.45f * player.x, CAMERA_HEIGHT, player.z - CAMERA_BEHIND}};
    thing things[MAX_THINGS] = {{race->rules->length, 0, draw_gate}};
    size_t count = 1;

    draw_sky(&view);
    for (int section = (int)((view.eye.z + FARTHEST) / SECTION); (float)((section + 1) * SECTION) > view.eye.z;
         section--) {
        draw_ground(&view, section);
        things[count++] = (thing){(float)(section * SECTION), section, draw_verge};
    }
    draw_checkered_line(&view, 0.8f);
    draw_checkered_line(&view, race->rules->length);
    for (int who = 0; who < RACERS; who++) {
        if (race->shows_plans) {
            draw_plan(&view, &race->racers[who]);
        }
        things[count++] = (thing){race->racers[who].state.position.z, who, draw_racer};
    }
    for (int i = 0; i < race->prop_count; i++) {
        if (!race->props[i].is_taken) {
            things[count++] = (thing){race->props[i].foot.z, i, draw_prop[race->props[i].kind]};
        }
    }
    SDL_qsort(things, count, sizeof *things, farther_first);
    for (size_t i = 0; i < count; i++) {
        float ahead = things[i].z - view.eye.z;
        if (ahead > NEAREST + BALE_HALF.z && ahead < FARTHEST) {
            things[i].draw(&view, things[i].index);
        }
    }
}
