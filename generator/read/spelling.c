#include "read/spelling.h"

#include <ctype.h>
#include <string.h>

static int letter_at(const char *word, size_t at) {
    return tolower((unsigned char)word[at]);
}

bool spelling_alike(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, "-_");
        b += strspn(b, "-_");
        if (letter_at(a, 0) != letter_at(b, 0))
            return false;
        if (!*a)
            return true;
    }
}

/* A slip adds, drops or changes a letter, or swaps two. */
static bool within_slips(const char *a, const char *b, int slips) {
    for (; *a && letter_at(a, 0) == letter_at(b, 0); a++)
        b++;
    if (!*a || !*b)
        return strlen(a) + strlen(b) <= (size_t)slips;
    if (slips == 0)
        return false;
    bool swapped = letter_at(a, 0) == letter_at(b, 1) && letter_at(a, 1) == letter_at(b, 0);
    return within_slips(a + 1, b, slips - 1) || within_slips(a, b + 1, slips - 1) ||
           within_slips(a + 1, b + 1, slips - 1) ||
           (swapped && within_slips(a + 2, b + 2, slips - 1));
}

const char *spelling_nearest(const char *word, Names candidates) {
    size_t length = strlen(word);
    int most = (length >= 3) + (length >= 8);
    for (int slips = 0; slips <= most; slips++)
        EACH (candidate, candidates)
            if (spelling_alike(word, candidate) || within_slips(word, candidate, slips))
                return candidate;
    return NULL;
}

const char *spelling_hint(const char *word, Names candidates) {
    const char *nearest = spelling_nearest(word, candidates);
    return nearest ? string_format("; did you mean '%s'?", nearest) : "";
}
