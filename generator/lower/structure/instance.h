/* Instances. An instance is one running chart, which SCXML calls a session. There is one for each
 * chart that the user named, and one for each chart that an <invoke> can start. */
#ifndef LOWER_STRUCTURE_INSTANCE_H
#define LOWER_STRUCTURE_INSTANCE_H

#include "data/datamodel.h"
#include "data/scope.h"
#include "read/trace.h"

typedef struct Instance Instance;
typedef LIST(Instance *) Instances;

/* One <invoke> of one instance. */
typedef struct {
    const Invoke *invoke;
    Instance *parent;
    const State *state;
    const char *id;
    Instances children; /* one for each chart that it may name */
    Variable *status;   /* one of INVOCATION_*, for this pass */
} Invocation;

typedef LIST(Invocation *) Invocations;

enum {
    INVOCATION_NONE,
    INVOCATION_PENDING, /* it starts at the end of the macrostep: Appendix D's statesToInvoke */
    INVOCATION_HOSTED   /* it is a service of the host, and is running */
};

/* The life of an invoked chart. It is STARTING until its first macrostep, and CANCELLED while it
 * leaves its states because its parent has cancelled it. */
enum { PHASE_IDLE, PHASE_STARTING, PHASE_RUNNING, PHASE_CANCELLED };

struct Instance {
    const Chart *chart;
    const char *name; /* unique, and also its session's id */
    int number;
    Invocation *invoked_by;              /* or NULL */
    Invocations invocations, forwarding; /* all, and those with `autoforward` */
    Invocations *invocations_by_state;   /* by State.number */
    int first_state, first_transition;   /* its first indices in the model's lists */
    int *state_ranks; /* by State.number: how many of the model's states come before it */

    /* These last for one pass. */
    Datamodel *datamodel;
    Variable *phase;            /* one of PHASE_*, or NULL unless it is invoked */
    LIST(Variable *) variables; /* all but its data; they are reset when an invoked chart ends */
};

typedef struct {
    Instances instances;
    int top_count;      /* the first instances are those that the user named */
    const Trace *trace; /* being replayed, or NULL */
} System;

extern System charts;

Instance *instance_add(const Chart *chart, Invocation *invoked_by);
/* Gives it its datamodel, and its variables for this pass. */
void instance_prepare(Instance *instance);
Instance *instance_named(const char *name);
/* A new variable from 0 to `high`, which is reset when an invoked chart ends. */
Variable *instance_variable(Instance *instance, const char *name, Role role, int64_t high);
/* The name, with the chart's before it in a system. */
const char *instance_qualify(const Instance *instance, const char *name);
/* What follows the chart's name in `chart.id`, or NULL if it does not start with that name. */
const char *instance_unqualify(const Instance *instance, const char *id);
/* Whether its <invoke> gives this variable its first value. Only top-level <data> can get one. */
bool instance_is_given(const Instance *instance, const char *name);

/* A flag for pass_learn: the <invoke> may start a service of the host, in place of a chart. */
bool *invocation_is_hosted(const Invocation *invocation);

/* Indices in the model. A history stands for its parent, and the root is NONE. */
int state_index(const Instance *instance, const State *state);
int transition_index(const Instance *instance, const Transition *transition);

typedef enum {
    CONTEXT_START, /* the data and the script of the chart itself */
    CONTEXT_GUARD,
    CONTEXT_TRANSITION,
    CONTEXT_ENTRY,
    CONTEXT_EXIT,
    CONTEXT_INVOKE,
    CONTEXT_FINALIZE
} ContextKind;

/* The part of a running chart that some expression or executable content belongs to. */
typedef struct Context {
    Instance *instance;
    ContextKind kind;
    const State *state;
    const Transition *transition; /* for a guard, or a transition's own actions */
    const Invocation *invocation; /* for <finalize> */
    const struct Moment *moment;  /* for a setting, or NULL; it lasts only while that is lowered */
} Context;

typedef void StateLowering(Code *code, Instance *instance, const State *state);

/* Calls a procedure about a state, such as its <onentry>. `build` gives the body, and runs once in
 * a pass for each state and `what`, the word that names the procedure. */
void state_procedure_call(Code *code, const char *what, Instance *instance, const State *state,
                          StateLowering *build);

#endif
