/* The `standard` setting, for the forms that show only once attributes have been evaluated. */
#ifndef DATA_NONSTANDARD_H
#define DATA_NONSTANDARD_H

#include "data/scope.h"

/* Warns of a form that the Recommendation forbids or leaves to the platform, if the setting asks
 * for that. The hint may be NULL. */
void nonstandard_warn(const Scope *scope, Location at, const char *message, const char *hint);

#endif
