#include "model/liveness.h"

static bool move_passes_time(const Move *move) {
    switch (move->kind) {
    case LURCH_MOVE_TIMER:
    case LURCH_MOVE_WAIT:
    case LURCH_MOVE_PASS: return true;
    case LURCH_MOVE_INPUT:
    case LURCH_MOVE_TAKE:
    case LURCH_MOVE_TRANSITION: break;
    }
    return false;
}

static void actors_find(Liveness *liveness, const Model *model) {
    int first = model->promises.count, system = first + model->machines.count, clock = system + 1;
    EACH (promise, model->promises)
        PUSH(liveness->actors, promise);
    EACH (machine, model->machines)
        PUSH(liveness->actors, (Actor){machine.name, expr_integer(0), model->fairness});
    PUSH(liveness->actors, (Actor){"the system", expr_integer(0), model->fairness});
    PUSH(liveness->actors,
         (Actor){"the clock", expr_and(model->timer_runs, expr_not(model->finished)),
                 model->fairness == LURCH_UNFAIR ? LURCH_UNFAIR : LURCH_WEAK});
    liveness->actor_of_move = NEW_ARRAY(int, model->moves.count);
    EACH (move, model->moves)
        liveness->actor_of_move[move_at] = move_passes_time(&move) ? clock
                                           : move.machine == NONE  ? system
                                                                   : first + move.machine;
}

static void ways_out_find(Liveness *liveness, const Model *model) {
    Exprs sources = {0};
    liveness->has_way_out = NEW_ARRAY(bool, model->states.count);
    EACH (transition, model->transitions) {
        if (!*transition.target || transition.handles_errors ||
            liveness->has_way_out[transition.source])
            continue;
        liveness->has_way_out[transition.source] = true;
        PUSH(sources, model_state_is_active(model, transition.source));
    }
    liveness->any_way_out = expr_any(sources);
}

Liveness model_liveness(const Model *model) {
    Liveness liveness = {.may_rest = model->finished};
    EACH (claim, model->claims)
        if (claim.kind == LURCH_CLAIM_END)
            liveness.may_rest = expr_or(liveness.may_rest, claim.condition);
    actors_find(&liveness, model);
    ways_out_find(&liveness, model);
    return liveness;
}

Expr *letter_of(Exprs atoms) {
    Expr *letter = expr_integer(0);
    EACH (atom, atoms)
        letter =
            expr_binary(EXPR_ADD, letter,
                        expr_select(atom, expr_integer((int64_t)1 << atom_at), expr_integer(0)));
    return letter;
}

Expr *obligation_breaks_on_stop(const Liveness *liveness, const Obligation *obligation, int state) {
    Expr *accepts = automaton_accepts_for_ever(&obligation->automaton, state, obligation->atoms);
    return obligation->may_wait ? expr_and(accepts, expr_not(liveness->may_rest)) : accepts;
}
