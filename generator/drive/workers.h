/* Tasks that run side by side, each in a process of its own. */
#ifndef DRIVE_WORKERS_H
#define DRIVE_WORKERS_H

#include "base/text.h"

/* What a task wrote, and its exit status. One that was killed has STATUS_TOOL_FAILED. */
typedef struct {
    Text output, errors, result;
    int status;
} Work;

typedef struct {
    int count;
    /* Runs in the new process. `result` is a descriptor to write to. */
    void (*work)(void *context, int number, int result);
    /* Is called for every task, in the order of their numbers. */
    void (*done)(void *context, int number, const Work *work);
    void *context;
} Tasks;

/* Runs up to `jobs` at a time. SIGINT and SIGTERM are passed on, and then no more tasks start:
 * those that are left are done at once, as if they had been interrupted. */
void workers_run(Tasks tasks, int jobs);

#endif
