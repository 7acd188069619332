/* Models built by hand, for testing what comes after the lowering. */
#ifndef TESTS_MODELS_H
#define TESTS_MODELS_H

#include "model/model.h"

static inline Model *model_blank(const char *name) {
    Model *model = NEW(Model);
    *model = (Model){.name = name,
                     .semantics = "interleave",
                     .stable = expr_integer(1),
                     .admits = expr_integer(1),
                     .finished = expr_integer(0),
                     .deadline = expr_integer(-1),
                     .timer_runs = expr_integer(0),
                     .time_scale = 1};
    return model;
}

static inline Variable *data_add(Model *model, const char *name, int64_t high) {
    return model_add_variable(model, name, ROLE_DATA, 0, high);
}

static inline Expr *equals(Variable *variable, int64_t value) {
    return expr_is(expr_variable(variable), value);
}

static inline Code assignment(Variable *variable, Expr *value) {
    Code code = {0};
    code_assign(&code, variable, value);
    return code;
}

/* A move with a transition of its own. */
static inline void move_add(Model *model, LurchMoveKind kind, Expr *guard, Code body) {
    Code whole = {0};
    code_mark(&whole, MARK_FIRED, model->transitions.count);
    code_append(&whole, body);
    const char *line = string_format("@move %d", model->moves.count);
    PUSH(model->transitions, (ModelTransition){.target = "", .event = "", .condition = ""});
    PUSH(model->moves,
         (Move){.kind = kind, .line = line, .payload_end = "", .guard = guard, .body = whole});
}

static inline int fault_add(Model *model, LurchRule rule) {
    PUSH(model->faults, (Fault){.rule = rule, .message = model->name, .state = NONE});
    return model->faults.count - 1;
}

static inline void claim_add(Model *model, LurchClaimKind kind, Expr *condition) {
    static const char *const KEYWORDS[] = {[LURCH_CLAIM_INVARIANT] = "invariant",
                                           [LURCH_CLAIM_REACHABLE] = "reachable",
                                           [LURCH_CLAIM_PROGRESS] = "progress",
                                           [LURCH_CLAIM_LEADS_TO] = "leads-to",
                                           [LURCH_CLAIM_END] = "end"};
    int fault = kind == LURCH_CLAIM_INVARIANT ? fault_add(model, LURCH_INVARIANT) : NONE;
    PUSH(model->claims, (ModelClaim){.kind = kind,
                                     .keyword = KEYWORDS[kind],
                                     .text = model->name,
                                     .condition = condition,
                                     .fault = fault});
}

#endif
