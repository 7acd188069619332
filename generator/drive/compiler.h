/* From a checker's source to its executable, by way of the cache: which C compiler
 * makes it, and with which flags. */
#ifndef DRIVE_COMPILER_H
#define DRIVE_COMPILER_H

#include "emit/c_checker.h"

typedef enum {
    PURPOSE_SEARCH_HERE,     /* may use the instructions that this CPU has */
    PURPOSE_HEAD_START,      /* likewise, and is replaced after a second or so of searching */
    PURPOSE_SEARCH_ANYWHERE, /* may be copied to another machine */
    PURPOSE_SEARCH_RANKS,    /* likewise, and runs under MPI */
    PURPOSE_REPLAY           /* runs a few steps, so only the time to compile it matters */
} Purpose;

/* Returns an open descriptor of the executable, and leaves no temporary file. Exits 3 on failure.
 * `home` is the folder that home_find gives. */
int checker_compile(const CSource *source, Purpose purpose, const char *home);

#endif
