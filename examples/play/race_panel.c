// The words on top of the race: the level, the progress, the ranking and the keys.
#include "race.h"

#include <math.h>

enum { GLASS = 0x14141b28, WHITE = 0xffffff, QUIET = 0xb4c0d3, GOLD = 0xffd166 };

static const char *const places[RACERS] = {"1st", "2nd", "3rd"};

static void draw_progress(const sack_race *race, painter *paint) {
    float middle = paint->width / 2;
    paint_panel(paint, (SDL_FRect){14, 14, 236, 62}, 12, GLASS);
    paint_text(paint, (pixel){28, 34}, (text_style){TEXT_NORMAL, ALIGN_LEFT, WHITE}, "Level %d: %s", race->level + 1,
               race->rules->name);
    paint_text(paint, (pixel){28, 57}, (text_style){.ink = QUIET}, "Rivals use %s",
               race->classic ? "the classic rule" : "the libcas planner");

    paint_panel(paint, (SDL_FRect){middle - 170, 14, 340, 34}, 17, GLASS);
    paint_line(paint, (pixel){middle - 150, 31}, (pixel){middle + 150, 31}, 3, 0x6b7c99);
    for (int who = RACERS - 1; who >= 0; who--) {
        float share = fminf((float)race->racers[who].state.distance / race->rules->length, 1);
        pixel at = {middle - 150 + 300 * share, 31};
        paint_disc(paint, at, who == PLAYER ? 7 : 10, WHITE);
        paint_disc(paint, at, who == PLAYER ? 6 : 9, race->racers[who].shirt);
    }

    float finish_time = race->racers[PLAYER].finish_time;
    paint_panel(paint, (SDL_FRect){paint->width - 184, 14, 170, 62}, 12, GLASS);
    paint_text(paint, (pixel){paint->width - 168, 45}, (text_style){TEXT_LARGE, ALIGN_LEFT, GOLD}, "%s",
               places[race_place_of(race, PLAYER)]);
    paint_text(paint, (pixel){paint->width - 30, 46}, (text_style){TEXT_NORMAL, ALIGN_RIGHT, WHITE}, "%.1f s",
               (double)(finish_time > 0 ? finish_time : fmaxf(race->time, 0)));

    paint_panel(paint, (SDL_FRect){paint->width - 94, 84, 80, 34}, 17, GLASS);
    paint_disc(paint, (pixel){paint->width - 75, 101}, 9, GOLD);
    paint_text(paint, (pixel){paint->width - 30, 101}, (text_style){TEXT_NORMAL, ALIGN_RIGHT, WHITE}, "%d",
               race->racers[PLAYER].coins);
}

static void draw_ranking(const sack_race *race, painter *paint) {
    SDL_FRect card = {paint->width / 2 - 250, 100, 500, 230};
    float middle = card.x + card.w / 2;
    bool won = race_place_of(race, PLAYER) == 0;
    paint_panel(paint, card, 16, GLASS);
    paint_text(paint, (pixel){middle, card.y + 36}, (text_style){TEXT_LARGE, ALIGN_CENTER, GOLD}, "%s",
               won ? "You win!" : "Finished");
    for (int who = 0; who < RACERS; who++) {
        const racer *runner = &race->racers[who];
        int place = race_place_of(race, who);
        float y = card.y + 86 + 32 * (float)place;
        text_style left = {TEXT_NORMAL, ALIGN_LEFT, who == PLAYER ? WHITE : QUIET};
        text_style right = {TEXT_NORMAL, ALIGN_RIGHT, left.ink};
        paint_text(paint, (pixel){card.x + 34, y}, left, "%s", places[place]);
        paint_disc(paint, (pixel){card.x + 88, y}, 8, runner->shirt);
        paint_text(paint, (pixel){card.x + 106, y}, left, "%s", runner->name);
        paint_text(paint, (pixel){card.x + 260, y}, right, "%d coin%s", runner->coins, runner->coins == 1 ? "" : "s");
        paint_text(paint, (pixel){card.x + 365, y}, right, "%d bump%s", runner->bumps, runner->bumps == 1 ? "" : "s");
        if (runner->finish_time > 0) {
            paint_text(paint, (pixel){card.x + card.w - 34, y}, right, "%.2f s", (double)runner->finish_time);
        }
    }
    paint_key(paint, (pixel){middle - 135, card.y + 198}, "Enter",
              race->level + 1 < LEVELS ? "next level" : "first level", true);
    paint_key(paint, (pixel){middle + 35, card.y + 198}, "R", "race again", false);
}

static void draw_keys(const sack_race *race, painter *paint) {
    const struct {
        const char *key;
        const char *action;
        bool is_on;
    } keys[] = {
        {"\xe2\x86\x90 \xe2\x86\x92", "change lane", false},
        {"\xe2\x86\x91", "jump", false},
        {"R", "restart", false},
        {"1 2 3", "level", false},
        {"C", "classic rivals", race->classic},
        {"P", "plans", race->shows_plans},
        {"O", "autopilot", race->autopilot},
        {"Tab", "faster", false},
        {"Esc", "quit", false},
    };
    paint_panel(paint, (SDL_FRect){0, paint->height - 34, paint->width, 34}, 0, 0x141b28);
    pixel at = {paint->width / 2 - 470, paint->height - 17};
    for (size_t i = 0; i < SDL_arraysize(keys); i++) {
        at.x += paint_key(paint, at, keys[i].key, keys[i].action, keys[i].is_on) + 16;
    }
}

static void draw_shout(painter *paint, text_size size, const char *words) {
    pixel at = {paint->width / 2, 0.2f * paint->height};
    paint_text(paint, (pixel){at.x + 2, at.y + 2}, (text_style){size, ALIGN_CENTER, 0x1d3b5a}, "%s", words);
    paint_text(paint, at, (text_style){size, ALIGN_CENTER, WHITE}, "%s", words);
}

void race_draw_panel(const sack_race *race, painter *paint) {
    static const char *const calls[] = {"Go!", "1", "2", "3"};
    const racer *player = &race->racers[PLAYER];
    draw_progress(race, paint);
    draw_keys(race, paint);
    if (player->finish_time > 0) {
        draw_ranking(race, paint);
    } else if (race->time < 1) {
        draw_shout(paint, TEXT_HUGE, calls[SDL_clamp((int)ceilf(-race->time), 0, 3)]);
    } else if (player->state.speed < 1 && !race->autopilot) {
        draw_shout(paint, TEXT_LARGE, "Change lane or jump with the arrow keys");
    }
}
