#include "suite.h"

#include "data/table.h"

static void test_a_key_has_one_record_that_starts_as_zeros(void) {
    TABLE(int, counts, ONE_PASS);
    static const int object = 0;
    tables_clear(UNTIL_RESTART);
    CU_ASSERT_EQUAL(*RECORD(counts, KEY(&object)), 0);
    *RECORD(counts, KEY(&object)) = 7;
    CU_ASSERT_EQUAL(*RECORD(counts, KEY(&object)), 7);
}

static void test_every_part_of_a_key_counts(void) {
    TABLE(int, uses, ONE_PASS);
    static const Source a = {0}, b = {0};
    const Key keys[] = {KEY(NULL),
                        KEY(&a),
                        KEY(&b),
                        KEY(NULL, &a),
                        KEY(NULL, NULL, &a),
                        KEY(NULL, NULL, NULL, &a),
                        {.text = ""},
                        {.text = "a"},
                        {.at.source = &a},
                        {.at.line = 1},
                        {.at.column = 1},
                        {.number = 1}};
    tables_clear(UNTIL_RESTART);
    for (int i = 0; i < COUNT_OF(keys); i++)
        CU_ASSERT_EQUAL((*RECORD(uses, keys[i]))++, 0);
}

static void test_texts_are_compared_by_content(void) {
    TABLE(int, counts, ONE_PASS);
    tables_clear(UNTIL_RESTART);
    CU_ASSERT_PTR_EQUAL(RECORD(counts, TEXT_KEY("0,", NULL)),
                        RECORD(counts, TEXT_KEY(string_format("%d,", 0), NULL)));
}

static void test_two_tables_never_share_a_record(void) {
    TABLE(char, small, ONE_PASS);
    TABLE(Location, large, ONE_PASS);
    tables_clear(UNTIL_RESTART);
    *RECORD(small, TEXT_KEY("same", NULL)) = 'x';
    *ONLY_RECORD(small) = 'y';
    CU_ASSERT_PTR_NULL(RECORD(large, TEXT_KEY("same", NULL))->source);
    CU_ASSERT_PTR_NULL(ONLY_RECORD(large)->source);
}

static void test_records_stay_in_place_as_a_table_grows(void) {
    enum { COUNT = 5000 };
    TABLE(int, squares, UNTIL_RESTART);
    int *records[COUNT], wrong = 0;
    tables_clear(UNTIL_RESTART);
    for (int i = 0; i < COUNT; i++) {
        records[i] = RECORD(squares, (Key){.number = i});
        *records[i] = i * i;
    }
    for (int i = 0; i < COUNT; i++)
        wrong += RECORD(squares, (Key){.number = i}) != records[i] || *records[i] != i * i;
    CU_ASSERT_EQUAL(wrong, 0);
}

static void test_each_lifetime_ends_when_it_should(void) {
    TABLE(int, built, ONE_PASS);
    TABLE(int, learned, UNTIL_RESTART);
    tables_clear(UNTIL_RESTART);
    *RECORD(built, KEY(NULL)) = *ONLY_RECORD(built) = 1;
    *RECORD(learned, TEXT_KEY("a", NULL)) = *ONLY_RECORD(learned) = 2;
    tables_clear(ONE_PASS);
    CU_ASSERT(!*RECORD(built, KEY(NULL)) && !*ONLY_RECORD(built));
    CU_ASSERT(*RECORD(learned, TEXT_KEY(string_copy("a"), NULL)) == 2 &&
              *ONLY_RECORD(learned) == 2);
    *ONLY_RECORD(built) = 1;
    tables_clear(UNTIL_RESTART);
    CU_ASSERT(!*RECORD(learned, TEXT_KEY("a", NULL)) && !*ONLY_RECORD(learned));
    CU_ASSERT_FALSE(*ONLY_RECORD(built));
}

static int fibonacci_calls;

static int fibonacci(int n) {
    TABLE(int, numbers, ONE_PASS);
    fibonacci_calls++;
    return MEMOIZED(numbers, (Key){.number = n}, n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2));
}

static void test_a_memoized_value_is_computed_once_even_if_it_is_zero(void) {
    TABLE(int, zeros, ONE_PASS);
    int computed = 0;
    tables_clear(UNTIL_RESTART);
    for (int i = 0; i < 3; i++)
        CU_ASSERT_EQUAL(MEMOIZED(zeros, KEY(NULL), computed++), 0);
    CU_ASSERT_EQUAL(computed, 1);
    CU_ASSERT_EQUAL(fibonacci(30), 832040);
    CU_ASSERT_EQUAL(fibonacci_calls, 59);
}

SUITE(data_table, TEST(test_a_key_has_one_record_that_starts_as_zeros),
      TEST(test_every_part_of_a_key_counts), TEST(test_texts_are_compared_by_content),
      TEST(test_two_tables_never_share_a_record), TEST(test_records_stay_in_place_as_a_table_grows),
      TEST(test_each_lifetime_ends_when_it_should),
      TEST(test_a_memoized_value_is_computed_once_even_if_it_is_zero))
