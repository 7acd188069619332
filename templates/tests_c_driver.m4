m4_divert(-1)
The C driver: one table of rows, and the code that runs it. generator/suite/drivers.c makes the rows.

Whether some call sends an event. A row may set it.
m4_define(`the_posts', `false')

The values.
m4_define(`put_text', `.value.text = "$1"')
m4_define(`put_number', `.value.number = $1')
m4_define(`put_unknown', `.unknown = true')

m4_define(`put_name', `    "$1",
')
NAME, and why it is skipped or else NULL.
m4_define(`put_test', `
    {TEST, "$1", .value.text = $2},
')
m4_define(`put_start', `    {START, .name = "the start"},
')
NAME, and the CHART or NULL.
m4_define(`put_event', `    {EVENT, "$1", .value.text = $2},
')
m4_define(`put_wait', `    {WAIT_UNTIL, .value.number = $1},
')
m4_define(`put_field', `        {FIELD, "$1", $2},
')
m4_define(`put_guess', `        {GUESS, "$1", .value.number = $2},
')
m4_define(`put_fired', `        {FIRED, .value.number = $1},
')
m4_define(`put_send', `        {SEND, .name = $1},
')
Whether it is a query, its NAME, and its RESULT.
m4_define(`put_call', `        {put_when(`$1', `QUERY', `CALL'), "$2", $3},
')
m4_define(`put_argument', `            {ARGUMENT, $1},
')
m4_define(`put_post', `            {POST, .name = "$1"},m4_define(`the_posts', `true')
')
m4_define(`put_any', `        {ANY, .name = "lurch_any", $1},
')
m4_define(`put_active', `        {ACTIVE, .name = "$1"},
')

m4_divert(0)m4_dnl
/* Written by lurch tests. It runs the tests of tests.json through the hooks of driver.h. */
#include "driver.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* A test is a TEST row and its steps. A step is one of the next three, and the rows after it. */
typedef enum { END, TEST, START, EVENT, WAIT_UNTIL,
               FIELD, GUESS, ANY, FIRED, SEND, CALL, QUERY, ARGUMENT, POST, ACTIVE } Kind;
typedef struct {
    Kind kind;
    const char *name;
    TestValue value;
    bool unknown; /* lurch does not know the value, so any will do */
} Row;

static const char *const states[] = {
the_states    NULL};

static const Row rows[] = {the_rows
    {.kind = END}};

/* The functions whose calls are not checked, as some are only for the result. */
static const char *const queries[] = {
the_queries    NULL};

#ifdef TEST_REAL_HOST
enum { CHECKS_CALLS = false };
#else
enum { CHECKS_CALLS = true };
#endif
enum { ROWS = sizeof rows / sizeof *rows };

static const Row *test, *step;
static const Row *output; /* the last send or call that came as expected, or else the step */
static bool answered[ROWS], failed;
static long now;
static long early; /* if not 0, the clock is at this time, short of the end of a wait */

#define EACH_ROW(row, after) for (const Row *row = (after) + 1; row->kind >= FIELD; row++)

static bool same(const char *a, const char *b) {
    return a && b && strcmp(a, b) == 0;
}

/* ---- Failures. Each message is begun by fail(), and only the first of a test is shown. */

static void say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
}

static bool fail(void) {
    if (failed)
        return false;
    int number = 0;
    for (const Row *row = test; row <= step; row++)
        number += row->kind == EVENT || row->kind == WAIT_UNTIL;
    say("FAILED %s, step %d: ", test->name, number);
    if (step->kind != WAIT_UNTIL)
        say("%s", step->name);
    else if (early)
        say("at %ld ms, before a wait ends", early);
    else
        say("at %.0f ms, after a wait", step->value.number);
    EACH_ROW(row, step) {
        if (row->kind == FIELD && row->value.text)
            say(", with %s = \"%s\"", *row->name ? row->name : "data", row->value.text);
        else if (row->kind == FIELD)
            say(", with %s = %g", *row->name ? row->name : "data", row->value.number);
        else if (row->kind == GUESS)
            say(", where %s is %s", row->name, row->value.number != 0 ? "true" : "false");
    }
    EACH_ROW(row, step)
        if (row->kind == FIRED && !early)
            say("\n    the chart takes the transition on line %.0f", row->value.number);
    say("\n    expected:");
    return failed = true;
}

static void say_value(int place, TestValue value, bool unknown) {
    say("%s", place ? ", " : "");
    if (unknown)
        say("?");
    else if (value.text)
        say("\"%s\"", value.text);
    else
        say("%.15g", value.number);
}

/* ---- Sends and calls. */

static const Row *next_output(void) {
    EACH_ROW(row, output)
        if (!early && (row->kind == SEND || (row->kind == CALL && CHECKS_CALLS)))
            return row;
    return NULL;
}

static void say_next_output(void) {
    const Row *row = next_output();
    if (!row) {
        say(" no further send or call");
    } else if (row->kind == SEND) {
        say(" a send of %s", row->name ? row->name : "some event");
    } else {
        say(" a call of %s(", row->name);
        for (int at = 0; row[1 + at].kind == ARGUMENT; at++)
            say_value(at, row[1 + at].value, row[1 + at].unknown);
        say(")");
    }
}

void test_sent(const char *event) {
    const Row *row = next_output();
    if (row && row->kind == SEND && (!row->name || same(row->name, event))) {
        output = row;
    } else if (fail()) {
        say_next_output();
        say("\n    got:      a send of %s\n", event);
    }
}

/* A fraction need only be as close as a float can get. */
static bool value_matches(const Row *row, TestValue got) {
    double wanted = row->value.number, error = (got.number - wanted) / (wanted != 0 ? wanted : 1);
    bool whole = wanted > -1e18 && wanted < 1e18 && wanted == (double)(long long)wanted;
    if (row->unknown)
        return true;
    if (row->value.text || got.text)
        return same(row->value.text, got.text);
    return whole ? got.number == wanted : error > -1e-6 && error < 1e-6;
}

static bool arguments_match(const Row *call, int count, const TestValue *arguments) {
    for (int at = 0; at < count && call[1 + at].kind == ARGUMENT; at++)
        if (!value_matches(&call[1 + at], arguments[at]))
            return false;
    return true;
}

static void events_post(const Row *call) {
put_when(the_posts, `    for (const Row *row = call + 1; row->kind == ARGUMENT || row->kind == POST; row++)
        if (row->kind == POST)
            lurch_send(row->name);', `    (void)call; /* none of them sends an event */')
}

/* The answers of a step are given in turn. After them the last one holds, even in later steps. */
static TestValue answer(Kind kind, const char *name, int count, const TestValue *arguments) {
    TestValue last = {NULL, 0};
    for (const Row *row = test + 1; row <= step || (row->kind >= FIELD && !early); row++) {
        if (row->kind != kind || !same(row->name, name) || !arguments_match(row, count, arguments))
            continue;
        last = row->value;
        if (row > step && !answered[row - rows]) {
            answered[row - rows] = true;
            events_post(row);
            break;
        }
    }
    return last;
}

bool test_guess(const char *condition) {
    return answer(GUESS, condition, 0, NULL).number != 0;
}

long test_any(long low, long high) {
    long value = (long)answer(ANY, "lurch_any", 0, NULL).number;
    return value < low || value > high ? low : value;
}

TestValue test_call(const char *function, int count, const TestValue *arguments) {
    for (const char *const *query = queries; *query; query++)
        if (same(*query, function))
            return answer(QUERY, function, count, arguments);
    const Row *row = next_output();
    if (row && row->kind == CALL && same(row->name, function) &&
        arguments_match(row, count, arguments)) {
        output = row;
        events_post(row);
        return row->value;
    }
    if (CHECKS_CALLS && fail()) {
        say_next_output();
        say("\n    got:      a call of %s(", function);
        for (int at = 0; at < count; at++)
            say_value(at, arguments[at], false);
        say(")\n");
    }
    return (TestValue){NULL, 0};
}

/* ---- Steps. */

static TestValue field_value(const char *field) {
    EACH_ROW(row, step)
        if (row->kind == FIELD && same(row->name, field))
            return row->value;
    return (TestValue){NULL, 0};
}

double test_number(const char *field) {
    return field_value(field).number;
}

const char *test_text(const char *field) {
    return field_value(field).text;
}

const char *test_chart(void) {
    return step->value.text;
}

/* Requires the states that that step leads to. */
static void states_check(const Row *after) {
    bool agree = true;
    for (const char *const *state = states; *state; state++) {
        bool expected = false;
        EACH_ROW(row, after)
            expected |= row->kind == ACTIVE && same(row->name, *state);
        agree &= expected == test_in(*state);
    }
    if (agree || !fail())
        return;
    EACH_ROW(row, after)
        if (row->kind == ACTIVE)
            say(" %s", row->name);
    say("\n    got:     ");
    for (const char *const *state = states; *state; state++)
        if (test_in(*state))
            say(" %s", *state);
    say("\n");
}

/* No timer is due before the end of a wait, so nothing may happen until its last millisecond. */
static void time_pass(const Row *before) {
    long end = (long)step->value.number;
    if (end - now > 1) {
        early = end - 1;
        test_wait(early - now);
        states_check(before);
        now = early;
        early = 0;
    }
    test_wait(end - now);
    now = end;
}

static void step_run(const Row *next) {
    const Row *before = step;
    output = step = next;
    if (step->kind == START)
        test_reset();
    else if (step->kind == EVENT)
        test_event(step->name);
    else
        time_pass(before);
    states_check(step);
    if (next_output() && fail()) {
        say_next_output();
        say("\n    got:      no further send or call\n");
    }
}

int test_run_all(void) {
    int passes = 0, failures = 0, skips = 0;
    memset(answered, 0, sizeof answered);
    for (test = rows; test->kind != END; test++) {
        if (test->kind == TEST && test->value.text) {
            say("skipped %s: it needs a %s that no driver can force\n", test->name, test->value.text);
            skips++;
        } else if (test->kind == TEST) {
            failed = false;
            now = 0;
            for (const Row *row = test + 1; row->kind > TEST && !failed; row++)
                if (row->kind < FIELD)
                    step_run(row);
            failures += failed;
            passes += !failed;
        }
    }
    say("%d passed, %d failed, %d skipped\n", passes, failures, skips);
    return failures + (passes + failures == 0);
}

#ifndef TEST_NO_MAIN
int main(void) {
    return test_run_all() != 0;
}
#endif
