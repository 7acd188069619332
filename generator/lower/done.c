#include "lower/done.h"

#include "data/pass.h"
#include "lower/configuration.h"
#include "lower/delivery.h"
#include "lower/surroundings.h"

static void done_deliver(const Scope *scope, Event like, Values row) {
    Event *event = event_find(like, NULL);
    if (event->recipient == event->sender) {
        deliver_internally(scope, event, row);
        return;
    }
    delivery_note(scope->site, event);
    deliver_to(scope->code, event->sender, event->recipient, event, row);
}

/* An error in the <donedata> leaves the event without data. */
static void done_deliver_with_data(const Scope *scope, Event event) {
    const State *final = scope->site->state;
    if (payload_is_empty(&final->done_data)) {
        done_deliver(scope, event, (Values){0});
        return;
    }
    Attempt attempt;
    Stmt *delivered = stmt_open(STMT_BLOCK);
    Scope outer = scope_branch(scope, &delivered->body, expr_integer(1));
    Scope inner = scope_attempt(&outer, &attempt);
    Event with_data = event;
    with_data.parcel = parcel_of(final, scope->heap, final->at);
    Values values = payload_evaluate(&inner, &final->done_data);
    done_deliver(&inner, with_data, parcel_pack(with_data.parcel, &final->done_data, values));
    if (attempt.block->left)
        code_leave(inner.code, delivered);
    scope_conclude(&outer, &attempt);
    if (attempt.block->left)
        done_deliver(&outer, event, (Values){0});
    code_close(scope->code, delivered);
}

static Event done_state_event(const Scope *scope, const State *state) {
    return event_from(scope, string_format("done.state.%s", state->id), EVENT_PLATFORM,
                      scope->site->state->at);
}

void done_states_raise(Code *code, const Site *site) {
    const State *parent = site->state->parent;
    Scope scope = site_scope(site, code);
    if (pass.settings->semantics != SEMANTICS_SCXML)
        return;
    done_deliver_with_data(&scope, done_state_event(&scope, parent));
    if (parent->parent->kind != STATE_PARALLEL)
        return;
    Code all_done = {0};
    scope.code = &all_done;
    done_deliver(&scope, done_state_event(&scope, parent->parent), (Values){0});
    code_when(code, state_is_done(site->instance, parent->parent), all_done);
}

void done_invoke_send(Code *code, const Site *site) {
    const Invocation *invocation = site->instance->invoked_by;
    Scope scope = site_scope(site, code);
    Event event = event_from(&scope, string_format("done.invoke.%s", invocation->id),
                             EVENT_PLATFORM, site->state->at);
    event.recipient = invocation->parent;
    event.invoke_id = invocation->id;
    done_deliver_with_data(&scope, event);
}
