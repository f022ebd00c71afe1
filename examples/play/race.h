// The sack race. The axes are Unity's: x to the right, y up, and the track along z.
#ifndef CAS_PLAY_RACE_H
#define CAS_PLAY_RACE_H

#include "window.h"

#include <cas/cas.h>

#define LANE_WIDTH 3.0f // Metres.
#define BALE_HALF ((cas_vec3){1.1f, 0.6f, 0.6f})

enum { LANES = 3, RACERS = 3, PLAYER = 0, LEVELS = 3, MAX_BALES = 80 };

typedef struct race_level {
    const char *name;
    float length;       // Metres.
    float gap;          // Metres between rows of bales.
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
    cas_vec3 bales[MAX_BALES]; // Their centres, in order along the track.
    int bale_count;
    racer racers[RACERS];
    float time;       // Negative during the countdown.
    int order;        // The player's wish that is not met yet: -1 for left, 1 for right, or 0.
    float order_time; // When it was given.
} sack_race;

// race.c: the rules.
void race_start(sack_race *race);
void race_end(sack_race *race);
void race_step(sack_race *race);
void race_steer(sack_race *race, int direction);

// From 0, for the leader.
int race_place_of(const sack_race *race, int who);

// race_view.c: the track, in perspective from behind the player.
void race_draw_view(const sack_race *race, painter *paint);

// race_panel.c: the words on top.
void race_draw_panel(const sack_race *race, painter *paint);

#endif
