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
    int system = model->machines.count, clock = system + 1;
    Expr *timer_runs = expr_binary(EXPR_LESS_EQUAL, expr_integer(0), model->deadline);
    EACH (machine, model->machines)
        PUSH(liveness->actors, (Actor){machine.name, expr_integer(0)});
    PUSH(liveness->actors, (Actor){"the system", expr_integer(0)});
    PUSH(liveness->actors, (Actor){"the clock", expr_and(timer_runs, expr_not(model->finished))});
    liveness->actor_of_move = NEW_ARRAY(int, model->moves.count);
    EACH (move, model->moves)
        liveness->actor_of_move[move_at] = move_passes_time(&move) ? clock
                                           : move.machine == NONE  ? system
                                                                   : move.machine;
}

static void obligation_add(Liveness *liveness, const ModelClaim *claim, int number) {
    switch (claim->kind) {
    case LURCH_CLAIM_PROGRESS:
        /* It is about endless runs, so neither waiting for the world nor a proper end breaks it. */
        PUSH(liveness->obligations, (Obligation){.claim = number,
                                                 .rule = LURCH_NO_PROGRESS,
                                                 .asked = expr_integer(1),
                                                 .met = claim->condition,
                                                 .may_wait = true,
                                                 .may_stop = liveness->may_rest});
        break;
    case LURCH_CLAIM_LEADS_TO:
        PUSH(liveness->obligations, (Obligation){.claim = number,
                                                 .rule = LURCH_LEADS_TO,
                                                 .asked = claim->condition,
                                                 .met = claim->response,
                                                 .may_wait = false,
                                                 .may_stop = expr_integer(0)});
        break;
    case LURCH_CLAIM_INVARIANT:
    case LURCH_CLAIM_REACHABLE:
    case LURCH_CLAIM_END: break;
    }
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
    EACH (claim, model->claims)
        obligation_add(&liveness, &claim, claim_at);
    ways_out_find(&liveness, model);
    return liveness;
}
