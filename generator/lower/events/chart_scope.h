/* Scopes for the expressions of a chart and of its settings. They give data/ what it needs of
 * SCXML: In(), the system variables, and error.execution. */
#ifndef LOWER_EVENTS_CHART_SCOPE_H
#define LOWER_EVENTS_CHART_SCOPE_H

#include "lower/structure/instance.h"

/* The context must outlive the scope. The scope has no try block, so use scope_try before lowering
 * anything that can raise an error. */
Scope chart_scope(const Context *context, Code *code);

/* The state that a setting names, as `id` or as `chart.id`, and its chart. Where no chart has it,
 * the result is NULL and the setting is refused. */
const State *setting_state_find(const char *id, Location at, Instance **owner);

/* A setting's condition, which is false where it would raise an error. */
Expr *setting_condition(Node *condition);
/* The same at a moment, at which it may name happenings. */
Expr *setting_condition_at(Node *condition, const struct Moment *moment);

#endif
