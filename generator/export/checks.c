#include "export/checks.h"

#include "emit/layout.h"

typedef LIST(Expr *) Terms;

static const char *const RULE_NAMES[] = {LURCH_RULE_NAMES, [LURCH_CUT] = "cut", "export-bound"};

static Expr *any_of(Terms terms) {
    return expr_join(EXPR_OR, terms.items, terms.count);
}

static Expr *state_is_active(const Model *model, int number) {
    const ModelState *state = &model->states.items[number];
    return state->active ? expr_is(expr_variable(state->active), state->value) : expr_integer(0);
}

static bool state_is_within(const Model *model, int inner, int outer) {
    while (inner > outer)
        inner = model->states.items[inner].parent;
    return inner == outer;
}

Expr *fault_is_ignored(const Model *model, const Fault *fault) {
    Terms terms = {0};
    EACH (ignore, model->ignores) {
        if (!string_equal(ignore.rule, RULE_NAMES[fault->rule]) ||
            (ignore.event && !string_equal(ignore.event, fault->event)))
            continue;
        EACH (state, ignore.states)
            if (state_is_within(model, fault->state, state))
                PUSH(terms, expr_integer(1));
            else if (lurch_rule_ends_path(fault->rule))
                PUSH(terms, state_is_active(model, state));
    }
    return any_of(terms);
}

Expr *rule_is_ignored(const Model *model, LurchRule rule) {
    return fault_is_ignored(model, &(Fault){.rule = rule, .state = NONE});
}

int fault_add(Model *model, LurchRule rule, Location at, const char *message) {
    PUSH(model->faults, (Fault){.rule = rule, .at = at, .message = message, .state = NONE});
    return model->faults.count - 1;
}

const char *rule_identifier(LurchRule rule) {
    Text name = {0};
    for (const char *byte = RULE_NAMES[rule]; *byte; byte++)
        text_print(&name, "%c", *byte == '-' ? '_' : *byte);
    return name.bytes;
}

const char *claim_name(const Model *model, int claim) {
    static const char *const kinds[] = {"invariant", "reachable", "progress", "leads_to", "end"};
    LurchClaimKind kind = model->claims.items[claim].kind;
    int place = 0;
    for (int at = 0; at <= claim; at++)
        place += model->claims.items[at].kind == kind;
    return string_format("%s_%d", kinds[kind], place);
}

static Expr *may_rest(const Model *model) {
    Expr *rests = model->finished;
    EACH (claim, model->claims)
        if (claim.kind == LURCH_CLAIM_END)
            rests = expr_or(rests, claim.condition);
    return rests;
}

static Expr *has_way_out(const Model *model) {
    bool *listed = NEW_ARRAY(bool, model->states.count);
    Terms terms = {0};
    EACH (transition, model->transitions) {
        int source = transition.source;
        if (!*transition.target || transition.handles_errors || listed[source])
            continue;
        listed[source] = true;
        PUSH(terms, state_is_active(model, source));
    }
    return any_of(terms);
}

static void actors_find(Checks *checks, const Model *model) {
    int system = model->machines.count, clock = system + 1;
    Terms *guards = NEW_ARRAY(Terms, clock + 1);
    Numbers *moves = NEW_ARRAY(Numbers, clock + 1);
    PUSH(guards[clock], expr_and(expr_binary(EXPR_LESS_EQUAL, expr_integer(0), model->deadline),
                                 expr_not(model->finished)));
    EACH (move, model->moves) {
        bool timed = move.kind == LURCH_MOVE_TIMER || move.kind == LURCH_MOVE_WAIT;
        int actor = timed ? clock : move.machine == NONE ? system : move.machine;
        PUSH(moves[actor], move_at);
        if (!move.outside)
            PUSH(guards[actor], move.guard);
    }
    for (int actor = 0; actor <= clock; actor++) {
        const char *name = actor < system   ? model->machines.items[actor].name
                           : actor == clock ? "the clock"
                                            : "the system";
        Expr *able = any_of(guards[actor]);
        if (!expr_always(able, 0))
            PUSH(checks->actors, (Actor){name, able, moves[actor]});
    }
}

static void duty_add(Checks *checks, const Model *model, int number) {
    const ModelClaim *claim = &model->claims.items[number];
    Duty duty = {.name = claim_name(model, number),
                 .comment = comment_make(claim->at, claim->text)};
    if (claim->kind == LURCH_CLAIM_PROGRESS) {
        duty.asked = expr_integer(1);
        duty.stops = expr_not(checks->can_move);
        duty.met = expr_or(claim->condition, expr_and(may_rest(model), duty.stops));
        duty.counts = expr_not(rule_is_ignored(model, LURCH_NO_PROGRESS));
    } else {
        Terms able = {0};
        EACH (actor, checks->actors)
            PUSH(able, actor.able);
        duty.asked = claim->condition;
        duty.stops = expr_not(any_of(able));
        duty.met = claim->response;
        duty.counts = expr_not(rule_is_ignored(model, LURCH_LEADS_TO));
    }
    PUSH(checks->duties, duty);
}

Checks checks_make(const Model *model) {
    Terms guards = {0};
    int takers = 0;
    EACH (move, model->moves) {
        PUSH(guards, move.guard);
        takers += move.kind == LURCH_MOVE_TAKE;
    }
    Expr *excused = expr_or(may_rest(model), rule_is_ignored(model, LURCH_DEADLOCK));
    /* A lone queue either drains, and the deadlock is seen then, or is a livelock. */
    if (takers == 1)
        excused = expr_or(excused, expr_not(model->quiet));
    Checks checks = {.can_move = any_of(guards),
                     .must_move = expr_and(expr_not(excused), has_way_out(model))};
    actors_find(&checks, model);
    EACH (claim, model->claims)
        if (claim.kind == LURCH_CLAIM_PROGRESS || claim.kind == LURCH_CLAIM_LEADS_TO)
            duty_add(&checks, model, claim_at);
    return checks;
}

void checks_add_draining(Checks *checks, const Model *model, int take, Expr *fed) {
    const Move *own = &model->moves.items[take];
    Terms others = {0};
    EACH (move, model->moves)
        if (move.kind == LURCH_MOVE_TAKE && move_at != take)
            PUSH(others, move.guard);
    const char *chart = model->machines.items[own->machine].name;
    PUSH(checks->duties,
         (Duty){.name = string_format("livelock_%d", own->machine + 1),
                .comment =
                    comment_make(own->at, string_format("'%s' stops sending to itself", chart)),
                .asked = expr_integer(1),
                .met = expr_not(expr_and(own->guard, expr_or(fed, expr_not(any_of(others))))),
                .stops = expr_integer(0),
                .counts = expr_not(rule_is_ignored(model, LURCH_LIVELOCK))});
}
