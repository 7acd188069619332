/* What a chart's text alone says about the names in its expressions and scripts. */
#ifndef ANALYSE_NAMES_H
#define ANALYSE_NAMES_H

#include "read/chart.h"

/* Each map leads from a variable's name to a Location where it is used in that way. */
typedef struct {
    Remarks declared;       /* by `var` outside a function, or by <foreach> */
    Nodes declarations;     /* each NODE_DECLARE outside a function */
    Remarks locations;      /* the plain names that an <assign> writes */
    Remarks implied;        /* global variables that a script creates by assigning to them */
    Map assigned;           /* written by anything */
    Map guarded;            /* read by a guard */
    Map set_at_start;       /* the implied variables of the chart's top-level script */
    Map set_by_script;      /* all the implied variables */
    Map mentioned;          /* named in opaque code */
    Names called;           /* each callee in a script or a guard, with and without its object */
    Map valued;             /* the names and fields that are used other than as a callee */
    bool computes_callee;   /* as `table[key]()` does */
    bool script_is_missing; /* a top-level script was not understood, and may declare any name */
} ChartNames;

ChartNames names_collect(const Chart *chart);

/* The variable at the root of a location such as `a.b[c]` or `_data.a`, or NULL. */
const char *location_root(const Node *location);
/* The `f` of a callee that is written `f` or `a.b.f`, or NULL. */
const char *callee_name(const Node *callee);

#endif
