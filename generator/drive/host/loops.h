/* gcc counts no block that is empty, so `for (;;);` would hang a checker. */
#ifndef DRIVE_HOST_LOOPS_H
#define DRIVE_HOST_LOOPS_H

#include "base/text.h"

/* The same assembly code, with the hook for coverage called in each loop that does nothing. */
Text empty_loops_count(const Text *assembly);

#endif
