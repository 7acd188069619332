#include "suite.h"

#include "base/text.h"

#include <inttypes.h>
#include <limits.h>
#include <stdalign.h>
#include <stdio.h>

#define ASSERT_FORMATS_AS_C(...)                                                                   \
    do {                                                                                           \
        char expected[1000];                                                                       \
        (void)snprintf(expected, sizeof expected, __VA_ARGS__);                                    \
        CU_ASSERT_STRING_EQUAL(string_format(__VA_ARGS__), expected);                              \
    } while (0)

static void test_strings_are_formatted_as_c_does(void) {
    ASSERT_FORMATS_AS_C("%s", "");
    ASSERT_FORMATS_AS_C("%d %d %d%c", 0, INT_MIN, INT_MAX, '!');
    ASSERT_FORMATS_AS_C("%" PRId64 " %" PRId64 ".", INT64_MIN, INT64_MAX);
    ASSERT_FORMATS_AS_C("%s %d%% %.2f %s %d", "a", 1, 0.5, "b", -2);
    ASSERT_FORMATS_AS_C("%s%300d%s", "before", 7, "after");
    for (int width = 250; width < 260; width++)
        ASSERT_FORMATS_AS_C("%d%*d", 1, width, 2);
}

static void test_only_whole_words_are_among_others(void) {
    CU_ASSERT(string_among("a", "a") && string_among("ab", "abc aab ab"));
    CU_ASSERT(!string_among("b", "ab ba") && !string_among("a b", "a b") && !string_among("", "a"));
}

static void test_squeezing_leaves_single_spaces(void) {
    CU_ASSERT_STRING_EQUAL(string_squeeze(" \ta \r\n b c\n"), "a b c");
    CU_ASSERT_STRING_EQUAL(string_squeeze(" "), "");
}

static void test_an_arena_gives_aligned_zeros_even_after_a_release(void) {
    Arena arena = {0};
    bool sound = true;
    for (int round = 0; round < 2; round++) {
        for (size_t size = 1; size < 100000; size += 1 + size / 50) {
            char *bytes = arena_alloc(&arena, size);
            size_t alignment = size % alignof(max_align_t) ? ARENA_ALIGNMENT : alignof(max_align_t);
            sound &= (uintptr_t)bytes % alignment == 0 && !bytes[0] && !bytes[size - 1];
            memset(bytes, 1, size);
        }
        arena_release(&arena);
    }
    CU_ASSERT(sound);
}

SUITE(base, TEST(test_strings_are_formatted_as_c_does),
      TEST(test_only_whole_words_are_among_others), TEST(test_squeezing_leaves_single_spaces),
      TEST(test_an_arena_gives_aligned_zeros_even_after_a_release))
