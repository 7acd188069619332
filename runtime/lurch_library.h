/* What the generator and the full runtime, liblurch.a, share beyond lurch.h: the tables behind the
 * reports, and the ways to walk faster than the core does. */
#ifndef LURCH_LIBRARY_H
#define LURCH_LIBRARY_H

#include "lurch.h"

/* The first planes of a batch of lanes. Each is a set of lanes. */
enum {
    LURCH_PLANE_LIVE,      /* their paths go on */
    LURCH_PLANE_ABLE,      /* some move was enabled in this sweep */
    LURCH_PLANE_GUESSED,   /* their paths rely on a guess */
    LURCH_PLANE_FAULTED,   /* they met some fault */
    LURCH_PLANE_UNSETTLED, /* they were given up in the middle of a long step */
    LURCH_PLANE_OUTGROWN,  /* they were given up at a value that their planes cannot hold */
    LURCH_PLANE_CARRY,     /* the low bits of their step counts overflowed in this sweep */
    LURCH_PLANE_MASK,      /* a function runs in these */
    LURCH_PLANE_CHOOSERS   /* they have just made a choice */
};
#define LURCH_PLANE_NAMES "LIVE ABLE GUESSED FAULTED UNSETTLED OUTGROWN CARRY MASK CHOOSERS"

/* The tags of values that carry a number. */
enum { LURCH_TAG_NUMBER = 1, LURCH_TAG_BOOLEAN = 2 };

typedef enum {
    LURCH_CLAIM_INVARIANT,
    LURCH_CLAIM_REACHABLE,
    LURCH_CLAIM_PROGRESS,
    LURCH_CLAIM_LEADS_TO,
    LURCH_CLAIM_NEVER,
    LURCH_CLAIM_RECOVERABLE,
    LURCH_CLAIM_LTL,
    LURCH_CLAIM_RANGE,
    LURCH_CLAIM_END,
    LURCH_CLAIM_ASSUME
} LurchClaimKind;

static inline bool lurch_rule_ends_path(LurchRule rule) {
    return rule != LURCH_UNHANDLED_ERROR && rule != LURCH_STALE_TIMER && rule != LURCH_NEVER &&
           rule != LURCH_LEADS_TO;
}

/* Whether an error of the rule may hide others behind it. Nothing lies beyond a livelock. */
static inline bool lurch_rule_hides_others(LurchRule rule) {
    return rule == LURCH_INVARIANT || rule == LURCH_RANGE || rule == LURCH_QUEUE_OVERFLOW ||
           rule == LURCH_HOST_FAULT;
}

/* More rows of the model's tables; see generator/model/model.h. */

typedef struct LurchVariable {
    const char *name;
    uint32_t offset; /* in the state */
    int length;
    enum { LURCH_U8, LURCH_I8, LURCH_I16, LURCH_I32, LURCH_I64, LURCH_REAL } type;
} LurchVariable;

typedef struct LurchChartState {
    const char *id, *chart;
    LurchPlace at;
    int parent, machine, variable, value, copy_offset;
    bool atomic, final, parallel, initial, has_way_out, unproved;
} LurchChartState;

typedef struct LurchTransition {
    LurchPlace at;
    int source, copy_offset;
    const int *targets; /* ends with -1 */
    const char *target, *event, *condition;
    bool handles_errors, catches_all, unproved;
    const struct LurchCompetitor *competitors;
} LurchTransition;

typedef struct LurchClaim {
    LurchClaimKind kind;
    LurchPlace at;
    const char *label, *keyword, *text, *doubt;
    int fault;
} LurchClaim;

static inline bool lurch_claim_is_requirement(const LurchClaim *claim) {
    return claim->keyword && claim->kind != LURCH_CLAIM_END && claim->kind != LURCH_CLAIM_ASSUME;
}

/* Whether it is a `reachable` setting of the user's. */
static inline bool lurch_claim_is_goal(const LurchClaim *claim) {
    return claim->keyword && claim->kind == LURCH_CLAIM_REACHABLE;
}

typedef struct LurchTelling {
    const char *text;
    int claim;
    bool of_guard; /* it tells an outcome of one, for `lurch tests` */
} LurchTelling;

typedef struct LurchIgnore {
    LurchPlace at;
    const char *rule, *state_name, *event;
} LurchIgnore;

/* A list of these ends with a transition of -1. */
typedef struct LurchCompetitor {
    int transition;
    bool preempts, certain;
} LurchCompetitor;

typedef struct LurchEvent {
    const char *name;
    LurchPlace at;
    int state;
    int watcher; /* 1 more than the claim whose span or deadline this timer measures, or 0 */
} LurchEvent;

typedef struct LurchWatch {
    const char *name;
    int length, tag, fixed_tag, number;
    double fixed_number;
} LurchWatch;

typedef struct LurchRemark {
    LurchPlace at;
    const char *text;
} LurchRemark;

/* What a move writes, and what it or its guard reads or writes, as a bit for each variable. Two
 * moves commute if neither writes what the other touches. */
typedef struct LurchFootprint {
    uint64_t writes, touches;
} LurchFootprint;

typedef struct LurchClock {
    int left, pending, events;
    int64_t divisor, tick;
    bool waits_fit;
} LurchClock;

/* A smaller model that can decide some requirements; see generator/slice/slice.h. It has the same
 * chart states as the whole. */
typedef struct {
    const LurchModel *model;
    LURCH_TABLE(int) claims; /* the whole model's numbers for its first claims */
    const char *const *regions, *const *data,
                                    *const *timers; /* that it kept; each ends with NULL */
} LurchSlice;

enum { LURCH_MOST_SLICES = 32 };

/* As lurch_main. The list ends with NULL. */
int lurch_main_with_slices(const LurchModel *model, const LurchSlice *const *slices, int argc,
                           char **argv);

/* Whether a checker has the second engine, and whether to use it. */
typedef struct LurchLanePlan {
    const struct LurchLanes *code; /* see lurch_lanes.h; NULL if there are none, or none yet */
    const char *obstacle;          /* why `--engine auto` does not use lanes, or NULL */
    LurchPlace at;                 /* of that obstacle */
    /* Under `--engine auto`, scalar walks go alone for so much effort. That is about the time in
     * which `lurch check` compiles the lanes, and a built checker keeps to it to find the same. */
    int head_start_ms;
} LurchLanePlan;

/* A run of random steps with no check between them, which lurch_stride.h takes. */
typedef struct LurchStride LurchStride;
struct LurchStride {
    LurchState *state;         /* where it starts, and afterwards where it ended */
    uint64_t steps;            /* the most that it may take, and afterwards those that it took */
    uint64_t transition_limit; /* on LurchRun.transitions, as one step can fire thousands */
    uint64_t lap_limit;        /* likewise on LurchRun.laps */
    uint64_t sample_limit;     /* a state is sampled if its mixed hash is below this */
    /* If set, it sees each state and the move picked there, and returns the move to take. */
    int (*steer)(LurchStride *stride, int move);
    int last_move; /* that `steer` returned; to note it at every step would cost 5% */
    bool faulted;  /* a fault ended the path */
};

/* Counts a sampled state towards the clumping estimate. It may lower stride->sample_limit. */
void lurch_stride_sample(LurchStride *stride, uint64_t mixed_hash);

/* Whether this processor has a PDEP instruction, and not the slow one of older AMD cores. */
extern bool lurch_has_pdep;

#endif
