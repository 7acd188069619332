/* The tests of `lurch tests`, as the tree of tests.json; see docs/formats.md. The drivers are made
 * from that tree alone. */
#ifndef SUITE_SUITE_H
#define SUITE_SUITE_H

#include "model/model.h"

#include <jansson.h>

/* A file of the tests' folder. */
typedef struct {
    const char *name;
    Text content;
} SuiteFile;
typedef LIST(SuiteFile) SuiteFiles;

/* `runs` is what the checker wrote, for a model that was lowered with Settings.for_tests. Adds each
 * test's trace to `files`. */
json_t *suite_make(const Model *model, const json_t *runs, SuiteFiles *files);
/* The steps of one of those runs. */
json_t *suite_steps(const Model *model, const json_t *moves);
/* Adds `covered` and `uncovered` to the suite. */
void suite_add_coverage(json_t *suite, const Model *model, const json_t *missed);

/* As JSON, with a line for each step. */
Text suite_text(const json_t *suite);
/* What the command prints. */
const char *suite_summary(const json_t *suite, const char *folder);

void c_driver_add(SuiteFiles *files, const json_t *suite, const char *templates);
/* The paths are those that the driver uses unless it is given others. */
void qt_driver_add(SuiteFiles *files, const char *chart, const char *tests, const char *templates);

/* `CHART.id` in a system, and otherwise the id. */
const char *suite_state_name(const Model *model, int state);
/* Bytes that are not UTF-8, as a file's name may hold, become `?`. */
json_t *json_text(const char *text);

/* NULL if the object has no such string. */
static inline const char *text_at(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

/* Runs the next statement with `name` holding each item of the array. NULL has none. */
#define EACH_JSON(name, array)                                                                     \
    for (size_t name##_at = 0, name##_done = 0;                                                    \
         !name##_done && name##_at < json_array_size(array); name##_at++)                          \
        for (json_t *name = (name##_done = 1, json_array_get(array, name##_at)); name##_done;      \
             name##_done = 0)

#endif
