/* The loop is split in two. Its first microstep is the body of a move, and the rest is
 * Model.microstep, which the runtime repeats until Model.stable holds. Each later microstep ends
 * the chart if it is in a final state, or else fires eventless transitions, or else takes an
 * internal event. With none of those to do, it starts the pending invocations, and the chart is
 * stable. */
#include "lower/semantics/macrostep.h"

#include "data/guess.h"
#include "data/pass.h"
#include "lower/events/delivery.h"
#include "lower/events/done.h"
#include "lower/events/happening.h"
#include "lower/events/queue.h"
#include "lower/events/restart.h"
#include "lower/semantics/binding.h"
#include "lower/semantics/dispatch.h"
#include "lower/semantics/entry.h"
#include "lower/semantics/exit.h"
#include "lower/semantics/invoke.h"
#include "lower/semantics/select.h"
#include "lower/semantics/transition.h"
#include "lower/structure/configuration.h"
#include "lower/structure/descriptor.h"

/* Whether a step of the chart can be more than one microstep. */
static bool needs_microsteps(Instance *instance) {
    return transitions_eventless(instance->chart).count || queue_internal(instance)->events.count ||
           instance->invocations.count ||
           !expr_always(state_is_in_final_state(instance, instance->chart->root), 0);
}

static Variable *unstable(void) {
    TABLE(Variable *, table, ONE_PASS);
    Variable **variable = ONLY_RECORD(table);
    if (*variable)
        return *variable;
    *variable = pass_variable("unsettled", ROLE_STEP, 0, 0);
    EACH (instance, charts.instances)
        if (needs_microsteps(instance))
            (*variable)->high = instance->number + 1;
    return *variable;
}

Expr *chart_unstable(void) {
    return expr_variable(unstable());
}

static void microsteps_begin(Code *code, Instance *instance) {
    if (needs_microsteps(instance))
        code_set(code, unstable(), instance->number + 1);
}

void macrostep_start(Code *code, Instance *instance) {
    code_set(code, event_variable(), 0);
    guesses_forget(code);
    restart_mark_start(code, instance);
    code_call(code, binding_at_start(instance));
    entry_below(code, instance, instance->chart->root, (States){0});
    microsteps_begin(code, instance);
}

static void event_begin(Code *code, Expr *event) {
    code_mark(code, MARK_TOOK, 0)->value = event;
    guesses_forget(code);
    code_set(code, selected_flag(), 0);
}

static void event_end(Code *code, Code if_dropped) {
    code_mark(&if_dropped, MARK_DROPPED, 0);
    code_when(code, expr_not(expr_variable(selected_flag())), if_dropped);
}

static void event_offer(Code *code, Instance *instance, Event *event, bool external) {
    Code dropped = {0};
    happening_occur(code, (Occurrence){HAPPENING_GOT, instance, .event = event});
    if (external)
        invocations_handle_external(code, instance, event);
    dispatch_event(code, instance, event->name);
    happening_occur(&dropped, (Occurrence){HAPPENING_DROPPED, instance, .event = event});
    code_when(code, expr_not(expr_variable(selected_flag())), dropped);
}

static void events_offer(Code *code, Instance *instance, Events events, bool external) {
    Stmt *by_event = stmt_switch(expr_variable(event_variable()));
    event_begin(code, by_event->value);
    EACH (event, events) {
        Code offer = {0};
        event_offer(&offer, instance, event, external);
        stmt_add_case(by_event, event->number, offer);
    }
    code_close(code, by_event);
}

void macrostep_take(Code *code, Instance *instance, Event *event) {
    event_begin(code, expr_integer(event->number));
    event_offer(code, instance, event, true);
    event_end(code, (Code){0});
    microsteps_begin(code, instance);
}

void macrostep_take_any(Code *code, Instance *instance, Events events) {
    events_offer(code, instance, events, true);
    event_end(code, (Code){0});
    microsteps_begin(code, instance);
}

/* Handles the first event of the internal queue. It is a fault if that is an error and no
 * transition takes it. */
static Code internal_take(Instance *instance) {
    Queue *queue = queue_internal(instance);
    Code code = {0}, unhandled = {0};
    if (!queue->events.count)
        return code;
    queue_take(&code, queue, expr_integer(0));
    events_offer(&code, instance, queue->events, false);
    Stmt *by_event = stmt_switch(expr_variable(event_variable()));
    EACH (event, queue->events)
        if (descriptor_matches("error", event->name)) {
            Code fault = {0};
            code_fault(&fault, error_fault(event));
            stmt_add_case(by_event, event->number, fault);
        }
    code_close(&unhandled, by_event);
    event_end(&code, unhandled);
    return code;
}

/* Appendix D's exitInterpreter. A chart that the user named stays in its final state, so that
 * settings can see it there. */
static Code interpreter_exit(Instance *instance) {
    const State *root = instance->chart->root;
    Code code = {0};
    Stmt *by_final = stmt_switch(expr_variable(active_child(instance, root)));
    EACH (final, root->children) {
        Context context = {.instance = instance, .kind = CONTEXT_ENTRY, .state = final};
        Code last = {0};
        if (final->kind != STATE_FINAL)
            continue;
        exit_of(&last, instance, final, final);
        if (instance->invoked_by)
            done_invoke_send(&last, &context);
        else
            done_data_output(&last, &context);
        stmt_add_case(by_final, child_value(instance, final), last);
    }
    code_close(&code, by_final);
    if (instance->invoked_by)
        instance_clear(&code, instance);
    else
        instance_drop_events(&code, instance);
    code_set(&code, unstable(), 0);
    return code;
}

void macrostep_continue(Code *code, Instance *instance) {
    Code running = {0}, no_eventless = {0}, no_event = {0}, stable = {0};
    if (!needs_microsteps(instance))
        return;
    Transitions eventless = transitions_eventless(instance->chart);
    Expr *drained = queue_is_empty(queue_internal(instance));
    invocations_start(&no_event, instance);
    code_set(&stable, unstable(), 0);
    code_when(&no_event, no_event.first ? drained : expr_integer(1), stable);
    code_if(&no_eventless, drained, no_event, internal_take(instance));
    if (eventless.count)
        code_set(&running, selected_flag(), 0);
    select_and_fire(&running, instance, eventless);
    code_when(&running,
              eventless.count ? expr_not(expr_variable(selected_flag())) : expr_integer(1),
              no_eventless);
    Expr *ended = state_is_in_final_state(instance, instance->chart->root);
    code_if(code, ended, expr_always(ended, 0) ? (Code){0} : interpreter_exit(instance), running);
}

Expr *instance_reacts_to_any_event(Instance *instance) {
    Transitions eventless = transitions_eventless(instance->chart);
    Exprs sources = {0};
    EACH (transition, eventless) {
        Guard guard = transition_guard(instance, transition);
        if (guard.work || guard.reads_event)
            PUSH(sources, state_is_active(instance, transition->source));
    }
    return expr_any(sources);
}
