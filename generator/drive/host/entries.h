/* The C through which a checker reaches the user's: an *entry* for each different use of a name,
 * and the *glue*, which holds the table of entries and runtime/lurch_host_glue.h. */
#ifndef DRIVE_HOST_ENTRIES_H
#define DRIVE_HOST_ENTRIES_H

#include "drive/host/code.h"

/* Writes the entries of each unit to its place in `texts`, and returns the glue. It also gives each
 * site its entry, and takes it to write unless it only reads a variable. */
Text entries_write(const UserCode *code, ModelHost *host, Text *texts);

/* Clears HostSite.writes where the compiler can tell that a function has no effect. */
void entries_find_pure(const UserCode *code, ModelHost *host, const Text *texts);

#endif
