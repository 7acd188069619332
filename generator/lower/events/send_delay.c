/* A delay is a string, but the model needs a number. Where its values are few, each is parsed while
 * generating, and the result is looked up at run time. Where it is an integer with a fixed unit, it
 * becomes a product. Any other is guessed. */
#include "lower/events/send_delay.h"

#include "data/evaluate.h"
#include "data/field.h"
#include "data/guess.h"
#include "data/nonstandard.h"
#include "data/pass.h"
#include "lower/events/delay.h"
#include "model/lookup.h"
#include "read/duration.h"

enum { USUAL_DELAY_MS = 1000 };
static const int64_t MOST_UNITS = (int64_t)1 << 31;

/* An unknown delay is guessed to be either as short as the chart's shortest, or longer than all the
 * others. */
static Expr *delay_guess(Scope *scope, const Node *delay) {
    static const char *labels[] = {"short", "long"};
    int64_t shortest = delays()->shortest ? delays()->shortest : delay_in_units(USUAL_DELAY_MS);
    pass.model->sampled = true;
    Expr *is_long = guess_among(scope, delay->at, delay->text, (Names){labels, 2, 2});
    return expr_select(is_long, expr_integer(delay_long_guess()), expr_integer(shortest));
}

/* False if `text`, a value of the delay, is no duration. */
static bool delay_parse(const Scope *scope, const Node *delay, const char *text,
                        double *milliseconds) {
    bool legal, parsed = duration_parse_loosely(text, milliseconds, &legal);
    if (parsed && !legal)
        nonstandard_warn(scope, delay->at,
                         string_format("the delay %s is not a time as CSS2 writes it", delay->text),
                         "end it in 's' or 'ms', with no space");
    return parsed;
}

static void invalid_throw(const Scope *scope, const Node *delay, Expr *invalid) {
    scope_throw_when(scope, invalid, delay->at,
                     string_format("the delay %s is no duration", delay->text));
}

typedef LIST(double) Durations;

/* For a delay that is one of the constants, at the index `which`: raises the error where that is no
 * duration, and returns the milliseconds of each. */
static Durations durations_parse(const Scope *scope, const Node *delay, Constants constants,
                                 Expr *which) {
    Durations durations = {0};
    Lookup invalid = {0};
    EACH (constant, constants) {
        double milliseconds = 0;
        bool valid = (constant.kind == CONSTANT_STRING && !*constant.string) ||
                     (constant.kind == CONSTANT_NUMBER && constant.number <= 0) ||
                     delay_parse(scope, delay, constant_to_string(constant), &milliseconds);
        PUSH(durations, valid ? milliseconds : 0);
        PUSH(invalid, (LookupRow){constant_at, expr_integer(!valid)});
    }
    invalid_throw(scope, delay, lookup_expr(pass.model, which, invalid));
    return durations;
}

static Expr *delay_listed(const Scope *scope, const Node *delay, Constants constants, Expr *which) {
    Durations durations = durations_parse(scope, delay, constants, which);
    Lookup units = {0};
    EACH (duration, durations)
        PUSH(units, (LookupRow){duration_at, expr_integer(delay_in_units(duration))});
    return lookup_expr(pass.model, which, units);
}

/* The 'ms' of a delay such as `n + 'ms'`, or else NULL. It must multiply n, as '000ms' does and
 * '.5s' does not. */
static const char *unit_find(Node *delay) {
    if (delay->kind != NODE_BINARY || delay->op != OPERATOR_ADD ||
        node_contains(delay, NODE_ASSIGN) || node_contains(delay, NODE_UPDATE))
        return NULL;
    const char *suffix = node_string(delay->b);
    double zero;
    bool legal;
    return suffix && duration_parse_loosely(string_format("0%s", suffix), &zero, &legal) &&
                   zero == 0
               ? suffix
               : NULL;
}

/* A delay that is a count with too many values to list, and a suffix that may be NULL. */
static Expr *delay_scaled(const Scope *scope, const Node *delay, Value count, const char *suffix) {
    double unit_ms = 1;
    delay_parse(scope, delay, string_format("1%s", suffix ? suffix : ""), &unit_ms);
    if (suffix)
        invalid_throw(scope, delay, expr_binary(EXPR_LESS, count.number, expr_integer(0)));
    int64_t unit = delay_in_units(unit_ms);
    Expr *number = count.number, *positive = expr_binary(EXPR_LESS, expr_integer(0), number);
    code_fault_when(scope->code, expr_binary(EXPR_LESS, expr_integer(MOST_UNITS), number),
                    pass_cut(delay->at, "a delay passes 2^31 of its unit"));
    number = expr_select(positive, expr_within(number, 0, MOST_UNITS), expr_integer(0));
    delay_note_multiples(unit, unit * number->high);
    return expr_binary(EXPR_MULTIPLY, number, expr_integer(unit));
}

static Expr *delay_compute(Scope *scope, Node *delay) {
    const char *suffix = unit_find(delay);
    Code effects = {0};
    Scope whole = scope_branch(scope, &effects, expr_integer(1));
    Value value = evaluate(&whole, delay);
    Constants constants;
    Expr *which;
    bool listed = value_enumerate(value, &constants, &which);
    if (!listed && suffix)
        value = evaluate(scope, delay->a);
    else
        code_append(scope->code, effects);
    fields_note_other_use(value, delay->at);
    if (listed)
        return delay_listed(scope, delay, constants, which);
    if (type_only(value.type, ATOM_NUMBER) && !value.number->real)
        return delay_scaled(scope, delay, value, suffix);
    return delay_guess(scope, delay);
}

Expr *delay_evaluate(Scope *scope, Node *delay) {
    return delay ? value_snapshot(scope->code, value_number(delay_compute(scope, delay))).number
                 : expr_integer(0);
}

Value delay_check(Scope *scope, Node *delay) {
    Value value = evaluate(scope, delay);
    Constants constants;
    Expr *which;
    if (value_from_payload(value) || !value_enumerate(value, &constants, &which))
        return value;
    Durations durations = durations_parse(scope, delay, constants, which);
    return durations.count == 1 ? value_constant(constant_number(durations.items[0])) : value;
}
