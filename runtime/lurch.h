/* What a generated checker and the runtime know of each other.
 *
 * The generated file defines its state and its guard and output functions, fills in a LurchModel,
 * and calls lurch_main. An index of -1 means none. */
#ifndef LURCH_H
#define LURCH_H

#include "lurch_kinds.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *file; /* NULL for no place */
    int line;
} LurchPlace;

typedef enum { LURCH_U8, LURCH_I8, LURCH_I16, LURCH_I32, LURCH_I64, LURCH_REAL } LurchType;

/* A variable of the stable state. */
typedef struct {
    const char *name;
    uint32_t offset; /* in the state */
    int length;      /* 1 for a scalar */
    LurchType type;
    int64_t low, high;
} LurchVariable;

/* These mirror generator/model/model.h, which says what each field means. */

typedef struct {
    LurchMoveKind kind;
    bool outside, replay_only;
    int machine, event;
    const char *line, *payload_end;
} LurchMove;

typedef struct {
    LurchChoiceKind kind;
    bool guessed;
    const char *name, *text;
    LurchPlace at;
    const char *const *labels;
    int64_t offset;
    int usual;
} LurchChoice;

typedef struct {
    LurchRule rule;
    LurchPlace at;
    const char *message, *hint;
    int state;
    const char *event;
    bool evident;
} LurchFault;

typedef struct {
    const char *id, *chart;
    LurchPlace at;
    int parent, machine;
    bool atomic, final, parallel, initial;
    int variable, value;
    int copy_offset;
} LurchChartState;

typedef struct {
    int transition;
    bool preempts, certain;
} LurchRival;

typedef struct {
    LurchPlace at;
    int source;
    const int *targets; /* ends with -1 */
    const char *target, *event, *condition;
    bool handles_errors, catches_all;
    const LurchRival *rivals; /* ends with a transition of -1 */
    int copy_offset;
} LurchTransition;

typedef struct {
    const char *name;
    LurchPlace at;
    int state;
} LurchEvent;

typedef struct {
    const char *name;
    int length, tag, fixed_tag, number;
    double fixed_number;
} LurchWatch;

typedef struct {
    LurchClaimKind kind;
    LurchPlace at;
    const char *text;
} LurchClaim;

typedef struct {
    LurchPlace at;
    const char *rule, *state_name;
    const int *states; /* ends with -1 */
    const char *event;
} LurchIgnore;

typedef struct {
    LurchPlace at;
    const char *text;
} LurchRemark;

/* Every state starts with this, and is aligned to 8 bytes. Padding is always zero. */
typedef struct {
    uint64_t hash; /* of the identity: kept up to date, and linear, so mix it before use */
} LurchState;

/* Byte offsets that divide a state, in order. Its identity is [hidden, unobserved), and a change
 * that rules out a deadlock is one in [visible, step). */
typedef struct {
    uint32_t hidden;     /* history, queues, timers */
    uint32_t visible;    /* active states and observed data */
    uint32_t unobserved; /* other data */
    uint32_t step;       /* what lives between microsteps; stable states differ freely from here */
    uint32_t scratch;    /* what lives within one, and the generated code's own notes */
    uint32_t enabled;    /* uint64_t words: bit m is set when move m can be taken */
    uint32_t size;
} LurchLayout;

/* What one thread's steps read and write beside the state. */
typedef struct LurchRun {
    uint64_t random;
    uint64_t transitions;   /* fired so far */
    uint8_t *entered;       /* for each state */
    uint8_t *fired;         /* for each transition */
    uint8_t *reached;       /* for each claim: a `reachable` one has held */
    struct LurchTape *tape; /* dictates or records choices; with none they are random */
    struct LurchLog *log;   /* records what a step does, for explaining it; usually none */
    int quick_microsteps;   /* a step takes this many before it calls lurch_settle */
    bool acted, self_sent;  /* set by the model, cleared by whoever asks */
    const struct LurchModel *model;
} LurchRun;

typedef struct LurchWalk LurchWalk;

/* Whether a checker has the second engine, and whether to use it. */
typedef struct {
    const struct LurchLanes *code; /* see lurch_lanes.h; NULL in a checker without lanes */
    const char *obstacle;          /* why `--engine auto` does not use lanes, or NULL */
    LurchPlace at;                 /* of that obstacle */
    /* If set, the model suits lanes but they are not compiled. A search that outlasts this much of
     * an effort, and has far to go, ends with LURCH_EXIT_FOR_LANES. */
    int head_start_ms;
} LurchLanePlan;

#define LURCH_TABLE(type)                                                                          \
    struct {                                                                                       \
        type const *items;                                                                         \
        int count;                                                                                 \
    }

typedef struct LurchModel {
    const char *name, *semantics, *version;
    LurchPlace at;
    LurchLayout layout;
    int time_scale;
    bool doubtful, sampled, fickle;
    int step_cost; /* a rough count of the statements that an average step runs */

    /* A whole step, from nothing or by one move: it settles, refreshes the guards that may have
     * changed, and tests the claims that may have. False if a fault ended the path. After a broken
     * invariant, and only then, the state is still stable and sound. */
    bool (*start)(LurchRun *run, LurchState *state);
    bool (*step)(LurchRun *run, LurchState *state, int move);
    /* One microstep, for lurch_settle. False if a fault ended the path. */
    bool (*microstep)(LurchRun *run, LurchState *state);
    bool (*stable)(const LurchState *state);
    /* Makes a state whole whose bytes before layout.step are set, and whose others are zero. */
    void (*restore)(LurchState *state);
    bool (*finished)(const LurchState *state);
    int64_t (*deadline)(const LurchState *state);
    /* A claim's condition, or with `response` the right side of its leads-to. */
    bool (*holds)(const LurchState *state, int claim, bool response);
    /* The LURCH loop of lurch_loop.h, compiled with this model's step inside it. */
    void (*walk)(LurchRun *run, LurchWalk *walk);
    const LurchLanePlan *lanes; /* may be NULL */

    LURCH_TABLE(LurchVariable) variables;
    LURCH_TABLE(const char *) machines;
    LURCH_TABLE(LurchMove) moves;
    LURCH_TABLE(LurchChoice) choices;
    LURCH_TABLE(LurchFault) faults;
    LURCH_TABLE(LurchChartState) states;
    LURCH_TABLE(LurchTransition) transitions;
    LURCH_TABLE(LurchEvent) events;
    LURCH_TABLE(LurchWatch) watches;
    LURCH_TABLE(const char *) atoms;
    LURCH_TABLE(LurchClaim) claims;
    LURCH_TABLE(LurchIgnore) ignores;
    LURCH_TABLE(const char *) inputs;
    LURCH_TABLE(LurchRemark) guessed, skipped;
    LURCH_TABLE(const char *) assumptions;

    const struct LurchIndex *index; /* only in the runtime's own copy; see core/chart.h */
} LurchModel;

/* Parses the search options, searches or replays, reports, and returns the exit status. */
int lurch_main(const LurchModel *model, int argc, char **argv);

/* The rest is for the generated code to call. */

/* One of 0..count-1, and one of the `count` >= 1 values in `options`. */
int64_t lurch_choose(LurchRun *run, int choice, int64_t count);
int lurch_choose_among(LurchRun *run, int choice, const int *options, int count);

void lurch_fault(LurchRun *run, int fault);

/* Finishes a step that is still unstable after run->quick_microsteps, watching for a livelock.
 * False if that, or a fault, ended the path. */
bool lurch_settle(LurchRun *run, LurchState *state);

typedef enum { LURCH_FIRED, LURCH_TOOK, LURCH_DROPPED, LURCH_COMPETED } LurchNote;
void lurch_log_add(LurchRun *run, LurchNote note, int subject);

static inline void lurch_note(LurchRun *run, LurchNote note, int subject) {
    if (__builtin_expect(run->log != NULL, 0))
        lurch_log_add(run, note, subject);
}

static inline void lurch_fired(LurchRun *run, int transition) {
    run->fired[transition] = 1;
    run->transitions++;
    lurch_note(run, LURCH_FIRED, transition);
}

#endif
