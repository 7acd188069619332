#include "emit/c_literal.h"

#include "emit/m4.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

const char *c_real(double value) {
    if (isnan(value))
        return "__builtin_nan(\"\")";
    if (isinf(value))
        return value < 0 ? "-__builtin_inf()" : "__builtin_inf()";
    const char *digits = string_format("%.17g", value);
    return strpbrk(digits, ".e") ? digits : string_format("%s.0", digits);
}

const char *c_bits(uint64_t bits) {
    return string_format("0x%" PRIx64 "u", bits);
}

const char *c_string(const char *user_text) {
    return user_text ? string_format("\"%s\"", m4_encode(user_text)) : "NULL";
}

const char *c_place(Location at) {
    return string_format("{%s, %d}", c_string(at.source ? at.source->path : NULL), at.line);
}

void c_byte_spell(Text *output, unsigned char byte) {
    bool starts_trigraph =
        byte == '?' && output->length && output->bytes[output->length - 1] == '?';
    if (byte == '"' || starts_trigraph)
        text_print(output, "\\%c", byte);
    else if (byte < ' ' || byte > '~' || byte == '\\')
        text_print(output, "\\%03o", byte);
    else
        text_append(output, (const char *)&byte, 1);
}
