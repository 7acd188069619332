/* *Flat* code is code as Promela can hold it: with no calls, no fills, and integers of 32 bits. */
#ifndef EXPORT_FLATTEN_H
#define EXPORT_FLATTEN_H

#include "base/pointer_map.h"
#include "export/task.h"

typedef struct {
    const Task *task;
    Variable *ended;    /* a fault has ended the path */
    Variable *element;  /* counts through an array */
    PointerMap bounded; /* for each narrowed variable, the fault of outgrowing it, plus 1 */
    int64_t size;       /* of all the flat code so far */
    struct Copy *copies;

    /* The caller sets these, for the code that it flattens next. */
    Stmt *whole;       /* the block around that code, which a fault leaves */
    Location at;       /* for a refusal */
    Variable *guessed; /* is set at each guess, unless it is NULL */
    bool keeps_acted;  /* the code sets Slice.acted, which only the probe reads */
    /* Appends something else in place of a flat STMT_CHOOSE, or is NULL. */
    void (*choose)(void *context, Code *code, const Stmt *choice);
    void *context;
} Flattener;

/* Narrows each variable that is too wide. To pass its new bound is a fault of its own. */
Flattener *flattener_new(const Task *task);

/* Appends a flat copy of `code`. In flat code a STMT_FAULT only reports, and the statements after
 * it end the path. A STMT_MARK is only a comment, which names the inlined Stmt.procedure. */
void flatten_code(Flattener *flattener, Code *flat, Code code);
/* Refuses an expression that may pass 32 bits. */
Expr *flatten_expr(Flattener *flattener, Expr *expr);

/* Appends a loop that runs `body` for each `counter` from 0 to below `count`. */
void code_count_up(Code *code, Variable *counter, Expr *count, Code body);

/* Whether flat code can be one `d_step`: it makes no choice, jumps nowhere outside itself, and is
 * within SPIN's limits on size and nesting. */
bool code_fits_d_step(Code code);
/* The same for one more statement in a d_step of `size` statements. It adds to `size`. */
bool stmt_fits_d_step(const Stmt *stmt, int *size);

#endif
