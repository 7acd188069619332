#include "suite.h"

#include <stdio.h>

static void test_a_failure_is_caught_with_its_place(void) {
    ASSERT_CONTAINS(FAILURE_OF(fail_at((Location){NULL, 3, 4}, "bad %d", 7)), "bad 7");
    CU_ASSERT_EQUAL(last_failure.at.line, 3);
    CU_ASSERT_PTR_NULL(FAILURE_OF((void)0));
}

static void test_a_scratch_file_holds_its_text(void) {
    char line[16] = "";
    FILE *file = fopen(scratch_file("a/b/c.txt", "text"), "r");
    CU_ASSERT_PTR_NOT_NULL(file);
    if (!file)
        return;
    ASSERT_CONTAINS(fgets(line, sizeof line, file), "text");
    (void)fclose(file);
}

SUITE(suite, TEST(test_a_failure_is_caught_with_its_place),
      TEST(test_a_scratch_file_holds_its_text))
