// The sack race. The axes are Unity's: x to the right, y up, and the track along z.
#ifndef CAS_PLAY_RACE_H
#define CAS_PLAY_RACE_H

#include "window.h"

#include <cas/cas.h>

#define LANE_WIDTH 3.0f // Metres.
#define BALE_HALF ((cas_vec3){1.1f, 0.6f, 0.6f})
#define HURDLE_HALF ((cas_vec3){1.3f, 0.35f, 0.08f})

enum { LANES = 3, RACERS = 3, PLAYER = 0, LEVELS = 3, MAX_PROPS = 160 };

typedef enum prop_kind { PROP_BALE, PROP_HURDLE, PROP_COIN } prop_kind;

// Something on the track.
typedef struct prop {
    prop_kind kind;
    int lane;
    cas_vec3 foot; // The middle of its underside.
    bool is_taken;
} prop;

typedef struct race_level {
    const char *name;
    float length;       // Metres.
    float gap;          // Metres between rows of bales or hurdles.
    float double_share; // Of rows, those that leave only one lane open.
    float rival_speed;  // Metres a second.
    float rival_skill;  // As in cas_runner_def.
    uint32_t rival_flags;
} race_level;

typedef struct racer {
    const char *name;
    color shirt;
    cas_runner_id id;
    cas_runner_state state;
    float finish_time; // Zero until it has finished.
    float stumble;     // Seconds for which a bump still slows it down.
    int bumps;
    int coins;
} racer;

typedef struct sack_race {
    // Choices, which last from race to race. All but the level can change during one.
    int level;
    bool classic;
    bool autopilot;
    bool shows_plans;

    const race_level *rules;
    cas_world *world;
    cas_track *track;
    prop props[MAX_PROPS]; // In order along the track.
    int prop_count;
    racer racers[RACERS];
    float time;       // Negative during the countdown.
    cas_order order;  // The player's last key press,
    float order_left; // and the seconds for which it still waits to be safe.
} sack_race;

// race.c: the rules.
void race_start(sack_race *race);
void race_end(sack_race *race);
void race_step(sack_race *race);
void race_order(sack_race *race, cas_order order);

// From 0, for the leader.
int race_place_of(const sack_race *race, int who);

// race_course.c: puts the level's bales, hurdles and coins on the track.
void race_lay_out(sack_race *race);

// race_view.c: the track, in perspective from behind the player.
void race_draw_view(const sack_race *race, painter *paint);

// race_panel.c: the words on top.
void race_draw_panel(const sack_race *race, painter *paint);

#endif
