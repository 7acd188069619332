/* Converts between numbers and text exactly as ECMAScript does, using printf and strtod for the
 * arithmetic. A number prints with the fewest digits that read back as the same double, which are
 * found by trying each precision in turn. When reading, the end of the number is found by
 * ECMAScript's grammar, and only that span goes to strtod. */
#include "script/number.h"

#include "script/unicode.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char DIGITS[] = "0123456789";
static const char ZEROS[] = "000000000000000000000";
static const double TWO_TO_THE_32 = 4294967296.0;

/* digits * 10^exponent */
typedef struct {
    uint64_t digits;
    int exponent;
} Decimal;

static Decimal decimal_nearest(double number, int precision) {
    char spelling[40];
    (void)snprintf(spelling, sizeof spelling, "%.*e", precision - 1, number);
    Decimal decimal = {0};
    const char *at = spelling;
    for (; *at != 'e'; at++)
        if (*at != '.')
            decimal.digits = decimal.digits * 10 + (uint64_t)(*at - '0');
    decimal.exponent = (int)strtol(at + 1, NULL, 10) - (precision - 1);
    return decimal;
}

static double decimal_value(Decimal decimal) {
    char spelling[40];
    (void)snprintf(spelling, sizeof spelling, "%" PRIu64 "e%d", decimal.digits, decimal.exponent);
    return strtod(spelling, NULL);
}

static Decimal decimal_shortest(double number) {
    for (int precision = 1; precision < DBL_DECIMAL_DIG; precision++) {
        Decimal decimal = decimal_nearest(number, precision);
        if (decimal_value(decimal) == number)
            return decimal;
        /* At a power of two, the doubles above are twice as far apart as those below. So the next
         * decimal up may read back correctly when the nearest one does not. */
        decimal.digits++;
        if (decimal_value(decimal) == number)
            return decimal;
    }
    return decimal_nearest(number, DBL_DECIMAL_DIG);
}

static const char *decimal_to_string(Decimal decimal) {
    const char *digits = string_format("%" PRIu64, decimal.digits);
    int count = (int)strlen(digits);
    int point = count + decimal.exponent;
    if (point > 21 || point <= -6)
        return string_format("%c%s%se%+d", digits[0], count > 1 ? "." : "", digits + 1, point - 1);
    if (point >= count)
        return string_format("%s%.*s", digits, point - count, ZEROS);
    if (point > 0)
        return string_format("%.*s.%s", point, digits, digits + point);
    return string_format("0.%.*s%s", -point, ZEROS, digits);
}

const char *number_to_string(double number) {
    if (isnan(number))
        return "NaN";
    double size = fabs(number);
    const char *sign = number < 0 ? "-" : "";
    if (size <= NUMBER_MAX_SAFE && size == floor(size))
        return string_format("%" PRId64, (int64_t)number);
    const char *digits = isinf(size) ? "Infinity" : decimal_to_string(decimal_shortest(size));
    return string_format("%s%s", sign, digits);
}

const char *number_to_fixed(double number, int decimals) {
    double size = fabs(number);
    if (!(size < 1e21))
        return number_to_string(number);
    /* printf rounds a tie to the even digit, and ECMAScript rounds it away from zero. */
    bool is_tie = fmod(ldexp(size, decimals + 1), 2) == 1;
    const char *sign = number < 0 ? "-" : "";
    if (!is_tie)
        return string_format("%s%.*f", sign, decimals, size);
    if (decimals == 0)
        return string_format("%s%.0f", sign, ceil(size));
    /* A tie with decimals ends in 25 or 75, so rounding it up never carries to another digit. */
    const char *exact = string_format("%s%.*f", sign, decimals + 1, size);
    int kept = (int)strlen(exact) - 2;
    return string_format("%.*s%c", kept, exact, exact[kept] + 1);
}

const char *number_to_radix(double integer, int radix) {
    char spelling[DBL_MANT_DIG + 1] = {0};
    char *start = spelling + DBL_MANT_DIG;
    uint64_t rest = (uint64_t)fabs(integer);
    do {
        *--start = "0123456789abcdefghijklmnopqrstuvwxyz"[rest % (uint64_t)radix];
        rest /= (uint64_t)radix;
    } while (rest);
    return string_format("%s%s", integer < 0 ? "-" : "", start);
}

uint32_t number_to_uint32(double number) {
    return isfinite(number) ? (uint32_t)(int64_t)fmod(number, TWO_TO_THE_32) : 0;
}

int32_t number_to_int32(double number) {
    return (int32_t)number_to_uint32(number);
}

/* Converts the text up to `end`. Given more, strtod would accept forms that only C has, such as
 * `inf` and hexadecimal fractions. */
static double span_take(const char **text, const char *end) {
    if (end == *text)
        return NAN;
    double number = strtod(string_slice(*text, (size_t)(end - *text)), NULL);
    *text = end;
    return number;
}

static double decimal_scan(const char **text) {
    const char *end = *text + strspn(*text, DIGITS);
    if (*end == '.' && (end > *text || unicode_is_digit(unicode_peek(end + 1))))
        end += 1 + strspn(end + 1, DIGITS);
    if (end > *text && (*end == 'e' || *end == 'E')) {
        const char *exponent = end + 1 + (end[1] == '+' || end[1] == '-');
        if (unicode_is_digit(unicode_peek(exponent)))
            end = exponent + strspn(exponent, DIGITS);
    }
    return span_take(text, end);
}

double number_scan_digits(const char **text, int radix) {
    if (radix == 10)
        return span_take(text, *text + strspn(*text, DIGITS));
    const char *start = *text;
    uint64_t leading = 0;
    double scale = 1;
    for (int digit; (digit = unicode_digit_value(unicode_peek(*text))) < radix; ++*text) {
        if (leading <= UINT64_MAX >> 6) {
            leading = leading * (uint64_t)radix + (uint64_t)digit;
        } else {
            leading |= digit != 0; /* a sticky bit, so that the result rounds correctly */
            scale *= radix;
        }
    }
    return *text == start ? NAN : (double)leading * scale;
}

static int prefix_radix(const char *text) {
    switch (text[0] == '0' ? text[1] | ('a' - 'A') : 0) {
    case 'x': return 16;
    case 'o': return 8;
    case 'b': return 2;
    default: return 0;
    }
}

double number_scan_literal(const char **text) {
    int radix = prefix_radix(*text);
    if (!radix || unicode_digit_value(unicode_peek(*text + 2)) >= radix)
        return decimal_scan(text);
    *text += 2;
    return number_scan_digits(text, radix);
}

double number_scan_float(const char **text) {
    double sign = **text == '-' ? -1 : 1;
    const char *end = *text + (**text == '-' || **text == '+');
    double size = INFINITY;
    if (string_starts(end, "Infinity"))
        end += strlen("Infinity");
    else
        size = decimal_scan(&end);
    if (!isnan(size))
        *text = end;
    return sign * size;
}

double number_from_string(const char *text) {
    text = unicode_skip_spaces(text);
    if (!*text)
        return 0;
    double number = prefix_radix(text) ? number_scan_literal(&text) : number_scan_float(&text);
    return *unicode_skip_spaces(text) ? NAN : number;
}
