/* A picture of states and transitions, for Graphviz. It needs no model, so a report can be drawn.
 *
 * In SVG, the element of the state or transition at place N has the id `state-N` or `transition-N`.
 * Its classes are `state` or `transition`, and then its own `classes`. */
#ifndef EMIT_DRAWING_H
#define EMIT_DRAWING_H

#include "model/model.h"

/* Any text may hold any bytes, and may be NULL. */
typedef struct {
    const char *id;
    const char *chart; /* states at the top that have the same one are framed together */
    int parent;        /* an earlier place, or NONE */
    bool parallel, final;
    bool initial; /* its parent's default entry leads here */
    const char *classes;
} DrawnState;

/* With several targets it forks: the edges after the first are `transition-N-2` and so on. */
typedef struct {
    int source;
    Numbers targets; /* with none it is a dashed loop */
    const char *event, *condition;
    int line;
    const char *classes;
} DrawnTransition;

typedef struct {
    const char *name;
    LIST(DrawnState) states; /* in document order */
    LIST(DrawnTransition) transitions;
} Drawing;

/* The places are those of Model.states and Model.transitions. */
Drawing drawing_of_model(const Model *model);

/* The text in the DOT language. `templates` is the folder of the m4 templates. */
Text drawing_emit(const Drawing *drawing, const char *templates);

#endif
