/* Arithmetic on the unsigned integers and floats of the user's C, in a chart that is itself in C or
 * C++. */
#ifndef DATA_HOST_RANK_H
#define DATA_HOST_RANK_H

#include "data/scope.h"

/* In the order of C's conversions: an operation is done in the later of its operands' ranks. */
typedef enum {
    RANK_INT,
    RANK_UNSIGNED,
    RANK_LONG,
    RANK_UNSIGNED_LONG,
    RANK_FLOAT,
    RANK_DOUBLE
} Rank;

/* RANK_INT if there is no C, or if the chart is in another language. */
Rank host_rank(const Scope *scope, const Node *node);
/* The rank in which an operation on these two is done. */
Rank host_common_rank(const Scope *scope, const Node *a, const Node *b);
/* The value as C converts it to that rank, which is unknown if a double may not hold it. */
Value host_convert(Value value, Rank rank);
/* The same for what an operation gave. Rounding to a float is not modelled, so that is unknown. */
Value host_result(Value value, Rank rank);

#endif
