/* The events that a <final> brings about. */
#ifndef LOWER_DONE_H
#define LOWER_DONE_H

#include "lower/site.h"

/* Each takes the site of the <final>. */
void done_states_raise(Code *code, const Site *site);
void done_invoke_send(Code *code, const Site *site);

#endif
