/* A step can give many letters, and a choice of edge at each would multiply its outcomes. So within
 * a step the follower keeps every state that the automaton can be in, and chooses only at the end.
 *
 * The marks are collected in a fixed order, and each state has a *level*: 0 if the automaton cannot
 * be there, and else 1 more than the marks collected on the way. Of two ways to one state, the one
 * with the higher level accepts no later than the other, so only that one is kept. */
#include "export/follower.h"

#include "export/checks.h"

static int top_level(const Automaton *automaton) {
    return 1 + __builtin_popcount(automaton->marks);
}

Follower follower_make(Model *model, Automata automata) {
    int states = 1, top = 1;
    EACH (automaton, automata) {
        states = automaton->states.count > states ? automaton->states.count : states;
        top = top_level(automaton) > top ? top_level(automaton) : top;
    }
    Follower follower = {model, model_add_variable(model, "levels", ROLE_HIDDEN, 0, top),
                         model_add_variable(model, "levels ahead", ROLE_SCRATCH, 0, top),
                         model_add_variable(model, "automaton state", ROLE_SCRATCH, 0, states)};
    follower.levels->length = follower.ahead->length = states;
    return follower;
}

static Expr *level_of(Variable *levels, int state) {
    return expr_element(levels, expr_integer(state));
}

static Expr *is_reached(const Follower *follower, int state) {
    return expr_not(expr_is(level_of(follower->levels, state), 0));
}

/* The level to which the edge brings a way that has this one, which is not 0. */
static int level_after(const Automaton *automaton, LurchEdge edge, int level) {
    int awaiting = 1;
    for (uint32_t rest = automaton->marks; rest; rest &= rest - 1, awaiting++)
        level += level == awaiting && edge.marks & rest & -rest;
    return level;
}

static Expr *level_through(const Follower *follower, const Automaton *automaton, LurchEdge edge) {
    Expr *before = level_of(follower->levels, edge.from), *after = before;
    for (int level = 1; level < top_level(automaton); level++) {
        int raised = level_after(automaton, edge, level);
        if (raised > level)
            after = expr_select(expr_is(before, level), expr_integer(raised), after);
    }
    return after;
}

static Expr *edge_matches(LurchEdge edge, Exprs atoms) {
    Expr *matches = expr_integer(1);
    EACH (atom, atoms)
        if (edge.mask >> atom_at & 1)
            matches = expr_and(matches, edge.value >> atom_at & 1 ? atom : expr_not(atom));
    return matches;
}

void follower_read(const Follower *follower, Code *code, const Automaton *automaton, Exprs atoms) {
    for (int state = 0; state < automaton->states.count; state++)
        code_assign_element(code, follower->ahead, expr_integer(state), expr_integer(0));
    EACH (edge, automaton->edges) {
        Expr *best = level_of(follower->ahead, edge.to), *matches = edge_matches(edge, atoms);
        Expr *level = level_through(follower, automaton, edge);
        Expr *is_better = expr_and(matches, expr_binary(EXPR_LESS, best, level));
        if (!expr_always(is_better, 0))
            code_assign_element(code, follower->ahead, expr_integer(edge.to),
                                expr_select(is_better, level, best));
    }
    for (int state = 0; state < automaton->states.count; state++)
        code_assign_element(code, follower->levels, expr_integer(state),
                            level_of(follower->ahead, state));
}

void follower_commit(const Follower *follower, Code *code, const Automaton *automaton,
                     Variable *accepted) {
    Exprs options = {0}, rounds = {0};
    Code keep = {0}, restart = {0};
    for (int state = 0; state < automaton->states.count; state++) {
        Expr *level = level_of(follower->levels, state);
        Expr *is_chosen = expr_is(expr_variable(follower->chosen), state);
        Expr *is_full = expr_is(level, top_level(automaton));
        PUSH(options, is_reached(follower, state));
        PUSH(rounds, is_full);
        code_assign_element(&keep, follower->levels, expr_integer(state),
                            expr_select(is_chosen, level, expr_integer(0)));
        code_assign_element(&restart, follower->levels, expr_integer(state),
                            expr_select(is_full, expr_integer(1), level));
    }
    code_choose_freely(code, follower->model, follower->chosen, "a state of the automaton",
                       options.count)
        ->options = options.items;
    code_append(code, keep);
    code_assign(code, accepted, expr_any(rounds));
    code_append(code, restart);
}

Expr *follower_has_decided(const Follower *follower, const Automaton *automaton) {
    Exprs undecided = {0};
    for (int state = 0; state < automaton->states.count; state++)
        if (state != automaton->sink)
            PUSH(undecided, is_reached(follower, state));
    return expr_not(expr_any(undecided));
}
