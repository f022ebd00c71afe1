// A player, and a horde that chases it. The player is a paused agent that slides where the keys say.
#include "yard.h"

#include "check.h"

#include <math.h>

#define PLAYER_SPEED 4.0f  // Metres a second.
#define PLAYER_ACCEL 30.0f // Metres a second, each second.
#define SHOT_RANGE 60.0f   // Metres, like the next.
#define SHOT_PUSH 2.5f
#define PUSH_SECONDS 0.5f

enum { MAX_VICTIMS = 256 };

static cas_agent_filter all_but_player(const sandbox *yard) {
    return (cas_agent_filter){.groups = CAS_ALL_BITS, .ignore = yard->ids[PLAYER_AGENT]};
}

static cas_vec3 player_chest(const sandbox *yard) {
    cas_vec3 feet = yard->states[PLAYER_AGENT].position;
    return (cas_vec3){feet.x, feet.y, SCENE_HEIGHT / 2};
}

static cas_vec3 level_offset(cas_vec3 from, cas_vec3 towards, float length) {
    float scale = length / fmaxf(hypotf(towards.x - from.x, towards.y - from.y), 1e-6f);
    return (cas_vec3){scale * (towards.x - from.x), scale * (towards.y - from.y), 0};
}

// How far a level ray goes before it meets a wall.
static float free_distance(const sandbox *yard, cas_ray ray) {
    cas_world_hit wall;
    CHECK(cas_world_cast(yard->runner.world, &ray, NULL, &wall));
    return wall.hit.distance;
}

void yard_add_player(sandbox *yard, cas_vec3 start) {
    CHECK(yard->agent_count == PLAYER_AGENT && yard_add_agent(yard, CAS_VEHICLE_WALKER, start, start)
              ? CAS_OK
              : CAS_ERROR_MISMATCH);
    cas_agent_def def;
    CHECK(cas_agent_get_def(yard->runner.crowd, yard->ids[PLAYER_AGENT], &def, sizeof def));
    def.flags |= CAS_AGENT_PAUSED;
    CHECK(cas_agent_set_def(yard->runner.crowd, yard->ids[PLAYER_AGENT], &def, NULL));
    yard->player = (yard_player){.exists = true};
}

// Returns the horde's goal. Its velocity is what the slide allowed, and not what the keys asked for.
static cas_goal move_player(sandbox *yard) {
    yard_player *player = &yard->player;
    cas_vec3 wanted = level_offset((cas_vec3){0, 0, 0}, player->stick, PLAYER_SPEED);
    float lack = hypotf(wanted.x - player->drive.x, wanted.y - player->drive.y);
    cas_vec3 change = level_offset(player->drive, wanted, fminf(lack, PLAYER_ACCEL * PLAY_STEP));
    player->drive = (cas_vec3){player->drive.x + change.x, player->drive.y + change.y, 0};

    cas_agent_id id = yard->ids[PLAYER_AGENT];
    cas_vec3 from = yard->states[PLAYER_AGENT].position;
    cas_pose pose = {.forward = player->stick.x != 0 || player->stick.y != 0 ? player->drive : (cas_vec3){0, 0, 0}};
    cas_vec3 move = {player->drive.x * PLAY_STEP, player->drive.y * PLAY_STEP, 0};
    CHECK(cas_agent_slide(yard->runner.crowd, id, move, &pose.position));
    CHECK(cas_crowd_set_poses(yard->runner.crowd, &id, &pose, 1)); // It faces the way that it runs.
    cas_vec3 velocity = {(pose.position.x - from.x) / PLAY_STEP, (pose.position.y - from.y) / PLAY_STEP, 0};
    return cas_goal_pursue(pose.position, velocity);
}

void yard_step_player(sandbox *yard) {
    yard_player *player = &yard->player;
    cas_goal chase = move_player(yard);
    bool caught = false;
    for (int i = PLAYER_AGENT + 1; i < yard->agent_count; i++) {
        CHECK(cas_agent_set_goal(yard->runner.crowd, yard->ids[i], chase));
        caught = caught || yard->states[i].activity == CAS_ACTIVITY_ARRIVED;
    }
    if (caught && !player->caught) {
        yard_say(yard, "The horde has caught you");
    }
    player->caught = caught;
    player->shot_left = fmaxf(player->shot_left - PLAY_STEP, 0);
    player->blast_left = fmaxf(player->blast_left - PLAY_STEP, 0);
}

bool yard_shoot(sandbox *yard, cas_vec3 target) {
    cas_vec3 muzzle = player_chest(yard);
    cas_ray shot = {muzzle, level_offset(muzzle, target, 1), SHOT_RANGE, 0};
    if (shot.direction.x == 0 && shot.direction.y == 0) {
        return false;
    }
    shot.max_distance = free_distance(yard, shot);
    cas_agent_filter horde = all_but_player(yard);
    cas_agent_hit victim;
    CHECK(cas_crowd_cast(yard->runner.crowd, &shot, &horde, &victim));
    bool hit = victim.hit.kind != CAS_HIT_NONE;
    if (hit) {
        CHECK(cas_agent_push(yard->runner.crowd, victim.agent, level_offset(muzzle, target, SHOT_PUSH), PUSH_SECONDS));
    }
    cas_vec3 flight = level_offset(muzzle, target, victim.hit.distance);
    yard->player.shot_end = (cas_vec3){muzzle.x + flight.x, muzzle.y + flight.y, 0};
    yard->player.shot_left = FLASH_SECONDS;
    yard_say(yard, "%s", hit ? "You hit one" : "You missed");
    return hit;
}

int yard_blast(sandbox *yard) {
    cas_crowd *crowd = yard->runner.crowd;
    cas_vec3 center = player_chest(yard);
    cas_shape reach = cas_shape_sphere(center, BLAST_RADIUS);
    cas_agent_filter horde = all_but_player(yard);
    cas_agent_id victims[MAX_VICTIMS];
    int32_t found;
    CHECK(cas_crowd_find_overlaps(crowd, &reach, &horde, victims, MAX_VICTIMS, &found));
    int thrown = 0;
    for (int32_t i = 0; i < SDL_min(found, MAX_VICTIMS); i++) {
        cas_agent_state state;
        CHECK(cas_agent_get_state(crowd, victims[i], &state, sizeof state));
        float distance = hypotf(state.position.x - center.x, state.position.y - center.y);
        cas_ray line = {center, level_offset(center, state.position, 1), distance, 0};
        if (distance > 0 && free_distance(yard, line) >= distance) {
            CHECK(cas_agent_push(crowd, victims[i], level_offset(center, state.position, BLAST_RADIUS), PUSH_SECONDS));
            thrown++;
        }
    }
    yard->player.blast_left = FLASH_SECONDS;
    yard_say(yard, "The blast threw back %d", thrown);
    return thrown;
}
