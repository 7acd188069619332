#include "lower/shared.h"

#include "data/pass.h"

void shared_call(Code *code, const char *what, Instance *instance, const State *state,
                 StateLowering *build) {
    struct Shared {
        bool built;
        Procedure *procedure;
    } *shared = BUILT(struct Shared, instance, state, what);
    if (!shared->built) {
        Code body = {0};
        build(&body, instance, state);
        const char *id = state->parent ? instance_qualify(instance, state->id) : instance->name;
        shared->built = true;
        shared->procedure =
            body.first
                ? model_add_procedure(pass.model, string_format("%s %s", what, id), state->at, body)
                : NULL;
    }
    code_call(code, shared->procedure);
}
