/* Ending a command for a reason that is not the user's mistake. None of this allocates. */
#ifndef BASE_FAILURE_H
#define BASE_FAILURE_H

#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

enum { STATUS_BAD_INPUT = 2, STATUS_TOOL_FAILED = 3, STATUS_SIGNALLED = 128 };

/* The machine's trouble, such as a missing compiler or a full disk: exits 3. */
_Noreturn void fail_tool(const char *format, ...) PRINTF_LIKE(1);
/* A bug in lurch: exits 3. */
_Noreturn void fail_internal(const char *file, int line, const char *condition);

#define REQUIRE(condition) ((condition) ? (void)0 : fail_internal(__FILE__, __LINE__, #condition))

#endif
