/* In C, `now - then` wraps round if either is unsigned, and firmware relies on that. A value has no
 * C type, so the type is found from the syntax: from the C's names in the expression, and from how
 * its numbers are written. The chart's own data counts as `int`. */
#include "data/host_rank.h"

#include "data/host.h"
#include "data/operation.h"
#include "data/pass.h"

enum { FLOAT_INTEGERS = 1 << 24 }; /* up to which a float holds every one */

static Rank type_rank(HostType type) {
    if (host_type_is_real(type))
        return type.kind == HOST_FLOAT ? RANK_FLOAT : RANK_DOUBLE;
    if (type.kind != HOST_INTEGER || type.high <= INT32_MAX)
        return RANK_INT;
    return type.low < 0 ? RANK_LONG : type.high == UINT32_MAX ? RANK_UNSIGNED : RANK_UNSIGNED_LONG;
}

static Rank literal_rank(const Node *node) {
    double number = node->constant.kind == CONSTANT_NUMBER ? node->constant.number : 0;
    bool is_decimal = !string_starts(node->text, "0x") && !string_starts(node->text, "0X");
    if (is_decimal && node->constant.kind == CONSTANT_NUMBER && strpbrk(node->text, ".eE"))
        return RANK_DOUBLE;
    return number <= INT32_MAX                 ? RANK_INT
           : number > UINT32_MAX || is_decimal ? RANK_LONG
                                               : RANK_UNSIGNED;
}

Rank host_common_rank(const Scope *scope, const Node *a, const Node *b) {
    Rank left = host_rank(scope, a), right = host_rank(scope, b);
    return left > right ? left : right;
}

Rank host_rank(const Scope *scope, const Node *node) {
    if (!pass.settings->code || scope_language(scope) != LANGUAGE_CPLUSPLUS)
        return RANK_INT;
    if (node->kind == NODE_CONSTANT)
        return literal_rank(node);
    if (node->kind == NODE_BINARY && node->op <= OPERATOR_BIT_XOR)
        return host_common_rank(scope, node->a, node->b);
    if (node->kind == NODE_CHOICE)
        return host_common_rank(scope, node->b, node->c);
    if (node->kind == NODE_ASSIGN || node->kind == NODE_UPDATE ||
        (node->kind == NODE_UNARY && node->op != OPERATOR_NOT))
        return host_rank(scope, node->a);
    const HostSymbol *symbol = host_symbol(scope, node->kind == NODE_CALL ? node->a : node);
    return symbol ? type_rank(symbol->type) : RANK_INT;
}

static bool may_be_number(Value value) {
    return !value.type.unknown && type_kinds(value.type) & ATOM_NUMBER;
}

Value host_convert(Value value, Rank rank) {
    if (!may_be_number(value))
        return value;
    const Expr *number = value.number;
    if (rank == RANK_FLOAT && !number->real &&
        (number->low < -FLOAT_INTEGERS || number->high > FLOAT_INTEGERS))
        return value_unknown();
    if (rank != RANK_UNSIGNED && rank != RANK_UNSIGNED_LONG)
        return value;
    if (!number->real && number->low >= 0 && (rank != RANK_UNSIGNED || number->high <= UINT32_MAX))
        return value;
    if (number->real || rank == RANK_UNSIGNED_LONG || !type_only(value.type, ATOM_NUMBER))
        return value_unknown();
    return operation_binary(LANGUAGE_ECMASCRIPT, OPERATOR_SHIFT_UNSIGNED, value,
                            value_constant(constant_number(0)));
}

Value host_result(Value value, Rank rank) {
    return rank == RANK_FLOAT && may_be_number(value) ? value_unknown() : host_convert(value, rank);
}
