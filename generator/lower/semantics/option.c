#include "lower/semantics/option.h"

#include "data/pass.h"
#include "lower/events/alarm.h"
#include "lower/events/arrival.h"
#include "lower/events/happening.h"
#include "lower/events/promise.h"
#include "lower/events/timer.h"
#include "lower/semantics/binding.h"
#include "lower/semantics/dispatch.h"
#include "lower/semantics/entry.h"
#include "lower/semantics/transition.h"
#include "lower/structure/configuration.h"
#include "lower/structure/descriptor.h"
#include "lower/structure/regions.h"

#include <string.h>

/* Each level of detail tells apart more transitions. */
static const char *option_describe(Option option, int detail) {
    const Transition *transition = option.transition;
    Text text = {0};
    text_print(&text, "%s", transition_describe(transition));
    if (option.input)
        text_print(&text, " on %s%s", input_line(option.input),
                   option.input->line ? " (traced)" : "");
    if (detail == 1 && transition->condition && !strstr(transition->condition->text, " = "))
        text_print(&text, " if %s", transition->condition->text);
    if (detail >= 2)
        text_print(&text, " (line %d", transition->at.line);
    if (detail >= 3)
        text_print(&text, ", column %d, transition %d", transition->at.column,
                   transition->number + 1);
    if (detail >= 2)
        text_print(&text, ")");
    return text_string(&text);
}

/* Gives each option the shortest description that no other has. */
static void options_label(Options options) {
    enum { MOST_DETAIL = 3 };
    for (int detail = 0; detail <= MOST_DETAIL; detail++) {
        Map seen = {0}, repeated = {0};
        const char **labels = NEW_ARRAY(const char *, options.count);
        EACH (option, options) {
            labels[option_at] = option.label ? option.label : option_describe(option, detail);
            if (!map_add(&seen, labels[option_at]))
                map_add(&repeated, labels[option_at]);
        }
        for (int i = 0; i < options.count; i++)
            if (detail == MOST_DETAIL || !map_get(&repeated, labels[i]))
                options.items[i].label = labels[i];
        if (!repeated.count)
            return;
    }
}

static Options options_list(const Instance *instance) {
    Options options = {0};
    EACH (transition, instance->chart->transitions) {
        Option option = {transition, NULL, region_of_state(instance->chart, transition->source),
                         NULL};
        Events events = events_of_transition(instance, transition);
        if (!transition->events.count)
            PUSH(options, option);
        EACH (event, events) {
            option.input = event->input;
            PUSH(options, option);
        }
    }
    return options;
}

Options options_prepare(Instance *instance) {
    Model *model = pass.model;
    const State *root = instance->chart->root, *top = top_parallel(instance->chart);
    if (top)
        EACH (region, top->children)
            PUSH(model->machines, (Machine){region->id});
    else
        PUSH(model->machines, (Machine){instance->name});
    code_call(&model->start, binding_at_start(instance));
    entry_below(&model->start, instance, root, (States){0});
    model->stable = model->admits = expr_integer(1);
    model->finished = expr_or(state_is_in_final_state(instance, root),
                              top ? state_is_in_final_state(instance, top) : expr_integer(0));
    Options options = options_list(instance);
    options_label(options);
    return options;
}

/* The charts have no timers here, but a setting may have alarms. A step takes no time, so time
 * passes only where no transition can fire by itself. */
void options_finish(Instance *instance) {
    Inputs inputs = inputs_all();
    Expr *quiet = expr_integer(1);
    if (timers_list()->events.count) {
        Code body = {0};
        quiet = expr_not(transitions_may_fire(instance, transitions_eventless(instance->chart)));
        timer_fire(&body);
        alarms_expire(&body);
        timer_move_push(quiet, body);
    }
    waits_lower(quiet, inputs.count > 0);
    promises_end(expr_integer(1));
}

bool option_is_tested_late(Instance *instance, Option option) {
    Guard guard = transition_guard(instance, option.transition);
    return guard.work || guard.reads_event;
}

Expr *option_may_fire(Instance *instance, Option option) {
    return expr_and(transition_may_fire(instance, option.transition),
                    option.input ? arrival_is_possible(option.input) : expr_integer(1));
}

Expr *option_test(Code *code, Instance *instance, Option option) {
    Guard guard = transition_guard(instance, option.transition);
    if (option.input && guard.reads_event)
        code_set(code, event_variable(), option.input->event->number);
    code_call(code, guard.work);
    return guard.truth;
}

void option_input_take(Code *code, Input *input) {
    arrival_lower(code, input, LURCH_CHOICE_DETAIL);
    code_mark(code, MARK_TOOK, 0)->value = expr_integer(input->event->number);
}

void option_input_got(Code *code, const Input *input) {
    promise_keep(code, input);
    happening_occur(code,
                    (Occurrence){HAPPENING_GOT, input->event->recipient, .event = input->event});
}

void option_input_drop(Code *code, const Input *input) {
    happening_occur(
        code, (Occurrence){HAPPENING_DROPPED, input->event->recipient, .event = input->event});
}

void traced_move_push(const Input *input, Code body) {
    pass_move((Move){.kind = LURCH_MOVE_INPUT,
                     .outside = true,
                     .replay_only = true,
                     .machine = NONE,
                     .event = input->event->number,
                     .line = input_line(input),
                     .guard = expr_integer(0),
                     .body = body});
}
