/* What the suites of the lowering share: lowering a small chart, and running its model. */
#ifndef TESTS_LOWERING_H
#define TESTS_LOWERING_H

#include "lower/lower.h"
#include "reading.h"

/* `settings` is the text of a settings file. */
const Settings *settings_of(const char *settings);
/* The model of the chart that has `body` inside its <scxml>. It lasts until the next one. */
Model *body_model(const char *body, const char *settings);
/* Such as "0..9" or "real", or "none" if the model has no variable of this name. */
const char *variable_range(const Model *model, const char *name);

typedef struct Run Run;

/* Takes the model's first step. Each assignment is checked against its variable's range. */
Run *run_start(const Model *model);
/* Takes the move with this line, and its microsteps. `choices` has a number for each choice that
 * the step meets. Returns what happened, such as "took go, fired a, entered b", or "disabled". */
const char *run_step(Run *run, const char *line, const char *choices);
/* What happened in the last step. */
const char *run_log(const Run *run);
/* The chart's variable as text, such as `3` or `"on"`. */
const char *run_data(const Run *run, const char *name);
double run_evaluate(const Run *run, const Expr *expr);

/* Asserts that the texts are equal, and shows both if not. */
#define ASSERT_TEXT(actual, expected)                                                              \
    ASSERT_CONTAINS(string_format("[%s]", actual), string_format("[%s]", expected))

#endif
