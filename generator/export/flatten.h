/* Code as Promela can hold it: with no calls, no fills, and integers of 32 bits. */
#ifndef EXPORT_FLATTEN_H
#define EXPORT_FLATTEN_H

#include "base/pointer_map.h"
#include "export/subject.h"

typedef struct Flattener Flattener;
struct Flattener {
    const Subject *subject;
    Variable *ended;    /* a fault has ended the path */
    Variable *guessed;  /* is set at each guess, unless it is NULL */
    Variable *element;  /* counts through an array */
    PointerMap bounded; /* for each variable that was narrowed, the fault of leaving it, plus 1 */
    int64_t size;       /* of all that it has made */

    Stmt *whole;  /* the block that a fault leaves */
    Location at;  /* of the code in hand */
    bool probing; /* Flags.acted is kept */
    /* Appends something else in place of a flat STMT_CHOOSE, or is NULL. */
    void (*choose)(void *context, Code *code, const Stmt *choice);
    void *context;
    struct Copy *copies;
};

/* Narrows each variable that is too wide. To pass its new bound is a fault of its own. */
Flattener *flattener_new(const Subject *subject);

/* In flat code, STMT_FAULT only reports, and the statements after it end the path. A STMT_MARK is
 * a comment that names its procedure. */
void flatten_code(Flattener *flattener, Code *flat, Code code);
/* Refuses an expression that may pass 32 bits. */
Expr *flatten_expr(Flattener *flattener, Expr *expr);

/* Appends a loop that runs `body` for each `counter` from 0 to below `count`. */
void code_count(Code *code, Variable *counter, Expr *count, Code body);

#endif
