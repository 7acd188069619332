/* A checker for `lurch diff`, as C source: two models, and the tables of runtime/lurch_pair.h. */
#ifndef EMIT_C_PAIR_H
#define EMIT_C_PAIR_H

#include "emit/c_checker.h"
#include "model/compared.h"

typedef struct {
    ComparedModel sides[2];
    CSource sources[2]; /* from c_slice_emit, with the numbers 0 and 1 */
    int64_t divisor, shortest, tick, margin;
    bool allows_races;
    Names gaps, notes;
} Pair;

/* It reads no code of the models, which the next lowering drops. The result defines `pair`. */
CSource c_pair_emit(const Pair *pair, const char *templates);

#endif
