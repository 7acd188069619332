#include "lower/delay.h"

#include "data/evaluate.h"
#include "data/field.h"
#include "data/guess.h"
#include "data/pass.h"
#include "lower/timer.h"
#include "model/lookup.h"
#include "read/duration.h"

enum { USUAL_DELAY_MS = 1000 };
static const int64_t MOST_UNITS = (int64_t)1 << 31;

/* Nothing says how long it is, so it is tried as short as any other delay, and longer than all. */
static Expr *delay_guess(Scope *scope, const Node *delay) {
    static const char *labels[] = {"short", "long"};
    int64_t shortest, longest;
    TABLE(int64_t, long_guess, UNTIL_RESTART);
    int64_t *long_one = ONLY_RECORD(long_guess);
    delays_span(&shortest, &longest);
    if (!shortest)
        shortest = longest = delay_in_units(USUAL_DELAY_MS);
    if (longest > *long_one)
        *long_one = longest + shortest;
    delay_note_multiples(shortest, *long_one);
    pass.model->sampled = true;
    Expr *is_long = guess_among(scope, delay->at, delay->text, (Names){labels, 2, 2});
    return expr_select(is_long, expr_integer(*long_one), expr_integer(shortest));
}

static Expr *delay_listed(Scope *scope, const Node *delay, Constants constants, Expr *which) {
    Lookup units = {0}, invalid = {0};
    EACH (constant, constants) {
        double milliseconds = 0;
        bool valid = constant.kind == CONSTANT_STRING && !*constant.string;
        if (constant.kind == CONSTANT_NUMBER && constant.number <= 0)
            valid = true;
        else if (!valid)
            valid = duration_parse(constant_to_string(constant), &milliseconds);
        PUSH(units,
             (LookupRow){constant_at, expr_integer(delay_in_units(valid ? milliseconds : 0))});
        PUSH(invalid, (LookupRow){constant_at, expr_integer(!valid)});
    }
    scope_throw_when(scope, lookup_expr(pass.model, which, invalid), delay->at,
                     string_format("the delay %s is no duration", delay->text));
    return lookup_expr(pass.model, which, units);
}

/* An integer that is too free to list, times the unit that follows it. */
static Expr *delay_scaled(const Scope *scope, const Node *delay, Value count, double unit_ms) {
    int64_t unit = delay_in_units(unit_ms);
    Expr *number = count.number, *positive = expr_binary(EXPR_LESS, expr_integer(0), number);
    code_fault_when(scope->code, expr_binary(EXPR_LESS, expr_integer(MOST_UNITS), number),
                    pass_cut(delay->at, "a delay passes 2^31 of its unit"));
    number = expr_select(positive, expr_within(number, 0, MOST_UNITS), expr_integer(0));
    delay_note_multiples(unit, unit * number->high);
    return expr_binary(EXPR_MULTIPLY, number, expr_integer(unit));
}

static Expr *delay_compute(Scope *scope, Node *delay) {
    double unit_ms = 1;
    bool has_unit = delay->kind == NODE_BINARY && delay->op == OPERATOR_ADD &&
                    delay->b->kind == NODE_CONSTANT && delay->b->constant.string &&
                    !node_contains(delay, NODE_ASSIGN) && !node_contains(delay, NODE_UPDATE) &&
                    duration_parse(string_format("1%s", delay->b->constant.string), &unit_ms);
    Code effects = {0};
    Scope whole = scope_branch(scope, &effects, expr_integer(1));
    Value value = evaluate(&whole, delay);
    Constants constants;
    Expr *which;
    bool listed = value_enumerate(value, &constants, &which);
    if (!listed && has_unit)
        value = evaluate(scope, delay->a);
    else
        code_append(scope->code, effects);
    fields_note_other_use(value, delay->at);
    if (listed)
        return delay_listed(scope, delay, constants, which);
    if (type_only(value.type, ATOM_NUMBER) && !value.number->real)
        return delay_scaled(scope, delay, value, has_unit ? unit_ms : 1);
    return delay_guess(scope, delay);
}

Expr *delay_evaluate(Scope *scope, Node *delay) {
    return delay ? value_pin(scope->code, value_number(delay_compute(scope, delay))).number
                 : expr_integer(0);
}
