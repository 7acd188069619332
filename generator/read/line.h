/* A cursor on one line of a settings file or a trace. It never rests on white space. */
#ifndef READ_LINE_H
#define READ_LINE_H

#include "base/diagnostic.h"

#include <stdint.h>

typedef struct {
    const char *next;
    Location at; /* of `next` */
} Line;

Line line_start(const char *text, Location at);
/* Moves on to `next`, and past any white space there. */
void line_move(Line *line, const char *next);
/* Takes `text` if it comes next. */
bool line_accept(Line *line, const char *text);

/* Each of these takes something, or fails with "expected `what`". */
const char *line_until(Line *line, const char *stops, const char *what);
/* A run without white space, or a string in quotes, which it returns without them. */
const char *line_word(Line *line, const char *what);
int64_t line_integer(Line *line, const char *what);

/* The word, in quotes if line_word, or a trace's `+`, `@` and `#`, would otherwise misread it. */
const char *line_word_spell(const char *word);

_Noreturn void line_fail(const Line *line, const char *what);
/* Fails if anything is left. */
void line_finish(const Line *line);

#endif
