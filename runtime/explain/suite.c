#include "explain/suite.h"

#include "explain/entry.h"
#include "report/json_writer.h"

static void numbers_write(Json *json, const char *key, Numbers numbers) {
    lurch_json_open(json, key, '[');
    EACH (number, numbers)
        lurch_json_number(json, NULL, *number);
    lurch_json_close(json, ']');
}

/* A value is written as text, which keeps all its digits and may be no number of JSON's. */
static void notes_write(Json *json, const Runner *runner) {
    lurch_json_open(json, "notes", '[');
    EACH (note, runner->notes) {
        double value = (double)note->value;
        if (note->choice == LURCH_VALUE)
            memcpy(&value, &note->value, sizeof value);
        char text[32];
        snprintf(text, sizeof text, "%.17g", value);
        lurch_json_open(json, NULL, '[');
        lurch_json_number(json, NULL, note->choice);
        lurch_json_string(json, NULL, text);
        lurch_json_close(json, ']');
    }
    lurch_json_close(json, ']');
}

static void picks_write(Json *json, const Runner *runner, int first) {
    lurch_json_open(json, "picks", '[');
    for (int at = first; at < runner->made.count; at++) {
        Pick pick = runner->made.items[at];
        if (pick.choice < 0)
            continue;
        lurch_json_open(json, NULL, '[');
        lurch_json_number(json, NULL, pick.choice);
        lurch_json_string(json, NULL, VALUE_TEXT(runner->model, pick));
        lurch_json_close(json, ']');
    }
    lurch_json_close(json, ']');
}

static void move_write(Json *json, Run *run, int move, const Step *step) {
    const Runner *runner = &run->trial.runner;
    int steps = run->steps, first_pick = runner->made.count;
    lurch_run_step(run, move);
    lurch_json_open(json, NULL, '{');
    lurch_json_number(json, "move", move);
    lurch_json_bool(json, "opens", run->steps > steps);
    lurch_json_number(json, "time", step->milliseconds);
    picks_write(json, runner, first_pick);
    notes_write(json, runner);
    numbers_write(json, "active", step->active);
    lurch_json_open(json, "changed", '{');
    EACH (change, step->changes)
        lurch_json_string(json, change->name, change->value);
    lurch_json_close(json, '}');
    lurch_json_close(json, '}');
}

static void test_write(Json *json, Run *run, const Test *test) {
    static const char *const CAVEATS[] = {"competition", "finding", "wavering", "choice", "race"};
    Trace trace = lurch_trace_of(&run->trial, (Pruned){test->path, NULL}, EVERY_CLAIM);
    lurch_json_open(json, NULL, '{');
    lurch_json_open(json, "caveats", '[');
    for (int bit = 0; 1U << bit < CAVEAT_WAIT; bit++)
        if (test->caveats >> bit & 1)
            lurch_json_string(json, NULL, CAVEATS[bit]);
    lurch_json_close(json, ']');
    lurch_json_strings(json, "trace", trace.lines.items, trace.lines.count);
    lurch_json_open(json, "moves", '[');
    lurch_run_restart(run);
    int next = -1;
    EACH (step, trace.steps) {
        int move = next < 0 ? START : (int)test->path.items[next].value;
        next = lurch_trial_script(&run->trial, test->path, next + 1);
        move_write(json, run, move, step);
    }
    lurch_json_close(json, ']');
    lurch_json_close(json, '}');
}

void lurch_suite_write(const Suite *suite, FILE *out) {
    Json json = {.out = out};
    Goals goals = suite->goals;
    Run run;
    lurch_run_init(&run, &goals);
    lurch_json_open(&json, NULL, '{');
    lurch_json_open(&json, "tests", '[');
    EACH (test, suite->tests)
        test_write(&json, &run, test);
    lurch_json_close(&json, ']');
    lurch_json_open(&json, "missed", '[');
    for (int goal = 0; goal < goals.count; goal++)
        lurch_json_string(&json, NULL,
                          !goals.wanted[goal]      ? NULL
                          : goal >= suite->settled ? "not-found"
                          : goals.seen[goal]       ? "blocked"
                                                   : "unreached");
    lurch_json_close(&json, ']');
    lurch_json_close(&json, '}');
}
