/* Failures that are not the user's mistake. These functions do not allocate, so they work when
 * memory has run out. */
#ifndef BASE_FAILURE_H
#define BASE_FAILURE_H

#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

enum { STATUS_FOUND = 1, STATUS_BAD_INPUT, STATUS_TOOL_FAILED, STATUS_UNMET };
enum { STATUS_SIGNALLED = 128, STATUS_INTERRUPTED = 130 };

/* Reports a failure of the environment, such as a missing compiler or a full disk, and exits 3. */
_Noreturn void fail_tool(const char *format, ...) PRINTF_LIKE(1);
/* Exits with 128 + the number, and runs no exit handler. A signal handler may call it. */
_Noreturn void fail_signalled(int number);
/* Reports a bug in lurch, and exits 3. */
_Noreturn void fail_internal(const char *file, int line, const char *condition);

#define REQUIRE(condition) ((condition) ? (void)0 : fail_internal(__FILE__, __LINE__, #condition))

/* Reports a failure of the environment that the command can do without. */
void warn_tool(const char *format, ...) PRINTF_LIKE(1);

#endif
