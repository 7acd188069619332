#include "model/model.h"

Variable *model_add_variable(Model *model, const char *name, Role role, int64_t low, int64_t high) {
    Variable *variable = arena_alloc(&code_arena, sizeof *variable);
    *variable = (Variable){.name = name,
                           .role = role,
                           .low = low,
                           .high = high,
                           .initial = low > 0    ? low
                                      : high < 0 ? high
                                                 : 0,
                           .number = model->variables.count,
                           .observed = true};
    PUSH(model->variables, variable);
    return variable;
}

Procedure *model_add_procedure(Model *model, const char *name, Location at, Code body) {
    if (!body.first)
        return NULL;
    Procedure *procedure = arena_alloc(&code_arena, sizeof *procedure);
    *procedure = (Procedure){name, at, body, model->procedures.count};
    PUSH(model->procedures, procedure);
    return procedure;
}

int model_add_fault(Model *model, LurchRule rule, Location at, const char *message) {
    PUSH(model->faults, (Fault){.rule = rule, .at = at, .message = message, .state = NONE});
    return model->faults.count - 1;
}

Expr *model_state_is_active(const Model *model, int number) {
    const ModelState *state = &model->states.items[number];
    return state->active ? expr_is(expr_variable(state->active), state->value) : expr_integer(0);
}

bool move_needs_admission(const Move *move) {
    return move->kind == LURCH_MOVE_INPUT;
}
