/* Events. Every event that can occur is known while generating, down to its sender and its ids. So
 * at run time an event is just a number, and perhaps a payload. Number 0 means no event. */
#ifndef LOWER_EVENTS_EVENT_H
#define LOWER_EVENTS_EVENT_H

#include "lower/events/payload.h"
#include "lower/structure/instance.h"

/* The type of a <send> to a chart, and the `origintype` of its event. */
#define SCXML_PROCESSOR "http://www.w3.org/TR/scxml/#SCXMLEventProcessor"
/* The type of an <invoke> of a chart. */
#define SCXML_INVOKE_TYPE "http://www.w3.org/TR/scxml/"

/* Whether the type is SCXML_INVOKE_TYPE, or one of its usual short forms. */
bool type_names_chart(const char *type);

typedef enum { EVENT_EXTERNAL, EVENT_INTERNAL, EVENT_PLATFORM } EventType;

/* The order of timers that are due together. All but a chart's own are alarms (see alarm.h). What
 * happens at the end of a span is outside it, and what happens at a deadline is in time. */
typedef enum { RANK_SPAN = -1, RANK_CHART, RANK_ANSWER, RANK_DEADLINE } TimerRank;

typedef struct {
    const char *name;
    EventType type;
    TimerRank rank;
    Location at;
    int state;              /* that raises or sends it, or NONE */
    Instance *sender;       /* NULL if it comes from outside */
    Instance *recipient;    /* NULL for an alarm */
    const char *send_id;    /* or NULL */
    const char *invoke_id;  /* or NULL */
    PayloadSlots *payload;  /* or NULL */
    const char *error_text; /* what went wrong, for an error */
    struct Input *input;    /* or NULL */
    int watcher;            /* as in ModelEvent */
    bool for_listeners;     /* its chart sends it to itself, for the host to hear */
    int number;
} Event;

typedef LIST(Event *) Events;

/* A new event like this one, with the next number. */
Event *event_add(Event like);
/* The event with this name, type, sender, recipient and payload, which is added if it is new. With
 * an `origin`, it is that action's own, and no other action shares it. */
Event *event_find(Event like, const Action *origin);
Events events_all(void);
/* Whether this pass has added an event. If so, its model will be dropped. */
bool events_are_growing(void);
/* The variable that holds the number of the current event, the one being handled. */
Variable *event_variable(void);

/* Notes that the chart may get the event. */
void event_reaches(Event *event, const Instance *instance);
/* Of the events that the chart may get: all, and those that the transition matches. */
Events events_of_instance(const Instance *instance);
Events events_of_transition(const Instance *instance, const Transition *transition);
/* Adds the event to a list that lasts from pass to pass, unless it is there. */
void events_learn(Events *events, Event *event);
/* Sorts the list in place by number, and drops repeats. */
Events events_in_order(Events events);

#endif
