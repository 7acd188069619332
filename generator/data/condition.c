/* The model's expressions have no side effects. So an operand that has some is lowered into code of
 * its own, which runs under an `if` only where ECMAScript would evaluate that operand. */
#include "data/condition.h"

#include "data/evaluate.h"
#include "data/field.h"
#include "data/guess.h"
#include "data/operation.h"
#include "data/pass.h"

/* NULL where the value's truth is unknown. */
static Expr *truth_of(const Scope *scope, Value value, Location at) {
    if (value.type.unknown)
        return NULL;
    if (scope->use != USE_OUTPUT)
        fields_note_truth(value, at);
    bool agrees = type_is_empty(value.type) || truth_agrees(scope_language(scope), value.type);
    return agrees ? value_truth(value) : NULL;
}

static Expr *logical_condition(Scope *scope, Node *node) {
    bool both = node->op == OPERATOR_AND;
    Expr *left = condition_evaluate(scope, node->a);
    Expr *goes_on = both ? left : expr_not(left);
    if (scope->skips_dead_operands && expr_always(goes_on, 0))
        return left;
    Code effects = {0};
    Scope rest = scope_branch(scope, &effects, goes_on);
    Expr *right = condition_evaluate(&rest, node->b);
    if (!effects.first || expr_always(goes_on, 0))
        return both ? expr_and(left, right) : expr_or(left, right);
    Variable *truth = pass_variable("truth", ROLE_SCRATCH, 0, 1);
    code_assign(scope->code, truth, left);
    code_assign(&effects, truth, right);
    code_when(scope->code, expr_is(expr_variable(truth), both), effects);
    return expr_variable(truth);
}

Expr *condition_evaluate(Scope *scope, Node *node) {
    if (node->kind == NODE_UNARY && node->op == OPERATOR_NOT)
        return expr_not(condition_evaluate(scope, node->a));
    if (node->kind == NODE_BINARY && (node->op == OPERATOR_AND || node->op == OPERATOR_OR))
        return logical_condition(scope, node);
    Expr *truth = truth_of(scope, evaluate(scope, node), node->at);
    return truth ? truth : guess_truth(scope, node);
}

/* One side of `?:`, `&&`, `||` or `??`: an expression, or else a value that is at hand. */
typedef struct {
    Node *node;
    Value value;
    Code code;
} Side;

static void side_evaluate(const Scope *scope, Side *side, Expr *taken) {
    Scope branch = scope_branch(scope, &side->code, taken ? taken : expr_integer(1));
    if (side->node)
        side->value = evaluate(&branch, side->node);
}

/* A flag for pass_learn: one side of the choice has a side effect or can raise an error. Then its
 * condition matters, even if its value is only logged. */
static bool *decides_effects(const Scope *scope, const Node *choice) {
    TABLE(bool, deciding, UNTIL_RESTART);
    return RECORD(deciding, KEY(choice, scope->datamodel));
}

static Scope *deciding_scope(Scope *scope, const Node *choice) {
    bool matters = scope->use == USE_OUTPUT && *decides_effects(scope, choice);
    return matters ? scope_for_effects(scope) : scope;
}

/* The condition that decides between the two sides, as a tree, so that it can be guessed. */
static Node *choice_condition(Node *choice) {
    if (choice->op != OPERATOR_COALESCE)
        return choice->a;
    Node *test = NEW(Node);
    *test = (Node){.kind = NODE_BINARY, .op = OPERATOR_EQUAL, .at = choice->at, .a = choice->a};
    test->b = node_constant((Constant){.kind = CONSTANT_NULL}, choice->at);
    test->text = string_format("%s == null", choice->a->text);
    return test;
}

/* Evaluates `yes` where the test holds and `no` elsewhere. `test` is NULL where it is unknown, and
 * is then guessed only if a side has effects. */
static Value sides_merge(Scope *scope, Node *choice, Expr *test, Side yes, Side no) {
    side_evaluate(scope, &yes, test);
    side_evaluate(scope, &no, test ? expr_not(test) : NULL);
    bool effects = yes.code.first || no.code.first;
    if (effects && scope->use == USE_OUTPUT)
        pass_learn(decides_effects(scope, choice));
    if (!test) {
        if (effects)
            code_if(scope->code, guess_truth(scope, choice_condition(choice)), yes.code, no.code);
        Type type = type_join(yes.value.type, no.value.type);
        type.unknown = true;
        return value_make(NULL, NULL, type);
    }
    if (effects && !expr_is_constant(test))
        test = value_snapshot(scope->code, value_boolean(test)).number;
    code_if(scope->code, test, yes.code, no.code);
    return value_select(test, yes.value, no.value);
}

/* Whether the value is null or undefined. NULL where that is unknown. */
static Expr *absence_of(const Scope *scope, Value value, Location at) {
    if (value.type.unknown)
        return NULL;
    if (scope->use != USE_OUTPUT)
        fields_note_comparison(OPERATOR_EQUAL, value, value_undefined(), at);
    return value_is_kind(value, ATOM_NULLISH);
}

Value condition_combine(Scope *scope, Node *node) {
    Scope *deciding = deciding_scope(scope, node);
    Value left = evaluate(deciding, node->a);
    Side kept = {.value = left}, other = {.node = node->b};
    Expr *test = node->op == OPERATOR_COALESCE ? absence_of(deciding, left, node->at)
                                               : truth_of(deciding, left, node->at);
    Value result = node->op == OPERATOR_OR ? sides_merge(scope, node, test, kept, other)
                                           : sides_merge(scope, node, test, other, kept);
    bool agrees = scope_language(scope) == LANGUAGE_ECMASCRIPT || type_is_empty(result.type) ||
                  type_only(result.type, ATOM_BOOLEAN);
    return agrees ? result : value_unknown();
}

Value condition_choose(Scope *scope, Node *node) {
    Scope *deciding = deciding_scope(scope, node);
    Expr *test = truth_of(deciding, evaluate(deciding, node->a), node->at);
    Side otherwise = {.node = node->c};
    /* The default in a pattern is `t === undefined ? value : t`, whose last t is not undefined. */
    if (node->a->op == OPERATOR_SAME && node->a->a == node->c) {
        Value held = evaluate(scope, node->c);
        otherwise = (Side){.value = value_make(held.tag, held.number, type_defined(held.type))};
    }
    return sides_merge(scope, node, test, (Side){.node = node->b}, otherwise);
}
