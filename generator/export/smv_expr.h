/* Expressions in NuSMV's language, which keeps booleans apart from numbers. What is used twice
 * becomes a DEFINE.
 *
 * NuSMV works through every value of an integer, and through every pair of values for a sum. So a
 * model with a wide number has *words* for all of its numbers: vectors of bits, here always signed.
 */
#ifndef EXPORT_SMV_EXPR_H
#define EXPORT_SMV_EXPR_H

#include "base/pointer_map.h"
#include "emit/identifiers.h"
#include "export/task.h"

/* A variable or a result with more values than these calls for words. */
enum { SMV_VARIABLE_VALUES = 1 << 10, SMV_RESULT_VALUES = 1 << 16 };

typedef struct {
    Identifiers names;
    PointerMap uses;   /* how often each large expression is used */
    PointerMap shared; /* the number of its DEFINE */
    Text definitions;  /* calls of put_define */
    bool in_words;     /* numbers are words, and not integers */
    bool needs_words;  /* what was written so far has a number too wide for an integer */
} SmvWriter;

static inline bool smv_range_fits(int64_t low, int64_t high, int64_t most_values) {
    return high - low < most_values && low >= -EXPORT_INTEGER_LIMIT && high <= EXPORT_INTEGER_LIMIT;
}

/* The bits of the shortest signed word that holds this range. */
int smv_width(int64_t low, int64_t high);

static inline bool smv_is_boolean(const Variable *variable) {
    return variable->low == 0 && variable->high == 1;
}

/* Call it on each expression before any is written. */
void smv_count_uses(SmvWriter *writer, const Expr *expr);

/* A boolean, which needs no parentheses around it. */
const char *smv_condition(SmvWriter *writer, Expr *expr);
/* The same for a specification, where a large one is easier to read as a DEFINE. */
const char *smv_atom(SmvWriter *writer, Expr *expr);
/* The calls of put_arm for a `case` that gives a cell of `variable` this value. NuSMV rejects an
 * assignment that could be out of range even in an unreachable state, so in such a state the cell
 * takes `otherwise`. */
const char *smv_arms(SmvWriter *writer, const Variable *variable, Expr *value,
                     const char *otherwise);
/* A value of the variable's type, without and with the name of a state that it may have. */
const char *smv_number(const SmvWriter *writer, const Variable *variable, int64_t value);
const char *smv_constant(const SmvWriter *writer, const Variable *variable, int64_t value);

#endif
