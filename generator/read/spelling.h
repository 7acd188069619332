/* Finding the word that the user meant. */
#ifndef READ_SPELLING_H
#define READ_SPELLING_H

#include "base/text.h"

/* Whether two words differ at most in case, `-` and `_`. */
bool spelling_alike(const char *a, const char *b);
/* The candidate at the least edit distance from `word`, ignoring case. NULL if none is close. */
const char *spelling_nearest(const char *word, Names candidates);
/* "; did you mean 'x'?" for the nearest candidate, or else "". */
const char *spelling_hint(const char *word, Names candidates);

#endif
