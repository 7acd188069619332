/* The events that can arrive from outside. */
#ifndef LOWER_EVENTS_INPUT_H
#define LOWER_EVENTS_INPUT_H

#include "data/field.h"
#include "lower/events/event.h"

typedef struct Input {
    Event *event;
    const char *descriptor;      /* that it was inferred from, or NULL */
    const InputSetting *setting; /* that declares it, or NULL */
    LIST(Invocation *) services; /* whose result it is; it arrives only while one of them runs */
    const TraceLine *line;       /* only for one that a replay adds */
    Field *payload, *name;       /* NULL until the chart reads _event */
} Input;

typedef LIST(Input *) Inputs;

Inputs inputs_all(void);
Input *input_add(Instance *recipient, const char *name, Location at);
/* Adds those that the settings declare. */
void inputs_declare(void);
/* Adds the end and the failures of a service of the host, where the chart awaits them. */
void inputs_add_results(Invocation *service);
/* Adds those whose names the chart compares _event.name with. */
void inputs_add_compared_names(void);
/* Adds those that the trace has and the model would otherwise have no move for. */
void inputs_add_traced(void);

/* The chart reads the input's _event, whose `name` is this slot. */
void input_infer_from_use(Input *input, Slot *name);

/* Its line in a trace, without a payload. */
const char *input_line(const Input *input);
/* The chart to which an outside event for this one is given: its parent, if that forwards all. */
Instance *input_home(Instance *instance);

#endif
