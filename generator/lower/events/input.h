/* Inputs: the events that can arrive from outside. They are declared by settings, inferred from the
 * chart (see infer.h), or taken from the trace that is being replayed. */
#ifndef LOWER_EVENTS_INPUT_H
#define LOWER_EVENTS_INPUT_H

#include "data/field.h"
#include "lower/events/event.h"

typedef struct Input {
    Event *event;
    const char *descriptor;       /* that it was inferred from, or NULL */
    const struct Input *named_by; /* whose _event.name is compared with its name, or NULL */
    const InputSetting *setting;  /* that declares it, or NULL */
    LIST(Invocation *) services;  /* whose result it is; it arrives only while one of them runs */
    const TraceLine *line;        /* of the trace that it is taken from, or NULL */
    Field *payload, *name;        /* NULL until the chart reads _event */
    bool is_borrowed;             /* only the other chart of `lurch diff` can say when it arrives */
} Input;

typedef LIST(Input *) Inputs;

Inputs inputs_all(void);
Inputs inputs_with_name(const char *name);
/* The recipient's input of this name, or NULL. */
Input *input_find(const Instance *recipient, const char *name);
/* The same, but it is added if it is new. */
Input *input_add(Instance *recipient, const char *name, Location at);
/* Adds those that the settings declare. */
void inputs_declare(void);
/* Adds the events by which a service of the host ends or fails, if the chart awaits them. */
void inputs_add_results(Invocation *service);
/* Adds an input for each name that the chart compares an inferred input's _event.name with. */
void inputs_add_compared_names(void);
/* Likewise for each name that a requirement's Got or Dropped gives it. */
void inputs_add_named(void);
/* Adds an input for each line of the trace that no other input can replay. */
void inputs_add_traced(void);

/* Its payload, which is made if it has none. */
Field *input_payload(Input *input);
void input_declare_field(Input *input, const FieldSetting *setting);
/* Whether it has a `when`, or arrives only as the result of a service. */
bool input_is_conditional(const Input *input);

/* Starts to infer the input's name and payload, because the chart reads its _event. `name` is the
 * slot of _event.name. */
void input_infer_from_use(Input *input, Slot *name);

/* The places in the charts that read _event. Those that have the same list of possible events are
 * kept together, and each input among the events knows that list of places. */
typedef LIST(Context) Readers;
typedef LIST(const Readers *) ReaderLists;
void inputs_note_reader(Events events, const Context *context);
ReaderLists input_readers(const Input *input);
/* Whether the guard of a transition that awaits events reads _event. */
bool guard_reads_event(const Instance *instance, const Transition *transition);

/* Its name in reports and settings, with its chart's in front where that is needed. */
const char *input_name(const Input *input);
/* Its line in a trace, without a payload. */
const char *input_line(const Input *input);
/* The chart that gets the inputs meant for this one. That is the chart itself, unless it is invoked
 * with `autoforward`, and so gets them through its parent. */
Instance *input_home(Instance *instance);

#endif
