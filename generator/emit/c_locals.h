/* Which temporaries are locals of a C function, and where each is declared. */
#ifndef EMIT_C_LOCALS_H
#define EMIT_C_LOCALS_H

#include "emit/c_expr.h"

/* A local's scope is a sequence of statements. These are the first and the last of them to use it.
 */
typedef struct {
    const Variable *variable;
    const Stmt *first, *last;
} Declaration;

typedef LIST(Declaration *) Declarations;

typedef struct Locals Locals;

Locals *locals_choose(const Model *model, const CExpressions *expressions);
/* False for a field of the State. */
bool locals_hold(const Locals *locals, const Variable *variable);

/* Returns the code as c_structure.h shapes it, less any store to a local that nothing reads. A
 * STMT_CHOOSE whose result nothing reads stays, but has no variable. */
Code locals_declare(Locals *locals, Code code);
/* Those that go before a statement of the code that was returned last. */
Declarations locals_before(const Locals *locals, const Stmt *stmt);

#endif
