/* Running the tools that lurch needs, and saying why one failed. */
#ifndef BASE_CHILD_H
#define BASE_CHILD_H

#include "base/text.h"

typedef struct {
    int start_error;    /* an errno, or 0 if it started */
    int signal;         /* the signal that killed it, or 0 */
    int status;         /* its exit status, if it was not killed */
    const char *errors; /* its standard error */
} Outcome;

/* Runs a program without a shell and waits for it. Its standard output goes to the file `output`,
 * or, if that is NULL, is collected with its standard error. */
Outcome child_run(Names command, const char *output);
/* Returns if the program succeeded, and otherwise explains the failure and exits 3. `what`
 * describes the program, as in "the C compiler". `remedy` is the advice to give if it could not be
 * started. */
void outcome_require(Outcome outcome, const char *what, const char *program, const char *remedy);

#endif
