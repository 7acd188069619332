/* Turns statements into macro calls, one for each line of output, for any target language. The
 * first argument of each is the line's indentation. templates/c_code.m4 lists them. */
#ifndef EMIT_STATEMENTS_H
#define EMIT_STATEMENTS_H

#include "emit/identifiers.h"
#include "model/effects.h"

typedef struct Writer Writer;
struct Writer {
    const Model *model;
    const Identifiers *names;
    const Effects *effects; /* of each procedure */
    Text *calls;
    int labels; /* made so far */

    /* What differs between targets. */
    void *target;
    const char *(*expression)(const Writer *writer, Expr *expr);
    void (*sequence_begin)(const Writer *writer, const char *indent, Code code); /* or NULL */
};

void statements_write(Writer *writer, Code code, int depth);

/* The white space for a depth of nesting. */
const char *indentation(int depth);
/* "line 12: TEXT", cut to fit a comment. It is the user's text, and not yet encoded. */
const char *comment_make(Location at, const char *text);

#endif
