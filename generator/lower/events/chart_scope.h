/* What the chart's expressions can see of SCXML: In(), the system variables, and errors. */
#ifndef LOWER_EVENTS_CHART_SCOPE_H
#define LOWER_EVENTS_CHART_SCOPE_H

#include "lower/structure/instance.h"

/* The site must outlive the scope. What can fail is lowered in it only through an attempt. */
Scope chart_scope(const Context *context, Code *code);

/* A setting's condition, which is false where it would raise an error. */
Expr *setting_condition(Node *condition);

#endif
