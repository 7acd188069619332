/* What makes a finding the same one in another run of the same charts. */
#ifndef CONVERT_IDENTITY_H
#define CONVERT_IDENTITY_H

#include "convert/run.h"

/* One text for each finding, in order, and no two are equal. */
Names identities_of(const Run *run);

/* The text with `N` for each line number, and for each column that follows one. */
const char *identity_without_lines(const char *text);

#endif
