/* The files that a command writes. */
#ifndef DRIVE_OUTPUT_H
#define DRIVE_OUTPUT_H

#include "base/text.h"

#include <sys/types.h>

#define OUTPUT_WOULD_OVERWRITE "would overwrite the input"

/* Fails if writing `path`, which may be NULL, would overwrite one of the inputs. "-" is
 * standard output as the one, and standard input among the others. */
void output_require_apart(const char *path, Names inputs);

/* Makes the regular file appear whole or not at all. False, with errno, if it does not. */
bool output_replace(const char *path, const Text *content, mode_t mode);
/* The same for any file, where "-" is standard output. Exits 3 on failure. */
void output_write(const char *path, const Text *content, mode_t mode);
void output_print(const char *text);

#endif
