/* Temporary files and child processes. Neither outlives the command, however it ends. */
#ifndef BASE_WORKSPACE_H
#define BASE_WORKSPACE_H

#include "base/text.h"

/* From now on a signal ends the command with 128 + its number, once the workspace is cleared. */
void workspace_catch_signals(void);

/* A path in a private folder, which is made on first use. */
const char *workspace_path(const char *name);
/* Removes this file too, if it still exists when the workspace is cleared. */
void workspace_adopt(const char *path);
/* Removes every temporary file. Signals wait for this, so do not put it off. */
void workspace_clear(void);

typedef struct {
    int start_error;    /* an errno, or 0 if it started */
    int signal, status; /* that killed it, or else that it exited with */
    const char *errors; /* its standard error */
} Outcome;

/* Runs a program without a shell and waits for it. Its standard output goes to the file `output`,
 * or with NULL to where its errors go. */
Outcome workspace_run(Names command, const char *output);
/* Returns if the program succeeded. Otherwise says why not in our own words, and exits 3. `what`
 * is as in "the C compiler", and `remedy` is for when it cannot be started. */
void outcome_require(Outcome outcome, const char *what, const char *program, const char *remedy);

#endif
