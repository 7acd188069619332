/* Tests against constants split all values into a few classes. The constants cut the number line
 * into points and gaps, and NaN lies outside it. A string matters by its text, and by the number
 * that it converts to. An object acts as the string that it converts to, except that it is always
 * true and identical to nothing. So it is enough to try a number in each point and gap, each of
 * those as a string and as an object, and the few values that are left. */
#include "data/specimen.h"

#include "base/map.h"
#include "base/text.h"

#include <math.h>

Test test_mirrored(Operator op, Constant constant) {
    static const Operator MIRRORS[] = {OPERATOR_GREATER, OPERATOR_GREATER_EQUAL, OPERATOR_LESS,
                                       OPERATOR_LESS_EQUAL};
    return (Test){op < OPERATOR_EQUAL ? MIRRORS[op - OPERATOR_LESS] : op, constant};
}

bool test_is_simple(Test test) {
    return test.op >= OPERATOR_EQUAL || test.constant.kind != CONSTANT_STRING;
}

void tests_add(Tests *tests, Test test) {
    EACH (other, *tests)
        if (other.op == test.op &&
            constant_truth(constant_binary(OPERATOR_SAME, other.constant, test.constant)))
            return;
    PUSH(*tests, test);
}

bool specimen_passes(Specimen specimen, Test test) {
    if (test.op == OPERATOR_NONE)
        return specimen.is_object || constant_truth(specimen.constant);
    if (specimen.is_object && test.op >= OPERATOR_SAME)
        return test.op == OPERATOR_NOT_SAME;
    return constant_truth(constant_binary(test.op, specimen.constant, test.constant));
}

static bool results_agree(Specimen a, Specimen b, Tests tests) {
    EACH (test, tests)
        if (specimen_passes(a, test) != specimen_passes(b, test))
            return false;
    return true;
}

bool specimen_is_covered(Specimen specimen, Specimens others, Tests tests) {
    EACH (other, others)
        if (results_agree(specimen, other, tests))
            return true;
    return false;
}

/* Specimens of which no two give the same results. */
typedef struct {
    Tests tests;
    Specimens found;
    Map outcomes; /* of those found, each as a letter for the result of each test */
} Collection;

static void specimen_add(Collection *all, Constant constant, bool is_object) {
    Specimen specimen = {constant, is_object};
    char *outcome = NEW_ARRAY(char, all->tests.count + 1);
    EACH (test, all->tests)
        outcome[test_at] = specimen_passes(specimen, test) ? 'y' : 'n';
    if (map_add(&all->outcomes, outcome))
        PUSH(all->found, specimen);
}

typedef LIST(double) Reals;

/* Each constant and the doubles next to it. The halves add no case, but come first so that a report
 * says 0.5 rather than 5e-324. */
static Reals numbers_around(Tests tests) {
    Reals points = {0}, numbers = {0};
    PUSH(points, 0);
    EACH (test, tests)
        PUSH(points, constant_to_number(test.constant));
    EACH (point, points) {
        double near[] = {point, point + 0.5, point - 0.5, nextafter(point, INFINITY),
                         nextafter(point, -INFINITY)};
        for (int i = 0; i < COUNT_OF(near); i++)
            PUSH(numbers, near[i]);
    }
    PUSH(numbers, NAN);
    return numbers;
}

/* Trailing spaces change a string's text, but not its number. */
static const char *string_unlike(const char *string, Tests tests) {
    EACH (test, tests)
        if (string_equal(test.constant.string, string))
            return string_unlike(string_format("%s ", string), tests);
    return string;
}

Specimens specimens_for(Tests tests) {
    static const Constant OTHERS[] = {{.kind = CONSTANT_UNDEFINED},
                                      {.kind = CONSTANT_NULL},
                                      {.kind = CONSTANT_BOOLEAN},
                                      {.kind = CONSTANT_BOOLEAN, .number = 1}};
    Collection all = {.tests = tests}, among_numbers = all;
    Reals numbers = numbers_around(tests);
    Names strings = {0};
    specimen_add(&all, OTHERS[0], false);
    EACH (number, numbers)
        specimen_add(&among_numbers, constant_number(number), false);
    EACH (number, among_numbers.found) {
        specimen_add(&all, number.constant, false);
        PUSH(strings, string_unlike(constant_to_string(number.constant), tests));
    }
    for (int i = 1; i < COUNT_OF(OTHERS); i++)
        specimen_add(&all, OTHERS[i], false);
    PUSH(strings, "");
    EACH (test, tests)
        if (test.constant.kind == CONSTANT_STRING)
            PUSH(strings, test.constant.string);
    for (int is_object = 0; is_object <= 1; is_object++)
        EACH (string, strings)
            specimen_add(&all, constant_string(string), is_object);
    return all.found;
}

const char *specimen_show(Specimen specimen) {
    return string_format(specimen.is_object ? "[%s]" : "%s", constant_show(specimen.constant));
}
