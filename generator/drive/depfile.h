/* The files that a checker was made from, as a rule for Make, Ninja or CMake. */
#ifndef DRIVE_DEPFILE_H
#define DRIVE_DEPFILE_H

#include "base/text.h"

/* A rule in the form that `cc -MD -MP` writes. With `for_gnu_make` the target also depends on each
 * of `absent` once that exists. Fails on a name that no rule can hold. */
Text depfile_text(const char *target, Names read, Names absent, bool for_gnu_make);

#endif
