/* Running the tools that lurch needs, and saying why one failed. */
#ifndef BASE_CHILD_H
#define BASE_CHILD_H

#include "base/text.h"

typedef struct {
    int start_error;    /* an errno, or 0 if it started */
    int signal, status; /* that killed it, or else that it exited with */
    const char *errors; /* its standard error */
} Outcome;

/* Runs a program without a shell and waits for it. Its standard output goes to the file `output`,
 * or with NULL to where its errors go. */
Outcome child_run(Names command, const char *output);
/* Returns if the program succeeded. Otherwise says why not in our own words, and exits 3. `what`
 * is as in "the C compiler", and `remedy` is for when it cannot be started. */
void outcome_require(Outcome outcome, const char *what, const char *program, const char *remedy);

#endif
