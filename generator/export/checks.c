#include "export/checks.h"

#include "emit/m4.h"
#include "export/idle.h"
#include "model/liveness.h"
#include "model/walk.h"

static const char *const RULE_NAMES[] = {LURCH_RULE_NAMES, [LURCH_CUT] = "cut", "export-bound"};

static bool state_is_within(const Model *model, int inner, int outer) {
    while (inner > outer)
        inner = model->states.items[inner].parent;
    return inner == outer;
}

/* An `ignore` names a state. It applies if the fault is written within that state, or if the fault
 * ends the path or breaks a requirement while that state is active. */
Expr *fault_is_ignored(const Model *model, const Fault *fault) {
    Exprs terms = {0};
    EACH (ignore, model->ignores) {
        if (!string_equal(ignore.rule, RULE_NAMES[fault->rule]) ||
            (ignore.event && !string_equal(ignore.event, fault->event)))
            continue;
        EACH (state, ignore.states)
            if (state_is_within(model, fault->state, state))
                PUSH(terms, expr_integer(1));
            else if (lurch_rule_ends_path(fault->rule) || fault->breaks)
                PUSH(terms, model_state_is_active(model, state));
    }
    return expr_any(terms);
}

Expr *rule_is_ignored(const Model *model, LurchRule rule) {
    return fault_is_ignored(model, &(Fault){.rule = rule, .state = NONE});
}

Expr *obligation_is_ignored(const Model *model, const Obligation *obligation) {
    return fault_is_ignored(model, &model->faults.items[obligation->fault]);
}

void code_fault_unless_ignored(Code *code, const Model *model, int fault, int cut) {
    const Fault *about = &model->faults.items[fault];
    Code reported = {0}, accepted = {0};
    code_fault(&reported, fault);
    if (lurch_rule_ends_path(about->rule))
        code_fault(&accepted, cut);
    code_if(code, fault_is_ignored(model, about), accepted, reported);
}

Stmt *code_choose_freely(Code *code, Model *model, Variable *variable, const char *text,
                         int count) {
    PUSH(model->choices, (Choice){.kind = LURCH_CHOICE_DETAIL, .name = text, .text = text});
    return code_choose(code, variable, model->choices.count - 1, expr_integer(count));
}

static const char *identifier_of(const char *word) {
    Text name = {0};
    for (const char *byte = word; *byte; byte++)
        text_print(&name, "%c", *byte == '-' ? '_' : *byte);
    return name.bytes;
}

const char *rule_identifier(LurchRule rule) {
    return identifier_of(RULE_NAMES[rule]);
}

const char *claim_name(const Model *model, int claim) {
    LurchClaimKind kind = model->claims.items[claim].kind;
    int place = 0;
    for (int at = 0; at <= claim; at++)
        place += model->claims.items[at].kind == kind;
    return string_format("%s_%d", identifier_of(model->claims.items[claim].keyword), place);
}

const char *claim_comment(const ModelClaim *claim) {
    return comment_make(claim->at, claim->text);
}

typedef struct {
    int fault;
    bool found;
} FaultSearch;

static void fault_note(Stmt *stmt, void *context) {
    FaultSearch *search = context;
    search->found |= stmt->kind == STMT_FAULT && stmt->number == search->fault;
}

bool claim_has_monitor(const Model *model, const ModelClaim *claim) {
    FaultSearch search = {claim->fault, claim->kind == LURCH_CLAIM_NEVER};
    if (claim->kind == LURCH_CLAIM_LEADS_TO)
        model_walk_statements(model, fault_note, &search);
    return search.found;
}

const char *fault_identifier(const Model *model, const Fault *fault) {
    if (lurch_rule_ends_path(fault->rule) || !fault->breaks)
        return rule_identifier(fault->rule);
    return string_format("%s%s", claim_name(model, fault->breaks - 1),
                         fault->rule == LURCH_LEADS_TO ? "_within" : "");
}

static void actors_find(Checks *checks, const Model *model, const Liveness *liveness) {
    Exprs *reasons = NEW_ARRAY(Exprs, liveness->actors.count), all = {0};
    Numbers *moves = NEW_ARRAY(Numbers, liveness->actors.count);
    EACH (actor, liveness->actors)
        if (!expr_always(actor.pending, 0))
            PUSH(reasons[actor_at], actor.pending);
    EACH (move, model->moves) {
        int actor = liveness->actor_of_move[move_at];
        PUSH(moves[actor], move_at);
        if (!move.outside)
            PUSH(reasons[actor], expr_and(move.guard, expr_not(checks->idles[move_at])));
    }
    EACH (actor, liveness->actors) {
        Expr *able = expr_any(reasons[actor_at]);
        if (expr_always(able, 0))
            continue;
        PUSH(all, able);
        if (actor_at >= model->promises.count)
            PUSH(checks->actors, (ActorCheck){actor, able, moves[actor_at]});
    }
    checks->any_able = expr_any(all);
}

static bool observer_is_needed(const Model *model) {
    bool needed = model->promises.count || model->fairness != LURCH_WEAK;
    EACH (claim, model->claims)
        needed |= claim.kind == LURCH_CLAIM_LTL || claim.kind == LURCH_CLAIM_ASSUME;
    EACH (move, model->moves)
        needed |= move.may_idle;
    EACH (obligation, model->obligations)
        needed |= obligation.has_happenings;
    return needed && model->obligations.count;
}

Expr *obligation_may_stop(const Checks *checks, const Obligation *obligation) {
    return expr_not(obligation->may_wait ? expr_or(checks->can_move, checks->may_rest)
                                         : checks->any_able);
}

static void obligation_add(Checks *checks, const Model *model, const Obligation *obligation) {
    const ModelClaim *claim = &model->claims.items[obligation->claim];
    bool waits = obligation->may_wait;
    Expr *stops = expr_not(waits ? checks->can_move : checks->any_able);
    Expr *rests = expr_and(checks->may_rest, stops);
    PUSH(checks->obligations,
         (ObligationCheck){.name = claim_name(model, obligation->claim),
                           .comment = claim_comment(claim),
                           .asked = waits ? expr_integer(1) : claim->condition,
                           .met = waits ? expr_or(claim->condition, rests) : claim->response,
                           .stops = stops,
                           .not_ignored = expr_not(obligation_is_ignored(model, obligation))});
}

Checks checks_make(const Model *model, const Variable *fired) {
    Liveness liveness = model_liveness(model);
    Exprs guards = {0};
    Exprs takers = {0};
    EACH (move, model->moves) {
        PUSH(guards, move.guard);
        if (move.kind == LURCH_MOVE_TAKE)
            PUSH(takers, move.guard);
    }
    Expr *excused = expr_or(liveness.may_rest, rule_is_ignored(model, LURCH_DEADLOCK));
    /* With only one chart, a state with queued events need not be judged. Either its queue empties
     * and the deadlock shows then, or it never does, which is a livelock. */
    if (takers.count == 1)
        excused = expr_or(excused, expr_any(takers));
    Checks checks = {.can_move = expr_any(guards),
                     .must_move = expr_and(expr_not(excused), liveness.any_way_out),
                     .may_rest = liveness.may_rest,
                     .idles = NEW_ARRAY(Expr *, model->moves.count),
                     .needs_observer = observer_is_needed(model)};
    EACH (move, model->moves)
        checks.idles[move_at] =
            checks.needs_observer ? move_may_do_nothing(model, &move, fired) : expr_integer(0);
    actors_find(&checks, model, &liveness);
    EACH (obligation, model->obligations)
        if (!checks.needs_observer)
            obligation_add(&checks, model, &obligation);
    return checks;
}

void checks_add_self_send(Checks *checks, const Model *model, int take, Expr *self_sent) {
    const Move *own = &model->moves.items[take];
    Exprs others = {0};
    EACH (move, model->moves)
        if (move.kind == LURCH_MOVE_TAKE && move_at != take)
            PUSH(others, move.guard);
    const char *chart = model->machines.items[own->machine].name;
    /* An invoked chart that is restarted for ever is idle for a part of each lap. So its move need
     * only be enabled somewhere in the cycle, while some queue is busy all the way round. */
    Expr *others_busy = expr_any(others);
    Expr *keeps_busy = expr_select(others_busy, self_sent, own->guard);
    Expr *takes_part = others.count ? own->guard : expr_integer(1);
    PUSH(
        checks->obligations,
        (ObligationCheck){
            .name = string_format("livelock_%d", own->machine + 1),
            .comment = comment_make(own->at, string_format("'%s' stops sending to itself", chart)),
            .asked = expr_integer(1),
            .met = expr_not(keeps_busy),
            .stops = expr_integer(0),
            .not_ignored = expr_and(takes_part, expr_not(rule_is_ignored(model, LURCH_LIVELOCK)))});
}
