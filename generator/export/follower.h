/* Code that runs an obligation's automaton inside the model, for a formula that the target's own
 * LTL cannot take. One run follows one automaton, so they all share these variables. */
#ifndef EXPORT_FOLLOWER_H
#define EXPORT_FOLLOWER_H

#include "model/model.h"

typedef LIST(const Automaton *) Automata;

typedef struct {
    Model *model;
    Variable *levels, *ahead; /* for each state: its level now, and after the letter in hand */
    Variable *chosen;
} Follower;

/* Adds variables that are wide enough for any of these, of which there is at least one. */
Follower follower_make(Model *model, Automata automata);

/* Appends code that reads one letter, in which each atom has this truth. It makes no choice. */
void follower_read(const Follower *follower, Code *code, const Automaton *automaton, Exprs atoms);
/* Appends code for the end of a step. It chooses one of the states that the automaton can be in,
 * and sets `accepted` to whether the way there completed a round of all the marks. */
void follower_commit(const Follower *follower, Code *code, const Automaton *automaton,
                     Variable *accepted);

/* Whether the automaton has come to its sink, or has no state left. */
Expr *follower_has_decided(const Follower *follower, const Automaton *automaton);

#endif
