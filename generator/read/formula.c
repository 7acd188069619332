/* A parser by recursive descent, with one level for each strength of operator. */
#include "read/formula.h"

#include "base/limits.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    const char *spelling;
    FormulaKind kind;
    int strength;
} FormulaOperator;

enum { PREFIX = 5 }; /* the strength of an operator with one operand */

static const FormulaOperator OPERATORS[] = {{"<->", FORMULA_IFF, 0},
                                            {"->", FORMULA_IMPLIES, 1},
                                            {"||", FORMULA_OR, 2},
                                            {"&&", FORMULA_AND, 3},
                                            {"U", FORMULA_UNTIL, 4},
                                            {"W", FORMULA_WEAK_UNTIL, 4},
                                            {"R", FORMULA_RELEASE, 4},
                                            {"!", FORMULA_NOT, PREFIX},
                                            {"X", FORMULA_NEXT, PREFIX},
                                            {"G", FORMULA_ALWAYS, PREFIX},
                                            {"[]", FORMULA_ALWAYS, PREFIX},
                                            {"F", FORMULA_EVENTUALLY, PREFIX},
                                            {"<>", FORMULA_EVENTUALLY, PREFIX}};

const Formula *formula_new(FormulaKind kind, const Formula *a, const Formula *b) {
    Formula *formula = NEW(Formula);
    *formula = (Formula){.kind = kind, .a = a, .b = b};
    return formula;
}

const Formula *formula_atom(Node *condition) {
    Formula *formula = NEW(Formula);
    *formula = (Formula){.kind = FORMULA_ATOM, .condition = condition};
    return formula;
}

/* Operators may be run together, as in `GF`, but the G of `Got` is none. */
static bool starts_other_word(const char *text) {
    text += strspn(text, "UWRXGF");
    return isalnum((unsigned char)*text) && !string_starts(text, "true") &&
           !string_starts(text, "false");
}

static const FormulaOperator *operator_accept(Line *line, int strength) {
    for (int i = 0; i < COUNT_OF(OPERATORS) && !starts_other_word(line->next); i++)
        if (OPERATORS[i].strength == strength && line_accept(line, OPERATORS[i].spelling))
            return &OPERATORS[i];
    return NULL;
}

static const Formula *level_take(Line *line, int strength, int depth);

static const Formula *operand_take(Line *line, int depth) {
    Location at = line->at;
    const FormulaOperator *prefix = operator_accept(line, PREFIX);
    if (prefix)
        return formula_new(prefix->kind, level_take(line, PREFIX, depth + 1), NULL);
    if (line_accept(line, "true"))
        return formula_new(FORMULA_TRUE, NULL, NULL);
    if (line_accept(line, "false"))
        return formula_new(FORMULA_FALSE, NULL, NULL);
    if (line_accept(line, "(")) {
        const Formula *inner = level_take(line, 0, depth + 1);
        if (!line_accept(line, ")"))
            line_fail(line, "an operator of LTL or ')'");
        return inner;
    }
    if (!line_accept(line, "{"))
        line_fail(line, "a condition in braces, such as {In('idle')}");
    const char *end = line_find(line, "}");
    if (!end)
        fail_at(at, "this '{' has no matching '}'");
    const Formula *atom = formula_atom(line_expression(line, end));
    (void)line_accept(line, "}");
    return atom;
}

static const Formula *level_take(Line *line, int strength, int depth) {
    if (depth > LIMIT_FORMULA_NESTING)
        fail_at(line->at, "the formula is nested past the limit of %d", LIMIT_FORMULA_NESTING);
    if (strength == PREFIX)
        return operand_take(line, depth);
    const Formula *left = level_take(line, strength + 1, depth);
    const FormulaOperator *infix = operator_accept(line, strength);
    return infix ? formula_new(infix->kind, left, level_take(line, strength, depth + 1)) : left;
}

const Formula *formula_take(Line *line) {
    const Formula *formula = level_take(line, 0, 0);
    if (*line->next)
        line_fail(line, "one of U W R && || -> <->, or the end of the formula");
    return formula;
}

static void conditions_gather(const Formula *formula, Nodes *conditions) {
    if (!formula)
        return;
    if (formula->condition)
        PUSH(*conditions, formula->condition);
    conditions_gather(formula->a, conditions);
    conditions_gather(formula->b, conditions);
}

Nodes formula_conditions(const Formula *formula) {
    Nodes conditions = {0};
    conditions_gather(formula, &conditions);
    return conditions;
}
