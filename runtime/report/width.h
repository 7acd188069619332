/* Fits the text of a report to the width of a screen. The width is fixed, so that a log is the same
 * wherever it is written. */
#ifndef RUNTIME_WIDTH_H
#define RUNTIME_WIDTH_H

#include "support/support.h"

enum { SCREEN_WIDTH = 120 };

/* As lurch_join, but with fewer than `most` if they need more than `room`. It has at least one. */
const char *lurch_join_within(Strings strings, int most, int room);
/* Prints a line of lists. If it is too wide, it goes on after a comma, in lines that are indented
 * by `indent`. */
void lurch_print_folded(FILE *out, int indent, const char *line);
/* Prints a line of prose. If it is too wide, it goes on after a semicolon, or else after a comma. A
 * setting to add stays whole, so that it can be copied. */
void lurch_print_sentence(FILE *out, const char *line);
/* The text without the first chart's folder in its paths, if that is long. */
const char *lurch_without_folder(const LurchModel *model, const char *text);

#endif
