/* The model: all that a back end knows of the charts.
 *
 * A step is one move whose guard holds, and then `microstep` for as long as `stable` is false.
 * The first step runs `start` in place of a move. */
#ifndef MODEL_MODEL_H
#define MODEL_MODEL_H

#include "model/automaton.h"
#include "model/host.h"

#include "lurch_library.h"

/* A cross-reference is an index into one of the Model's lists, or NONE. */
enum { NONE = -1 };

typedef LIST(int) Numbers;

typedef struct {
    const char *name;
} Machine;

typedef struct {
    LurchMoveKind kind;
    bool outside;            /* it needs an outside event, which need never come */
    bool replay_only;        /* no search takes it; its guard is false */
    bool may_idle;           /* its body tests more than its guard does, and may do nothing */
    int machine;             /* the one that moves, or NONE */
    int event;               /* the outside event that it brings, or NONE */
    const char *line;        /* its line in a trace, unique in the model, without the payload */
    const char *payload_end; /* the JSON that follows its LURCH_CHOICE_FIELD values, or "" */
    Location at;
    Expr *guard; /* see also move_needs_admission */
    Code body;   /* that of an INPUT may be run even where its guard is false */
} Move;

/* What a STMT_CHOOSE stands for, and how traces write its value. */
typedef struct {
    LurchChoiceKind kind;
    bool guessed;     /* a path through it relies on a guess */
    bool chance;      /* the chart leaves it to chance, as with Math.random() */
    const char *name; /* unique among GUESS and DETAIL; for a FIELD, the JSON before the value */
    const char *text; /* what a finding's `assumed` says of it */
    Location at;
    Names labels; /* one for each value; with none, value v is written as the number v + offset */
    int64_t offset;
    bool is_any; /* lurch_any makes it, so a trace gives a number that may be negative */
    int usual;   /* what a replay takes where the trace is silent */
    /* These are for `lurch diff`, which gives the choices of two charts the same answers. */
    const char *path;               /* stands for `text`, as "_event.data.speed" does; or NULL */
    const char *operand, *constant; /* of a guess `operand == constant`, or NULL */
    bool is_volatile;               /* a guess about a name in a `volatile` setting */
} Choice;

/* What a STMT_FAULT, or a broken invariant, reports. */
typedef struct {
    LurchRule rule;
    Location at;
    const char *message;
    const char *hint;  /* a suggested repair, or NULL */
    int state;         /* where it happens, or NONE */
    const char *event; /* that `ignore` may name, or NULL */
    int breaks;        /* 1 more than the index of the claim that it breaks, or 0 */
} Fault;

typedef enum {
    OBSERVED_GUARD, /* the guard of `transition` gave `outcome` */
    OBSERVED_GUESS, /* a condition that is guessed gave `outcome` */
    OBSERVED_CASE,  /* some way in which a guard or an <if> is decided, which tests should try */
    OBSERVED_SEND,  /* to the host; its values are the event's name, and then those of `keys` */
    OBSERVED_CALL,  /* by an action; its values are the arguments, and then any result */
    OBSERVED_POST,  /* the last call of the user's C gave the event `name` to lurch_send */
    OBSERVED_QUERY  /* a call by a guard, or only for its value, with values as for any call */
} ObservationKind;

/* What a telling means to `lurch tests` or `lurch diff`. Two MARK_VALUEs follow its mark for each
 * of its values: the tag, or NONE if the value is unknown, and the number. */
typedef struct {
    ObservationKind kind;
    Location at;
    const char *name; /* the condition, the event or the function, as written */
    int transition, outcome;
    const char *callee; /* for a guess: a function whose `result` gives the outcome, or NULL */
    double result;
    bool in_script;             /* the guess is no part of the text of a `cond` */
    Names keys;                 /* of a send's payload; "" stands for the whole of it */
    const char *target, *delay; /* of a send, as written, or NULL */
    Names texts; /* for `lurch diff`: each value as written, or NULL; see data/host_output.h */
    int arguments;
    bool has_result, real_result;
    bool for_host; /* the function is one that the host must define */
} Observation;

/* What a MARK_TOLD adds to a step of a trace: a send, a call, or what it means for a claim. */
typedef struct {
    const char *text;
    int claim;                      /* that it is about, or NONE */
    const Observation *observation; /* NULL unless it is only for those two */
} Telling;

typedef struct {
    const char *id;
    const char *chart; /* NULL unless the model is a system */
    Location at;
    int parent, machine; /* the parent is NONE at the top of a chart */
    bool atomic, final, parallel;
    int copy_offset;  /* its index, less that of the same state in the chart's first instance */
    bool initial;     /* its parent's default entry leads here */
    Variable *active; /* it is active when this scalar equals `value` */
    int value;
} ModelState;

/* Another transition that may be taken in place of this one. */
typedef struct {
    int transition;
    bool preempts, certain; /* as in analyse/competitors.h */
} ModelCompetitor;

typedef struct {
    Location at;
    int source;
    Numbers targets;       /* a history stands for its parent */
    const char *target;    /* the targets as written, or "" */
    const char *event;     /* the descriptors as written, or "" */
    const char *condition; /* or "" */
    bool handles_errors;   /* it awaits only error.* events */
    bool catches_all;      /* it awaits `*` */
    LIST(ModelCompetitor) competitors;
    int copy_offset; /* as for a state */
} ModelTransition;

typedef struct {
    const char *name;
    Location at; /* where it is raised or sent */
    int state;   /* that raises or sends it, or NONE */
    int watcher; /* 1 more than the claim whose span or deadline it measures, or 0 */
} ModelEvent;

/* A value of the chart's data, as traces show it. Its tag is LURCH_TAG_NUMBER or _BOOLEAN, and then
 * `number` holds it, or else an index into Model.atoms. */
typedef struct {
    const char *name;
    int length;    /* 0 for a scalar */
    Variable *tag; /* NULL where it is always `fixed_tag` */
    int fixed_tag;
    Variable *number; /* NULL where it is always `fixed_number` */
    double fixed_number;
} Watch;

/* A setting that states a condition, such as `invariant` or `leads-to`. */
typedef struct {
    LurchClaimKind kind;
    Location at;
    const char *label, *keyword, *text; /* as in a Claim; the keyword is NULL if lurch made it */
    Expr *condition, *response; /* their values in a stable state; the first is never NULL */
    /* The fault to report where it is broken, or NONE. A `reachable` claim that has one is not the
     * user's: that fault is a `vacuous` warning, if no moment meets the claim. */
    int fault;
    const char *doubt; /* why no search can prove it, or NULL */
} ModelClaim;

/* Something that fairness is owed to; see model/liveness.h. */
typedef struct {
    const char *name;
    Expr *pending; /* makes it able with no enabled move of its own */
    LurchFairness fairness;
} Actor;

/* What a claim asks of whole runs. Its automaton reads one letter for each moment, in which bit i
 * is the truth of atom i, and accepts the runs that break the claim. */
typedef struct {
    int claim, fault;
    const Formula *violation; /* the automaton's formula, which includes the assumptions */
    Automaton automaton;
    Exprs atoms;         /* their values in a stable state */
    uint32_t unwatched;  /* the atoms whose change alone is no new moment, as time passing is not */
    bool has_happenings; /* each of those gives its letter by a MARK_MOMENT */
    /* It is about endless runs, as `progress` is. So a run that waits for an input has not stopped,
     * and one that stops where it may rest does not break it. */
    bool may_wait;
} Obligation;

/* An `ignore` setting. */
typedef struct {
    Location at;
    const char *rule;
    const char *state_name;
    Numbers states;    /* that the name stands for */
    const char *event; /* or NULL */
} Ignore;

/* How a search tries the moments at which an input can arrive. Times are in the model's units. */
typedef struct {
    Variable *left, *pending; /* the time to each timer, and their count; NULL if that is moot */
    Variable *events;         /* of each timer */
    int64_t divisor, tick;    /* of all the delays, and of the waits */
    bool waits_fit;           /* some wait is shorter than every delay */
} Clock;

typedef struct {
    const char *name;      /* of the first chart */
    const char *semantics; /* as the setting spells it */
    bool lockstep;         /* each move is a step of all the machines together */
    Location at;
    Location timer_at; /* of a <send> that arms a timer; empty if there is none */

    VariableList variables;
    LIST(Procedure *) procedures; /* a procedure comes after those that it calls */
    LIST(Machine) machines;
    LIST(Move) moves;
    Code start, microstep;
    Expr *stable;
    Expr *admits;     /* what every input needs beside its guard, such as room for one more race */
    Expr *finished;   /* every chart has ended */
    Expr *deadline;   /* the time to the next timer, or -1 */
    Expr *timer_runs; /* a chart has one pending; other timers only measure time for a setting */
    Clock clock;
    bool allows_races;       /* by the setting `races`, or by `latency` */
    int long_step_cut;       /* the fault for a step whose loops run too long; see model_split */
    int time_scale;          /* the model's units of time in a millisecond */
    LIST(ModelClaim) claims; /* those of the settings, in order, and then lurch's own */
    LIST(Obligation) obligations;
    /* So many of the last of those are *premises*, which some run should break: each accepts the
     * runs that the assumptions allow and that put a requirement to the test. */
    int premises;
    LurchFairness fairness; /* that is owed to the machines */
    LIST(Actor) promises;   /* what the world owes, by `fair` and `reply`; see MARK_SERVED */

    ModelHost *host; /* NULL unless it uses the user's C */

    LIST(Choice) choices;
    LIST(Fault) faults;
    LIST(Telling) tellings;
    Numbers evident;         /* faults that need no search, such as event-typo */
    LIST(ModelState) states; /* in document order, chart by chart */
    LIST(ModelTransition) transitions;
    LIST(ModelEvent) events;
    LIST(Watch) watches;
    Names atoms;
    LIST(Ignore) ignores;

    Names inputs;
    Names internal;       /* the awaited events that are taken to come only from inside */
    double most_payloads; /* that one input can carry */
    /* Parts that something which the search leaves out could reach. Neither they nor what they lead
     * to are called dead. */
    Numbers unproved_states, unproved_transitions;
    Remarks guessed, skipped;
    Names assumptions;
    Names arguments;     /* the other charts and the options that it was made with */
    bool doubtful;       /* control flow was skipped, or the chart is a fragment */
    bool has_odd_inputs; /* an input may have a payload or a name that no search tries */
    bool sampled; /* some inputs are only samples, so a part that they miss is not proved dead */
    /* Unobserved data may decide whether a step changes unobserved data. */
    bool unobserved_feeds_back;
    bool tellings_matter; /* the data behind them is observed, since `lurch diff` compares them */
} Model;

Variable *model_add_variable(Model *model, const char *name, Role role, int64_t low, int64_t high);
/* NULL for an empty body, which code_call accepts. */
Procedure *model_add_procedure(Model *model, const char *name, Location at, Code body);
/* Returns the index of a fault that belongs to no chart state. */
int model_add_fault(Model *model, LurchRule rule, Location at, const char *message);

Expr *model_state_is_active(const Model *model, int number);
/* Whether the move is enabled only where Model.admits holds, as well as its guard. */
bool move_needs_admission(const Move *move);

#endif
