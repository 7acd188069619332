#include "lower/dispatch.h"

#include "data/pass.h"
#include "lower/configuration.h"
#include "lower/descriptor.h"
#include "lower/readiness.h"
#include "lower/select.h"

/* Up to this many transitions of the wider descriptors are compiled again for a narrower one. */
enum { MOST_REPEATED = 32 };

static bool leans_on_wider(const Descriptor *descriptor) {
    return descriptor->wider && descriptor_transitions(descriptor->wider).count > MOST_REPEATED;
}

/* All that can compete with the descriptor's own transitions, and those too. */
static Transitions contestants_find(const Descriptor *descriptor) {
    Transitions found = {0};
    int wider_count = descriptor_transitions(descriptor->wider).count;
    EACH (own, descriptor->own) {
        Transitions beside = descriptor_transitions_beside(descriptor->wider, own->source);
        PUSH(found, own);
        EACH (transition, beside)
            PUSH(found, transition);
        if (found.count > descriptor->own.count + wider_count)
            return descriptor_transitions(descriptor);
    }
    return transitions_in_order(found);
}

static void descriptor_dispatch(Code *code, Instance *instance, const Descriptor *descriptor);

static Code dispatch_build(Instance *instance, const Descriptor *descriptor) {
    Code code = {0}, contest = {0}, wider = {0};
    if (!leans_on_wider(descriptor)) {
        select_and_fire(&code, instance, descriptor_transitions(descriptor));
        return code;
    }
    LIST(Expr *) sources = {0};
    EACH (transition, descriptor->own)
        PUSH(sources, state_is_active(instance, transition->source));
    select_and_fire(&contest, instance, contestants_find(descriptor));
    descriptor_dispatch(&wider, instance, descriptor->wider);
    code_if(&code, expr_join(EXPR_OR, sources.items, sources.count), contest, wider);
    return code;
}

static void descriptor_dispatch(Code *code, Instance *instance, const Descriptor *descriptor) {
    struct Dispatch {
        bool built;
        Procedure *procedure;
    } *dispatch = BUILT(struct Dispatch, instance, descriptor, "dispatch");
    if (!dispatch->built) {
        Code body = dispatch_build(instance, descriptor);
        dispatch->built = true;
        if (body.first && body.first->kind == STMT_CALL)
            dispatch->procedure = body.first->procedure;
        else if (body.first)
            dispatch->procedure = model_add_procedure(
                pass.model, instance_qualify(instance, string_format("offer %s", descriptor->text)),
                descriptor->own.items[0]->at, body);
    }
    code_call(code, dispatch->procedure);
}

void dispatch_event(Code *code, Instance *instance, const char *name) {
    descriptor_dispatch(code, instance, descriptor_find(instance->chart, name));
}

static Expr *descriptor_may_fire(Instance *instance, const Descriptor *descriptor) {
    Expr **known = BUILT(Expr *, instance, descriptor, "may fire");
    if (!*known)
        *known = leans_on_wider(descriptor)
                     ? expr_or(transitions_may_fire(instance, descriptor->own),
                               descriptor_may_fire(instance, descriptor->wider))
                     : transitions_may_fire(instance, descriptor_transitions(descriptor));
    return *known;
}

Expr *dispatch_may_fire(Instance *instance, const char *name) {
    return descriptor_may_fire(instance, descriptor_find(instance->chart, name));
}
