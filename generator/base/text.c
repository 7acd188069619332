#include "base/text.h"

#include <stdio.h>
#include <string.h>

enum { SPARE_BYTES = 32, SHORT_STRING = 256 };

static const char WHITE_SPACE[] = " \t\r\n";

void text_reserve(Text *text, size_t more) {
    if (text->length + more < text->capacity)
        return;
    text->capacity = 2 * text->length + more + more / 8 + SPARE_BYTES;
    char *grown = NEW_ARRAY(char, text->capacity);
    text->bytes = text->length ? memcpy(grown, text->bytes, text->length) : grown;
}

void text_append(Text *text, const char *bytes, size_t length) {
    if (text->length + length >= text->capacity)
        text_reserve(text, length);
    memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

void text_add(Text *text, const char *string) {
    text_append(text, string, strlen(string));
}

void text_add_number(Text *text, int64_t number) {
    char digits[sizeof "-9223372036854775808"], *end = digits + sizeof digits, *first = end;
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    do
        *--first = (char)('0' + rest % 10);
    while (rest /= 10);
    if (number < 0)
        *--first = '-';
    text_append(text, first, (size_t)(end - first));
}

static void library_print(Text *text, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    size_t room = text->capacity - text->length;
    size_t length = (size_t)vsnprintf(text->bytes + text->length, room, format, again);
    va_end(again);
    if (length >= room) {
        text_reserve(text, length);
        (void)vsnprintf(text->bytes + text->length, length + 1, format, arguments);
    }
    text->length += length;
}

/* vsnprintf is slow to start, and would take a third of the generator's time. So the commonest
 * conversions are done here, and it gets the format only from the first other one on. */
void text_vprint(Text *text, const char *format, va_list arguments) {
    for (;; format += 2) {
        const char *plain = format;
        while (*format && *format != '%')
            format++;
        text_append(text, plain, (size_t)(format - plain));
        if (!*format)
            return;
        if (format[1] == 's') {
            const char *string = va_arg(arguments, const char *);
            text_add(text, string ? string : "(null)");
        } else if (format[1] == 'd') {
            text_add_number(text, va_arg(arguments, int));
        } else if (format[1] == 'l' && format[2] == 'd') {
            text_add_number(text, va_arg(arguments, long));
            format++;
        } else if (format[1] == 'c') {
            text_append(text, &(char){(char)va_arg(arguments, int)}, 1);
        } else {
            library_print(text, format, arguments);
            return;
        }
    }
}

void text_print(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vprint(text, format, arguments);
    va_end(arguments);
}

const char *text_string(const Text *text) {
    return text->bytes ? text->bytes : "";
}

const char *string_vformat(const char *format, va_list arguments) {
    char room[SHORT_STRING];
    Text text = {room, 0, sizeof room};
    text_vprint(&text, format, arguments);
    return string_slice(text.bytes, text.length);
}

const char *string_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *string = string_vformat(format, arguments);
    va_end(arguments);
    return string;
}

const char *string_slice(const char *bytes, size_t length) {
    return memcpy(NEW_ARRAY(char, length + 1), bytes, length);
}

const char *string_copy(const char *string) {
    return string ? string_slice(string, strlen(string)) : NULL;
}

bool string_starts(const char *string, const char *prefix) {
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool string_among(const char *string, const char *words) {
    if (!string || !*string)
        return false;
    for (const char *word = words; (word = strchr(word, *string)); word++) {
        if (word > words && word[-1] != ' ')
            continue;
        size_t same = 0;
        while (string[same] && string[same] != ' ' && string[same] == word[same])
            same++;
        if (!string[same] && (word[same] == ' ' || !word[same]))
            return true;
    }
    return false;
}

static bool is_white(char byte) {
    return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
}

const char *string_squeeze(const char *string) {
    if (!string)
        return "";
    char *squeezed = NEW_ARRAY(char, strlen(string) + 1), *end = squeezed;
    for (; *string; string++) {
        if (is_white(*string))
            continue;
        if (end > squeezed && is_white(string[-1]))
            *end++ = ' ';
        *end++ = *string;
    }
    return squeezed;
}

const char *string_quote(const char *string) {
    Text text = {0};
    text_append(&text, "\"", 1);
    for (; *string; string++) {
        if (*string == '"' || *string == '\\')
            text_print(&text, "\\%c", *string);
        else if ('\b' <= *string && *string <= '\r' && *string != '\v')
            text_print(&text, "\\%c", "btnvfr"[*string - '\b']);
        else if ((unsigned char)*string < ' ')
            text_print(&text, "\\u%04x", *string);
        else
            text_append(&text, string, 1);
    }
    text_append(&text, "\"", 1);
    return text.bytes;
}

Names string_words(const char *string) {
    Names words = {0};
    while (string && *(string += strspn(string, WHITE_SPACE))) {
        size_t length = strcspn(string, WHITE_SPACE);
        PUSH(words, string_slice(string, length));
        string += length;
    }
    return words;
}

uint64_t string_hash(const char *string) {
    uint64_t hash = 0xcbf29ce484222325;
    for (; *string; string++)
        hash = (hash ^ (unsigned char)*string) * 0x100000001b3;
    return hash;
}

bool names_contain(Names names, const char *name) {
    EACH (other, names)
        if (string_equal(other, name))
            return true;
    return false;
}

bool names_add(Names *names, const char *name) {
    if (names_contain(*names, name))
        return false;
    PUSH(*names, name);
    return true;
}

const char *names_join(Names names, const char *separator) {
    Text text = {0};
    EACH (name, names)
        text_print(&text, "%s%s", name_at ? separator : "", name);
    return text_string(&text);
}
