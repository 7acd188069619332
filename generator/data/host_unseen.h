/* Code that lurch cannot follow, where it may change the data of the user's C. */
#ifndef DATA_HOST_UNSEEN_H
#define DATA_HOST_UNSEEN_H

#include "data/scope.h"

/* Such code mentions a name that the chart does not declare, and may have `assigned` to it. */
void host_unseen_mention(const char *name, Location at, bool assigned);
/* An action makes a call that lurch skips. */
void host_unseen_call(const Scope *scope, const Node *call);

#endif
