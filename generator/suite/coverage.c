/* What the tests cover and what they miss. The checker numbers its goals as runtime/cover/goals.h
 * says, and gives for each either null or the reason that it has no test. */
#include "suite/suite.h"

enum { MOST_SHOWN = 20 };

typedef struct {
    json_t *covered, *uncovered;
} Coverage;

static void goal_count(const Coverage *coverage, const char *kind, const char *reason, Location at,
                       const char *text) {
    json_t *counts = json_object_get(coverage->covered, kind);
    json_t *met = json_array_get(counts, 0), *all = json_array_get(counts, 1);
    json_integer_set(met, json_integer_value(met) + !reason);
    json_integer_set(all, json_integer_value(all) + 1);
    if (reason)
        json_array_append_new(coverage->uncovered,
                              json_pack("{ss so si so ss}", "kind", kind, "file",
                                        json_text(at.source ? at.source->path : NULL), "line",
                                        at.line, "text", json_text(text), "reason", reason));
}

static const char *reason_of(const json_t *missed, int goal) {
    return json_string_value(json_array_get(missed, (size_t)goal));
}

static const char *transition_text(const Model *model, const ModelTransition *transition) {
    Text text = {0};
    text_print(&text, "the transition from '%s'", suite_state_name(model, transition->source));
    if (*transition->target)
        text_print(&text, " to '%s'", transition->target);
    if (*transition->event)
        text_print(&text, " on '%s'", transition->event);
    return text_string(&text);
}

/* An outcome that has no telling is one that the guard plainly never has. */
static void guards_count(const Coverage *coverage, const Model *model, const json_t *missed) {
    int first = model->states.count + model->transitions.count + model->claims.count;
    int *goals = NEW_ARRAY(int, 2 * model->transitions.count);
    EACH (telling, model->tellings)
        if (telling.observation && telling.observation->kind == OBSERVED_GUARD)
            goals[2 * telling.observation->transition + telling.observation->outcome] =
                first + telling_at;
    EACH (transition, model->transitions)
        for (int outcome = 1; outcome >= 0 && *transition.condition; outcome--) {
            int goal = goals[2 * transition_at + outcome];
            goal_count(
                coverage, "outcomes", goal ? reason_of(missed, goal) : "unreached", transition.at,
                string_format("the guard '%s' being %s", string_squeeze(transition.condition),
                              outcome ? "true" : "false"));
        }
}

void suite_add_coverage(json_t *suite, const Model *model, const json_t *missed) {
    Coverage coverage = {json_pack("{s[ii] s[ii] s[ii] s[ii]}", "states", 0, 0, "transitions", 0, 0,
                                   "outcomes", 0, 0, "reachable", 0, 0),
                         json_array()};
    int goal = 0;
    EACH (state, model->states)
        goal_count(&coverage, "states", reason_of(missed, goal++), state.at,
                   string_format("the state '%s'", suite_state_name(model, state_at)));
    EACH (transition, model->transitions)
        goal_count(&coverage, "transitions", reason_of(missed, goal++), transition.at,
                   transition_text(model, &transition));
    EACH (claim, model->claims)
        if (claim.keyword && claim.kind == LURCH_CLAIM_REACHABLE)
            goal_count(&coverage, "reachable", reason_of(missed, goal + claim_at), claim.at,
                       string_format("'reachable %s'", claim.text));
    if (string_equal(model->semantics, "scxml"))
        guards_count(&coverage, model, missed);
    json_object_set_new(suite, "covered", coverage.covered);
    json_object_set_new(suite, "uncovered", coverage.uncovered);
}

/* ---- In words. */

static const char *reason_spell(const char *reason) {
    return string_equal(reason, "unreached") ? "no run that lurch tries gets there"
           : string_equal(reason, "blocked")
               ? "the runs that get there end at an error or a bound, or never come to rest"
               : "the search ran out before it got there";
}

/* The user's text must not steer a terminal. */
static const char *printable(const char *text) {
    Text shown = {0};
    for (; text && *text; text++)
        text_append(&shown, (unsigned char)*text < ' ' || *text == 0x7f ? "?" : text, 1);
    return text_string(&shown);
}

static void uncovered_print(Text *text, const json_t *uncovered) {
    EACH_JSON (part, uncovered) {
        json_int_t line = json_integer_value(json_object_get(part, "line"));
        if (part_at < MOST_SHOWN)
            text_print(text, "%s%s: note: no test has %s: %s\n", printable(text_at(part, "file")),
                       line ? string_format(":%d", (int)line) : "",
                       printable(text_at(part, "text")), reason_spell(text_at(part, "reason")));
    }
    if (json_array_size(uncovered) > MOST_SHOWN)
        text_print(text, "tests.json lists %zu more.\n", json_array_size(uncovered) - MOST_SHOWN);
}

const char *suite_summary(const json_t *suite, const char *folder) {
    static const char *const PARTS[][2] = {{"states", "states"},
                                           {"transitions", "transitions"},
                                           {"outcomes", "outcomes of guards"},
                                           {"reachable", "`reachable` settings"}};
    const json_t *tests = json_object_get(suite, "tests");
    Text text = {0};
    Names parts = {0};
    size_t steps = 0, count = json_array_size(tests);
    uncovered_print(&text, json_object_get(suite, "uncovered"));
    EACH_JSON (test, tests) {
        Names caveats = {0};
        steps += json_array_size(json_object_get(test, "steps")) - 1;
        EACH_JSON (caveat, json_object_get(test, "caveats"))
            PUSH(caveats, json_string_value(caveat));
        if (caveats.count)
            text_print(&text, "%s has caveats: %s\n", text_at(test, "name"),
                       names_join(caveats, ", "));
    }
    for (int at = 0; at < COUNT_OF(PARTS); at++) {
        int met = 0, all = 0;
        json_unpack(json_object_get(json_object_get(suite, "covered"), PARTS[at][0]), "[ii]", &met,
                    &all);
        if (all)
            PUSH(parts, string_format("%d of %d %s", met, all, PARTS[at][1]));
    }
    if (json_is_true(json_object_get(suite, "doubtful")))
        text_add(
            &text,
            "A test may expect too little, since lurch cannot follow all that the chart does;\n"
            "'lurch check' lists what it skips.\n");
    text_print(&text, "Wrote %zu test%s with %zu step%s to %s.\nCovered: %s.\n", count,
               count == 1 ? "" : "s", steps, steps == 1 ? "" : "s", folder,
               names_join(parts, ", "));
    return text_string(&text);
}
