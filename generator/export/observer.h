/* The *observer* is code in the model that turns a run into what an obligation is about: moments,
 * a stop, and the duties of fairness. It serves where Checks.needs_observer holds.
 *
 * A run watches one obligation, which it chooses at the start. It breaks that one if it does each
 * duty, and the formula holds on it from where `known` first does. A run may also watch none, and
 * then the observer adds no states to it. */
#ifndef EXPORT_OBSERVER_H
#define EXPORT_OBSERVER_H

#include "export/checks.h"
#include "export/slice.h"
#include "export/temporal.h"

typedef struct {
    const char *name; /* an identifier */
    const char *comment;
    Expr *is_watched;
    const Formula *formula; /* NULL where the observer follows the automaton itself */
    bool ends_early;        /* a run may end once it has decided the formula; see Signals.known */
} Watched;

/* It must be done after a step again and again. With `if_able`, only if that holds as often. */
typedef struct {
    const char *name;
    Expr *done, *if_able;
} Duty;

typedef struct {
    LIST(Watched) obligations;
    Code choice;   /* of the obligation to watch; it runs before Model.start */
    Expr *watches; /* the run has chosen one */

    /* After each step that no fault has ended, a target runs `see`, tests the duties, and runs
     * `forget`. It may also test them at any other time while the state is stable. */
    Code see, forget;
    LIST(Duty) duties;
    Expr *halted; /* the run takes no more moves, but `see` and `forget` still run for ever */

    Variable *known; /* as in Signals, and false before the first `see` */
    /* The last `see` gave the formula a moment, or completed a round of the automaton's marks. */
    Variable *advanced;
    Exprs atoms;
} Observer;

/* Replaces the marks that slicing has left, and adds to the moves. */
Observer *observer_make(Model *model, const Slice *slice, const Checks *checks, const Logic *logic);

/* What holds on a run that watches this obligation and breaks it, apart from the duties. */
const char *observer_formula(const Observer *observer, const Watched *watched, const Logic *logic,
                             ConditionSpeller *spell, void *context);

#endif
