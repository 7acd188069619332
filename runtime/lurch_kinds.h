/* The vocabulary that the generator and the runtime share. */
#ifndef LURCH_KINDS_H
#define LURCH_KINDS_H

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
    LURCH_CHOICE_TIME    /* how long a wait is; the `+MS` says it */
} LurchChoiceKind;

typedef enum {
    LURCH_INVARIANT,
    LURCH_RANGE,
    LURCH_NO_PROGRESS,
    LURCH_LEADS_TO,
    LURCH_UNREACHED,
    LURCH_DEADLOCK,
    LURCH_LIVELOCK,
    LURCH_UNHANDLED_ERROR,
    LURCH_QUEUE_OVERFLOW,
    LURCH_SINK,
    LURCH_STALE_TIMER,
    LURCH_TRAP,
    LURCH_DEAD_STATE,
    LURCH_DEAD_TRANSITION,
    LURCH_EVENT_TYPO,
    LURCH_CUT /* no finding: the path met a bound of the model, and the report says which */
} LurchRule;

/* The name of each rule before LURCH_CUT, as reports and `ignore` spell it. */
#define LURCH_RULE_NAMES                                                                           \
    "invariant", "range", "no-progress", "leads-to", "unreached", "deadlock", "livelock",          \
        "unhandled-error", "queue-overflow", "sink", "stale-timer", "trap", "dead-state",          \
        "dead-transition", "event-typo"

static inline int lurch_rule_ends_path(LurchRule rule) {
    return rule != LURCH_UNHANDLED_ERROR && rule != LURCH_STALE_TIMER;
}

typedef enum {
    LURCH_CLAIM_INVARIANT,
    LURCH_CLAIM_REACHABLE,
    LURCH_CLAIM_PROGRESS,
    LURCH_CLAIM_LEADS_TO,
    LURCH_CLAIM_END
} LurchClaimKind;

/* The first planes of a batch of lanes. Each is a set of lanes. */
enum {
    LURCH_PLANE_LIVE,      /* their paths go on */
    LURCH_PLANE_ABLE,      /* some move was enabled in this sweep */
    LURCH_PLANE_GUESSED,   /* their paths rely on a guess */
    LURCH_PLANE_FAULTED,   /* they met some fault */
    LURCH_PLANE_UNSETTLED, /* they were given up in the middle of a long step */
    LURCH_PLANE_MASK,      /* a function runs in these */
    LURCH_PLANE_CHOOSERS   /* they have just made a choice */
};
#define LURCH_PLANE_NAMES "LIVE ABLE GUESSED FAULTED UNSETTLED MASK CHOOSERS"

/* The status with which a checker asks `lurch check` for one that has lanes. It has written
 * nothing. */
enum { LURCH_EXIT_FOR_LANES = 75 };

/* The tags of values that carry a number. */
enum { LURCH_TAG_NUMBER = 1, LURCH_TAG_BOOLEAN = 2 };

#endif
