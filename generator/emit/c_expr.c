#include "emit/c_expr.h"

#include "emit/m4.h"
#include "model/total.h"
#include "model/walk.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    LINE_WIDTH = 100,
    TYPE_WIDTH = 16,    /* the most that stands before the names in a declaration */
    EAGER_SIZE = 40,    /* of an operand that is cheaper to evaluate than to branch around */
    DEEPEST = 40,       /* nesting within one function */
    FUNCTION_SIZE = 500 /* of a part of a very large expression that is worth a function */
};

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

const char *c_type(Storage storage) {
    static const char *const types[STORAGE_COUNT] = {
        [STORAGE_U8] = "uint8_t",  [STORAGE_I8] = "int8_t",   [STORAGE_I16] = "int16_t",
        [STORAGE_I32] = "int32_t", [STORAGE_I64] = "int64_t", [STORAGE_REAL] = "double"};
    return types[storage];
}

/* Fills lines that start with `indent`. The first goes on from the column `width`. */
static const char *items_wrap(Names items, size_t width, const char *indent) {
    Text text = {0};
    EACH (item, items) {
        size_t length = strlen(item);
        bool fits = width + length + 2 <= LINE_WIDTH;
        width = (fits ? width + 1 : strlen(indent)) + length + 1;
        if (item_at)
            text_append(&text, ",", 1);
        text_append(&text, fits ? " " : "\n", 1);
        if (!fits)
            text_add(&text, indent);
        text_append(&text, item, length);
    }
    return text_string(&text);
}

const char *c_list(Names items, int depth, int beside) {
    size_t width = strlen(indentation(depth)) + (size_t)beside;
    EACH (item, items)
        width += strlen(item) + (item_at ? 2 : 0);
    if (width <= LINE_WIDTH)
        return names_join(items, ", ");
    return string_format("%s,\n%s", items_wrap(items, LINE_WIDTH, indentation(depth + 1)),
                         indentation(depth));
}

const char *c_declarators(Names names) {
    return items_wrap(names, TYPE_WIDTH, indentation(1));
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
    bool eager; /* && and || become & and | where that is safe */
    int depth;
    int size; /* of the expression that is being written */
} Printer;

static void uses_count(Expr *expr, void *context) {
    PointerMap *uses = context;
    if (!expr || expr->size <= C_SMALL_SIZE || (*pointer_map_slot(uses, expr))++)
        return;
    uses_count(expr->a, uses);
    uses_count(expr->b, uses);
    uses_count(expr->c, uses);
}

static void stmt_uses_count(Stmt *stmt, void *uses) {
    stmt_walk_expressions(stmt, uses_count, uses);
}

static const char *transition_name(const Model *model, const ModelTransition *transition) {
    bool has_source = transition->source >= 0 && transition->source < model->states.count;
    const char *source = has_source ? model->states.items[transition->source].id : "chart";
    if (*transition->target)
        return string_format("%s to %s", source, transition->target);
    return *transition->event ? string_format("%s on %s", source, transition->event) : source;
}

CExpressions *c_expressions_new(const Model *model) {
    CExpressions *all = NEW(CExpressions);
    all->names = identifiers_make(model);
    all->locals = NEW_ARRAY(const char *, model->variables.count);
    for (int state = 0; state < model->states.count; state++)
        PUSH(all->states, string_format("state_%s", state_stem(&all->names, state)));
    EACH (event, model->events)
        PUSH(all->events, identifier_add(&all->names, "event", *event.name ? event.name : "none"));
    EACH (transition, model->transitions)
        PUSH(all->transitions,
             identifier_add(&all->names, "from", transition_name(model, &transition)));
    model_walk_conditions(model, uses_count, &all->uses);
    model_walk_statements(model, stmt_uses_count, &all->uses);
    return all;
}

const char *c_number(Names constants, int64_t number) {
    return number >= 0 && number < constants.count ? constants.items[number]
                                                   : string_format("%" PRId64, number);
}

const char *c_value(const CExpressions *expressions, const Variable *variable, int64_t value) {
    return variable && variable->holds_events ? c_number(expressions->events, value)
                                              : value_spell(&expressions->names, variable, value);
}

const char *c_variable(const CExpressions *expressions, const Variable *variable) {
    if (variable->number == NONE) /* the `row` of c_rows.h */
        return variable->name;
    if (expressions->locals[variable->number])
        return expressions->locals[variable->number];
    const char *name = expressions->names.variables[variable->number];
    return variable->table ? name : string_format("state->%s", name);
}

bool c_expression_is_shared(const CExpressions *expressions, const Expr *expr) {
    return pointer_map_get(&expressions->uses, expr) > 1;
}

bool c_expression_may_call(const CExpressions *expressions, const Expr *expr) {
    if (!expr || expr->size <= C_SMALL_SIZE)
        return false;
    return expr->size >= DEEPEST + C_SMALL_SIZE || c_expression_is_shared(expressions, expr) ||
           c_expression_may_call(expressions, expr->a) ||
           c_expression_may_call(expressions, expr->b) ||
           c_expression_may_call(expressions, expr->c);
}

bool c_expressions_match(const Expr *a, const Expr *b) {
    if (!a || !b)
        return a == b;
    if (a->size > C_SMALL_SIZE || a->kind != b->kind || a->real != b->real)
        return false;
    if (expr_is_constant(a))
        return a->real ? a == b : a->low == b->low;
    if (a->kind == EXPR_HOST && a->low != b->low)
        return false;
    return a->variable == b->variable && string_equal(a->function, b->function) &&
           c_expressions_match(a->a, b->a) && c_expressions_match(a->b, b->b) &&
           c_expressions_match(a->c, b->c);
}

static void node_print(Printer *printer, Expr *expr);

static void print(Printer *printer, const char *code) {
    text_append(&printer->text, code, strlen(code));
}

static bool needs_function(const Printer *printer, const Expr *expr) {
    if (expr->size <= C_SMALL_SIZE)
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
    return expr->kind == EXPR_VARIABLE || expr->kind == EXPR_MATH || expr->kind == EXPR_HOST;
}

static void operand_print(Printer *printer, Expr *expr, bool bare) {
    bare = bare || is_primary(expr) || needs_function(printer, expr);
    print(printer, bare ? "" : "(");
    expr_print(printer, expr);
    print(printer, bare ? "" : ")");
}

static void variable_print(Printer *printer, Expr *expr) {
    print(printer, c_variable(printer->all, expr->variable));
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
    text_print(&printer->text, " %s ", expr_operator(expr->kind) + eager); /* && or & */
    operand_print(printer, expr->b, logic_operand_is_bare(printer, expr->b, expr->kind, eager));
}

static bool fits_int(const Expr *expr) {
    return expr->real || (expr->low >= -INT32_MAX && expr->high <= INT32_MAX);
}

static void arithmetic_print(Printer *printer, Expr *expr) {
    bool is_wide = expr->a->variable && variable_storage(expr->a->variable) == STORAGE_I64;
    if (!is_wide && (!fits_int(expr) || !fits_int(expr->a)))
        print(printer, "(int64_t)");
    operand_print(printer, expr->a, false);
    text_print(&printer->text, " %s ", expr_operator(expr->kind));
    operand_print(printer, expr->b, false);
}

static bool is_temporary(const Expr *expr) {
    return expr->kind == EXPR_VARIABLE && expr->variable->role == ROLE_SCRATCH;
}

static bool is_ordering(const Expr *expr) {
    return expr->kind == EXPR_LESS || expr->kind == EXPR_LESS_EQUAL;
}

/* The model has only < and <=. People write a constant on the right, and a counter on the left. An
 * ordering of integers can also be written `negated`, which needs no `!`. */
static void comparison_print(Printer *printer, Expr *expr, bool negated) {
    Expr *left = expr->a, *right = expr->b;
    const char *sign = expr_operator(expr->kind);
    if (is_ordering(expr)) {
        bool swaps = expr_is_constant(left) || (is_temporary(right) && !is_temporary(left));
        bool strict = (expr->kind == EXPR_LESS) != negated;
        sign = swaps != negated ? (strict ? ">" : ">=") : (strict ? "<" : "<=");
        left = swaps ? expr->b : expr->a;
        right = swaps ? expr->a : expr->b;
    }
    operand_print(printer, left, false);
    text_print(&printer->text, " %s ", sign);
    if (right->kind == EXPR_INTEGER)
        print(printer, c_value(printer->all, left->variable, right->low));
    else
        operand_print(printer, right, false);
}

static void unary_print(Printer *printer, const char *sign, Expr *expr) {
    print(printer, sign);
    operand_print(printer, expr->a, false);
}

static void not_print(Printer *printer, Expr *expr) {
    if (is_ordering(expr->a) && !expr->a->a->real && expr->size <= C_SMALL_SIZE)
        comparison_print(printer, expr->a, true);
    else
        unary_print(printer, "!", expr);
}

static void select_print(Printer *printer, Expr *expr) {
    operand_print(printer, expr->a, expr_compares(expr->a));
    print(printer, " ? ");
    operand_print(printer, expr->b, expr_is_constant(expr->b));
    print(printer, " : ");
    operand_print(printer, expr->c, expr->c->kind == EXPR_SELECT || expr_is_constant(expr->c));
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
    bool exact = string_among(function, "floor ceil trunc round fabs sqrt fmod copysign");
    printer->all->needs_math = true;
    call_print(printer, exact ? function : string_format("INEXACT(%s)", function), expr);
}

static void arguments_print(Printer *printer, const Expr *call) {
    if (call->a->kind == EXPR_HOST && call->a->b) {
        arguments_print(printer, call->a);
        print(printer, ", ");
    }
    expr_print(printer, call->b);
}

static void host_operands_print(Printer *printer, const Expr *call) {
    text_print(&printer->text, "%" PRId64 ", %s", call->low, call->b ? "ARGUMENTS(" : "NULL");
    if (call->b) {
        arguments_print(printer, call);
        print(printer, ")");
    }
}

static void node_print(Printer *printer, Expr *expr) {
    printer->all->has_reals |= expr->real;
    switch (expr->kind) {
    case EXPR_INTEGER: text_print(&printer->text, "%" PRId64, expr->low); break;
    case EXPR_REAL: print(printer, c_real(expr->number)); break;
    case EXPR_VARIABLE: variable_print(printer, expr); break;
    case EXPR_NOT: not_print(printer, expr); break;
    case EXPR_AND:
    case EXPR_OR: logic_print(printer, expr); break;
    case EXPR_SELECT: select_print(printer, expr); break;
    case ANY_COMPARISON: comparison_print(printer, expr, false); break;
    case EXPR_ADD:
    case EXPR_SUBTRACT:
    case EXPR_MULTIPLY:
    case EXPR_DIVIDE:
    case EXPR_BIT_AND:
    case EXPR_BIT_OR:
    case EXPR_BIT_XOR:
    case EXPR_SHIFT_RIGHT: arithmetic_print(printer, expr); break;
    case EXPR_REMAINDER:
        if (expr->real)
            math_print(printer, "fmod", expr);
        else
            arithmetic_print(printer, expr);
        break;
    case EXPR_SHIFT_LEFT: call_print(printer, "SHIFT_LEFT", expr); break;
    case EXPR_TO_REAL: unary_print(printer, "(double)", expr); break;
    case EXPR_TO_INTEGER: unary_print(printer, "(int64_t)", expr); break;
    case EXPR_MATH: math_print(printer, expr->function, expr); break;
    case EXPR_HOST:
        print(printer, "HOST_PEEK(");
        host_operands_print(printer, expr);
        print(printer, ")");
        break;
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

const char *c_host_operands(CExpressions *expressions, const Expr *call) {
    Printer printer = {.all = expressions, .size = call->size};
    host_operands_print(&printer, call);
    return printer.text.bytes;
}
