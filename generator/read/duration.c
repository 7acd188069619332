#include "read/duration.h"

#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* A unit is factor * 10^exponent milliseconds. The power of ten is applied to the text of the
 * number, before it is rounded to a double, so that "1.1s" is exactly 1100. */
static const struct {
    const char *names;
    int exponent;
    double factor;
} UNITS[] = {
    {"ms msec msecs millis millisecond milliseconds", 0, 1},
    {"s sec secs second seconds", 3, 1},
    {"m min mins minute minutes", 3, 60},
    {"h hr hour hours", 3, 60 * 60},
    {"d day days", 3, 24 * 60 * 60},
};

static const char DIGITS[] = "0123456789";

/* Returns the digits of the number that starts the text, or NULL if there is none. Its exponent
 * goes to `*exponent`, and the text after it to `*rest`. */
static const char *number_split(const char *text, long *exponent, const char **rest) {
    const char *end = text + (*text == '+');
    size_t digits = strspn(end, DIGITS);
    end += digits;
    if (*end == '.') {
        digits += strspn(end + 1, DIGITS);
        end += 1 + strspn(end + 1, DIGITS);
    }
    *rest = end;
    *exponent = 0;
    if (tolower((unsigned char)*end) == 'e' &&
        isdigit((unsigned char)end[1 + (end[1] == '+' || end[1] == '-')])) {
        char *after;
        *exponent = strtol(end + 1, &after, 10);
        *rest = after;
    }
    bool sane = *exponent > -1000 && *exponent < 1000;
    return digits && sane ? string_slice(text, (size_t)(end - text)) : NULL;
}

static bool is_legal_unit(const char *unit) {
    return strcasecmp(unit, "s") == 0 || strcasecmp(unit, "ms") == 0;
}

static bool duration_scan(const char *text, double *milliseconds, const char **unit) {
    long exponent;
    const char *number = number_split(string_squeeze(text), &exponent, unit);
    const char *word = **unit ? *unit + (**unit == ' ') : "ms";
    for (int i = 0; number && i < COUNT_OF(UNITS); i++) {
        Names names = string_words(UNITS[i].names);
        EACH (name, names) {
            if (strcasecmp(word, name) != 0)
                continue;
            const char *scaled = string_format("%se%ld", number, exponent + UNITS[i].exponent);
            *milliseconds = strtod(scaled, NULL) * UNITS[i].factor;
            return isfinite(*milliseconds);
        }
    }
    return false;
}

bool duration_parse(const char *text, double *milliseconds) {
    const char *unit;
    return duration_scan(text, milliseconds, &unit) && (!*unit || is_legal_unit(unit));
}

bool duration_parse_loosely(const char *text, double *milliseconds, bool *legal) {
    const char *unit;
    bool parsed = duration_scan(text, milliseconds, &unit);
    *legal = parsed && is_legal_unit(unit);
    return parsed;
}
