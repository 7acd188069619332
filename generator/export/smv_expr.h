/* Expressions in NuSMV's language, which keeps booleans apart from integers and has no bit
 * operations on them. What is used twice becomes a DEFINE. */
#ifndef EXPORT_SMV_EXPR_H
#define EXPORT_SMV_EXPR_H

#include "base/pointer_map.h"
#include "emit/identifiers.h"
#include "export/task.h"

/* NuSMV works through every value of an integer, so a wider one is refused. */
enum { SMV_MOST_VALUES = 1 << 16 };

typedef struct {
    const Task *task;
    Identifiers names;
    PointerMap uses;   /* how often each large expression is used */
    PointerMap shared; /* the number of its DEFINE */
    Text definitions;  /* calls of put_define */
    Location at;       /* for a refusal */
} SmvWriter;

static inline bool smv_range_fits(int64_t low, int64_t high) {
    return high - low < SMV_MOST_VALUES && low >= -EXPORT_INTEGER_LIMIT &&
           high <= EXPORT_INTEGER_LIMIT;
}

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
/* As a boolean or by the name of a state, if `variable` is not NULL and calls for that. */
const char *smv_constant(const SmvWriter *writer, const Variable *variable, int64_t value);

#endif
