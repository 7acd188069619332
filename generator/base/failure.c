#include "base/failure.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void message_print(const char *level, const char *format, va_list arguments) {
    (void)fprintf(stderr, "lurch: %s: ", level);
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
}

void warn_tool(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    message_print("warning", format, arguments);
    va_end(arguments);
}

_Noreturn void fail_tool(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    message_print("error", format, arguments);
    va_end(arguments);
    exit(STATUS_TOOL_FAILED);
}

_Noreturn void fail_signalled(int number) {
    const char *message = number == SIGPIPE  ? "lurch: error: the output's pipe is closed\n"
                          : number == SIGINT ? "lurch: interrupted\n"
                                             : "lurch: stopped by a signal\n";
    (void)!write(STDERR_FILENO, message, strlen(message));
    _exit(STATUS_SIGNALLED + number);
}

_Noreturn void fail_internal(const char *file, int line, const char *condition) {
    fail_tool("internal error at %s:%d (%s); please report it with the chart", file, line,
              condition);
}
