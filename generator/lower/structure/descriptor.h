/* Event descriptors, and which transitions of a chart an event's name matches. */
#ifndef LOWER_STRUCTURE_DESCRIPTOR_H
#define LOWER_STRUCTURE_DESCRIPTOR_H

#include "read/chart.h"

/* A chart's descriptors form a tree: `error` is wider than `error.send`, and `*` is at the root,
 * even if the chart does not use it. */
typedef struct Descriptor {
    const char *text;
    Transitions own;                /* that list it, in document order */
    const struct Descriptor *wider; /* its parent in the tree, or NULL */
} Descriptor;

/* The narrowest descriptor that matches the name. The others that match are its ancestors. */
const Descriptor *descriptor_find(const Chart *chart, const char *name);

/* The transitions that list the descriptor or a wider one. This and the next three give each
 * transition once, in document order. */
Transitions descriptor_transitions(const Descriptor *descriptor);
Transitions transitions_eventless(const Chart *chart);
/* Those of descriptor_transitions whose sources can be active along with the state. */
Transitions descriptor_transitions_beside(const Descriptor *descriptor, const State *state);
/* It reorders the list in place. */
Transitions transitions_in_order(Transitions transitions);

/* Whether any transition of the chart matches the name. */
bool chart_awaits(const Chart *chart, const char *name);
/* Whether the descriptor is for events that only the SCXML processor makes, such as done.state. */
bool event_is_standard(const char *descriptor);

/* Sorts the items, moves one of each to the front, and returns how many those are. It tidies a list
 * of matches that was gathered from several descriptors, which may overlap. */
int sort_distinct(void *items, int count, size_t size, int (*order)(const void *, const void *));

#endif
