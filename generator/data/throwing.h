/* An operation that lurch cannot compute may throw, even if nothing uses its value. The search
 * takes it not to, so the report lists it as skipped, and the result is not exact. Where a script
 * has a `catch` for the error, it is guessed instead. */
#ifndef DATA_THROWING_H
#define DATA_THROWING_H

#include "data/scope.h"

void throwing_note(const Scope *scope, const Node *node);
/* Only the guess, for code that is listed as skipped anyway. */
void throwing_guess(const Scope *scope, const Node *node);

/* Each of these takes an operation whose result is unknown, and notes it unless it is one that
 * never throws: reading a member of an unknown value, calling a method of one, calling one of
 * ECMAScript's own functions, and code that lurch does not understand. */
void throwing_note_member(const Scope *scope, const Node *member);
void throwing_note_method(const Scope *scope, const Node *call);
void throwing_note_standard(const Scope *scope, const Node *call, const char *name,
                            Values arguments);
void throwing_note_opaque(const Scope *scope, const Node *opaque);

/* Whether strings have this method, and it accepts any primitive arguments. */
bool string_method_is_total(const char *name);

/* Lists what was noted, apart from lines on which something else is guessed or skipped. */
void throwing_describe(void);

#endif
