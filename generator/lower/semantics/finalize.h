/* <finalize>, which updates the parent's data from each event that its child sends. */
#ifndef LOWER_SEMANTICS_FINALIZE_H
#define LOWER_SEMANTICS_FINALIZE_H

#include "lower/events/event.h"

/* Runs it for the current event, which is this one, if the invoking state is still active. */
void finalize_run(Code *code, const Invocation *invocation, const Event *event);
/* For a service of the host. Its results are plain inputs, so lurch cannot tell when <finalize>
 * would run, and what that assigns becomes unknown. */
void finalize_skip(const Scope *scope, const Invoke *invoke);

#endif
