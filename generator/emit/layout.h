/* Indentation and comments, which are alike in every target language. */
#ifndef EMIT_LAYOUT_H
#define EMIT_LAYOUT_H

#include "base/diagnostic.h"

/* The white space for a depth of nesting. */
const char *indentation(int depth);
/* "line 12: TEXT", cut to fit a comment. It is the user's text, and not yet encoded. */
const char *comment_make(Location at, const char *text);

#endif
