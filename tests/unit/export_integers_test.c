/* Arithmetic that is restated for an export must keep its value, and fit the targets. */
#include "exporting.h"

#include "export/integers.h"

#include <math.h>

static Expr *with(ExprKind kind, Expr *a, int64_t constant) {
    return expr_binary(kind, a, expr_integer(constant));
}

static bool fits_export(const Expr *expr) {
    return !expr || (!expr->real && expr->low >= -INT32_MAX && expr->high <= INT32_MAX &&
                     fits_export(expr->a) && fits_export(expr->b) && fits_export(expr->c));
}

/* `x << left >> right`, as the lowering writes it. */
static Expr *shifted(Expr *x, int left, int right) {
    int64_t sign = (int64_t)1 << 31;
    Expr *bits = with(EXPR_BIT_AND, with(EXPR_SHIFT_LEFT, x, left), UINT32_MAX);
    return with(EXPR_SHIFT_RIGHT, expr_plus(with(EXPR_BIT_XOR, bits, sign), -sign), right);
}

static void test_wrapping_keeps_its_value_at_every_edge(void) {
    static const int64_t edges[] = {0, 128, 256, 32768, 65536};
    for (int high = 0; high < COUNT_OF(edges); high++)
        for (int left = 15; left <= 24; left++)
            for (int right = left - 1; right <= left + 1; right++) {
                Variable *x = data_add(machine_make(), "x", edges[high] + left % 2 - 1);
                x->low = right % 2 ? -edges[high] - 1 : -edges[high];
                if (x->low >= x->high)
                    continue;
                Expr *restated = expr_in_integers(shifted(expr_variable(x), left, right));
                CU_ASSERT(fits_export(restated));
                int64_t values[] = {x->low, x->low + 1, x->high / 2, x->high - 1, x->high};
                for (int at = 0; at < COUNT_OF(values); at++)
                    CU_ASSERT_EQUAL(VALUE(restated, {x, values[at]}),
                                    (int32_t)((uint32_t)values[at] << left) >> right);
            }
}

static void test_a_shift_stays_outside_a_sum_that_carries(void) {
    Variable *x = data_add(machine_make(), "x", 3);
    Expr *sum = with(EXPR_SUBTRACT, with(EXPR_SHIFT_LEFT, expr_variable(x), 1), 1);
    Expr *restated = expr_in_integers(with(EXPR_SHIFT_RIGHT, expr_plus(sum, 3), 2));
    CU_ASSERT_STRING_EQUAL(by_value(restated, x), "0112");
}

static void test_nan_fails_every_comparison_but_one(void) {
    Variable *x = data_add(machine_make(), "x", 3);
    Expr *number = expr_plus(expr_select(equals(x, 2), expr_real(NAN), expr_variable(x)), 1);
    static const struct {
        ExprKind kind;
        const char *values;
    } rows[] = {{EXPR_EQUAL, "0100"},
                {EXPR_NOT_EQUAL, "1011"},
                {EXPR_LESS, "1000"},
                {EXPR_LESS_EQUAL, "1100"}};
    for (int at = 0; at < COUNT_OF(rows); at++) {
        Expr *restated = expr_in_integers(with(rows[at].kind, number, 2));
        CU_ASSERT(fits_export(restated));
        CU_ASSERT_STRING_EQUAL(by_value(restated, x), rows[at].values);
    }
}

static void test_a_fraction_or_an_infinity_is_left_alone(void) {
    Expr *x = expr_to_real(expr_variable(data_add(machine_make(), "x", 3)));
    Expr *numbers[] = {with(EXPR_DIVIDE, x, 2), expr_binary(EXPR_ADD, x, expr_real(0.5)),
                       expr_math("trunc", expr_binary(EXPR_DIVIDE, expr_integer(6), x), NULL),
                       expr_math("floor", with(EXPR_DIVIDE, x, -2), NULL)};
    for (int at = 0; at < COUNT_OF(numbers); at++)
        CU_ASSERT_FALSE(fits_export(expr_in_integers(with(EXPR_LESS, numbers[at], 1))));
}

SUITE(export_integers, TEST(test_wrapping_keeps_its_value_at_every_edge),
      TEST(test_a_shift_stays_outside_a_sum_that_carries),
      TEST(test_nan_fails_every_comparison_but_one),
      TEST(test_a_fraction_or_an_infinity_is_left_alone))
