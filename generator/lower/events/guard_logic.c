/* A search says what the guards do for the values that it tries. This file says what they can do
 * for the others. It follows `!`, `&&`, `||`, and tests of a location against a constant, and takes
 * any other expression to give any result. Each question is answered by trying every combination of
 * the locations' values, and gets the cautious answer if those are too many. */
#include "lower/events/guard_logic.h"

#include "base/text.h"
#include "data/operation.h"
#include "data/table.h"

#include <string.h>

enum { MOST_COMBINATIONS = 4096 };

/* The results that an expression may have, as a set. */
enum { GIVES_FALSE = 1, GIVES_TRUE = 2, THROWS = 4, ANY_RESULT = 7 };

/* One combination: for each supposition, an index into its values, or past them if it throws. */
typedef struct {
    Suppositions supposed;
    int *picks;
} Combination;

const char *node_path(const Node *node) {
    if (node->kind == NODE_NAME)
        return node->name;
    const char *owner =
        node->kind == NODE_MEMBER && node->b->kind == NODE_CONSTANT ? node_path(node->a) : NULL;
    TABLE(const char *, paths, ONE_PASS);
    return owner ? MEMOIZED(paths, KEY(node),
                            string_format("%s.%s", owner, constant_to_string(node->b->constant)))
                 : NULL;
}

static bool constant_read(const Node *node, Constant *constant) {
    if (node->kind == NODE_UNARY && node->op == OPERATOR_NEGATE &&
        constant_read(node->a, constant)) {
        *constant = constant_unary(node->op, *constant);
        return true;
    }
    *constant = node->constant;
    return node->kind == NODE_CONSTANT;
}

static bool is_comparison(const Node *node) {
    return node->kind == NODE_BINARY && operator_compares(node->op);
}

/* The location that the condition tests, or NULL if it is not a simple test. */
static const char *test_read(const Node *node, Test *test) {
    *test = (Test){OPERATOR_NONE, {0}};
    if (!is_comparison(node))
        return node_path(node);
    Constant constant;
    bool mirrored = !constant_read(node->b, &constant);
    if (mirrored && !constant_read(node->a, &constant))
        return NULL;
    *test = mirrored ? test_mirrored(node->op, constant) : (Test){node->op, constant};
    return test_is_simple(*test) ? node_path(mirrored ? node->b : node->a) : NULL;
}

static unsigned test_results(const Combination *combination, const char *path, Test test) {
    EACH (each, combination->supposed) {
        int pick = combination->picks[each_at];
        if (!path || !string_equal(each.path, path))
            continue;
        if (pick == each.values.count)
            return THROWS;
        return specimen_passes(each.values.items[pick], test) ? GIVES_TRUE : GIVES_FALSE;
    }
    return ANY_RESULT;
}

static unsigned results_of(const Combination *combination, const Node *node) {
    if (node->kind == NODE_UNARY && node->op == OPERATOR_NOT) {
        unsigned inner = results_of(combination, node->a);
        return (inner & THROWS) | (inner & GIVES_TRUE ? GIVES_FALSE : 0) |
               (inner & GIVES_FALSE ? GIVES_TRUE : 0);
    }
    if (node->kind == NODE_BINARY && (node->op == OPERATOR_AND || node->op == OPERATOR_OR)) {
        unsigned left = results_of(combination, node->a);
        unsigned goes_on = node->op == OPERATOR_AND ? GIVES_TRUE : GIVES_FALSE;
        return (left & ~goes_on) | (left & goes_on ? results_of(combination, node->b) : 0);
    }
    if (is_comparison(node) &&
        (results_of(combination, node->a) == THROWS || results_of(combination, node->b) == THROWS))
        return THROWS;
    Test test;
    const char *path = test_read(node, &test);
    return test_results(combination, path, test);
}

static unsigned guard_results(const Chart *chart, const Combination *combination,
                              const Transition *transition) {
    if (!transition->condition)
        return GIVES_TRUE;
    return chart->language != LANGUAGE_ECMASCRIPT || node_has_side_effects(transition->condition)
               ? ANY_RESULT
               : results_of(combination, transition->condition);
}

/* The locations that the guards read. */
typedef struct {
    Names paths;
    Map tests; /* the Tests of each */
} Reading;

static void test_note(Reading *reading, const char *path, Test test) {
    if (!map_get(&reading->tests, path))
        PUSH(reading->paths, path);
    tests_add(map_get_or_new(&reading->tests, path, sizeof(Tests)), test);
}

/* Notes the conditions that results_of comes to. */
static void condition_note(Node *node, void *context) {
    bool logical = node->op == OPERATOR_NOT || node->op == OPERATOR_AND || node->op == OPERATOR_OR;
    Test test;
    const char *path = test_read(node, &test);
    if (path)
        test_note(context, path, test);
    else if (logical || is_comparison(node))
        node_each_child(node, condition_note, context);
}

static Reading guards_read(Transitions transitions) {
    Reading reading = {0};
    EACH (transition, transitions)
        if (transition->condition)
            condition_note(transition->condition, &reading);
    return reading;
}

static Reading guards_read_once(Transitions transitions) {
    TABLE(Reading, readings, ONE_PASS);
    Key key = {
        .of = {transitions.count == 1 ? (void *)transitions.items[0] : (void *)transitions.items},
        .number = transitions.count};
    return MEMOIZED(readings, key, guards_read(transitions));
}

static int cases_count(Supposition supposition) {
    return supposition.values.count + supposition.may_throw;
}

/* Leaves out what the guards do not read, and what would make too many combinations. */
static Combination combination_first(Transitions transitions, Suppositions supposed) {
    Reading reading = guards_read_once(transitions);
    Combination first = {.picks = NEW_ARRAY(int, supposed.count)};
    int count = 1;
    EACH (each, supposed)
        if (map_get(&reading.tests, each.path) && cases_count(each) &&
            cases_count(each) <= MOST_COMBINATIONS / count) {
            count *= cases_count(each);
            PUSH(first.supposed, each);
        }
    return first;
}

static bool combination_advance(Combination *combination) {
    EACH (each, combination->supposed) {
        if (++combination->picks[each_at] < cases_count(each))
            return true;
        combination->picks[each_at] = 0;
    }
    return false;
}

/* Whether the first guard may have one of the `results` while all the others fail. */
static bool first_may_give(const Chart *chart, Transitions transitions, Suppositions supposed,
                           unsigned results) {
    Combination combination = combination_first(transitions, supposed);
    do {
        bool gives = true;
        EACH (transition, transitions) {
            unsigned wanted = transition_at == 0 ? results : GIVES_FALSE | THROWS;
            gives = gives && guard_results(chart, &combination, transition) & wanted;
        }
        if (gives)
            return true;
    } while (combination_advance(&combination));
    return false;
}

static Transitions alone(const Transition *transition) {
    Transitions one = {0};
    PUSH(one, (Transition *)transition);
    return one;
}

static bool guard_may_hold(const Chart *chart, const Transition *transition,
                           Suppositions supposed) {
    return first_may_give(chart, alone(transition), supposed, GIVES_TRUE);
}

static bool some_may_give(const Chart *chart, Transitions transitions, Suppositions supposed,
                          unsigned results) {
    EACH (transition, transitions)
        if (first_may_give(chart, alone(transition), supposed, results))
            return true;
    return false;
}

static bool all_fail_at_once(const Chart *chart, Transitions transitions, Suppositions supposed) {
    Combination combination = combination_first(transitions, supposed);
    do {
        bool all_fail = true;
        EACH (transition, transitions)
            all_fail = all_fail && !(guard_results(chart, &combination, transition) & GIVES_TRUE);
        if (all_fail)
            return true;
    } while (combination_advance(&combination));
    return false;
}

static bool some_tells_apart(const Chart *chart, Transitions transitions, Suppositions passing,
                             Suppositions failing) {
    EACH (transition, transitions)
        if (guard_may_hold(chart, transition, passing) &&
            !guard_may_hold(chart, transition, failing))
            return true;
    return false;
}

/* Hundreds of inputs may put the same question to the same hundreds of guards, so the answers are
 * kept. This spells out all that the guards can see of the suppositions. */
static const char *suppositions_spell(Transitions transitions, Suppositions supposed) {
    Reading reading = guards_read_once(transitions);
    Text text = {0};
    EACH (each, supposed) {
        if (!map_get(&reading.tests, each.path))
            continue;
        text_print(&text, "%s %d", string_quote(each.path), each.may_throw);
        EACH (value, each.values)
            text_print(&text, " %d %s", value.is_object, constant_show(value.constant));
        text_add(&text, ";");
    }
    return text_string(&text);
}

static Key question(Transitions transitions, const char *spelt) {
    return (Key){.of = {transitions.items}, .text = spelt, .number = transitions.count};
}

bool guards_all_fail(const Chart *chart, Transitions transitions, Suppositions supposed) {
    TABLE(bool, answers, ONE_PASS);
    return MEMOIZED(answers, question(transitions, suppositions_spell(transitions, supposed)),
                    !some_may_give(chart, transitions, supposed, GIVES_TRUE | THROWS));
}

bool guards_may_hold(const Chart *chart, Transitions transitions, Suppositions supposed) {
    TABLE(bool, answers, ONE_PASS);
    return MEMOIZED(answers, question(transitions, suppositions_spell(transitions, supposed)),
                    some_may_give(chart, transitions, supposed, GIVES_TRUE));
}

bool guards_can_all_fail(const Chart *chart, Transitions transitions, Suppositions supposed) {
    TABLE(bool, answers, ONE_PASS);
    return MEMOIZED(answers, question(transitions, suppositions_spell(transitions, supposed)),
                    all_fail_at_once(chart, transitions, supposed));
}

bool guard_holds_only_for(const Chart *chart, Transitions transitions, Suppositions passing,
                          Suppositions failing) {
    if (!transitions.count)
        return false;
    TABLE(bool, answers, ONE_PASS);
    const char *spelt = string_format("%s|%s", suppositions_spell(transitions, passing),
                                      suppositions_spell(transitions, failing));
    return MEMOIZED(answers, question(transitions, spelt),
                    some_tells_apart(chart, transitions, passing, failing));
}

/* Whether `earlier` is tried whenever `later` is. */
static bool events_cover(const Transition *earlier, const Transition *later) {
    EACH (descriptor, later->events)
        if (!transition_matches(earlier, descriptor))
            return false;
    return later->events.count || !earlier->events.count;
}

bool transition_is_impossible(const Chart *chart, const Transition *transition, bool prioritised) {
    enum { MOST_RIVALS = 16 };
    Transitions tried = alone(transition);
    Suppositions supposed = {0};
    EACH (earlier, transition->source->transitions) {
        if (earlier == transition || !prioritised || tried.count > MOST_RIVALS)
            break;
        if (earlier->condition && node_has_side_effects(earlier->condition))
            tried.count = 1; /* it may change what the rivals before it have read */
        else if (events_cover(earlier, transition))
            PUSH(tried, earlier);
    }
    Reading reading = guards_read(tried);
    EACH (path, reading.paths) {
        const Tests *tests = map_get(&reading.tests, path);
        PUSH(supposed, (Supposition){path, specimens_for(*tests), strchr(path, '.') != NULL});
    }
    return !first_may_give(chart, tried, supposed, GIVES_TRUE);
}
