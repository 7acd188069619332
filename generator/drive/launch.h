/* What becomes of a compiled checker. */
#ifndef DRIVE_LAUNCH_H
#define DRIVE_LAUNCH_H

#include "base/text.h"

/* Work for a process of its own, which runs beside the checker and compiles code for it. */
typedef struct {
    void (*work)(void *context); /* NULL for none */
    void *context;
} Builder;

/* A whole checker, or else the loader and a model for it. runtime/loader/main.c has the rest. */
typedef struct {
    const char *executable;
    int object; /* an open descriptor, or -1 for a whole checker */
    Builder tiers, slices;
    long switch_after;
} Program;

/* Asks for this signal when the parent process ends, on systems that offer that. */
void die_with_parent(int number);

/* A whole checker, whose file may be gone by now. */
Program program_of_descriptor(int checker);

/* The checker takes this process over, with its signals and its exit status. */
_Noreturn void checker_launch(Program program, Names arguments);
_Noreturn void checker_launch_script(Program program, Names arguments, const Text *script);
/* In a builder: hands a shared object to the checker. */
void builder_send(int object);

/* `checker` is an open descriptor of a whole checker. */
void checker_save(int checker, const char *path);

typedef struct {
    int status;
    Text json; /* its report */
} Ending;

/* Runs it as a child, for when there is more to do after it. Passes SIGINT and SIGTERM on, since an
 * interrupted checker still reports what it had. A `silent` one prints no text. Ends the command if
 * the checker fails. */
Ending checker_supervise(Program program, Names arguments, bool silent);

#endif
