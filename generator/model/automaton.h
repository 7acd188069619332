/* Büchi automata for formulas of LTL. They are generalised and have their marks on edges: a run
 * accepts if it takes each mark again and again. */
#ifndef MODEL_AUTOMATON_H
#define MODEL_AUTOMATON_H

#include "lurch.h"
#include "model/code.h"
#include "read/formula.h"

/* The formulas that must all hold from a state on. Their only negations are those of atoms. */
typedef LIST(const Formula *) Formulas;

/* A run starts in state 0. An edge can be taken on a letter if `(letter & mask) == value`. Only an
 * edge that lies on an accepting cycle has marks, and each of those has the mark 1. */
typedef struct {
    LIST(Formulas) states;
    LIST(LurchEdge) edges; /* by `from`, and then from the likeliest to accept */
    uint32_t marks;        /* all of them */
    int sink;              /* the state from which every run accepts, or -1 */
} Automaton;

/* The automaton that accepts just the runs on which the formula holds. It fails at `at` if that
 * would be past a limit. */
Automaton automaton_of(const Formula *formula, Location at);

/* Drops the states from which no run accepts, and merges those that behave alike. */
Automaton automaton_simplify(Automaton automaton);

/* Whether it accepts from the state on a run in which the atoms keep these values for ever. */
Expr *automaton_accepts_for_ever(const Automaton *automaton, int state, Exprs atoms);

#endif
