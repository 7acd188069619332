/* A model made ready for another checker, with what can be known of it beforehand. */
#ifndef EXPORT_SUBJECT_H
#define EXPORT_SUBJECT_H

#include "export/checks.h"
#include "export/slice.h"
#include "export/symbolic.h"

typedef struct {
    Model *model;
    const char *target; /* the language, for messages */
    Flags flags;
    Checks checks;

    /* With `started`, the first step has one outcome and no fault, so the export begins after it.
     */
    bool started;
    int64_t *initial; /* for each cell of `run` */
    Symbolic *run;    /* a cell that can change holds a read of itself, and any other a constant */

    bool *changes; /* for each move: it is certain to rule out a deadlock */
    bool may_idle; /* a deadlock may have moves */
} Subject;

/* Slices the model. Refuses one that needs a number that is not an integer. */
Subject *subject_make(Model *model, const char *target);

/* Exits 2, at a variable that `expr` reads or else at `at`, and suggests `range` for it. */
_Noreturn void subject_refuse_range(const Subject *subject, Expr *expr, Location at,
                                    const char *trouble);

/* Defines `the_name`, `the_semantics` and `the_notes`, which are calls of `put_note`. */
void subject_define(const Subject *subject, Text *input);
/* For the user's text, which stands only in comments that end with their line. */
void comment_byte_spell(Text *output, unsigned char byte);

#endif
