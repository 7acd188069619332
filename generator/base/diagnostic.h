/* Places in the user's files, and the mistakes found at them. */
#ifndef BASE_DIAGNOSTIC_H
#define BASE_DIAGNOSTIC_H

#include "base/text.h"

#include <setjmp.h>

typedef struct {
    const char *path; /* as the user wrote it, or a flag's name such as "--invariant" */
    const char *text; /* UTF-8, for showing a line; may be NULL */
} Source;

typedef struct {
    const Source *source; /* NULL for no place */
    int line, column;     /* from 1, columns in characters; 0 where unknown */
} Location;

/* Something that the report tells the user about one place. */
typedef struct {
    Location at;
    const char *text;
} Remark;

typedef LIST(Remark) Remarks;

/* The user's mistake: prints `file:line:column: error:`, the line and a caret, and exits 2. */
_Noreturn void fail_at(Location at, const char *format, ...) PRINTF_LIKE(2);
/* What may be the user's mistake, in the same form. */
void warn_at(Location at, const char *message);

/* While a trap is set, nothing is printed, and fail_at jumps to it with the message. */
typedef struct {
    jmp_buf jump;
    Location at;
    const char *message;
} FailureTrap;

/* Returns the trap that was set before. NULL clears it. */
FailureTrap *failure_trap_set(FailureTrap *trap);

#endif
