#include "emit/c_expr.h"

#include "emit/m4.h"
#include "model/dump.h"
#include "model/total.h"
#include "model/walk.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { EAGER_SIZE = 40, DEEPEST = 40, FUNCTION_SIZE = 500 };

const char *c_real(double value) {
    if (isnan(value))
        return "__builtin_nan(\"\")";
    if (isinf(value))
        return value < 0 ? "-__builtin_inf()" : "__builtin_inf()";
    const char *digits = string_format("%.17g", value);
    return strpbrk(digits, ".e") ? digits : string_format("%s.0", digits);
}

const char *c_bits(uint64_t bits) {
    return string_format("0x%" PRIx64 "u", bits);
}

const char *c_string(const char *user_text) {
    return user_text ? string_format("\"%s\"", m4_encode(user_text)) : "NULL";
}

const char *c_place(Location at) {
    return string_format("{%s, %d}", c_string(at.source ? at.source->path : NULL), at.line);
}

void c_byte_spell(Text *output, unsigned char byte) {
    bool starts_trigraph =
        byte == '?' && output->length && output->bytes[output->length - 1] == '?';
    if (byte == '"' || starts_trigraph)
        text_print(output, "\\%c", byte);
    else if (byte < ' ' || byte > '~' || byte == '\\')
        text_print(output, "\\%03o", byte);
    else
        text_append(output, (const char *)&byte, 1);
}

typedef struct {
    CExpressions *all;
    Text text;
    bool eager;
    int depth;
    int size; /* of the expression that is being written */
} Printer;

static void uses_count(Expr *expr, void *context) {
    PointerMap *uses = context;
    if (!expr || expr->size <= C_SHARED_SIZE || (*pointer_map_slot(uses, expr))++)
        return;
    uses_count(expr->a, uses);
    uses_count(expr->b, uses);
    uses_count(expr->c, uses);
}

static void stmt_uses_count(Stmt *stmt, void *uses) {
    stmt_walk_expressions(stmt, uses_count, uses);
}

CExpressions *c_expressions_new(const Model *model, const Identifiers *names) {
    CExpressions *expressions = NEW(CExpressions);
    expressions->names = names;
    model_walk_conditions(model, uses_count, &expressions->uses);
    model_walk_statements(model, stmt_uses_count, &expressions->uses);
    return expressions;
}

bool c_expression_is_shared(const CExpressions *expressions, const Expr *expr) {
    return pointer_map_get(&expressions->uses, expr) > 1;
}

static void node_print(Printer *printer, Expr *expr);

static void print(Printer *printer, const char *code) {
    text_append(&printer->text, code, strlen(code));
}

static bool needs_function(const Printer *printer, const Expr *expr) {
    if (expr->size <= C_SHARED_SIZE)
        return false;
    bool large_part = printer->depth > 0 && printer->size > 4 * FUNCTION_SIZE &&
                      expr->size > FUNCTION_SIZE && expr->size <= printer->size / 4;
    return large_part || printer->depth > DEEPEST || c_expression_is_shared(printer->all, expr);
}

static void function_print(Printer *printer, Expr *expr) {
    CExpressions *all = printer->all;
    if (!pointer_map_get(&all->functions, expr)) {
        Printer body = {.all = all, .eager = printer->eager, .size = expr->size};
        node_print(&body, expr);
        int number = (int)all->functions.count + 1;
        *pointer_map_slot(&all->functions, expr) = number;
        m4_call(&all->definitions, "put_shared", "cdc", expr->real ? "double" : "int64_t", number,
                body.text.bytes);
    }
    text_print(&printer->text, "shared_%d(state)", pointer_map_get(&all->functions, expr));
}

static void expr_print(Printer *printer, Expr *expr) {
    if (needs_function(printer, expr)) {
        function_print(printer, expr);
        return;
    }
    printer->depth++;
    node_print(printer, expr);
    printer->depth--;
}

static bool is_primary(const Expr *expr) {
    if (expr_is_constant(expr))
        return expr->real ? !signbit(expr->number) : expr->low >= 0;
    return expr->kind == EXPR_VARIABLE || expr->kind == EXPR_MATH;
}

static void operand_print(Printer *printer, Expr *expr, bool bare) {
    bare = bare || is_primary(expr) || needs_function(printer, expr);
    print(printer, bare ? "" : "(");
    expr_print(printer, expr);
    print(printer, bare ? "" : ")");
}

static void variable_print(Printer *printer, Expr *expr) {
    const Variable *variable = expr->variable;
    bool is_local = variable->number == NONE; /* see c_rows.h */
    print(printer, variable->table || is_local ? "" : "state->");
    print(printer, is_local ? variable->name : printer->all->names->variables[variable->number]);
    if (expr->a) {
        print(printer, "[");
        expr_print(printer, expr->a);
        print(printer, "]");
    }
}

static bool is_eager(const Printer *printer, Expr *logic) {
    return printer->eager && logic->b->size <= EAGER_SIZE && condition_is_total(logic->b);
}

static bool logic_operand_is_bare(const Printer *printer, Expr *operand, ExprKind kind,
                                  bool eager) {
    if (operand->kind == kind)
        return is_eager(printer, operand) == eager;
    return !eager && (expr_compares(operand) || operand->kind == EXPR_NOT);
}

static void logic_print(Printer *printer, Expr *expr) {
    bool eager = is_eager(printer, expr);
    operand_print(printer, expr->a, logic_operand_is_bare(printer, expr->a, expr->kind, eager));
    text_print(&printer->text, " %.*s ", eager ? 1 : 2, expr_operator(expr->kind));
    operand_print(printer, expr->b, logic_operand_is_bare(printer, expr->b, expr->kind, eager));
}

static bool fits_int(const Expr *expr) {
    return expr->real || (expr->low >= -INT32_MAX && expr->high <= INT32_MAX);
}

static void binary_print(Printer *printer, Expr *expr) {
    bool compares = expr_compares(expr);
    if (!compares && !(fits_int(expr) && fits_int(expr->a)))
        print(printer, "(int64_t)");
    operand_print(printer, expr->a, false);
    text_print(&printer->text, " %s ", expr_operator(expr->kind));
    if (compares && expr->b->kind == EXPR_INTEGER && expr->b->low >= 0)
        print(printer, value_spell(printer->all->names, expr->a->variable, expr->b->low));
    else
        operand_print(printer, expr->b, false);
}

static void call_print(Printer *printer, const char *function, Expr *expr) {
    text_print(&printer->text, "%s(", function);
    expr_print(printer, expr->a);
    if (expr->b) {
        print(printer, ", ");
        expr_print(printer, expr->b);
    }
    print(printer, ")");
}

static void math_print(Printer *printer, const char *function, Expr *expr) {
    bool exact =
        strstr(" floor ceil trunc round fabs sqrt fmod copysign ", string_format(" %s ", function));
    printer->all->needs_math = true;
    call_print(printer, exact ? function : string_format("INEXACT(%s)", function), expr);
}

static void node_print(Printer *printer, Expr *expr) {
    switch (expr->kind) {
    case EXPR_INTEGER: text_print(&printer->text, "%" PRId64, expr->low); break;
    case EXPR_REAL: print(printer, c_real(expr->number)); break;
    case EXPR_VARIABLE: variable_print(printer, expr); break;
    case EXPR_NOT:
    case EXPR_TO_REAL:
    case EXPR_TO_INTEGER:
        print(printer, expr->kind == EXPR_NOT ? "!" : expr->real ? "(double)" : "(int64_t)");
        operand_print(printer, expr->a, false);
        break;
    case EXPR_AND:
    case EXPR_OR: logic_print(printer, expr); break;
    case EXPR_SELECT:
        operand_print(printer, expr->a, expr_compares(expr->a));
        print(printer, " ? ");
        operand_print(printer, expr->b, false);
        print(printer, " : ");
        operand_print(printer, expr->c, expr->c->kind == EXPR_SELECT);
        break;
    case EXPR_SHIFT_LEFT: call_print(printer, "SHIFT_LEFT", expr); break;
    case EXPR_MATH: math_print(printer, expr->function, expr); break;
    default:
        if (expr->kind == EXPR_REMAINDER && expr->real)
            math_print(printer, "fmod", expr);
        else
            binary_print(printer, expr);
    }
}

static const char *root_print(CExpressions *expressions, Expr *expr, bool eager) {
    Printer printer = {.all = expressions, .eager = eager, .size = expr->size};
    expr_print(&printer, expr);
    return printer.text.bytes;
}

const char *c_expression(CExpressions *expressions, Expr *expr) {
    return root_print(expressions, expr, false);
}

const char *c_guard(CExpressions *expressions, Expr *expr) {
    return root_print(expressions, expr, true);
}
