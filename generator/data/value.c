#include "data/value.h"

#include "data/pass.h"
#include "model/lookup.h"

#include <string.h>

enum { MOST_ENUMERATED = 256, MOST_COMBINATIONS = 2048, LONGEST_STRING = 2000 };

static Expr *number_narrow(Expr *number, Type type) {
    NumberSet set = type.numbers;
    bool numeric = ids_contain(type.tags, TAG_NUMBER);
    if (!numeric && type.may_be[0] == type.may_be[1])
        return type.may_be[0] && number ? number : expr_integer(0);
    if (!numeric)
        return expr_integer(type.may_be[1]);
    if (type.may_be[0] || type.may_be[1])
        return number;
    if (set.listed.count == 1 && set.real)
        return expr_real(set.listed.items[0]);
    if (!set.real && (set.listed.count == 1 || set.low == set.high))
        return expr_integer(set.listed.count ? (int64_t)set.listed.items[0] : set.low);
    return number;
}

Value value_make(Expr *tag, Expr *number, Type type) {
    if (type.unknown || !type.tags.count)
        return (Value){expr_integer(0), expr_integer(0), type};
    int first = type.tags.items[0], last = type.tags.items[type.tags.count - 1];
    Value value = {first == last ? expr_integer(first) : expr_within(tag, first, last),
                   number_narrow(number, type), type};
    if (first == last && first == TAG_NUMBER)
        value.number = value_as_number(value);
    if (first == last && first == TAG_BOOLEAN)
        value.number = value_as_boolean(value);
    return value;
}

Value value_constant(Constant constant) {
    return value_make(NULL, NULL, type_of_constant(constant));
}

Value value_undefined(void) {
    return value_atom(TAG_UNDEFINED);
}

Value value_string(const char *string) {
    return value_constant(constant_string(string));
}

Value value_atom(int tag) {
    return value_make(NULL, NULL, type_of_tag(tag));
}

Value value_number(Expr *number) {
    if (expr_is_constant(number))
        return value_constant(constant_number(number->real ? number->number : (double)number->low));
    Type type = type_of_tag(TAG_NUMBER);
    type.numbers = number->real ? (NumberSet){.real = true}
                                : (NumberSet){.low = number->low, .high = number->high};
    return value_make(NULL, number, type);
}

Value value_boolean(Expr *truth) {
    Type type = type_of_tag(TAG_BOOLEAN);
    type.may_be[0] = !expr_always(truth, 1);
    type.may_be[1] = !expr_always(truth, 0);
    return value_make(NULL, truth, type);
}

Value value_unknown(void) {
    return value_make(NULL, NULL, (Type){.unknown = true});
}

Value value_nothing(void) {
    return value_make(NULL, NULL, (Type){0});
}

bool value_is_constant(Value value, Constant *constant) {
    if (!type_is_single(value.type) || !type_only(value.type, ATOM_PRIMITIVE))
        return false;
    *constant = atom_get(value.type.tags.items[0])->constant;
    constant->number = value.number->real ? value.number->number : (double)value.number->low;
    return !value.type.numbers.unsure_zero || constant->number != 0;
}

Expr *value_has_tag(Value value, int tag) {
    return ids_contain(value.type.tags, tag) ? expr_is(value.tag, tag) : expr_integer(0);
}

static Expr *kind_look_up(Value value, unsigned kinds) {
    Lookup rows = {0};
    RESERVE(rows, value.type.tags.count, &code_arena);
    EACH (tag, value.type.tags)
        PUSH(rows, (LookupRow){tag, expr_integer((atom_get(tag)->kind & kinds) != 0)});
    return lookup_expr(pass.model, value.tag, rows);
}

Expr *value_is_kind(Value value, unsigned kinds) {
    IdSet tags = value.type.tags;
    unsigned own = type_kinds(value.type);
    if (!(own & kinds) || !(own & ~kinds))
        return expr_integer((own & kinds) != 0);
    if (tags.count < MANY_TAGS)
        return kind_look_up(value, kinds);
    TABLE(Expr *, tests, ONE_PASS);
    Key key = {.of = {value.tag, tags.items, tags.items + tags.count}, .number = kinds};
    return MEMOIZED(tests, key, kind_look_up(value, kinds));
}

Expr *value_as_number(Value value) {
    NumberSet set = value.type.numbers;
    return set.real ? expr_to_real(value.number) : expr_within(value.number, set.low, set.high);
}

Expr *value_as_boolean(Value value) {
    return expr_within(value.number, !value.type.may_be[0], value.type.may_be[1]);
}

static Expr *tag_truth(Value value, int tag) {
    const Atom *atom = atom_get(tag);
    if (tag == TAG_BOOLEAN)
        return value_as_boolean(value);
    if (tag != TAG_NUMBER)
        return expr_integer(atom->kind & ATOM_REFERENCE || constant_truth(atom->constant));
    Expr *number = value_as_number(value);
    return expr_and(expr_not(expr_is(number, 0)), expr_binary(EXPR_EQUAL, number, number));
}

static Expr *truth_look_up(Value value) {
    Lookup rows = {0};
    RESERVE(rows, value.type.tags.count, &code_arena);
    EACH (tag, value.type.tags)
        PUSH(rows, (LookupRow){tag, tag_truth(value, tag)});
    return lookup_expr(pass.model, value.tag, rows);
}

Expr *value_truth(Value value) {
    IdSet tags = value.type.tags;
    if (tags.count == 1)
        return tag_truth(value, tags.items[0]);
    if (tags.count < MANY_TAGS || type_kinds(value.type) & ATOM_NUMERIC)
        return truth_look_up(value);
    TABLE(Expr *, truths, ONE_PASS);
    return MEMOIZED(truths, KEY(value.tag, tags.items, tags.items + tags.count),
                    truth_look_up(value));
}

static bool carries_number(Value value) {
    return type_kinds(value.type) & ATOM_NUMERIC;
}

Value value_select(Expr *condition, Value yes, Value no) {
    if (expr_is_constant(condition))
        return condition->low ? yes : no;
    Expr *tag = type_is_empty(yes.type)  ? no.tag
                : type_is_empty(no.type) ? yes.tag
                                         : expr_select(condition, yes.tag, no.tag);
    /* The condition stays even if one side has no value, since the other side may be safe to
     * evaluate only under it. */
    if (type_is_empty(yes.type) != type_is_empty(no.type))
        tag = type_is_empty(no.type) ? expr_select(condition, tag, expr_integer(tag->low))
                                     : expr_select(condition, expr_integer(tag->low), tag);
    Expr *filler = carries_number(yes) ? yes.number : no.number;
    filler = expr_is_constant(filler) ? filler : expr_integer(filler->real ? 0 : filler->low);
    Expr *number = expr_select(condition, carries_number(yes) ? yes.number : filler,
                               carries_number(no) ? no.number : filler);
    return value_make(tag, number, type_join(yes.type, no.type));
}

static Type types_join(const Value *values, int count) {
    if (count <= 1)
        return count ? values[0].type : (Type){0};
    return type_join(types_join(values, count / 2),
                     types_join(values + count / 2, count - count / 2));
}

Value value_by_key(Expr *key, const int *keys, Values results) {
    if (results.count == 1)
        return results.items[0];
    Lookup tags = {0}, numbers = {0};
    RESERVE(tags, results.count, &code_arena);
    EACH (result, results) {
        int its_key = keys ? keys[result_at] : result_at;
        if (expr_always(key, its_key))
            return result;
        if (!type_is_empty(result.type))
            PUSH(tags, (LookupRow){its_key, result.tag});
        if (carries_number(result))
            PUSH(numbers, (LookupRow){its_key, result.number});
    }
    Type type = types_join(results.items, results.count);
    if (type.unknown)
        return value_make(NULL, NULL, type);
    /* Each remaining key gets a harmless row. Without one, it could index outside a table, or fall
     * to another key's expression, which may be unsafe to evaluate for it. */
    EACH (result, results) {
        int its_key = keys ? keys[result_at] : result_at;
        if (tags.count && type_is_empty(result.type))
            PUSH(tags, (LookupRow){its_key, expr_integer(type.tags.items[0])});
        if (numbers.count && !carries_number(result))
            PUSH(numbers, (LookupRow){its_key, expr_integer(type.numbers.low)});
    }
    return value_make(lookup_expr(pass.model, key, tags), lookup_expr(pass.model, key, numbers),
                      type);
}

static Expr *expr_snapshot(Code *code, Expr *expr) {
    if (expr_is_constant(expr))
        return expr;
    Variable *copy = pass_variable("held", ROLE_SCRATCH, expr->low, expr->high);
    copy->real = expr->real;
    code_assign(code, copy, expr);
    return expr_variable(copy);
}

Value value_snapshot(Code *code, Value value) {
    value.tag = expr_snapshot(code, value.tag);
    value.number = expr_snapshot(code, value.number);
    return value;
}

/* These three add the values under one tag to `constants`. Each returns an expression for the index
 * of the actual value, or NULL if they are too many. */
static Expr *listed_enumerate(Expr *number, NumberSet set, Constants *constants) {
    Lookup rows = {0};
    Expr *which = NULL;
    EACH (listed, set.listed) {
        Expr *index = expr_integer(constants->count);
        PUSH(*constants, constant_number(listed));
        if (!set.real) {
            PUSH(rows, (LookupRow){(int64_t)listed, index});
            continue;
        }
        Expr *matches = listed != listed ? expr_binary(EXPR_NOT_EQUAL, number, number)
                                         : expr_binary(EXPR_EQUAL, number, expr_real(listed));
        which = which ? expr_select(matches, index, which) : index;
    }
    return set.real ? which : lookup_expr(pass.model, number, rows);
}

static Expr *range_enumerate(Expr *number, Constant first, int64_t count, Constants *constants) {
    if (count > MOST_ENUMERATED)
        return NULL;
    Expr *which = expr_plus(number, constants->count - (int64_t)first.number);
    for (int i = 0; i < count; i++)
        PUSH(*constants, (Constant){.kind = first.kind, .number = first.number + i});
    return which;
}

static Expr *tag_enumerate(Value value, int tag, Constants *constants) {
    const bool *may_be = value.type.may_be;
    NumberSet set = value.type.numbers;
    if (tag == TAG_BOOLEAN)
        return range_enumerate(value_as_boolean(value), constant_boolean(!may_be[0]),
                               may_be[0] + may_be[1], constants);
    if (tag == TAG_NUMBER && set.listed.count)
        return listed_enumerate(value_as_number(value), set, constants);
    if (tag == TAG_NUMBER)
        return set.real ? NULL
                        : range_enumerate(value_as_number(value), constant_number((double)set.low),
                                          set.high - set.low + 1, constants);
    PUSH(*constants, atom_get(tag)->constant);
    return expr_integer(constants->count - 1);
}

bool value_enumerate(Value value, Constants *constants, Expr **which) {
    *constants = (Constants){0};
    if (value.type.unknown || type_kinds(value.type) & ATOM_REFERENCE)
        return false;
    Lookup rows = {0};
    RESERVE(rows, value.type.tags.count, &code_arena);
    EACH (tag, value.type.tags) {
        Expr *index = tag_enumerate(value, tag, constants);
        if (!index)
            return false;
        PUSH(rows, (LookupRow){tag, index});
    }
    *which = lookup_expr(pass.model, value.tag, rows);
    return true;
}

static bool combination_compute(const Constants *domains, int count, int combination,
                                Computation *compute, const void *context, Constant *result) {
    Constant *chosen = NEW_ARRAY(Constant, count);
    for (int i = count - 1; i >= 0; i--) {
        chosen[i] = domains[i].items[combination % domains[i].count];
        combination /= domains[i].count;
    }
    return compute(chosen, count, context, result) &&
           (result->kind != CONSTANT_STRING || strlen(result->string) <= LONGEST_STRING);
}

Value value_tabulate(Values operands, Computation *compute, const void *context) {
    Constants *domains = NEW_ARRAY(Constants, operands.count);
    Expr *key = expr_integer(0);
    int combinations = 1;
    bool unsure_zero = false;
    EACH (operand, operands) {
        Expr *which;
        if (!value_enumerate(operand, &domains[operand_at], &which))
            return value_unknown();
        int count = domains[operand_at].count;
        if ((int64_t)combinations * count > MOST_COMBINATIONS)
            return value_unknown();
        combinations *= count;
        unsure_zero |= type_hides_sign_of_zero(operand.type);
        key = expr_binary(EXPR_ADD, expr_binary(EXPR_MULTIPLY, key, expr_integer(count)), which);
    }
    Values results = {0};
    RESERVE(results, combinations, &code_arena);
    for (int i = 0; i < combinations; i++) {
        Constant result;
        if (!combination_compute(domains, operands.count, i, compute, context, &result))
            return value_unknown();
        PUSH(results, value_constant(result));
    }
    Value value = value_by_key(key, NULL, results);
    value.type.numbers.unsure_zero = unsure_zero && ids_contain(value.type.tags, TAG_NUMBER);
    return value;
}
