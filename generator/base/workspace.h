/* Temporary files and child processes. Neither outlives the command, however it ends. */
#ifndef BASE_WORKSPACE_H
#define BASE_WORKSPACE_H

#include "base/text.h"

#include <sys/types.h>

/* Installs handlers, so that a fatal signal clears the workspace and then ends the command with
 * status 128 + its number. */
void workspace_catch_signals(void);

/* A path in a private folder, which is made on first use. */
const char *workspace_path(const char *name);
/* Adds a file outside that folder to those that are removed when the workspace is cleared. */
void workspace_adopt(const char *path);
/* Removes every temporary file. While there are any, a signal is held back until this call, so make
 * it as soon as they are not needed. */
void workspace_clear(void);

/* Waits for a child that leads a process group, and returns its wait status. A signal that arrives
 * meanwhile kills the whole group. Call workspace_path or workspace_adopt first. */
int workspace_await(pid_t child);

#endif
