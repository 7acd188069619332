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

static Procedure *dispatch_build(Instance *instance, const Descriptor *descriptor) {
    Code body = {0};
    if (leans_on_wider(descriptor)) {
        Code contest = {0}, wider = {0};
        LIST(Expr *) sources = {0};
        EACH (transition, descriptor->own)
            PUSH(sources, state_is_active(instance, transition->source));
        select_and_fire(&contest, instance, contestants_find(descriptor));
        descriptor_dispatch(&wider, instance, descriptor->wider);
        code_if(&body, expr_join(EXPR_OR, sources.items, sources.count), contest, wider);
    } else {
        select_and_fire(&body, instance, descriptor_transitions(descriptor));
    }
    if (!body.first || body.first->kind == STMT_CALL)
        return body.first ? body.first->procedure : NULL;
    const char *name = instance_qualify(instance, string_format("offer %s", descriptor->text));
    return model_add_procedure(pass.model, name, descriptor->own.items[0]->at, body);
}

static void descriptor_dispatch(Code *code, Instance *instance, const Descriptor *descriptor) {
    TABLE(Procedure *, procedures, ONE_PASS);
    code_call(code, MEMOIZED(procedures, KEY(instance, descriptor),
                             dispatch_build(instance, descriptor)));
}

void dispatch_event(Code *code, Instance *instance, const char *name) {
    descriptor_dispatch(code, instance, descriptor_find(instance->chart, name));
}

static Expr *descriptor_may_fire(Instance *instance, const Descriptor *descriptor) {
    TABLE(Expr *, tests, ONE_PASS);
    return MEMOIZED(tests, KEY(instance, descriptor),
                    leans_on_wider(descriptor)
                        ? expr_or(transitions_may_fire(instance, descriptor->own),
                                  descriptor_may_fire(instance, descriptor->wider))
                        : transitions_may_fire(instance, descriptor_transitions(descriptor)));
}

Expr *dispatch_may_fire(Instance *instance, const char *name) {
    return descriptor_may_fire(instance, descriptor_find(instance->chart, name));
}
