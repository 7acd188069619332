/* Temporary files and child processes. Neither outlives the command, however it ends. */
#ifndef BASE_WORKSPACE_H
#define BASE_WORKSPACE_H

#include "base/text.h"

#include <sys/types.h>

/* From now on a signal ends the command with 128 + its number, once the workspace is cleared. */
void workspace_catch_signals(void);

/* A path in a private folder, which is made on first use. */
const char *workspace_path(const char *name);
/* Removes this file too, if it still exists when the workspace is cleared. */
void workspace_adopt(const char *path);
/* Removes every temporary file. Signals wait for this, so do not put it off. */
void workspace_clear(void);

/* Returns the wait status of a child that leads a process group. A signal meanwhile kills the whole
 * group. The workspace must be in use. */
int workspace_await(pid_t child);

#endif
