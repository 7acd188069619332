/* The running charts: each one that the user named, and each one that an <invoke> can start. */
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
    Variable *status;
} Invocation;

typedef LIST(Invocation *) Invocations;

enum { INVOCATION_NONE, INVOCATION_PENDING, INVOCATION_HOSTED };
enum { PHASE_IDLE, PHASE_STARTING, PHASE_RUNNING, PHASE_CANCELLED };

struct Instance {
    const Chart *chart;
    const char *name; /* unique, and also its session's id */
    int number;
    Invocation *invoked_by;              /* or NULL */
    Invocations invocations, forwarding; /* all, and those with `autoforward` */
    Invocations *invocations_by_state;   /* by State.number */
    int first_state, first_transition;   /* in the model */
    int *state_ranks;                    /* by State.number, among those that the model lists */

    /* These last for one pass. */
    Datamodel *datamodel;
    Variable *phase;            /* only if it is invoked */
    LIST(Variable *) variables; /* that an invoked chart's end puts back, apart from its data */
};

typedef struct {
    Instances instances;
    int top_count;      /* the first instances are those that the user named */
    const Trace *trace; /* being replayed, or NULL */
} System;

extern System charts;

Instance *instance_add(const Chart *chart, Invocation *invoked_by);
/* Gives it its heap and its variables for this pass. */
void instance_prepare(Instance *instance);
Instance *instance_named(const char *name);
Variable *instance_variable(Instance *instance, const char *name, Role role, int64_t high);
/* The name, with the chart's before it in a system. */
const char *instance_qualify(const Instance *instance, const char *name);

/* A flag for pass_learn: what it starts may be a service of the host, and no chart. */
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

typedef struct Context {
    Instance *instance;
    ContextKind kind;
    const State *state;
    const Transition *transition; /* for a guard, or a transition's own actions */
    const Invocation *invocation; /* for <finalize> */
} Context;

typedef void StateLowering(Code *code, Instance *instance, const State *state);

/* `what` and the state's id name the procedure. */
void state_procedure_call(Code *code, const char *what, Instance *instance, const State *state,
                          StateLowering *build);

#endif
