#include "read/spelling.h"

#include <string.h>

static int letter_at(const char *word, size_t at) {
    int letter = (unsigned char)word[at];
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static const char *separators_skip(const char *word) {
    while (*word == '-' || *word == '_')
        word++;
    return word;
}

bool spelling_alike(const char *a, const char *b) {
    for (;; a++, b++) {
        a = separators_skip(a);
        b = separators_skip(b);
        if (letter_at(a, 0) != letter_at(b, 0))
            return false;
        if (!*a)
            return true;
    }
}

/* Whether at most so many edits turn `a` into `b`. An edit inserts, deletes or replaces a letter,
 * or swaps two neighbours. No more than two are ever allowed, so trying each is cheap. */
static bool within_edits(const char *a, const char *b, int edits) {
    for (; *a && letter_at(a, 0) == letter_at(b, 0); a++)
        b++;
    if (!*a || !*b)
        return strlen(a) + strlen(b) <= (size_t)edits;
    if (edits == 0)
        return false;
    bool swapped = letter_at(a, 0) == letter_at(b, 1) && letter_at(a, 1) == letter_at(b, 0);
    return within_edits(a + 1, b, edits - 1) || within_edits(a, b + 1, edits - 1) ||
           within_edits(a + 1, b + 1, edits - 1) ||
           (swapped && within_edits(a + 2, b + 2, edits - 1));
}

const char *spelling_nearest(const char *word, Names candidates) {
    size_t length = strlen(word);
    int most = (length >= 3) + (length >= 8);
    for (int edits = 0; edits <= most; edits++)
        EACH (candidate, candidates)
            if (spelling_alike(word, candidate) || within_edits(word, candidate, edits))
                return candidate;
    return NULL;
}

const char *spelling_hint(const char *word, Names candidates) {
    const char *nearest = spelling_nearest(word, candidates);
    return nearest ? string_format("; did you mean '%s'?", nearest) : "";
}
