#include "base/diagnostic.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* How much of a long line is shown, in characters on each side of the caret. */
enum { CONTEXT = 70 };

static FailureTrap *current_trap;

FailureTrap *failure_trap_set(FailureTrap *trap) {
    FailureTrap *previous = current_trap;
    current_trap = trap;
    return previous;
}

Location location_after(Location at, const char *start, const char *end) {
    for (; start < end; start++) {
        if (*start == '\n' && at.line)
            at = (Location){at.source, at.line + 1, 1};
        else if (at.column && !byte_continues_character(*start))
            at.column++;
    }
    return at;
}

static const char *line_find(const char *text, int line) {
    for (; text && line > 1; line--) {
        text = strchr(text, '\n');
        text = text ? text + 1 : NULL;
    }
    return text;
}

static bool ends_line(char byte) {
    return byte == '\0' || byte == '\n' || byte == '\r';
}

static const char *characters_skip(const char *text, int count) {
    for (; count > 0 && !ends_line(*text); count--)
        do
            text++;
        while (byte_continues_character(*text));
    return text;
}

static void excerpt_print(const char *line, int column) {
    int hidden = column > CONTEXT ? column - CONTEXT : 0;
    const char *start = characters_skip(line, hidden);
    const char *end = characters_skip(start, 2 * CONTEXT);
    (void)fputs("  ", stderr);
    for (const char *byte = start; byte < end; byte++)
        (void)fputc((unsigned char)*byte < ' ' ? ' ' : *byte, stderr);
    (void)fprintf(stderr, "\n  %*s\n", column - hidden, "^");
}

static void message_print(Location at, const char *level, const char *message) {
    int column = at.column ? at.column : 1;
    (void)fputs(at.source ? at.source->path : "lurch", stderr);
    if (at.line)
        (void)fprintf(stderr, ":%d:%d", at.line, column);
    (void)fprintf(stderr, ": %s: %s\n", level, message);
    const char *line = at.source && at.line ? line_find(at.source->text, at.line) : NULL;
    if (line)
        excerpt_print(line, column);
}

void warn_at(Location at, const char *message) {
    if (!current_trap)
        message_print(at, "warning", message);
}

_Noreturn void fail_at(Location at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = string_vformat(format, arguments);
    va_end(arguments);
    if (current_trap) {
        current_trap->at = at;
        current_trap->message = message;
        longjmp(current_trap->jump, 1);
    }
    message_print(at, "error", message);
    exit(STATUS_BAD_INPUT);
}
