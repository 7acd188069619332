/* Which C compiler makes a checker, and with which flags. */
#ifndef DRIVE_TOOLCHAIN_H
#define DRIVE_TOOLCHAIN_H

#include "emit/c_checker.h"

#define TOOLCHAIN_REMEDY "install gcc or clang, or set LURCH_CC to a C compiler"

typedef enum {
    PURPOSE_SEARCH_HERE,     /* may use the instructions that this CPU has */
    PURPOSE_HEAD_START,      /* likewise, and is replaced after a second or so of searching */
    PURPOSE_SEARCH_ANYWHERE, /* may be copied to another machine */
    PURPOSE_SEARCH_RANKS,    /* likewise, and runs under MPI */
    PURPOSE_REPLAY           /* runs a few steps, so only the time to compile it matters */
} Purpose;

/* The command, up to the files that it names. Exits 3 if there is no compiler. */
Names toolchain_command(const CSource *source, Purpose purpose);

#endif
