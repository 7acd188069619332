/* What a chart's text alone says about the names in its expressions and scripts. */
#ifndef ANALYSE_NAMES_H
#define ANALYSE_NAMES_H

#include "read/chart.h"

/* Each map holds a Location of the name. */
typedef struct {
    Remarks declared; /* by `var` outside a function, or by <foreach> */
    Remarks implied;  /* by a plain assignment in a script */
    Map assigned, guarded;
    Map set_at_start;       /* implied by the chart's top-level script */
    Map set_by_script;      /* implied by any script or function */
    Map mentioned;          /* by code that is not understood */
    bool script_is_missing; /* so any name may be declared where lurch cannot see */
} ChartNames;

ChartNames names_survey(const Chart *chart);

/* The variable at the root of a location such as `a.b[c]` or `_data.a`, or NULL. */
const char *location_root(const Node *location);
/* The variables that a function declares, its parameters first. */
Names function_locals(const Node *function);

#endif
