/* The code that sets the stale bits of emit/refresh.h. */
#ifndef EMIT_C_STALE_H
#define EMIT_C_STALE_H

#include "base/pointer_map.h"
#include "emit/identifiers.h"
#include "emit/refresh.h"

typedef struct {
    const RefreshPlan *plan;
    const Identifiers *names;
    Text touches;       /* the calls that define a function for each widely read channel */
    PointerMap touched; /* for such a channel, the number of its function */
} StaleWriter;

static inline bool stmt_is_plain_block(const Stmt *stmt) {
    return stmt->kind == STMT_BLOCK && !stmt->left;
}

/* Appends the calls that set the bits for all the assignments of one sequence of statements, and of
 * the plain blocks in it. */
void stale_write(StaleWriter *writer, Text *calls, const char *indent, Code code);

#endif
