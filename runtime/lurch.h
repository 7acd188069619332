/* What a generated checker and the runtime know of each other. The checker defines its state and
 * its steps, describes them in a LurchModel, and calls lurch_main. An index of -1 means none. */
#ifndef LURCH_H
#define LURCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    LURCH_MOVE_INPUT,     /* an outside event arrives: `NAME [JSON]` or `@to CHART NAME [JSON]` */
    LURCH_MOVE_TIMER,     /* time runs to the next deadline and one timer fires: `+MS`, `@timer` */
    LURCH_MOVE_WAIT,      /* time stops short of the next deadline: `+MS` */
    LURCH_MOVE_PASS,      /* for replays: as WAIT, by as many units as its one choice says */
    LURCH_MOVE_TAKE,      /* a machine starts, or takes an event from its queue: `@take CHART` */
    LURCH_MOVE_TRANSITION /* one move of `interleave`, `@move ...`, or of `sync`, `@step` */
} LurchMoveKind;

typedef enum {
    LURCH_CHOICE_FIELD,  /* a value in the payload on the move's line */
    LURCH_CHOICE_GUESS,  /* `@guess NAME = VALUE`, on a line after the move's */
    LURCH_CHOICE_DETAIL, /* `@choose NAME = VALUE`, likewise */
    LURCH_CHOICE_RACE,   /* has one outcome, and marks a race: `@race`, before the move's line */
    LURCH_CHOICE_TIME    /* how long a wait is; the `+MS` says it */
} LurchChoiceKind;

/* clang-format off */
typedef enum {
    /* Errors that a setting asks for, errors that none does, and warnings. */
    LURCH_INVARIANT, LURCH_RANGE, LURCH_NO_PROGRESS, LURCH_LEADS_TO, LURCH_UNREACHED, LURCH_NEVER,
    LURCH_LTL, LURCH_UNRECOVERABLE, LURCH_DEADLOCK, LURCH_LIVELOCK, LURCH_UNHANDLED_ERROR,
    LURCH_QUEUE_OVERFLOW, LURCH_HOST_FAULT, LURCH_SINK, LURCH_STALE_TIMER, LURCH_TRAP,
    LURCH_DEAD_STATE, LURCH_DEAD_TRANSITION, LURCH_EVENT_TYPO, LURCH_SYNTAX, LURCH_UNKNOWN_FIELD,
    LURCH_NONSTANDARD, LURCH_VACUOUS, LURCH_CUT /* no finding: the path met a bound of the model */
} LurchRule;
/* clang-format on */

/* The name of each rule before LURCH_CUT, as reports and `ignore` spell it. */
#define LURCH_RULE_NAMES                                                                           \
    "invariant", "range", "no-progress", "leads-to", "unreached", "never", "ltl", "unrecoverable", \
        "deadlock", "livelock", "unhandled-error", "queue-overflow", "host-fault", "sink",         \
        "stale-timer", "trap", "dead-state", "dead-transition", "event-typo", "syntax",            \
        "unknown-field", "nonstandard", "vacuous"

/* A cut is never a finding, so its place is free for a warning that cannot be ignored. */
static inline const char *lurch_rule_name(LurchRule rule) {
    static const char *const names[] = {LURCH_RULE_NAMES, [LURCH_CUT] = "unused-ignore"};
    return names[rule];
}

typedef struct {
    const char *file; /* NULL for no place */
    int line;
} LurchPlace;

#define LURCH_TABLE(type)                                                                          \
    struct {                                                                                       \
        type const *items;                                                                         \
        int count;                                                                                 \
    }

/* The rows of the model's tables. generator/model/model.h and liveness.h say what they mean. */
typedef struct {
    LurchMoveKind kind;
    bool outside, replay_only, may_idle;
    int machine, actor;
    const char *line, *payload_end;
} LurchMove;

typedef struct {
    LurchChoiceKind kind;
    bool guessed, chance;
    const char *name, *text, *const *labels;
    int64_t offset, usual;
} LurchChoice;

typedef struct {
    LurchRule rule;
    LurchPlace at;
    const char *message, *hint, *event;
    int state, breaks;
    bool evident;
} LurchFault;

typedef enum { LURCH_WEAK, LURCH_STRONG, LURCH_UNFAIR } LurchFairness;
typedef struct {
    int pending; /* a condition */
    LurchFairness fairness;
} LurchActor;

typedef struct {
    int from, to;
    uint32_t mask, value, marks;
} LurchEdge;

typedef struct {
    int fault, letter, states, sink; /* the letter is a condition */
    uint32_t marks, unwatched;
    bool may_wait;
    const int *stops; /* a condition for each state */
    LURCH_TABLE(LurchEdge) edges;
} LurchObligation;

/* Every state starts with this, and is aligned to 8 bytes. Padding is always zero. */
typedef struct {
    uint64_t hash; /* of the identity: kept up to date, and linear, so mix it before use */
} LurchState;

/* Where each section of a state starts, in order. Its identity is [hidden, unobserved), and a
 * change that rules out a deadlock is one in [visible, step). Stable states differ freely from
 * `step` on. From `enabled`, bit m of an array of uint64_t is set when move m can be taken. */
typedef struct {
    uint32_t hidden, visible, unobserved, step, scratch, enabled, size;
} LurchLayout;
#define LURCH_STABLE_SIZE(model) (((size_t)(model)->layout.step + 7) / 8 * 8)

/* What one thread's steps read and write beside the state. */
typedef struct {
    uint64_t random, transitions; /* the generator's state, and how many have fired */
    uint64_t laps, earlier_laps;  /* of the chart's own loops: so far, and before this step */
    /* The coverage, in one block: a flag for each chart state, transition, claim and fault. */
    uint8_t *entered, *fired, *reached, *met;
    int quick_microsteps;  /* a step takes this many before it calls lurch_settle */
    bool acted, self_sent; /* the step acted on the host; a chart sent to itself with no delay */
    bool logs, unguarded;  /* notes are wanted; the enabled moves after a step are not */
} LurchRun;
enum { LURCH_MOST_LAPS = 50000000 }; /* in one step */
#define LURCH_COVERAGE(model)                                                                      \
    ((size_t)(model)->states.count + (model)->transitions.count + (model)->claims.count +          \
     (model)->faults.count)

struct LurchStride;
struct Lookahead;
typedef struct {
    const char *name, *semantics, *version;
    LurchPlace at;
    LurchLayout layout;
    int machines, premises, time_scale, step_cost; /* the last is a rough count of statements */
    bool doubtful, sampled, unobserved_feeds_back;
    double most_payloads;

    /* A whole step, from nothing or by one move, and one microstep. False if a fault ended the
     * path. After a broken invariant, and only then, the state is still stable and sound. */
    bool (*start)(LurchRun *run, LurchState *state);
    bool (*step)(LurchRun *run, LurchState *state, int move);
    bool (*microstep)(LurchRun *run, LurchState *state);
    bool (*stable)(const LurchState *state);
    void (*restore)(LurchState *state, bool hash); /* works out that, and all from layout.step */
    int64_t (*deadline)(const LurchState *state);  /* the time to the next timer, or -1 */
    /* The value of a numbered condition in a stable state. The first are those of the claims. */
    int (*holds)(const LurchState *state, int condition);
    int finished, may_rest; /* conditions */

    LURCH_TABLE(LurchActor) actors;
    LURCH_TABLE(LurchMove) moves;
    LURCH_TABLE(LurchChoice) choices;
    LURCH_TABLE(LurchFault) faults;
    LURCH_TABLE(LurchObligation) obligations; /* the premises follow, past its count */
    /* The first `ignore` setting that covers the rule in the chart's state `own`, or in one that is
     * active in `state`; or -1. Any of the last three may be absent. NULL if there are none. */
    int (*ignoring)(LurchRule rule, int own, const LurchState *state, const char *event);
    int (*sends_for_ever)(struct Lookahead *ahead, const LurchState *state); /* if it has queues */

    /* lurch_library.h describes the rest. A standalone checker has only the first three counts. */
    LURCH_TABLE(struct LurchChartState) states;
    LURCH_TABLE(struct LurchTransition) transitions;
    LURCH_TABLE(struct LurchClaim) claims;
    LURCH_TABLE(struct LurchVariable) variables;
    LURCH_TABLE(struct LurchIgnore) ignores;
    LURCH_TABLE(struct LurchEvent) events;
    LURCH_TABLE(struct LurchWatch) watches;
    LURCH_TABLE(struct LurchTelling) tellings;
    LURCH_TABLE(struct LurchFootprint) footprints; /* for each move, or none */
    LURCH_TABLE(struct LurchRemark) guessed, skipped;
    LURCH_TABLE(const char *) atoms, inputs, internal, assumptions, arguments;
    void (*stride)(LurchRun *run, struct LurchStride *stride);
    const struct LurchLanePlan *lanes;
    const struct LurchClock *clock;
    const struct LurchIndex *index; /* only in the library's own copy */
} LurchModel;

int lurch_main(const LurchModel *model, int argc, char **argv); /* returns the exit status */

/* One of the `count` values in `options`, or with none, one of 0..count-1. */
int64_t lurch_choose_among(LurchRun *run, int choice, const int *options, int64_t count);
#define lurch_choose(run, choice, count) lurch_choose_among(run, choice, NULL, count)
void lurch_fault(LurchRun *run, int fault);
/* Finishes a long step. False if a fault ended the path, as it does if the step has no end. */
bool lurch_settle(LurchRun *run, LurchState *state);

/* Notes for traces. Those from LURCH_SERVED on are always kept: that an actor is served, and the
 * letter of a happening, for the obligation whose number is added to LURCH_MOMENT. */
enum { LURCH_FIRED, LURCH_TOOK, LURCH_DROPPED, LURCH_COMPETED, LURCH_TOLD, LURCH_VALUE };
enum { LURCH_SERVED = LURCH_VALUE + 1, LURCH_MOMENT };
void lurch_log_add(LurchRun *run, int note, int64_t subject);
#define lurch_note(run, note, subject)                                                             \
    (__builtin_expect((run)->logs, 0) ? lurch_log_add(run, note, subject) : (void)0)

static inline void lurch_fired(LurchRun *run, int transition) {
    run->fired[transition] = 1;
    run->transitions++;
    lurch_note(run, LURCH_FIRED, transition);
}

/* A hash of a word, a stream of random words, and one of those scaled to 0..count-1. */
#define LURCH_INLINE static inline __attribute__((always_inline))
LURCH_INLINE uint64_t lurch_mix(uint64_t value) {
    __extension__ unsigned __int128 wide = value ^ 0x2d358dccaa6c78a5;
    wide *= value ^ 0x8bb84b93962eacc9;
    return (uint64_t)(wide >> 64) ^ (uint64_t)wide;
}
#define lurch_random(seed) lurch_mix(*(seed) += 0x9e3779b97f4a7c15)
#define lurch_below(random, count) ((uint32_t)((((random) >> 32) * (uint32_t)(count)) >> 32))

#endif
