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

/* The location reached from `at` by passing over the text from `start` up to `end`. An unknown line
 * or column stays unknown. */
Location location_after(Location at, const char *start, const char *end);

/* Something that the report tells the user about one place. */
typedef struct {
    Location at;
    const char *text;
} Remark;

typedef LIST(Remark) Remarks;

/* The user's mistake: prints `file:line:column: error:`, the line and a caret, and exits 2. */
_Noreturn void fail_at(Location at, const char *format, ...) PRINTF_LIKE(2);
/* Prints a warning in the same form, and returns. */
void warn_at(Location at, const char *message);

/* Catches mistakes, as tests need to. While a trap is set nothing is printed, and fail_at stores
 * its location and message in the trap and then longjmps to it. */
typedef struct {
    jmp_buf jump;
    Location at;
    const char *message;
} FailureTrap;

/* Returns the trap that was set before. NULL clears it. */
FailureTrap *failure_trap_set(FailureTrap *trap);

#endif
