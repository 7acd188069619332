/* One value for each way in which a set of tests can come out, among all of ECMAScript's values. */
#ifndef DATA_SPECIMEN_H
#define DATA_SPECIMEN_H

#include "script/constant.h"

/* `value op constant`, or the value's truth if `op` is OPERATOR_NONE. */
typedef struct {
    Operator op;
    Constant constant;
} Test;

typedef LIST(Test) Tests;

typedef struct {
    Constant constant;
    bool is_object; /* an object, such as ['a'], that converts to the constant, which is a string */
} Specimen;

typedef LIST(Specimen) Specimens;

/* The test for `constant op value`. */
Test test_mirrored(Operator op, Constant constant);
/* Whether specimens_for can take it. The order of strings has too many cases. */
bool test_is_simple(Test test);
/* Adds it unless it is there. */
void tests_add(Tests *tests, Test test);

bool specimen_passes(Specimen specimen, Test test);
/* Whether some one of the `others` gives the same result as the specimen in every test. */
bool specimen_is_covered(Specimen specimen, Specimens others, Tests tests);
/* Every value gives the same results as exactly one of these. The likelier ones come first. */
Specimens specimens_for(Tests tests);
const char *specimen_show(Specimen specimen);

#endif
