/* Running the compiler and its helpers on the user's C, by way of the cache. */
#ifndef DRIVE_HOST_TOOL_H
#define DRIVE_HOST_TOOL_H

#include "base/child.h"
#include "drive/digest.h"

/* Splits --cflags into words as a shell would, by quotes and backslashes. It expands nothing. */
Names flags_split(const char *flags);
/* A copy of the command, with these words after it. */
Names command_with(Names command, const char *words);

/* Writes a temporary file, and returns its path. */
const char *tool_input(const char *name, const Text *content);
/* Runs the command, which ends in `-o` or else prints its product. Unless it ran and gave a status,
 * this exits 3. `product` is set if the status is 0. */
Outcome tool_run(Names command, Text *product);
/* Shows what the compiler said as the user's mistake, and exits 2. */
_Noreturn void tool_blame(Outcome outcome, const char *what);

/* False if the cache has nothing under the key. */
bool product_recall(Digest key, Text *product);
void product_keep(Digest key, const Text *product);

#endif
