/* Where an expression is being lowered: its code, its names, and what happens on an error. */
#ifndef DATA_SCOPE_H
#define DATA_SCOPE_H

#include "data/datamodel.h"
#include "data/fact.h"

typedef struct Scope Scope;

/* What the data needs from the chart around it. */
typedef struct {
    /* NULL where it is unknown. */
    Expr *(*in_state)(const Scope *scope, const char *id, Location at);
    /* A system variable such as _event. False if the name is none. */
    bool (*system_value)(const Scope *scope, const char *name, Value *value);
    void (*raise_error)(const Scope *scope, Location at, const char *message);
    /* For settings: the chart of this name, or else the one that declares it. NULL for neither. */
    Datamodel *(*datamodel_named)(const char *name);
    Datamodel *(*datamodel_declaring)(const char *name, Location at);
} ChartCallbacks;

/* A block of executable content, a guard or a setting, which an error abandons. */
typedef struct {
    Stmt *block;
    Expr *fails; /* only a setting has this, and no block: where it would raise an error */
    bool reads_event;
    int thrown_at;       /* by pass.clock: the last place that may raise an error */
    int inlined;         /* calls so far */
    const char *send_id; /* of the <send> in progress, which its errors carry */
} TryBlock;

typedef enum {
    USE_ACTION,
    USE_GUARD,  /* a host call in it is a question, and not an act */
    USE_OUTPUT, /* its value is only logged, or handed to the host */
    USE_DATA,   /* it is JSON from a trace, whatever the chart's language */
    USE_SETTING
} Use;

struct Scope {
    const ChartCallbacks *callbacks;
    const struct Context *context; /* the place in the chart, which only `callbacks` understands */
    Datamodel *datamodel;
    int state; /* for faults */
    Use use;
    bool once;           /* this code runs at most once in the life of the chart */
    bool before_actions; /* it may run between another transition's guard and its actions */
    const void *region;  /* transitions of different regions may fire in one microstep */

    Code *code;
    TryBlock *try_block;
    Expr *reached; /* in a setting: where this part is evaluated */
    struct Frame *frame;
    Stmt *break_to, *continue_to;
    bool in_loop;
    Facts facts;
};

/* A call of one of the chart's functions, lowered in place. */
typedef struct Frame {
    const struct Frame *caller;
    const Node *function;
    int height; /* of its tree and all its callers' together */
    Map locals;
    Slot *result;
    Stmt *block;
} Frame;

Language scope_language(const Scope *scope);
/* A copy that writes to `code`, for a branch that is taken where `condition` holds. */
Scope scope_branch(const Scope *scope, Code *code, Expr *condition);
/* A copy that writes a new case of a switch. */
Scope scope_case(const Scope *scope, Stmt *cases, int64_t key);
/* The scope itself, or where its value is only shown, a copy for a part that has lasting effects.
 */
Scope *scope_for_effects(Scope *scope);
/* A copy for the body of a loop, which adds the loop's own limit to `loop`. */
Scope scope_loop(const Scope *scope, Stmt *loop);
/* Narrows what is read later by a transition's guard, where nothing can have changed it since. */
void scope_assume_guard(Scope *scope, Expr *guard);

/* Opens an attempt inside the scope, and closes it again. */
Scope scope_try(const Scope *scope, TryBlock *try_block);
void scope_end_try(const Scope *scope, TryBlock *try_block);
/* The same for an attempt that computes a condition, which an error makes false. */
Expr *scope_end_try_condition(const Scope *scope, TryBlock *try_block, Expr *truth);
/* Raises error.execution and abandons the attempt. */
void scope_throw_when(const Scope *scope, Expr *condition, Location at, const char *message);
void scope_throw(const Scope *scope, Location at, const char *message);
/* The code does something that only the host sees. */
void scope_act_on_host(const Scope *scope);

/* A local or a variable of the chart, or NULL. */
Slot *scope_find(const Scope *scope, const char *name);
Value scope_load(const Scope *scope, Slot *slot);
/* Stores as the chart does, with the check of a `range`. */
void scope_store(Scope *scope, Slot *slot, Expr *index, Value value, Location at);
/* What the scope has certainly stored in is set for all the code that is lowered after it. */
void scope_mark_initialised(const Scope *scope);

#endif
