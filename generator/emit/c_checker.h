/* The scalar back end: a checker for one model, as C source. */
#ifndef EMIT_C_CHECKER_H
#define EMIT_C_CHECKER_H

#include "model/model.h"

typedef struct {
    Text text;
    int64_t weight; /* the statements and expression nodes that a compiler must optimise */
    bool has_lanes;
    Names flags; /* that it must be compiled and linked with, as a whole program */
} CSource;

typedef enum {
    FORM_PLAIN,
    FORM_WITH_SLICES, /* which are still to be appended, with their list */
    FORM_STANDALONE, /* it includes the runtime's core, and has no table that only the library reads
                      */
    FORM_SLICE       /* see c_slice.h */
} CForm;

/* The model has been pruned, observed and split. `templates` is their folder. */
CSource c_checker_emit(const Model *model, CForm form, const char *templates);
/* The same, with more definitions for the templates. */
CSource c_model_emit(const Model *model, CForm form, Text input, const char *templates);

#endif
