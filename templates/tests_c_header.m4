/* Written by lurch tests. What driver.c and an implementation of the chart know of each other. */
#ifndef LURCH_TEST_DRIVER_H
#define LURCH_TEST_DRIVER_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Define these four. Each of the first three returns once the machine has come to rest. */

void test_reset(void);             /* starts the machine afresh */
void test_event(const char *name); /* gives it an event */
void test_wait(long milliseconds); /* lets time pass */
bool test_in(const char *state);   /* whether this atomic state is active */

/* Define this too if the C that lurch was given calls it. The stubs then call it in its place. */
void lurch_send(const char *event);

/* ---- Call these as you need them. */

/* A field of the current event, such as "speed" or "door.id", or with "" its whole payload. A
 * boolean is 0 or 1. They give 0 and NULL for a field that it lacks. */
double test_number(const char *field);
const char *test_text(const char *field);
/* In a system, the chart that the current event is for. NULL stands for the first. */
const char *test_chart(void);

/* The answer that this step needs for a condition that lurch guessed, as tests.json spells it. */
bool test_guess(const char *condition);

/* Report an event that the machine sends to its host. */
void test_sent(const char *event);

/* A string, or with no text a number. */
typedef struct {
    const char *text;
    double number;
} TestValue;

/* Reports a call of the host, and gives the result that this step needs. stubs.c calls it. */
TestValue test_call(const char *function, int count, const TestValue *arguments);

/* The next value that this step needs of lurch_any. */
long test_any(long low, long high);

/* Runs all the tests, and returns 0 if some pass and none fail.
 * Define TEST_NO_MAIN to call it yourself. */
int test_run_all(void);

#ifdef __cplusplus
}
#endif

#endif
