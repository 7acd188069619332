/* Running a checker as a child, for when there is more to do after it. */
#ifndef DRIVE_SUPERVISE_H
#define DRIVE_SUPERVISE_H

#include "base/text.h"

typedef struct {
    int status;
    Text json; /* its report; empty only with LURCH_EXIT_FOR_LANES */
    double seconds;
} Ending;

/* Passes SIGINT and SIGTERM on, since an interrupted checker still reports what it had. A `silent`
 * one prints no text. Ends the command if the checker fails. */
Ending checker_supervise(int checker, Names arguments, bool silent);

#endif
