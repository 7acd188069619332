/* A verification task for another checker: the sliced model, what to check on it, and what can be
 * worked out beforehand. Every export begins with task_make and ends with task_write. */
#ifndef EXPORT_TASK_H
#define EXPORT_TASK_H

#include "export/observer.h"
#include "export/symbolic.h"

/* The targets have integers of 32 bits. Within this magnitude, a sum of two still fits. */
enum { EXPORT_INTEGER_LIMIT = INT32_MAX / 2 };

typedef struct {
    Model *model;
    const char *language; /* for messages */
    Slice slice;
    Checks checks;
    Observer *observer; /* NULL unless Checks.needs_observer */

    bool started; /* the first step has one outcome and no fault, so the export begins after it */
    int64_t *initial; /* the first value of each cell of `run` */
    /* Stands for any stable state: a cell that can change holds a read of itself, and any other
     * holds its constant. */
    Symbolic *run;

    /* A deadlock may still have moves, if they are all *idle*: they change nothing that shows. */
    bool *surely_changes; /* for each move: it is never idle */
    bool may_idle;        /* so the target has to look for such a deadlock */
} Task;

/* Slices the model. Refuses one that needs a number that is not an integer. */
Task *task_make(Model *model, const char *language, const Logic *logic);

/* Exits 2 because the language cannot express `trouble`, and suggests a `range` for the widest data
 * that `expr` reads. If `at` is empty, the error points at that data. */
_Noreturn void task_refuse_range(const Task *task, Expr *expr, Location at, const char *trouble);

/* Runs m4 on `input` and templates/NAME.m4. It first defines `the_name`, `the_semantics` and
 * `the_notes`, which are calls of `put_note`, for the comment at the top. The template must put the
 * user's text only in comments that end with their line. */
Text task_write(const Task *task, Text *input, const char *templates, const char *name);

#endif
