/* Formulas of LTL: how they are read, and what their automata accept. */
#include "model/automaton.h"
#include "read/settings.h"
#include "suite.h"

#include <string.h>

static const Formula *formula_of(const char *text) {
    Settings settings = {0};
    settings_add_flag(&settings, "ltl", text);
    return settings.claims.items[0].formula;
}

/* In prefix form, with one sign for each operator. */
static const char *spelt(const Formula *formula) {
    if (!formula)
        return "";
    if (formula->kind == FORMULA_ATOM)
        return formula->condition->text;
    static const char SIGNS[] = "10 !XGF&|>=UWR";
    return string_format("%c%s%s", SIGNS[formula->kind], spelt(formula->a), spelt(formula->b));
}

static void test_operators_bind_as_the_manual_says(void) {
    static const char *const CASES[][2] = {
        {"{a} -> {b} -> {c}", ">a>bc"},        {"{a} || {b} && {c}", "|a&bc"},
        {"{a} && {b} U {c}", "&aUbc"},         {"!{a} U G {b}", "U!aGb"},
        {"[]<>{a} <-> {b} -> {c}", "=GFa>bc"}, {"GF({a} W true) R X false", "RGFWa1X0"}};
    for (int at = 0; at < COUNT_OF(CASES); at++)
        CU_ASSERT_STRING_EQUAL(spelt(formula_of(CASES[at][0])), CASES[at][1]);
}

/* ---- Automata, against the definitions. A *lasso* is an endless run that ends in a loop. */

enum { LONGEST = 4 };

typedef struct {
    int length, loop;
    uint32_t letters[LONGEST];
} Lasso;

static int after(const Lasso *lasso, int at) {
    return at + 1 < lasso->length ? at + 1 : lasso->loop;
}

static bool holds(const Formula *formula, const Lasso *lasso, int at);

/* Looks for a moment where `goal` has this truth, while `meanwhile` has it on the way unless
 * it is NULL. */
static bool comes(const Formula *meanwhile, const Formula *goal, bool truth, const Lasso *lasso,
                  int at) {
    for (int step = 0; step < lasso->length; step++, at = after(lasso, at)) {
        if (holds(goal, lasso, at) == truth)
            return true;
        if (meanwhile && holds(meanwhile, lasso, at) != truth)
            return false;
    }
    return false;
}

static bool holds(const Formula *formula, const Lasso *lasso, int at) {
    const Formula *a = formula->a, *b = formula->b;
    switch (formula->kind) {
    case FORMULA_TRUE: return true;
    case FORMULA_FALSE: return false;
    case FORMULA_ATOM: return lasso->letters[at] >> formula->atom & 1;
    case FORMULA_NOT: return !holds(a, lasso, at);
    case FORMULA_NEXT: return holds(a, lasso, after(lasso, at));
    case FORMULA_ALWAYS: return !comes(NULL, a, false, lasso, at);
    case FORMULA_EVENTUALLY: return comes(NULL, a, true, lasso, at);
    case FORMULA_AND: return holds(a, lasso, at) && holds(b, lasso, at);
    case FORMULA_OR: return holds(a, lasso, at) || holds(b, lasso, at);
    case FORMULA_IMPLIES: return !holds(a, lasso, at) || holds(b, lasso, at);
    case FORMULA_IFF: return holds(a, lasso, at) == holds(b, lasso, at);
    case FORMULA_UNTIL: return comes(a, b, true, lasso, at);
    case FORMULA_WEAK_UNTIL:
        return comes(a, b, true, lasso, at) || !comes(NULL, a, false, lasso, at);
    case FORMULA_RELEASE: return !comes(a, b, false, lasso, at);
    }
    return false;
}

/* A *node* pairs a state with a place in the lasso. Marks the nodes that this one leads to. */
static void reach(const Automaton *automaton, const Lasso *lasso, int node, bool *reached) {
    int at = node % LONGEST;
    if (reached[node])
        return;
    reached[node] = true;
    EACH (edge, automaton->edges)
        if (edge.from == node / LONGEST && (lasso->letters[at] & edge.mask) == edge.value)
            reach(automaton, lasso, edge.to * LONGEST + after(lasso, at), reached);
}

static bool accepts(const Automaton *automaton, const Lasso *lasso) {
    enum { NODES = 64 * LONGEST };
    static bool leads[NODES][NODES];
    int nodes = automaton->states.count * LONGEST;
    REQUIRE(nodes <= NODES);
    for (int node = 0; node < nodes; node++) {
        memset(leads[node], 0, (size_t)nodes);
        reach(automaton, lasso, node, leads[node]);
    }
    for (int node = 0; node < nodes; node++) {
        uint32_t marks = 0;
        EACH (edge, automaton->edges)
            for (int at = 0; at < lasso->length; at++)
                if ((lasso->letters[at] & edge.mask) == edge.value &&
                    leads[node][edge.from * LONGEST + at] &&
                    leads[edge.to * LONGEST + after(lasso, at)][node])
                    marks |= edge.marks;
        if (leads[0][node] && marks && marks == automaton->marks)
            return true;
    }
    return false;
}

static uint32_t seed = 1;

static int drawn(int count) {
    seed = seed * 1664525 + 1013904223;
    return (int)(seed >> 16) % count;
}

static const Formula *formula_drawn(int depth) {
    Formula *formula = NEW(Formula);
    formula->kind = depth ? (FormulaKind)drawn(FORMULA_RELEASE + 1) : FORMULA_ATOM;
    if (formula->kind == FORMULA_ATOM)
        formula->atom = drawn(2);
    if (formula->kind >= FORMULA_NOT)
        formula->a = formula_drawn(depth - 1);
    if (formula->kind >= FORMULA_AND)
        formula->b = formula_drawn(depth - 1);
    return formula;
}

static void test_an_automaton_accepts_just_the_runs_on_which_its_formula_holds(void) {
    int wrong = 0, accepted = 0, tried = 0;
    for (int round = 0; round < 1500; round++) {
        const Formula *formula = formula_drawn(3);
        Automaton automaton = automaton_of(formula, (Location){0});
        for (int run = 0; run < 20; run++, tried++) {
            Lasso lasso = {.length = 1 + drawn(LONGEST)};
            lasso.loop = drawn(lasso.length);
            for (int at = 0; at < lasso.length; at++)
                lasso.letters[at] = (uint32_t)drawn(4);
            accepted += holds(formula, &lasso, 0);
            wrong += accepts(&automaton, &lasso) != holds(formula, &lasso, 0);
        }
    }
    CU_ASSERT_EQUAL(wrong, 0);
    CU_ASSERT(accepted > tried / 4 && accepted < tried * 3 / 4);
}

static const Formula *atom(int number) {
    Formula *formula = NEW(Formula);
    *formula = (Formula){.kind = FORMULA_ATOM, .atom = number};
    return formula;
}

static const Formula *again_and_again(int number) {
    return formula_new(FORMULA_ALWAYS, formula_new(FORMULA_EVENTUALLY, atom(number), NULL), NULL);
}

static void test_automata_are_simplified(void) {
    const Formula *all = again_and_again(0);
    for (int number = 1; number < 4; number++)
        all = formula_new(FORMULA_AND, all, again_and_again(number));
    CU_ASSERT_EQUAL(automaton_of(all, (Location){0}).states.count, 1);
    const Formula *absurd = formula_new(FORMULA_AND, all, formula_new(FORMULA_NOT, all, NULL));
    CU_ASSERT_EQUAL(automaton_of(absurd, (Location){0}).edges.count, 0);
}

static void test_a_huge_automaton_is_refused_by_its_limit(void) {
    const Formula *all = formula_new(FORMULA_TRUE, NULL, NULL);
    for (int number = 0; number < 20; number++)
        all = formula_new(FORMULA_AND, all, formula_new(FORMULA_EVENTUALLY, atom(number), NULL));
    ASSERT_CONTAINS(FAILURE_OF(automaton_of(all, (Location){0})), "passes the limit of");
}

SUITE(formula, TEST(test_operators_bind_as_the_manual_says),
      TEST(test_an_automaton_accepts_just_the_runs_on_which_its_formula_holds),
      TEST(test_automata_are_simplified), TEST(test_a_huge_automaton_is_refused_by_its_limit))
