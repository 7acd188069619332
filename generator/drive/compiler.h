/* From a checker's source to an executable or a shared object, by way of the cache: which C
 * compiler makes it, and with which flags.
 *
 * Each function returns an open descriptor, and leaves no temporary file. It exits 3 on failure,
 * unless it says otherwise. `home` is the folder that home_find gives. */
#ifndef DRIVE_COMPILER_H
#define DRIVE_COMPILER_H

#include "drive/digest.h"
#include "emit/c_checker.h"

typedef enum {
    PURPOSE_SEARCH_HERE,     /* the user waits for it; it may use the instructions of this CPU */
    PURPOSE_HEAD_START,      /* likewise, and it is replaced if the search goes on */
    PURPOSE_BESIDE_SEARCH,   /* it is for this CPU too, and nobody waits for it */
    PURPOSE_SLICE,           /* likewise, but the user waits for it */
    PURPOSE_SEARCH_ANYWHERE, /* may be copied to another machine */
    PURPOSE_SEARCH_RANKS,    /* likewise, and runs under MPI */
    PURPOSE_REPLAY           /* runs a few steps, so only the time to compile it matters */
} Purpose;

/* It is a shared object for PURPOSE_HEAD_START, PURPOSE_BESIDE_SEARCH and PURPOSE_SLICE. */
int checker_compile(const CSource *source, Purpose purpose, const char *home);
/* The same if the cache has it, and else -1. */
int checker_cached(const CSource *source, Purpose purpose, const char *home);
/* A shared object from TinyCC, or -1 if there is no TinyCC or it fails. */
int checker_compile_quickly(const CSource *source, const char *home);

/* The command of the optimising compiler. */
Names compiler_choose(void);
/* Adds the words of a command, and what tells whether its programs have been replaced. */
void command_digest(Digest *digest, Names command);
/* Adds the runtime's headers, and perhaps its library. */
void runtime_digest(Digest *digest, const char *home, bool with_library);

/* Whether there is one other than TinyCC. */
bool compiler_exists(void);
/* Whether the user has chosen the compiler or its flags. Its code may then need a runtime that the
 * loader lacks, as a sanitizer's does. */
bool compiler_is_own(void);

#endif
