#include "export/promela_code.h"

#include "emit/m4.h"
#include "export/checks.h"

#include <inttypes.h>

/* SPIN has one table of 2048 for the statements of a d_step and the exits of all those before it,
 * and another of 64 for its nesting. */
enum { D_STEP_SIZE = 1200, MOST_D_STEPS = 800, D_STEP_DEPTH = 50 };
enum { SMALLEST_D_STEP = 6, LONGEST_LISTED_CHOICE = 16 };

static void expr_print(const PromelaWriter *writer, Text *text, const Expr *expr);

static bool needs_parentheses(const Expr *operand, ExprKind parent) {
    if (operand->kind == EXPR_INTEGER)
        return operand->low < 0;
    if (operand->kind == EXPR_VARIABLE || operand->kind == EXPR_SELECT)
        return false;
    bool in_logic = parent == EXPR_AND || parent == EXPR_OR;
    return !in_logic ||
           !(expr_compares(operand) || operand->kind == parent || operand->kind == EXPR_NOT);
}

static void operand_print(const PromelaWriter *writer, Text *text, const Expr *operand,
                          ExprKind parent) {
    bool wrapped = needs_parentheses(operand, parent);
    text_print(text, "%s", wrapped ? "(" : "");
    expr_print(writer, text, operand);
    text_print(text, "%s", wrapped ? ")" : "");
}

static void binary_print(const PromelaWriter *writer, Text *text, const Expr *expr) {
    operand_print(writer, text, expr->a, expr->kind);
    text_print(text, " %s ", expr_operator(expr->kind));
    if (expr_compares(expr) && expr_is_constant(expr->b))
        text_print(text, "%s", value_spell(&writer->names, expr->a->variable, expr->b->low));
    else
        operand_print(writer, text, expr->b, expr->kind);
}

static void expr_print(const PromelaWriter *writer, Text *text, const Expr *expr) {
    switch (expr->kind) {
    case EXPR_INTEGER: text_print(text, "%" PRId64, expr->low); break;
    case EXPR_VARIABLE:
        text_print(text, "%s", writer->names.variables[expr->variable->number]);
        if (expr->a)
            text_print(text, "[%s]", promela_expression(writer, expr->a));
        break;
    case EXPR_NOT:
        text_print(text, "!");
        operand_print(writer, text, expr->a, EXPR_NOT);
        break;
    case EXPR_SELECT:
        text_print(text, "(%s -> %s : %s)", promela_expression(writer, expr->a),
                   promela_expression(writer, expr->b), promela_expression(writer, expr->c));
        break;
    default: binary_print(writer, text, expr);
    }
}

const char *promela_expression(const PromelaWriter *writer, const Expr *expr) {
    Text text = {0};
    if (expr)
        expr_print(writer, &text, expr);
    return text_string(&text);
}

typedef struct Around {
    const Stmt *stmt;
    const struct Around *outer;
} Around;

static bool is_around(const Around *around, const Stmt *stmt) {
    while (around && around->stmt != stmt)
        around = around->outer;
    return around != NULL;
}

static bool code_measure(Code code, const Around *around, int depth, int *size);

/* Adds at least the statements that SPIN makes of it. False if it cannot go in a d_step. */
static bool stmt_measure(const Stmt *stmt, const Around *around, int depth, int *size) {
    Around inner = {stmt, around};
    *size += stmt->kind == STMT_MARK ? 0 : stmt->kind >= STMT_IF && stmt->kind <= STMT_LOOP ? 5 : 1;
    if (*size > D_STEP_SIZE || depth > D_STEP_DEPTH || stmt->kind == STMT_CHOOSE ||
        (stmt->kind == STMT_LEAVE && !is_around(around, stmt->target)))
        return false;
    for (const Case *each = stmt->cases; each; each = each->next) {
        *size += 2;
        if (!code_measure(each->body, &inner, depth + 1, size))
            return false;
    }
    return code_measure(stmt->body, &inner, depth + 1, size) &&
           code_measure(stmt->otherwise, &inner, depth + 1, size);
}

static bool code_measure(Code code, const Around *around, int depth, int *size) {
    for (const Stmt *stmt = code.first; stmt; stmt = stmt->next)
        if (!stmt_measure(stmt, around, depth, size))
            return false;
    return true;
}

bool promela_fits_d_step(Code code) {
    int size = 0;
    return code_measure(code, NULL, 0, &size);
}

static void code_write(PromelaWriter *writer, Text *calls, Code code, int depth);

static int label_of(PromelaWriter *writer, const Stmt *block) {
    int *label = pointer_map_slot(&writer->labels, block);
    if (!*label)
        *label = (int)writer->labels.count;
    return *label;
}

static void branch_write(PromelaWriter *writer, Text *calls, const char *guard, Code body,
                         int depth) {
    m4_call(calls, body.first ? "put_branch" : "put_empty_branch", "cc", indentation(depth), guard);
    code_write(writer, calls, body, depth + 1);
}

static void selection_write(PromelaWriter *writer, Text *calls, const Stmt *stmt, int depth) {
    int options = 0;
    m4_call(calls, "put_if", "c", indentation(depth));
    if (stmt->kind == STMT_IF)
        branch_write(writer, calls, promela_expression(writer, stmt->value), stmt->body, depth);
    for (const Case *each = stmt->cases; each; each = each->next) {
        branch_write(writer, calls, promela_expression(writer, expr_is(stmt->value, each->value)),
                     each->body, depth);
        if (++options % PROMELA_MOST_OPTIONS == 0)
            m4_call(calls, "put_else_if", "c", indentation(depth));
    }
    branch_write(writer, calls, "else", stmt->otherwise, depth);
    for (int open = 0; open <= options / PROMELA_MOST_OPTIONS; open++)
        m4_call(calls, "put_fi", "c", indentation(depth));
}

static void block_write(PromelaWriter *writer, Text *calls, const Stmt *stmt, int depth) {
    bool loops = stmt->kind == STMT_LOOP;
    if (loops)
        m4_call(calls, "put_do", "c", indentation(depth));
    code_write(writer, calls, stmt->body, depth + loops);
    if (loops)
        m4_call(calls, "put_od", "c", indentation(depth));
    m4_call(calls, "put_label", "cd", indentation(depth), label_of(writer, stmt));
}

static void choice_write(const PromelaWriter *writer, Text *calls, const Stmt *stmt,
                         const char *indent) {
    const Choice *choice = &writer->model->choices.items[stmt->number];
    const char *name = writer->names.variables[stmt->variable->number];
    const char *count = promela_expression(writer, stmt->value);
    m4_call(calls, "put_comment", "ct", indent,
            comment_make(choice->at, string_format("choose %s", choice->text ? choice->text : "")));
    if (!stmt->options && stmt->value->high > LONGEST_LISTED_CHOICE) {
        m4_call(calls, "put_count_up", "ccc", indent, name, count);
        return;
    }
    m4_call(calls, "put_if", "c", indent);
    for (int option = 0; option < stmt->value->high; option++) {
        const Expr *offered = stmt->options
                                  ? stmt->options[option]
                                  : expr_binary(EXPR_LESS, expr_integer(option), stmt->value);
        m4_call(calls, "put_offer", "cccdt", indent, promela_expression(writer, offered), name,
                option,
                option < choice->labels.count
                    ? comment_make((Location){0}, choice->labels.items[option])
                    : "");
    }
    if (stmt->options)
        m4_call(calls, "put_offer", "cccdt", indent, "else", name, (int)stmt->value->low, "none");
    m4_call(calls, "put_fi", "c", indent);
}

static void fault_write(const PromelaWriter *writer, Text *calls, const Stmt *stmt,
                        const char *indent) {
    const Fault *fault = &writer->model->faults.items[stmt->number];
    m4_call(calls, fault->rule == LURCH_CUT ? "put_cut" : "put_fault", "cct", indent,
            rule_identifier(fault->rule), comment_make(fault->at, fault->message));
}

static void stmt_write(PromelaWriter *writer, Text *calls, const Stmt *stmt, int depth) {
    const char *indent = indentation(depth);
    switch (stmt->kind) {
    case STMT_ASSIGN:
        m4_call(calls, "put_assign", "cccc", indent,
                writer->names.variables[stmt->variable->number],
                promela_expression(writer, stmt->index),
                expr_is_constant(stmt->value)
                    ? value_spell(&writer->names, stmt->variable, stmt->value->low)
                    : promela_expression(writer, stmt->value));
        break;
    case STMT_IF:
    case STMT_SWITCH: selection_write(writer, calls, stmt, depth); break;
    case STMT_BLOCK:
    case STMT_LOOP: block_write(writer, calls, stmt, depth); break;
    case STMT_LEAVE:
        m4_call(calls, "put_goto", "cd", indent, label_of(writer, stmt->target));
        break;
    case STMT_CHOOSE: choice_write(writer, calls, stmt, indent); break;
    case STMT_FAULT: fault_write(writer, calls, stmt, indent); break;
    default:
        REQUIRE(stmt->kind == STMT_MARK);
        m4_call(calls, "put_comment", "ct", indent,
                comment_make(stmt->procedure->at, stmt->procedure->name));
    }
}

/* Writes the longest run from `first` that could be one d_step, or else `first` alone. */
static const Stmt *run_write(PromelaWriter *writer, Text *calls, const Stmt *first, int depth) {
    const Stmt *end = first;
    int size = 0, measured = 0;
    for (; !writer->in_d_step && end && stmt_measure(end, NULL, 0, &measured); end = end->next)
        size = measured;
    bool wanted = size >= SMALLEST_D_STEP, wraps = wanted && writer->d_steps < MOST_D_STEPS;
    writer->overflowed |= wanted && !wraps;
    end = end == first ? first->next : end;
    if (wraps) {
        writer->d_steps++;
        writer->in_d_step = true;
        m4_call(calls, "put_d_step", "c", indentation(depth));
    }
    for (const Stmt *stmt = first; stmt != end; stmt = stmt->next)
        stmt_write(writer, calls, stmt, depth + wraps);
    if (wraps) {
        writer->in_d_step = false;
        m4_call(calls, "put_d_step_end", "c", indentation(depth));
    }
    return end;
}

static void code_write(PromelaWriter *writer, Text *calls, Code code, int depth) {
    for (const Stmt *stmt = code.first; stmt;)
        stmt = run_write(writer, calls, stmt, depth);
}

const char *promela_sequence(PromelaWriter *writer, Code code, int depth) {
    Text calls = {0};
    code_write(writer, &calls, code, depth);
    return text_string(&calls);
}

const char *promela_option(PromelaWriter *writer, const char *comment, const Expr *guard, Code code,
                           int depth) {
    Text calls = {0};
    const char *indent = indentation(depth), *condition = promela_expression(writer, guard);
    m4_call(&calls, "put_comment", "ct", indent, comment);
    if (code.first && promela_fits_d_step(code)) {
        m4_call(&calls, "put_d_step_branch", "cc", indent, condition);
        writer->in_d_step = true;
        code_write(writer, &calls, code, depth + 1);
        writer->in_d_step = false;
        m4_call(&calls, "put_d_step_end", "c", indent);
    } else {
        branch_write(writer, &calls, condition, code, depth);
    }
    return text_string(&calls);
}
