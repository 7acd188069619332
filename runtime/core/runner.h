/* Takes single steps of a model, with choices that are random, dictated, or tried in turn. */
#ifndef RUNTIME_RUNNER_H
#define RUNTIME_RUNNER_H

#include "core/chart.h"

/* The move of the first step. */
enum { START = -1 };
enum { QUICK_MICROSTEPS = 64 };

/* A path is the choices of the first step, and then each move followed by its choices. */
enum { PICK_MOVE = -1, PICK_LAP = -2, PICK_USED = -3 };
typedef struct {
    int choice; /* or a PICK_ constant */
    int64_t value;
} Pick;
typedef LIST(Pick) Path;

typedef struct {
    int64_t taken, count;
} Fork;

struct LurchTape {
    enum { TAPE_RANDOM, TAPE_SCRIPT, TAPE_FAN } mode;
    Path made;   /* every move and choice so far */
    Path script; /* each choice takes its first unused value here, or else its usual one */
    int first_unused;
    LIST(Fork) forks;
    int next_fork, fanned;
};

typedef struct {
    LurchNote note;
    int subject;
} Note;

struct LurchLog {
    LIST(Note) notes;
};

typedef struct {
    LurchRun run; /* first, as the generated code hands it back */
    const LurchModel *model;
    LurchState *state;
    struct LurchTape tape;
    struct LurchLog log;
    uint8_t *met;    /* for each fault; it ends the block that starts at run.entered */
    size_t coverage; /* the size of that block */
    uint64_t steps, guesses;
    Set faults;   /* of the last step */
    bool ok;      /* none of them ended it */
    bool fired;   /* a transition, in it */
    bool guessed; /* since whoever asks cleared it */
    bool capped;  /* some move had too many outcomes to try */

    /* For settle.c. */
    LurchState *settling;
    Numbers lap;            /* the transitions of the last livelock */
    Set held;               /* the guesses of this step */
    int64_t *held_values;   /* for each choice, its last one */
    bool in_settle, steady; /* it is in lurch_settle, and those guesses now keep their values */
    uint64_t visited[QUICK_MICROSTEPS]; /* hashes of the step's first states */
} Runner;

void lurch_path_append(Path *path, Path from, int first, int end);

void lurch_runner_init(Runner *runner, const LurchModel *model);
/* Steps runner->state, and leaves only this step's faults and flags. */
bool lurch_runner_step(Runner *runner, int move);
/* One that is enabled in runner->state, at random, or -1. */
int lurch_runner_any_move(Runner *runner);
/* Dictates the path's choices from `first` up to a move or a lap, and returns where they end. */
int lurch_runner_script(Runner *runner, Path path, int first);
/* Each call leaves another outcome of the move in runner->state, until there are no more. A caller
 * that stops sooner must clear tape.fanned. */
bool lurch_runner_fan(Runner *runner, const LurchState *from, int move);

/* A livelock is a fault past the model's own, numbered by the first transition of its lap. This
 * takes the lap from the log, from the note `first` on. */
int lurch_runner_livelock(Runner *runner, int first);

static inline LurchRule lurch_fault_rule(const LurchModel *model, int fault) {
    return fault < model->faults.count ? model->faults.items[fault].rule : LURCH_LIVELOCK;
}

/* The work done so far. Every budget is a count of this, so that no result depends on a clock.
 * A guess is cheap, but one step can make hundreds. */
static inline uint64_t lurch_runner_effort(const Runner *runner) {
    return runner->steps + runner->run.transitions + runner->guesses / 4;
}

static inline bool lurch_same(const LurchState *a, const LurchState *b, size_t from, size_t to) {
    return memcmp((const char *)a + from, (const char *)b + from, to - from) == 0;
}

static inline bool lurch_identical(const LurchModel *model, const LurchState *a,
                                   const LurchState *b) {
    return lurch_same(a, b, model->layout.hidden, model->layout.unobserved);
}

static inline const uint64_t *lurch_moves(const LurchModel *model, const LurchState *state) {
    return (const uint64_t *)((const char *)state + model->layout.enabled);
}

static inline bool lurch_enabled(const LurchModel *model, const LurchState *state, int move) {
    return move >= 0 && (lurch_moves(model, state)[move / 64] >> move % 64 & 1);
}

/* The first enabled move after `move`, or -1. */
static inline int lurch_next_move(const LurchModel *model, const LurchState *state, int move) {
    for (move++; move < model->moves.count; move = (move | 63) + 1) {
        uint64_t rest = lurch_moves(model, state)[move / 64] >> move % 64;
        if (rest)
            return move + __builtin_ctzll(rest);
    }
    return -1;
}

#endif
