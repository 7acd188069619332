/* The part of an image that is the same for all users' C: <lurch_host.h>, and stand-ins for the
 * parts of C's library that end the process or print. The user's own definitions override them.
 *
 * The generator includes this after it has defined `entries`, and the tables `lurch_strings` and
 * `events`, which end with a null pointer. It is compiled with no instrumentation. */
#ifndef LURCH_HOST_GLUE_H
#define LURCH_HOST_GLUE_H

#include "lurch_host_link.h"

#include <stdarg.h>
#include <stddef.h>

int strcmp(const char *a, const char *b);
size_t strlen(const char *string);
int snprintf(char *text, size_t size, const char *format, ...);
int vsnprintf(char *text, size_t size, const char *format, va_list arguments);

#define STAND_IN __attribute__((weak, visibility("hidden")))

/* The image is linked with `-z norelro`, so this section is writable but is no static data. */
__attribute__((visibility("default"), section(".data.rel.ro.lurch")))
LurchHostLink lurch_link = {entries, LURCH_MOST_BLOCKS};
static LurchHostLink link __attribute__((alias("lurch_link")));

/* The compiler calls this at the start of each of the user's basic blocks. */
STAND_IN void __sanitizer_cov_trace_pc(void) {
    if (__builtin_expect(--link.blocks_left < 0, 0))
        link.out_of_blocks();
}

/* ---- Values, on their way to the chart. */

static int place_among(const char *const *table, const char *string, LurchHostCut otherwise) {
    for (int place = 0; table[place]; place++)
        if (strcmp(table[place], string) == 0)
            return place;
    link.cut(otherwise);
    return -1;
}

double lurch_from_string(const char *string) {
    return string ? place_among(lurch_strings, string, LURCH_CUT_STRING) : -1;
}

double lurch_from_wide(double number) {
    if (number <= -0x1p53 || number >= 0x1p53)
        link.cut(LURCH_CUT_NUMBER);
    return number;
}

/* An entry: the place of the next event that was sent, or -1. */
double lurch_next_sent(const double *arguments) {
    (void)arguments;
    if (link.sent_taken < link.sent_count)
        return link.sent[link.sent_taken++];
    link.sent_taken = link.sent_count = 0;
    return -1;
}

/* ---- <lurch_host.h>. */

STAND_IN long lurch_any(long low, long high) {
    return link.any(low, high);
}

STAND_IN void lurch_send(const char *event) {
    int place = place_among(events, event, LURCH_CUT_EVENT);
    if (link.sent_count == LURCH_MOST_SENT)
        link.cut(LURCH_CUT_EVENT);
    link.sent[link.sent_count++] = place;
}

/* ---- Ways to fail. */

STAND_IN void __assert_fail(const char *condition, const char *file, unsigned line,
                            const char *function) {
    char what[512];
    (void)function;
    snprintf(what, sizeof what, "assert(%s) fails", condition);
    link.fail(what, file, (int)line);
}

STAND_IN void __stack_chk_fail(void) {
    link.fail("the C overruns an array on its stack", NULL, 0);
}

STAND_IN void abort(void) {
    link.fail("the C calls abort()", NULL, 0);
}

#define EXIT(name)                                                                                 \
    STAND_IN void name(int status) {                                                               \
        char what[64];                                                                             \
        snprintf(what, sizeof what, "the C calls " #name "(%d)", status);                          \
        link.fail(what, NULL, 0);                                                                  \
    }

EXIT(exit)
EXIT(_exit)
EXIT(_Exit)
EXIT(quick_exit)

/* ---- Output. No file can be opened, so a stream is one of these two. */

static const char streams[2];
STAND_IN const void *const stdout = &streams[0];
STAND_IN const void *const stderr = &streams[1];

static int print(const char *bytes, size_t count) {
    if (link.print)
        link.print(bytes, count);
    return (int)count;
}

STAND_IN int vprintf(const char *format, va_list arguments) {
    char text[4096];
    int count = vsnprintf(text, sizeof text, format, arguments);
    print(text, count < 0 ? 0 : count < (int)sizeof text ? (size_t)count : sizeof text - 1);
    return count;
}

STAND_IN int vfprintf(void *stream, const char *format, va_list arguments) {
    (void)stream;
    return vprintf(format, arguments);
}

#define PRINT_FORMATTED                                                                            \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    int count = vprintf(format, arguments);                                                        \
    va_end(arguments);                                                                             \
    return count

STAND_IN int printf(const char *format, ...) {
    PRINT_FORMATTED;
}

STAND_IN int fprintf(void *stream, const char *format, ...) {
    (void)stream;
    PRINT_FORMATTED;
}

STAND_IN size_t fwrite(const void *items, size_t size, size_t count, void *stream) {
    (void)stream;
    print(items, size * count);
    return count;
}

STAND_IN int fputs(const char *string, void *stream) {
    (void)stream;
    return print(string, strlen(string));
}

STAND_IN int puts(const char *string) {
    int count = print(string, strlen(string));
    return count + print("\n", 1);
}

STAND_IN int fputc(int byte, void *stream) {
    (void)stream;
    print(&(char){(char)byte}, 1);
    return (unsigned char)byte;
}

STAND_IN int putc(int byte, void *stream) {
    return fputc(byte, stream);
}

STAND_IN int putchar(int byte) {
    return fputc(byte, NULL);
}

STAND_IN void perror(const char *string) {
    puts(string ? string : "");
}

STAND_IN int fflush(void *stream) {
    (void)stream;
    return 0;
}

#endif
