/* A path told in the chart's own names: step by step for people, and as a trace for replay. */
#ifndef RUNTIME_STORY_H
#define RUNTIME_STORY_H

#include "core/stuck.h"

typedef struct {
    const char *name, *value;
} Change;

typedef struct {
    const char *label;
    double milliseconds;   /* at its end */
    Numbers fired, active; /* transitions, and atomic states */
    LIST(Change) changes;
    Strings notes;
    bool starts_lap;

    int move;
    const char *line;     /* NULL for a step that a replay can take unasked */
    Strings choice_lines; /* that follow it */
    bool in_turn;         /* a replay would take it */
} Scene;

typedef struct {
    LIST(Scene) scenes; /* the first is the start */
    Strings trace, assumed;
} Story;

/* Leaves the runner at the end of the path. */
Story lurch_story_tell(Runner *runner, Path path);

#endif
