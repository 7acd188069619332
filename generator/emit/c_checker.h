/* The scalar back end: a checker for one model, as C source. */
#ifndef EMIT_C_CHECKER_H
#define EMIT_C_CHECKER_H

#include "model/model.h"

typedef struct {
    Text text;
    int64_t weight; /* the statements and expression nodes that a compiler must optimise */
    bool has_lanes;
} CSource;

/* The model has been pruned, observed and split. `templates` is their folder. A `standalone`
 * checker includes the core of the runtime, and has no table that only the library reads. */
CSource c_checker_emit(const Model *model, bool standalone, const char *templates);

#endif
