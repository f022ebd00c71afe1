// Evolution strategies (Salimans, Ho, Chen, Sidor and Sutskever, 2017). An episode is played with the weights moved a
// little one way and then the opposite way, and the difference in reward says how good that direction is.
//
// Each episode tries directions of its own and sums them by itself, so the result does not depend on the threads.
#include "base/random.h"
#include "mlp/brain.h"
#include "train/pilot_parameters.h"
#include "train/trainer.h"

#define PAIRS 4              // Of trials, in each episode.
#define SPREAD 0.01f         // How far a trial moves each weight.
#define LEARNING_RATE 0.001f // At first. It falls in a straight line to FINAL_RATE times that.
#define FINAL_RATE 0.1f
#define MAX_DIFFERENCE 0.15f // One lucky trial must not outweigh the rest.
#define CHECK_INTERVAL 10    // Generations between checks for a new best.
#define CHECK_ROUNDS 4       // Of episodes at every desk.
#define EXAM_ROUNDS 10
#define EXAM_PATIENCE 4 // An exam lasts this many times as long as an episode, so that everyone has time to arrive.
#define FIRST_SCORE_SIZE CAS_SIZE_THROUGH(cas_trainer_score, turning)

// Three sets of episodes that share none.
typedef enum purpose { PRACTICE = 1, CHECK, EXAM } purpose;

typedef struct round_job {
    cas_trainer *trainer;
    const cas_brain *brain; // Null for the one at each desk, with `weights`.
    const float *weights;
    purpose use;
} round_job;

static cas_status set_episode(cas_trainer *trainer, desk *seat, int32_t number, purpose use) {
    seat->warm_up = 0;
    if (trainer->scene_count > 0 && use != EXAM) {
        const stored_scene *scene = &trainer->scenes[random_below(&seat->random, trainer->scene_count)];
        return cas_episode_from_scene(&seat->run, scene, &seat->random, &seat->warm_up);
    }
    const cas_agent_def *vehicle = trainer->scene_count > 0 ? &trainer->scenes[0].trips[0].def : NULL;
    vehicle = trainer->has_vehicle ? &trainer->vehicle : vehicle;
    CAS_TRY(cas_episode_generate(&seat->run, &trainer->lone_host, vehicle, number, &seat->random));
    if (use == EXAM) {
        // As in a game, with every stage of the pilot on.
        seat->run.step_count *= EXAM_PATIENCE;
        for (int32_t index = 0; index < seat->run.learner_count; index++) {
            agent *learner = &seat->run.crowd->agents[index];
            learner->def.flags &= ~(uint32_t)(CAS_AGENT_NO_DETOUR | CAS_AGENT_NO_GUARD);
            cas_path_restart(&learner->goal, &learner->def);
        }
    }
    return CAS_OK;
}

static float reward_along(const cas_trainer *trainer, desk *seat, float distance) {
    for (size_t i = 0; i < trainer->weight_count; i++) {
        seat->trial[i] = flush_tiny(trainer->weights[i] + distance * seat->direction[i]);
    }
    cas_brain_set_parameters(seat->brain, seat->trial);
    return cas_episode_play(&seat->run, seat->brain, trainer->taste).reward;
}

static void practise(const cas_trainer *trainer, desk *seat) {
    memset(seat->gradient, 0, trainer->weight_count * sizeof(float));
    for (int32_t pair = 0; pair < PAIRS; pair++) {
        cas_parameters_draw(cas_brain_def_of(seat->brain), seat->direction, &seat->random);
        float loss = reward_along(trainer, seat, -SPREAD);
        loss -= reward_along(trainer, seat, SPREAD);
        loss = clampf(loss / maxf(trainer->taste.pace, 1.0f), -MAX_DIFFERENCE, MAX_DIFFERENCE);
        for (size_t i = 0; i < trainer->weight_count; i++) {
            seat->gradient[i] += flush_tiny(loss * seat->direction[i]);
        }
    }
}

static void work_at_desk(void *context, int32_t index) {
    const round_job *job = context;
    desk *seat = &job->trainer->desks[index];
    const cas_brain *brain = job->brain ? job->brain : seat->brain;
    cas_brain_set_parameters(seat->brain, job->weights);
    cas_episode_begin(&seat->run, brain, seat->warm_up);
    if (job->use == PRACTICE) {
        practise(job->trainer, seat);
    } else {
        seat->score = cas_episode_play(&seat->run, brain, job->trainer->taste);
    }
}

// Episodes are made on this thread, since only it may allocate, and played on all.
static cas_status play_round(round_job job, int32_t round) {
    cas_trainer *trainer = job.trainer;
    cas_status status = CAS_OK;
    for (int32_t index = 0; index < DESK_COUNT && status == CAS_OK; index++) {
        desk *seat = &trainer->desks[index];
        seat->random = random_stream(trainer->seed, (uint64_t)job.use << 56 | (uint64_t)round << 8 | (uint64_t)index);
        status = set_episode(trainer, seat, index, job.use);
    }
    if (status == CAS_OK) {
        cas_run_tasks(&trainer->host, work_at_desk, &job, DESK_COUNT);
    }
    for (int32_t index = 0; index < DESK_COUNT; index++) {
        cas_episode_close(&trainer->desks[index].run);
    }
    return status;
}

static cas_status mean_score(round_job job, int32_t rounds, cas_trainer_score *mean) {
    float share = 1.0f / (float)(rounds * DESK_COUNT);
    *mean = (cas_trainer_score){0};
    for (int32_t round = 0; round < rounds; round++) {
        CAS_TRY(play_round(job, round));
        for (const desk *seat = job.trainer->desks; seat < job.trainer->desks + DESK_COUNT; seat++) {
            mean->reward += share * seat->score.reward;
            mean->arrived += share * seat->score.arrived;
            mean->pace += share * seat->score.pace;
            mean->clearance += share * seat->score.clearance;
            mean->turning += share * seat->score.turning;
        }
    }
    mean->arrived = minf(mean->arrived, 1.0f);
    return CAS_OK;
}

static void learn(cas_trainer *trainer) {
    memset(trainer->gradient, 0, trainer->weight_count * sizeof(float));
    for (const desk *seat = trainer->desks; seat < trainer->desks + DESK_COUNT; seat++) {
        for (size_t i = 0; i < trainer->weight_count; i++) {
            trainer->gradient[i] += seat->gradient[i];
        }
    }
    float done = (float)trainer->generation / (float)trainer->generations;
    cas_adam_step(&trainer->adam, trainer->weights, trainer->gradient,
                  LEARNING_RATE * (1.0f - (1.0f - FINAL_RATE) * done));
}

static cas_status keep_if_best(cas_trainer *trainer, bool first) {
    cas_trainer_score score;
    CAS_TRY(mean_score((round_job){trainer, NULL, trainer->weights, CHECK}, CHECK_ROUNDS, &score));

    if (first || score.reward > trainer->best_reward) {
        trainer->best_reward = score.reward;
        memcpy(trainer->best, trainer->weights, trainer->weight_count * sizeof(float));
    }
    return CAS_OK;
}

cas_status cas_trainer_step(cas_trainer *trainer, int32_t *remaining, cas_error *error) {
    CAS_TRY(blame(error, trainer && remaining ? CAS_OK : CAS_ERROR_NULL, trainer ? "remaining" : "trainer"));
    // A generation that failed in its check has been learnt, and the next call takes up the check.
    if (trainer->generation < trainer->generations && !trainer->check_is_due) {
        if (trainer->generation == 0) {
            CAS_TRY(blame(error, keep_if_best(trainer, true), "trainer"));
        }
        CAS_TRY(blame(error, play_round((round_job){trainer, NULL, trainer->weights, PRACTICE}, trainer->generation),
                      "trainer"));
        learn(trainer);
        trainer->generation++;
        trainer->check_is_due = (trainer->generations - trainer->generation) % CHECK_INTERVAL == 0;
    }
    if (trainer->check_is_due) {
        CAS_TRY(blame(error, keep_if_best(trainer, false), "trainer"));
        trainer->check_is_due = false;
    }
    *remaining = trainer->generations - trainer->generation;
    return CAS_OK;
}

cas_status cas_trainer_evaluate(cas_trainer *trainer, const cas_brain *brain, cas_trainer_score *score, size_t size) {
    CAS_TRY(trainer && score ? check_struct_size(size, FIRST_SCORE_SIZE, sizeof *score) : CAS_ERROR_NULL);
    CAS_TRY(brain && cas_brain_def_of(brain)->inputs == CAS_INPUTS_CUSTOM ? CAS_ERROR_MISMATCH : CAS_OK);
    cas_brain *usual = NULL;
    CAS_TRY(brain ? CAS_OK : cas_brain_load_builtin(&trainer->host, "default", &usual, NULL));
    cas_trainer_score mean;
    cas_status status =
        mean_score((round_job){trainer, brain ? brain : usual, trainer->weights, EXAM}, EXAM_ROUNDS, &mean);
    cas_brain_destroy(usual);
    if (status == CAS_OK) {
        memcpy(score, &mean, size);
    }
    return status;
}
