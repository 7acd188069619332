/* Takes a path that was found in a slice, and looks for a run of the whole model that does the
 * same. */
#ifndef RUNTIME_FOLLOW_H
#define RUNTIME_FOLLOW_H

#include "findings/findings.h"

/* True if the `whole` trial shows a path that breaks its claim or is a witness to it, and then
 * `found` has the cause and the path. */
bool lurch_follow(Trial *whole, Trial *slice, Path path, int claim, Finding *found);

#endif
