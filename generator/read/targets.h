/* Finds the states that transitions and defaults name, and checks that they may be entered. */
#ifndef READ_TARGETS_H
#define READ_TARGETS_H

#include "read/reader.h"

typedef struct {
    Transition *transition;
    const Attribute *target; /* may be NULL */
} Link;

typedef struct {
    LIST(Link) transitions, initials, histories;
} Links;

/* Sets the targets, supplies missing defaults, and adds the transitions to the chart. */
void targets_resolve(Reader *reader, Links links);

#endif
