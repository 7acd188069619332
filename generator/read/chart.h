/* A state chart as the reader leaves it: valid, with dialects and draft forms made standard. */
#ifndef READ_CHART_H
#define READ_CHART_H

#include "base/map.h"
#include "script/script.h"

typedef struct Chart Chart;
typedef struct State State;
typedef struct Action Action;
typedef LIST(State *) States;

/* Executable content. An error skips the rest of its block. */
typedef LIST(Action *) Block;
typedef LIST(Block) Blocks;

/* Throughout, a pair of attributes such as `event` and `eventexpr` is one Node: a string constant
 * for the first, the expression for the second, and NULL for neither. */

typedef struct {
    const char *name;
    Node *value;
    bool is_location; /* it is given by `location` or `namelist`, and not as an expression */
} Parameter;

/* What an event or an invocation carries: `namelist` and then <param>, or else <content>. */
typedef struct {
    LIST(Parameter) parameters;
    Node *content;
} Payload;

typedef struct {
    Node *event, *target, *type, *delay;
    const char *id;
    Node *id_location;
    Payload payload;
} Send;

typedef struct {
    Node *condition; /* NULL for <else> */
    Block body;
} Branch;

typedef enum {
    ACTION_RAISE,   /* event */
    ACTION_SEND,    /* send */
    ACTION_CANCEL,  /* value: the send's id */
    ACTION_ASSIGN,  /* location = value */
    ACTION_IF,      /* branches */
    ACTION_FOREACH, /* for (location, index) in value: body; index may be NULL */
    ACTION_LOG,     /* value, which may be NULL */
    ACTION_SCRIPT,  /* value: a program; NODE_OPAQUE if its `src` could not be read */
    ACTION_CUSTOM   /* value: NODE_OPAQUE, mentioning the names in its attributes and text */
} ActionKind;

struct Action {
    ActionKind kind;
    Location at;
    const char *event;
    Node *location, *index, *value;
    Send send;
    LIST(Branch) branches;
    Block body;
};

typedef struct {
    Location at;
    const char *name;
    Node *value; /* from `expr`, `src` or the content; NULL for none, NODE_OPAQUE if unreadable */
} Data;

typedef struct Transition {
    Location at;
    int number; /* its place in Chart.transitions; -1 for an initial or a history's default */
    State *source;
    Names events; /* descriptors without a trailing `.*` or `.`; none if it is eventless */
    Node *condition;
    States targets; /* a legal configuration */
    bool internal;
    Block body;
    /* A transition with several `<target prob>` becomes one *outcome* for each. They follow each
     * other, share their events and condition, and have the first of them here. Else it is NULL. */
    const struct Transition *chance;
    bool has_unread_control; /* a part of it was skipped, which may be a guard or a priority */
} Transition;

typedef LIST(Transition *) Transitions;
typedef LIST(Chart *) Charts;

typedef struct {
    Location at;
    Node *type, *source;
    const char *id;
    Node *id_location;
    bool autoforward;
    Payload payload; /* an inline chart is its content: a NODE_DOCUMENT */
    bool has_finalize;
    Block finalize;
} Invoke;

typedef enum {
    STATE_ATOMIC, /* also a <parallel> with no child state */
    STATE_COMPOUND,
    STATE_PARALLEL,
    STATE_FINAL,
    STATE_SHALLOW_HISTORY,
    STATE_DEEP_HISTORY
} StateKind;

struct State {
    StateKind kind;
    Location at;
    int last_line;  /* in its file */
    const char *id; /* unique in the chart; made up where the file gives none */
    int number;     /* its place in Chart.states */
    int last;       /* the highest number among itself and its descendants */
    State *parent;
    States children; /* without the histories */
    States histories;
    Transition *initial; /* always set for a compound state and for a history */
    Transitions transitions;
    Blocks on_entry, on_exit;
    LIST(Data) data;
    LIST(Invoke *) invokes;
    Payload done_data;
    bool unproved; /* control flow that was not understood may lead to it */
};

struct Chart {
    Location at;
    const char *name; /* the `name` attribute, or NULL */
    const char *stem; /* the file's name without its folder and ending */
    Language language;
    bool late_binding;
    bool fragment; /* it is a part of another chart: a bare state, or it sends to #_parent */
    /* The root may have data, but no transitions, handlers or invokes. */
    State *root;             /* <scxml> itself: compound, number 0, with the id "" */
    Block script;            /* its <script> children */
    States states;           /* in document order, with the root and the histories */
    Transitions transitions; /* in document order */
    Map state_by_id;
    Remarks notes;      /* how forms that are not plain SCXML were read, each said once */
    Remarks skipped;    /* control flow that could not be read, such as a missing include */
    Remarks departures; /* each place at which an accepted form is not standard */
    Remarks syntax_errors;
    bool has_unread_control; /* some of what was skipped may lead to runs that lurch does not see */
};

/* Whether `state` lies strictly inside `ancestor`. */
static inline bool state_inside(const State *state, const State *ancestor) {
    return ancestor->number < state->number && state->number <= ancestor->last;
}

/* The innermost state that is or holds both. */
static inline const State *common_ancestor(const State *a, const State *b) {
    while (a != b && !state_inside(b, a))
        a = a->parent;
    return a;
}

static inline bool state_is_history(const State *state) {
    return state->kind == STATE_SHALLOW_HISTORY || state->kind == STATE_DEEP_HISTORY;
}

/* The innermost state whose element holds the place, or else the root. */
const State *state_at_location(const Chart *chart, Location at);

/* A descriptor matches its own name and any that continues it after a dot. `*` matches all. */
bool descriptor_matches(const char *descriptor, const char *event);
bool transition_matches(const Transition *transition, const char *event);
/* The shorter descriptors that match a name, other than `*`: "a" and "a.b" for "a.b.c". For a name
 * with very many dots, only the first few. */
Names descriptor_prefixes(const char *name);

/* Calls `visit` on each action of the block, and on those nested in them, in document order. */
typedef void ActionVisitor(Action *action, void *context);
void block_walk(Block block, ActionVisitor *visit, void *context);
/* The same for every block that belongs to the state itself, its transitions' included. */
void state_walk(const State *state, ActionVisitor *visit, void *context);

/* In a list that is sorted by source, the place of the first transition whose source has this
 * number or a higher one. */
int transitions_seek(Transitions by_source, int source);

#endif
