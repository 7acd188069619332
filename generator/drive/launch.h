/* What becomes of a compiled checker, which `checker` is an open descriptor of. */
#ifndef DRIVE_LAUNCH_H
#define DRIVE_LAUNCH_H

#include "base/text.h"

/* The checker takes this process over, with its signals and its exit status. */
_Noreturn void checker_launch(int checker, Names arguments);
_Noreturn void checker_launch_script(int checker, Names arguments, const Text *script);

void checker_save(int checker, const char *path);

typedef struct {
    int status;
    Text json; /* its report; empty only with LURCH_EXIT_FOR_LANES */
    double seconds;
} Ending;

/* Runs it as a child, for when there is more to do after it. Passes SIGINT and SIGTERM on, since an
 * interrupted checker still reports what it had. A `silent` one prints no text. Ends the command if
 * the checker fails. */
Ending checker_supervise(int checker, Names arguments, bool silent);

#endif
