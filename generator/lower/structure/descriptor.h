/* Which transitions of a chart an event's name matches. */
#ifndef LOWER_STRUCTURE_DESCRIPTOR_H
#define LOWER_STRUCTURE_DESCRIPTOR_H

#include "read/chart.h"

/* A chart's descriptors form a tree, with `*` at its root whether or not the chart has one. */
typedef struct Descriptor {
    const char *text;
    Transitions own;                /* that list it, in document order */
    const struct Descriptor *wider; /* the next that matches all that it does, or NULL */
} Descriptor;

/* The narrowest that matches the name. The others that do are those wider than it. */
const Descriptor *descriptor_find(const Chart *chart, const char *name);

/* These give each transition once, in document order. */
Transitions descriptor_transitions(const Descriptor *descriptor);
Transitions transitions_eventless(const Chart *chart);
/* Those of descriptor_transitions whose sources can be active along with the state. */
Transitions descriptor_transitions_beside(const Descriptor *descriptor, const State *state);
Transitions transitions_in_order(Transitions transitions);

bool chart_awaits(const Chart *chart, const char *name);
/* Whether the descriptor is for events that only the SCXML processor makes, such as done.state. */
bool event_is_standard(const char *descriptor);

/* Sorts the items, moves one of each to the front, and returns how many those are. It tidies a list
 * of matches that was gathered from several descriptors, which may overlap. */
int sort_distinct(void *items, int count, size_t size, int (*order)(const void *, const void *));

#endif
