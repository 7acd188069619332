/* The moves of `semantics interleave`: one for each option. */
#include "lower/semantics/moves.h"

#include "data/guess.h"
#include "data/pass.h"
#include "lower/semantics/option.h"
#include "lower/semantics/transition.h"
#include "lower/structure/configuration.h"

/* If the transition's guard needs code or _event, the move's guard cannot hold it. It is then
 * tested in the move's body, which does nothing if it is false. */
static void option_move_add(Instance *instance, Option option) {
    Guard guard = transition_guard(instance, option.transition);
    Code body = {0}, fire = {0};
    guesses_forget(&body);
    if (option.input)
        option_input_take(&body, option.input);
    Expr *enabled =
        guard.work || guard.reads_event ? option_test(&body, instance, option) : expr_integer(1);
    transition_fire(&fire, instance, option.transition);
    code_when(&body, enabled, fire);
    pass_move((Move){.kind = LURCH_MOVE_TRANSITION,
                     .outside = option.input != NULL,
                     .machine = option.machine,
                     .event = option.input ? option.input->event->number : NONE,
                     .line = string_format("@move %s", option.label),
                     .at = option.transition->at,
                     .guard = option_may_fire(instance, option),
                     .body = body});
}

/* An event in a trace names no transition, so it fires the first one that it enables. */
static void traced_move_add(Instance *instance, Input *input, Options options) {
    Code body = {0};
    Stmt *fired = stmt_open(STMT_BLOCK);
    guesses_forget(&body);
    option_input_take(&body, input);
    EACH (option, options) {
        Code test = {0}, fire = {0};
        if (option.input != input)
            continue;
        Expr *enabled = option_test(&test, instance, option);
        transition_fire(&fire, instance, option.transition);
        code_leave(&fire, fired);
        code_when(&test, enabled, fire);
        code_when(&fired->body, state_is_active(instance, option.transition->source), test);
    }
    code_close(&body, fired);
    traced_move_push(input, body);
}

void interleave_lower(Instance *instance) {
    Options options = options_prepare(instance);
    Inputs inputs = inputs_all();
    EACH (option, options)
        if (!option.input || !option.input->line)
            option_move_add(instance, option);
    EACH (input, inputs)
        if (input->line)
            traced_move_add(instance, input, options);
}
