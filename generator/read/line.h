/* A cursor on one line of a settings file or a trace. It skips white space after each move. */
#ifndef READ_LINE_H
#define READ_LINE_H

#include "script/script.h"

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

/* Each of the next three consumes a piece of the line, or fails with "expected `what`". */
const char *line_until(Line *line, const char *stops, const char *what);
/* A run without white space, or a string in quotes, which it returns without them. */
const char *line_word(Line *line, const char *what);
int64_t line_integer(Line *line, const char *what);
/* Takes an expression that ends just before `end`. */
Node *line_expression(Line *line, const char *end);

/* Where the sign or the word next stands outside all strings and brackets, or NULL. A word counts
 * only if it follows an operand, where no variable of that name could stand. */
const char *line_find(const Line *line, const char *sign);

/* Spells a word so that it reads back: in quotes if it holds white space, or starts with a quote or
 * with one of `+`, `@` and `#`, which are special in a trace. */
const char *line_word_spell(const char *word);

_Noreturn void line_fail(const Line *line, const char *what);
/* Fails if anything is left. */
void line_finish(const Line *line);

#endif
