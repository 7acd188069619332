/* There are too many random numbers to try each, but a chart can seldom tell many of them apart.
 * So the choice is made among the outcomes of whatever uses the number.
 *
 * A draw is Math.random() after some scaling and shifting, as in `Math.random() * n + 1`. That is
 * monotonic, so its values fill the interval between its values at 0 and at 1. A comparison of a
 * draw can go either way if it differs at the two ends. Rounding a draw gives any integer between
 * the rounded ends. A variable that holds a draw, and is only ever compared, needs one value from
 * each stretch between the numbers that it is compared with. These three are exact. For any other
 * use, a few values from the interval are tried, and the report lists the draw as guessed. */
#include "data/random.h"

#include "data/evaluate.h"
#include "data/guess.h"
#include "data/name.h"
#include "data/number.h"
#include "data/operation.h"
#include "data/pass.h"
#include "script/number.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_STEPS = 6,
    MOST_INTEGERS = 1 << 16,
    MOST_LABELS = 100,
    MOST_THRESHOLDS = 64,
    SAMPLES = 8
};

typedef LIST(double) Reals;

/* The values of a draw include `first`, and come as close as they like to `last`. */
typedef struct {
    Value first, last;
} Interval;

static bool calls(const Scope *scope, const Node *node, const char *functions) {
    return node->kind == NODE_CALL && string_among(name_of_global(scope, node->a), functions);
}

static bool is_draw(const Scope *scope, const Node *node, int steps) {
    if (calls(scope, node, "Math.random"))
        return !node->items.count;
    if (node->kind != NODE_BINARY || node->op < OPERATOR_ADD || node->op > OPERATOR_DIVIDE ||
        !steps)
        return false;
    return is_draw(scope, node->a, steps - 1) ||
           (node->op != OPERATOR_DIVIDE && is_draw(scope, node->b, steps - 1));
}

/* A number that is only logged or handed to the host needs no choice, and stays unknown. */
bool random_is_drawn_by(const Scope *scope, const Node *node) {
    return scope->use <= USE_GUARD && scope_language(scope) == LANGUAGE_ECMASCRIPT &&
           is_draw(scope, node, MOST_STEPS);
}

static Value number_constant(double number) {
    return value_constant(constant_number(number));
}

static Interval interval_of(Scope *scope, Node *draw);

/* The operands of a binary operator, of which one is a draw. */
typedef struct {
    const Node *node;
    bool draw_is_left;
    Interval interval;
    Value other;
} Operands;

static Operands operands_evaluate(Scope *scope, Node *node, bool draw_is_left) {
    Operands operands = {.node = node, .draw_is_left = draw_is_left};
    if (draw_is_left)
        operands.interval = interval_of(scope, node->a);
    operands.other = value_snapshot(scope->code, evaluate(scope, draw_is_left ? node->b : node->a));
    if (!draw_is_left)
        operands.interval = interval_of(scope, node->b);
    return operands;
}

/* Applies the operator, with `end` in the place of the draw. */
static Value operator_at(const Scope *scope, Operands operands, Operator op, Value end) {
    return evaluate_operator(scope, op, operands.draw_is_left ? end : operands.other,
                             operands.draw_is_left ? operands.other : end, operands.node->at);
}

/* Both ends are numbers, or else both are unknown. */
static Interval interval_of(Scope *scope, Node *draw) {
    if (draw->kind == NODE_CALL) {
        guesses_forget_calls(scope);
        return (Interval){number_constant(0), number_constant(1)};
    }
    Operands operands = operands_evaluate(scope, draw, is_draw(scope, draw->a, MOST_STEPS));
    Value first = operator_at(scope, operands, draw->op, operands.interval.first);
    Value last = operator_at(scope, operands, draw->op, operands.interval.last);
    /* A product with a counter would be real, since it might overflow. One with 0 or 1 cannot. */
    if (draw->op == OPERATOR_MULTIPLY && type_only(operands.other.type, ATOM_NUMBER) &&
        !operands.other.number->real && expr_always(operands.interval.first.number, 0) &&
        expr_always(operands.interval.last.number, 1))
        return (Interval){operands.interval.first, operands.other};
    if (type_is_empty(first.type))
        return (Interval){first, first};
    if (!type_only(first.type, ATOM_NUMBER) || !type_only(last.type, ATOM_NUMBER))
        return (Interval){value_unknown(), value_unknown()};
    return (Interval){value_snapshot(scope->code, first), value_snapshot(scope->code, last)};
}

/* Chooses from 0 to count - 1. */
static Expr *choose(const Scope *scope, const Node *node, Choice choice, Expr *count) {
    TABLE(int, choices, ONE_PASS);
    if (expr_always(count, 1))
        return expr_integer(0);
    choice.kind = LURCH_CHOICE_DETAIL;
    choice.chance = true;
    choice.at = node->at;
    choice.text = node->text;
    Key key = TEXT_KEY(
        string_format("%s\n%d %s", node->text, choice.guessed, names_join(choice.labels, " ")),
        scope->datamodel);
    key.number = choice.offset;
    Variable *chosen = pass_variable("random", ROLE_SCRATCH, 0, count->high - 1);
    code_choose(scope->code, chosen, MEMOIZED(choices, key, choice_add(scope->datamodel, choice)),
                count);
    return expr_variable(chosen);
}

static Value number_choose(const Scope *scope, const Node *node, Reals numbers, bool guessed) {
    Choice choice = {.guessed = guessed};
    Values values = {0};
    EACH (number, numbers) {
        PUSH(choice.labels, number_to_string(number));
        PUSH(values, number_constant(number));
    }
    Expr *chosen = choose(scope, node, choice, expr_integer(numbers.count));
    return value_number(expr_to_real(value_by_key(chosen, NULL, values).number));
}

/* A number just short of `last`. */
static double open_end(double first, double last) {
    return first == last ? last
                         : last + copysign((fabs(first) + fabs(last)) * 0x1p-50, first - last);
}

/* Tries a few values, from one end of the interval to the other. */
static Value interval_sample(const Scope *scope, const Node *draw, Interval interval) {
    if (!type_only(interval.first.type, ATOM_NUMBER))
        return interval.first;
    Reals fractions = {0};
    for (int i = 0; i < SAMPLES; i++)
        PUSH(fractions, (double)i / SAMPLES);
    PUSH(fractions, 0.999999);
    pass_guessed(draw->at, string_format("%s, of which only a few values are tried", draw->text));
    pass.model->sampled = true;
    Value width = number_compute(OPERATOR_SUBTRACT, interval.last, interval.first);
    Value part =
        number_compute(OPERATOR_MULTIPLY, width, number_choose(scope, draw, fractions, true));
    return number_compute(OPERATOR_ADD, interval.first, part);
}

static Value draw_compare(Scope *scope, Node *node, bool draw_is_left) {
    Operands operands = operands_evaluate(scope, node, draw_is_left);
    Interval interval = operands.interval;
    Value at_first = operator_at(scope, operands, node->op, interval.first);
    Value at_last = operator_at(scope, operands, node->op, interval.last);
    if (!type_only(at_first.type, ATOM_BOOLEAN) || !type_only(at_last.type, ATOM_BOOLEAN))
        return type_is_empty(at_first.type) ? at_first : value_unknown();
    Expr *only_at_last = number_compare(EXPR_EQUAL, interval.last, operands.other);
    Expr *open = expr_and(expr_binary(EXPR_NOT_EQUAL, at_first.number, at_last.number),
                          expr_not(only_at_last));
    if (expr_always(open, 0))
        return at_first;
    Code code = {0};
    Scope choosing = scope_branch(scope, &code, open);
    Variable *truth = pass_variable("truth", ROLE_SCRATCH, 0, 1);
    Choice choice = {.labels = string_words("false true")};
    code_assign(&code, truth, choose(&choosing, node, choice, expr_integer(2)));
    Code settled = {0};
    code_assign(&settled, truth, at_first.number);
    code_if(scope->code, open, code, settled);
    return value_boolean(expr_variable(truth));
}

static Value function_of(const char *name, Value a, const Value *b) {
    Value result = value_unknown();
    number_function(name, (Values){(Value[]){a, b ? *b : a}, b ? 2 : 1, 2}, &result);
    return result;
}

/* Rounds a number just short of operands[1], on the side of operands[0]. */
static bool compute_rounded_end(const Constant *operands, int count, const void *rounding,
                                Constant *result) {
    REQUIRE(count == 2);
    Constant end = constant_number(open_end(operands[0].number, operands[1].number));
    constant_function(rounding, &end, 1, result);
    result->number += 0.0; /* -0 is held as 0 */
    return number_is_small_integer(result->number);
}

/* What rounding gives just short of `to`, on the side of `from`. It is an integer or unknown. */
static Value end_round(const char *rounding, Value from, Value to) {
    if (from.number->real || to.number->real)
        return value_tabulate((Values){(Value[]){from, to}, 2, 2}, compute_rounded_end, rounding);
    Expr *zero = expr_integer(0), *end = to.number;
    bool truncates = string_equal(rounding, "Math.trunc");
    Expr *goes_down = truncates ? expr_binary(EXPR_LESS, zero, end)
                                : expr_integer(string_equal(rounding, "Math.floor"));
    Expr *goes_up = truncates ? expr_binary(EXPR_LESS, end, zero)
                              : expr_integer(string_equal(rounding, "Math.ceil"));
    Expr *down = expr_and(goes_down, expr_binary(EXPR_LESS, from.number, end));
    Expr *up = expr_and(goes_up, expr_binary(EXPR_LESS, end, from.number));
    return value_number(expr_binary(EXPR_ADD, end, expr_binary(EXPR_SUBTRACT, up, down)));
}

/* `node` rounds the draw, as the function named `rounding` does. */
static Value draw_round(Scope *scope, const Node *node, Node *draw, const char *rounding) {
    Interval interval = interval_of(scope, draw);
    if (!type_only(interval.first.type, ATOM_NUMBER))
        return interval.first;
    Value first = end_round(rounding, interval.first, interval.first);
    Value last = end_round(rounding, interval.first, interval.last);
    if (first.type.unknown || last.type.unknown)
        return function_of(rounding, interval_sample(scope, draw, interval), NULL);
    Expr *low = function_of("Math.min", first, &last).number;
    Expr *high = function_of("Math.max", first, &last).number;
    Expr *count = expr_plus(expr_binary(EXPR_SUBTRACT, high, low), 1);
    if (count->low > MOST_INTEGERS)
        return function_of(rounding, interval_sample(scope, draw, interval), NULL);
    Choice choice = {.offset = expr_is_constant(low) ? low->low : 0};
    /* With labels, a replay refuses a number that is out of range. */
    if (expr_is_constant(low) && count->high <= MOST_LABELS)
        for (int i = 0; i < count->high; i++)
            PUSH(choice.labels, number_to_string((double)(low->low + i)));
    Expr *chosen = choose(scope, node, choice, expr_within(count, 1, count->high));
    Value result =
        value_number(expr_within(expr_binary(EXPR_ADD, low, chosen), low->low, high->high));
    result.type.numbers.unsure_zero = low->low < 0 && !string_equal(rounding, "Math.floor");
    return result;
}

/* What is known of a variable that is given a draw. */
typedef struct {
    bool holds_draw;
    bool used_otherwise; /* than by comparing it with the thresholds */
    Reals thresholds;
} Holder;

static Holder *holder_of(const Slot *slot) {
    TABLE(Holder, holders, UNTIL_RESTART);
    return RECORD(holders, KEY(slot));
}

void random_note_read(const Scope *scope, const Slot *slot) {
    Holder *holder = holder_of(slot);
    if (holder->holds_draw && scope->use != USE_OUTPUT)
        pass_learn(&holder->used_otherwise);
}

static void threshold_add(Holder *holder, double number) {
    EACH (known, holder->thresholds)
        if (known == number)
            return;
    if (holder->thresholds.count == MOST_THRESHOLDS) {
        pass_learn(&holder->used_otherwise);
    } else if (!isnan(number)) {
        PUSH(holder->thresholds, number);
        pass.learned = true;
    }
}

static bool holder_compare(Scope *scope, Node *node, Node *name, Node *other, Value *result) {
    Slot *slot =
        name->kind == NODE_NAME || name->kind == NODE_MEMBER ? name_slot(scope, name) : NULL;
    if (!slot || !holder_of(slot)->holds_draw || node_has_side_effects(other))
        return false;
    Value held = name_load(scope, slot, name), threshold = evaluate(scope, other);
    Constants thresholds;
    Expr *which;
    if (!value_enumerate(threshold, &thresholds, &which))
        random_note_read(scope, slot);
    EACH (each, thresholds)
        threshold_add(holder_of(slot), constant_to_number(each));
    *result = name == node->a ? evaluate_operator(scope, node->op, held, threshold, node->at)
                              : evaluate_operator(scope, node->op, threshold, held, node->at);
    return true;
}

static int real_order(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The two ends, each threshold between them, and a number between each two of those. */
static Reals representatives(Reals thresholds, double one_end, double other_end) {
    Reals marks = {0}, numbers = {0};
    double low = fmin(one_end, other_end), high = fmax(one_end, other_end);
    PUSH(marks, low);
    EACH (threshold, thresholds)
        if (low < threshold && threshold < high)
            PUSH(marks, threshold);
    if (low < high)
        PUSH(marks, high);
    qsort(marks.items, (size_t)marks.count, sizeof(double), real_order);
    EACH (mark, marks) {
        if (mark_at > 0)
            PUSH(numbers, (marks.items[mark_at - 1] + mark) / 2);
        PUSH(numbers, mark);
    }
    return numbers;
}

static bool is_finite_constant(Value value, double *number) {
    Constant constant;
    if (!value_is_constant(value, &constant))
        return false;
    *number = constant.number;
    return isfinite(*number);
}

Value random_evaluate_for(Scope *scope, const Slot *slot, Node *node) {
    if (!slot || !random_is_drawn_by(scope, node))
        return evaluate(scope, node);
    Holder *holder = holder_of(slot);
    Interval interval = interval_of(scope, node);
    double first, last;
    pass_learn(&holder->holds_draw);
    if (holder->used_otherwise || !is_finite_constant(interval.first, &first) ||
        !is_finite_constant(interval.last, &last))
        return interval_sample(scope, node, interval);
    return number_choose(scope, node,
                         representatives(holder->thresholds, first, open_end(first, last)), false);
}

static bool call_lower(Scope *scope, Node *call, Value *value) {
    if (!call->items.count || !random_is_drawn_by(scope, call->items.items[0]))
        return false;
    Node *draw = call->items.items[0];
    if (call->items.count == 1 &&
        calls(scope, call, "Math.ceil Math.floor Math.round Math.trunc")) {
        *value = draw_round(scope, call, draw, name_of_global(scope, call->a));
        return true;
    }
    bool decimal = call->items.count == 1 ||
                   (call->items.count == 2 && string_equal(call->items.items[1]->text, "10"));
    if (!decimal || !calls(scope, call, "parseInt Number.parseInt"))
        return false;
    pass_guessed(call->at, string_format("%s, for a number as small as 5e-7", call->text));
    *value = draw_round(scope, call, draw, "Math.trunc");
    return true;
}

static bool binary_lower(Scope *scope, Node *node, Value *value) {
    bool orders = node->op >= OPERATOR_LESS && node->op <= OPERATOR_GREATER_EQUAL;
    bool on_bits = node->op >= OPERATOR_BIT_AND && node->op <= OPERATOR_SHIFT_UNSIGNED;
    bool draw_is_left = (orders || on_bits) && random_is_drawn_by(scope, node->a);
    if (on_bits && draw_is_left) {
        Value whole = value_snapshot(scope->code, draw_round(scope, node, node->a, "Math.trunc"));
        *value = evaluate_operator(scope, node->op, whole, evaluate(scope, node->b), node->at);
        return true;
    }
    if (orders && (draw_is_left || random_is_drawn_by(scope, node->b))) {
        *value = draw_compare(scope, node, draw_is_left);
        return true;
    }
    return operator_compares(node->op) && (holder_compare(scope, node, node->a, node->b, value) ||
                                           holder_compare(scope, node, node->b, node->a, value));
}

bool random_evaluate(Scope *scope, Node *node, Value *value) {
    if (random_is_drawn_by(scope, node)) {
        *value = interval_sample(scope, node, interval_of(scope, node));
        return true;
    }
    if (node->kind == NODE_UNARY && node->op == OPERATOR_BIT_NOT &&
        random_is_drawn_by(scope, node->a)) {
        *value = operation_unary(LANGUAGE_ECMASCRIPT, node->op,
                                 draw_round(scope, node->a, node->a, "Math.trunc"));
        return true;
    }
    return (node->kind == NODE_CALL && call_lower(scope, node, value)) ||
           (node->kind == NODE_BINARY && binary_lower(scope, node, value));
}
