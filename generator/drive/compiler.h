/* From a checker's source to its executable, by way of the cache. */
#ifndef DRIVE_COMPILER_H
#define DRIVE_COMPILER_H

#include "drive/toolchain.h"

/* Returns an open descriptor of the executable, and leaves no temporary file. Exits 3 on failure.
 * `home` is the folder that home_find gives. */
int checker_compile(const CSource *source, Purpose purpose, const char *home);

#endif
