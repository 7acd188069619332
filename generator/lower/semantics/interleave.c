/* The moves of `semantics interleave`: one for each option. */
#include "lower/semantics/moves.h"

#include "data/guess.h"
#include "data/pass.h"
#include "lower/events/arrival.h"
#include "lower/semantics/option.h"
#include "lower/semantics/transition.h"
#include "lower/structure/configuration.h"

/* A guard that is tested late is in the move's body, which does nothing if it is false. */
static void option_move_add(Instance *instance, Option option) {
    bool late = option_is_tested_late(instance, option);
    Code body = {0}, fire = {0};
    guesses_forget(&body);
    if (option.input)
        option_input_take(&body, option.input);
    Expr *enabled = late ? option_test(&body, instance, option) : expr_integer(1);
    if (option.input)
        option_input_got(&fire, option.input);
    transition_fire(&fire, instance, option.transition);
    code_when(&body, enabled, fire);
    pass_move((Move){.kind = LURCH_MOVE_TRANSITION,
                     .outside = option.input != NULL,
                     .may_idle = late,
                     .machine = option.machine,
                     .event = option.input ? option.input->event->number : NONE,
                     .line = string_format("@move %s", option.label),
                     .at = option.transition->at,
                     .guard = option_may_fire(instance, option),
                     .body = body});
}

/* Offers the input to its options in turn. The first that it enables `fires`, or else ends the move
 * with nothing done. If there is none, the input is dropped. */
static Code input_offer(Instance *instance, Input *input, Options options, bool fires) {
    Code body = {0};
    Stmt *wanted = stmt_open(STMT_BLOCK);
    guesses_forget(&body);
    option_input_take(&body, input);
    if (fires)
        option_input_got(&body, input);
    EACH (option, options) {
        Code test = {0}, fire = {0};
        if (option.input != input)
            continue;
        Expr *enabled = option_test(&test, instance, option);
        if (fires)
            transition_fire(&fire, instance, option.transition);
        code_leave(&fire, wanted);
        code_when(&test, enabled, fire);
        code_when(&wanted->body, state_is_active(instance, option.transition->source), test);
    }
    if (!fires)
        option_input_got(&wanted->body, input);
    option_input_drop(&wanted->body, input);
    code_close(&body, wanted);
    return body;
}

/* The move by which an input comes that no transition wants, if a setting would notice that. */
static void drop_move_add(Instance *instance, Input *input, Options options) {
    Expr *guard = expr_and(input_matters_to_settings(input), arrival_is_possible(input));
    if (expr_always(guard, 0))
        return;
    EACH (option, options)
        if (option.input == input && !option_is_tested_late(instance, option))
            guard = expr_and(guard, expr_not(transition_may_fire(instance, option.transition)));
    pass_move((Move){.kind = LURCH_MOVE_TRANSITION,
                     .outside = true,
                     .machine = NONE,
                     .event = input->event->number,
                     .line = string_format("@move drop %s", input_line(input)),
                     .at = input->event->at,
                     .guard = guard,
                     .body = input_offer(instance, input, options, false)});
}

void interleave_lower(Instance *instance) {
    Options options = options_prepare(instance);
    Inputs inputs = inputs_all();
    EACH (option, options)
        if (!option.input || !option.input->line)
            option_move_add(instance, option);
    /* An event in a trace names no transition, so it fires the first one that it enables. */
    EACH (input, inputs)
        if (input->line)
            traced_move_push(input, input_offer(instance, input, options, true));
        else
            drop_move_add(instance, input, options);
    options_finish(instance);
}
