/* Identifiers made from the chart's names. Each is unique, is made of letters, digits and `_`, and
 * starts with a prefix that says what it is, so none is a keyword of a target or a macro of m4. */
#ifndef EMIT_IDENTIFIERS_H
#define EMIT_IDENTIFIERS_H

#include "model/model.h"

/* Each array is indexed as the model's own list is. */
typedef struct {
    const char **variables, **procedures, **states;
    Numbers *states_by_value; /* for each variable: the first state at each value, or NONE */
} Identifiers;

Identifiers identifiers_make(const Model *model);

/* The name of a state that is active when the variable has this value, or else the value's digits.
 * The variable may be NULL. */
const char *value_spell(const Identifiers *names, const Variable *variable, int64_t value);

#endif
