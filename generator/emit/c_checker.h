/* The scalar back end: a checker for one model, as C source. */
#ifndef EMIT_C_CHECKER_H
#define EMIT_C_CHECKER_H

#include "model/model.h"

typedef struct {
    Text text;
    int64_t weight; /* the statements and expression nodes that a compiler must optimise */
    bool has_lanes;
} CSource;

/* The model has been pruned, observed and split. `templates` is their folder. */
CSource c_checker_emit(const Model *model, const char *templates);

#endif
