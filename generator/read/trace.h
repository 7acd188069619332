/* A trace file, parsed but not yet matched with a model. */
#ifndef READ_TRACE_H
#define READ_TRACE_H

#include "script/script.h"

typedef enum {
    TRACE_EVENT,  /* NAME [JSON], or @to CHART NAME [JSON] */
    TRACE_WAIT,   /* +MS */
    TRACE_CHOICE, /* @guess NAME = VALUE, or @choose NAME = VALUE, split at the last " = " */
    TRACE_LAP,    /* @lap */
    TRACE_RACE,   /* @race */
    TRACE_MOVE    /* any other line that starts with @ */
} TraceLineKind;

typedef struct {
    TraceLineKind kind;
    Location at;
    const char *text; /* the whole line, trimmed */
    const char *name; /* of the event or the choice */
    const char *chart;
    Node *payload; /* constants, arrays and objects; NULL for none */
    const char *value;
    bool guess;
    double duration; /* of a wait, in milliseconds */
} TraceLine;

typedef LIST(TraceLine) Trace;

/* "-" is standard input. Comments and blank lines are dropped. Fails on a mistake. */
Trace trace_read(const char *path);

#endif
