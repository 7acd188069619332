/* The identities of a run's findings. runtime/lurch_identity.h says what one is. */
#ifndef CONVERT_IDENTITY_H
#define CONVERT_IDENTITY_H

#include "convert/run.h"

/* One text for each finding, and then one for each that is accepted. No two are equal. */
Names identities_of(const Run *run);

/* The text with `N` for each line number, and for each column that follows one. */
const char *identity_without_lines(const char *text);

#endif
