#include "lower/shared.h"

#include "data/pass.h"

static Procedure *shared_build(const char *what, Instance *instance, const State *state,
                               StateLowering *build) {
    Code body = {0};
    build(&body, instance, state);
    if (!body.first)
        return NULL;
    const char *id = state->parent ? instance_qualify(instance, state->id) : instance->name;
    return model_add_procedure(pass.model, string_format("%s %s", what, id), state->at, body);
}

void shared_call(Code *code, const char *what, Instance *instance, const State *state,
                 StateLowering *build) {
    TABLE(Procedure *, procedures, ONE_PASS);
    code_call(code, MEMOIZED(procedures, TEXT_KEY(what, instance, state),
                             shared_build(what, instance, state, build)));
}
