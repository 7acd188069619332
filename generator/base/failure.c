#include "base/failure.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

_Noreturn void fail_tool(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)fputs("lurch: error: ", stderr);
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
    va_end(arguments);
    exit(STATUS_TOOL_FAILED);
}

_Noreturn void fail_internal(const char *file, int line, const char *condition) {
    fail_tool("internal error at %s:%d (%s); please report it with the chart", file, line,
              condition);
}
