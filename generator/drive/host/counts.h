/* The compiler calls its hook for coverage in each basic block, and the glue counts those calls. */
#ifndef DRIVE_HOST_COUNTS_H
#define DRIVE_HOST_COUNTS_H

#include "base/text.h"

/* The same assembly code, in which every loop is counted, and as cheaply as it can be. */
Text counts_complete(const Text *assembly);

#endif
