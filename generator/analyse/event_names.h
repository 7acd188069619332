/* The event names that a system spells out, and what it does with each. */
#ifndef ANALYSE_EVENT_NAMES_H
#define ANALYSE_EVENT_NAMES_H

#include "read/chart.h"

typedef struct {
    const char *name;
    Location at; /* its first use; for one that only the interpreter sends, nowhere */
    const Chart *chart;
    const State *state;
    int uses;
    int number;         /* its place in the list */
    bool sent, awaited; /* itself, or through a descriptor that is a prefix */
} EventName;

typedef LIST(EventName *) EventNames;

/* Leaves out `*`, computed names, and what is sent to the host. Has the interpreter's own names. */
EventNames event_names_of(Charts charts);

/* The descriptors other than `*` that match the name and are shorter: "a" and "a.b" for "a.b.c".
 * Of a name with very many dots, only the first few. */
Names event_prefixes(const char *name);

#endif
