#include "lower/events/race.h"

#include "data/pass.h"
#include "lower/structure/instance.h"

void race_mark(Code *code, const char *what) {
    TABLE(int, choices, ONE_PASS);
    Choice choice = {.kind = LURCH_CHOICE_RACE, .guessed = true, .name = "race", .text = what};
    code_choose(code, pass_variable("race", ROLE_SCRATCH, 0, 0),
                MEMOIZED(choices, TEXT_KEY(what, NULL), pass_choice(choice)), expr_integer(1));
}

static Variable *count_variable(void) {
    TABLE(Variable *, count, ONE_PASS);
    return MEMOIZED(count, KEY(NULL),
                    pass_variable("races", ROLE_HIDDEN, 0, settings_races(pass.settings)));
}

Expr *race_is_allowed(void) {
    return expr_binary(EXPR_LESS, expr_variable(count_variable()),
                       expr_integer(settings_races(pass.settings)));
}

/* A search keeps within the count by its guards, but a replay takes whatever input it is given. */
void race_overtake(Code *code, const char *what) {
    Variable *count = count_variable();
    const char *excess = string_format("the trace has more races in a row than `races %d` allows",
                                       settings_races(pass.settings));
    if (charts.trace)
        code_fault_when(code, expr_not(race_is_allowed()), pass_cut((Location){0}, excess));
    code_assign(code, count, expr_within(expr_plus(expr_variable(count), 1), 0, count->high));
    race_mark(code, what);
}

void race_count_clear(Code *code, Expr *calm) {
    Code clear = {0};
    code_set(&clear, count_variable(), 0);
    code_when(code, expr_and(expr_not(expr_is(expr_variable(count_variable()), 0)), calm), clear);
}
