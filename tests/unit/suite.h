/* What a unit suite needs. A suite is one file, NAME_test.c, that ends with SUITE(...). */
#ifndef TESTS_SUITE_H
#define TESTS_SUITE_H

#include "base/diagnostic.h"

#include <CUnit/CUnit.h>

/* FAILURE_OF calls setjmp, after which gcc doubts every local variable of the test. */
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wclobbered"
#endif

typedef struct {
    const char *name;
    CU_TestFunc run;
} Test;

typedef struct Suite {
    const char *name;
    const Test *tests;
    int count;
    struct Suite *next;
} Suite;

void suite_register(Suite *suite);

#define TEST(function)                                                                             \
    { #function, function }

#define SUITE(name, ...)                                                                           \
    __attribute__((constructor)) static void name##_suite_register(void) {                         \
        static const Test tests[] = {__VA_ARGS__};                                                 \
        static Suite suite = {#name, tests, COUNT_OF(tests), NULL};                                \
        suite_register(&suite);                                                                    \
    }

/* Writes a file in a directory that is removed when the tests end, and returns its path.
 * The name may have folders in it. */
const char *scratch_file(const char *name, const char *text);
const char *scratch_bytes(const char *name, const void *bytes, size_t length);
const char *scratch_directory(void);

/* What the last FAILURE_OF caught, for checking its place. */
extern FailureTrap last_failure;

/* Runs a statement, and gives the message of the fail_at that it raised, or NULL. */
#define FAILURE_OF(...)                                                                            \
    __extension__({                                                                                \
        last_failure.message = NULL;                                                               \
        failure_trap_set(&last_failure);                                                           \
        if (setjmp(last_failure.jump) == 0) {                                                      \
            __VA_ARGS__;                                                                           \
        }                                                                                          \
        failure_trap_set(NULL);                                                                    \
        last_failure.message;                                                                      \
    })

/* Asserts that `text` is not NULL and holds `part`, and shows both if not. */
#define ASSERT_CONTAINS(text, part) contains_assert(text, part, __FILE__, __LINE__)
void contains_assert(const char *text, const char *part, const char *file, int line);

#endif
