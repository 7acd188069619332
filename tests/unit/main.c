/* Runs the suites named as arguments, or all of them. */
#include "suite.h"

#include <CUnit/Basic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

FailureTrap last_failure;

static Suite *suites; /* in order of name, whatever order the linker chose */

void suite_register(Suite *suite) {
    Suite **link = &suites;
    while (*link && strcmp((*link)->name, suite->name) < 0)
        link = &(*link)->next;
    suite->next = *link;
    *link = suite;
}

void contains_assert(const char *text, const char *part, const char *file, int line) {
    bool found = text && strstr(text, part);
    const char *claim = string_format("\"%s\" contains \"%s\"", text ? text : "(null)", part);
    CU_assertImplementation(found, (unsigned)line, claim, file, "", CU_FALSE);
}

static void suite_add(const Suite *suite) {
    CU_pSuite added = CU_add_suite(suite->name, NULL, NULL);
    for (int i = 0; i < suite->count; i++)
        if (!CU_add_test(added, suite->tests[i].name, suite->tests[i].run))
            fail_tool("cannot add %s.%s: %s", suite->name, suite->tests[i].name,
                      CU_get_error_msg());
}

static const Suite *suite_find(const char *name) {
    for (const Suite *suite = suites; suite; suite = suite->next)
        if (string_equal(suite->name, name))
            return suite;
    fail_tool("there is no suite named '%s'", name);
}

int main(int argc, char **argv) {
    if (CU_initialize_registry() != CUE_SUCCESS)
        return EXIT_FAILURE;
    for (int i = 1; i < argc; i++)
        suite_add(suite_find(argv[i]));
    for (const Suite *suite = suites; suite && argc == 1; suite = suite->next)
        suite_add(suite);
    CU_basic_set_mode(CU_BRM_NORMAL);
    /* CUnit's own result ignores failed assertions, and a run of no tests. */
    bool passed = CU_basic_run_tests() == CUE_SUCCESS && CU_get_number_of_failure_records() == 0 &&
                  CU_get_number_of_tests_run() > 0;
    unsigned failed = CU_get_number_of_tests_failed();
    printf("%u passed, %u failed\n", CU_get_number_of_tests_run() - failed, failed);
    CU_cleanup_registry();
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
