/* Identifiers made from the chart's names. Each is unique, is made of letters, digits and `_`, and
 * starts with a prefix that says what it is, so none is a keyword of a target or a macro of m4. */
#ifndef EMIT_IDENTIFIERS_H
#define EMIT_IDENTIFIERS_H

#include "base/map.h"
#include "model/model.h"

/* Each array is indexed as the model's own list is. */
typedef struct {
    const char **variables, **procedures;
    const char **states;      /* at_NAME: the value of its variable while the state is active */
    Numbers *states_by_value; /* for each variable: the first state at each value, or NONE */
    Map uses;                 /* how often each identifier has been asked for */
} Identifiers;

Identifiers identifiers_make(const Model *model);

/* One more, which differs from all the others. The name may be NULL. */
const char *identifier_add(Identifiers *names, const char *prefix, const char *name);

/* The words of a move's line that tell it from the others. */
const char *move_title(const Move *move);

/* A state's identifier without its prefix. */
const char *state_stem(const Identifiers *names, int state);

/* The name of a state that is active when the variable has this value, or else the value's digits.
 * The variable may be NULL. */
const char *value_spell(const Identifiers *names, const Variable *variable, int64_t value);

#endif
