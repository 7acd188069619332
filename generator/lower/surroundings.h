/* What the chart's expressions can see of SCXML: In(), the system variables, and errors. */
#ifndef LOWER_SURROUNDINGS_H
#define LOWER_SURROUNDINGS_H

#include "lower/site.h"

/* The site must outlive the scope. What can fail is lowered in it only through an attempt. */
Scope site_scope(const Site *site, Code *code);

/* A setting's condition, which is false where it would raise an error. */
Expr *setting_condition(Node *condition);

#endif
