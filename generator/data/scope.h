/* A scope is all that lowering an expression needs to know: where its code goes, what its names
 * mean, and what happens on an error. Scopes are small, and a branch or a call works on a copy. */
#ifndef DATA_SCOPE_H
#define DATA_SCOPE_H

#include "data/datamodel.h"
#include "data/fact.h"
#include "data/locals.h"

typedef struct Scope Scope;

/* What expressions need from SCXML, of which this stage knows nothing. */
typedef struct {
    /* In(id), or NULL where that is unknown. */
    Expr *(*in_state)(const Scope *scope, const char *id, Location at);
    /* A system variable such as _event. False if the name is none. */
    bool (*system_value)(const Scope *scope, const char *name, Value *value);
    void (*raise_error)(const Scope *scope, Location at, const char *message);
    /* For settings: the datamodel of the chart with this name, and the one that has a variable
     * with this name. Each is NULL if there is none. */
    Datamodel *(*datamodel_named)(const char *name);
    Datamodel *(*datamodel_declaring)(const char *name, Location at);
    /* In a setting: the truth of a happening such as Entered('idle'). NULL for any other call. */
    Expr *(*happening)(const Scope *scope, const Node *call);
    /* Lets the requirements see a call, a bare name that stands for one, or a custom action.
     * `arguments` is NULL where they are unknown. */
    void (*note_call)(const Scope *scope, const Node *call, const Values *arguments);
    /* Whether a requirement tests the arguments of this call. */
    bool (*arguments_matter)(const Node *call);
    /* Puts an event that the user's C has sent in the first chart's queue. */
    void (*send_for_c)(const Scope *scope, const char *event, Location at);
} ChartCallbacks;

/* The code that an error abandons: a block of executable content, a guard or a setting. */
typedef struct {
    Stmt *block;
    Expr *fails; /* a setting has no block, but this condition for when it would raise an error */
    bool reads_event;    /* it reads _event */
    bool runs_c;         /* it may change the data of the user's C */
    int thrown_at;       /* by pass.clock: the last place that may raise an error */
    int inlined;         /* how many calls have been inlined in it */
    const char *send_id; /* of the <send> in progress, which its errors carry */
    const Node *noted;   /* the last call that the requirements were shown */
} TryBlock;

/* The `catch` or `finally` of a script, which an error goes to before it can raise an event. */
typedef struct {
    Stmt *block;  /* that an error leaves */
    Slot *thrown; /* for the value that is thrown, or NULL if no `catch` takes that */
    bool catches; /* it is a `catch`, or there is one further out */
    /* Only for a `finally`, which must raise the error again. Each error gets the next number in
     * the variable's range, and sets the variable to that. */
    Variable *exit;
    Remarks errors;
} Handler;

/* What the value of an expression is for. */
typedef enum {
    USE_ACTION,
    USE_GUARD,  /* a call of the host in it is assumed to change nothing */
    USE_OUTPUT, /* its value is only logged, or handed to the host */
    USE_DATA,   /* it is JSON from a trace, whatever the chart's language */
    USE_SETTING
} Use;

struct Scope {
    const ChartCallbacks *callbacks;
    const struct Context *context; /* the place in the chart, which only the callbacks understand */
    Datamodel *datamodel;
    int state; /* that a fault here is reported in, or NONE */
    Use use;
    bool once;           /* this code runs at most once in the life of the chart */
    bool before_actions; /* it may run between another transition's guard and its actions */
    const State *region; /* of a transition's actions, if other regions may fire with it */

    Code *code; /* that statements are appended to */
    TryBlock *try_block;
    Expr *reached;            /* in a setting: the condition under which this part is evaluated */
    bool skips_dead_operands; /* of && and ||, whose names are otherwise checked and noted */
    struct Frame *frame;      /* of the function being inlined, or NULL */
    const Locals *locals;     /* or NULL */
    const struct Temporary *temporaries; /* see data/temporary.h */
    Handler *handler;                    /* the innermost, or NULL */
    Stmt *break_to, *continue_to, *return_to;
    const Node *stored; /* the expression whose value is being assigned, or NULL */
    bool in_loop;
    bool strict; /* it is under 'use strict' */
    Facts facts;
};

/* An inlined call of one of the chart's functions. */
typedef struct Frame {
    const struct Frame *caller;
    const Node *call, *function;
    int height;    /* of its syntax tree and all its callers' together */
    Locals locals; /* the parameters first */
    Slot *result;
} Frame;

Language scope_language(const Scope *scope);
/* A copy that writes to `code`, for a branch that is taken where `condition` holds. */
Scope scope_branch(const Scope *scope, Code *code, Expr *condition);
/* A copy that writes a new case of a switch. */
Scope scope_case(const Scope *scope, Stmt *cases, int64_t key);
/* The scope for a part with lasting effects, such as an assignment inside a <log>. It is the scope
 * itself, except that USE_OUTPUT becomes USE_ACTION. */
Scope *scope_for_effects(Scope *scope);
/* A copy that writes the body of a loop. */
Scope scope_loop(const Scope *scope, Stmt *loop);
/* A copy in which the `let` and `const` variables inside the statement are locals, even if it is
 * in no function. */
Scope scope_with_locals(const Scope *scope, Node *statement);
/* value_snapshot, except in a setting, where nothing can change the value. */
Value scope_snapshot(const Scope *scope, Value value);
/* Assumes the transition's guard in its actions, for the variables that nothing can change between
 * the two. */
void scope_assume_guard(Scope *scope, Expr *guard);

/* scope_try gives the scope inside a new try block. scope_end_try, which takes the outer scope,
 * appends that block to its code. */
Scope scope_try(const Scope *scope, TryBlock *try_block);
void scope_end_try(const Scope *scope, TryBlock *try_block);
/* Ends a try block, and says whether it can raise an error. If so, `handler` becomes the scope of
 * the code that runs only after one. */
bool scope_catch(const Scope *scope, TryBlock *try_block, Scope *handler);
/* Ends a try block that computes a condition, and returns the condition, which an error makes
 * false. */
Expr *scope_end_try_condition(const Scope *scope, TryBlock *try_block, Expr *truth);
/* Goes to the handler, or if there is none, raises error.execution and leaves the try block. */
void scope_throw_when(const Scope *scope, Expr *condition, Location at, const char *message);
void scope_throw(const Scope *scope, Location at, const char *message);
/* The same with the value that a `catch` gets. For ECMAScript's own errors, that is unknown. */
void scope_throw_value(const Scope *scope, Expr *condition, Value thrown, Remark error);
/* Marks the step as one that acts on the host, which may change any guessed answer. */
void scope_act_on_host(const Scope *scope);
/* The same for a call. Traces show it, and requirements see it through `note_call`. */
void scope_call_host(const Scope *scope, const Node *call, const Values *arguments);

/* A local or a variable of the chart, or NULL. */
Slot *scope_find(const Scope *scope, const char *name);
Value scope_load(const Scope *scope, Slot *slot);
/* Stores as the chart does, with the check of a `range`. */
void scope_store(Scope *scope, Slot *slot, Expr *index, Value value, Location at);
/* The variables that this scope has certainly assigned count as initialised in all the code that is
 * lowered after it. */
void scope_mark_initialised(const Scope *scope);

#endif
