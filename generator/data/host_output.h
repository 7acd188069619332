/* Outputs: all that a chart does which its host can see. These add code only for `lurch diff`,
 * which compares the outputs of two charts. */
#ifndef DATA_HOST_OUTPUT_H
#define DATA_HOST_OUTPUT_H

#include "data/scope.h"

typedef struct {
    const char *key;  /* NULL for an argument of a call, and "" for a value that needs no name */
    const Node *node; /* whose text stands for the value where that is unknown; may be NULL */
    Value value;
    bool is_source; /* see output_parts_add_sources; `key` is then its name */
} OutputPart;

typedef LIST(OutputPart) OutputParts;

/* Adds the part, unless the chart leaves it out and so `node` is NULL. */
void output_part_add(OutputParts *parts, const char *key, const Node *node, Value value);
/* Adds the values that payload_evaluate gave, in the order of their names. */
void output_parts_add_payload(OutputParts *parts, const Payload *payload, Values values);
/* An object or an unknown value is compared by its text, which misses a change in the `n` of
 * `{a: n}`. So this adds the *sources* of such parts: the known data that their text reads. They
 * must come last. */
void output_parts_add_sources(OutputParts *parts, const Scope *scope);

/* Appends the marks that tell of an output. `title` is like "sends" or "calls beep". */
void host_output_tell(Code *code, Location at, const char *title, OutputParts parts);

/* These three tell only of what an action does. `arguments` is NULL for a custom action. */
void host_output_call(const Scope *scope, const Node *call, const Values *arguments);
void host_output_store(const Scope *scope, const Node *location, Value value);
/* Code that lurch does not follow may do anything, so it is an output, known by its text. */
void host_output_skipped(const Scope *scope, const Node *code);

#endif
