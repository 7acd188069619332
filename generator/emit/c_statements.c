#include "emit/c_statements.h"

#include "emit/c_rows.h"
#include "emit/m4.h"

/* A block or loop that is being written. */
typedef struct Scope {
    const Stmt *stmt;
    int label; /* 0 until something leaves it */
    struct Scope *outer;
} Scope;

static void statements_write(CWriter *writer, Code code, int depth, Scope *scope);
static void code_write(CWriter *writer, Code code, int depth, Scope *scope);

static const char *expression(const CWriter *writer, Expr *expr) {
    return expr ? c_expression(writer->expressions, expr) : "";
}

static bool is_hashed(const Variable *variable) {
    return variable->role <= ROLE_HIDDEN && variable->observed;
}

/* The ending of its put_store macro. The runtime compares the bytes of all but scratch variables.
 */
static const char *storage_of(const Variable *variable) {
    if (is_hashed(variable))
        return variable->real ? "hashed_real" : "hashed";
    return variable->real && variable->role != ROLE_SCRATCH ? "real" : "plain";
}

static void assignment_write(CWriter *writer, const Stmt *stmt, const char *indent) {
    const Variable *variable = stmt->variable;
    const char *name = writer->names->variables[variable->number];
    const char *value = stmt->value->kind == EXPR_INTEGER
                            ? value_spell(writer->names, variable, stmt->value->low)
                            : expression(writer, stmt->value);
    if (stmt->kind == STMT_FILL && !is_hashed(variable) && expr_always(stmt->value, 0))
        m4_call(&writer->calls, "put_clear", "cc", indent, name);
    else if (stmt->kind == STMT_FILL)
        m4_call(&writer->calls, "put_fill", "cccdc", indent, storage_of(variable), name,
                variable->length, value);
    else
        m4_call(&writer->calls, "put_assign", "ccccc", indent, storage_of(variable), name,
                expression(writer, stmt->index), value);
}

static bool is_lone_if(Code code) {
    return code.first && !code.first->next && code.first->kind == STMT_IF;
}

static void if_write(CWriter *writer, const Stmt *stmt, int depth, Scope *scope) {
    const char *indent = indentation(depth);
    for (const char *macro = "put_if";; macro = "put_else_if", stmt = stmt->otherwise.first) {
        m4_call(&writer->calls, macro, "cc", indent, expression(writer, stmt->value));
        code_write(writer, stmt->body, depth + 1, scope);
        if (!is_lone_if(stmt->otherwise))
            break;
    }
    if (stmt->otherwise.first) {
        m4_call(&writer->calls, "put_else", "c", indent);
        code_write(writer, stmt->otherwise, depth + 1, scope);
    }
    m4_call(&writer->calls, "put_end", "c", indent);
}

static void rows_write(CWriter *writer, const CaseGroup *group, Expr *value, const char *indent) {
    Text rows = {0};
    EACH (row, group->rows) {
        Names cells = {0};
        EACH (cell, row.cells)
            PUSH(cells, value_spell(writer->names, cell.variable, cell.value));
        m4_call(&rows, "put_row", "cclct", indent,
                value_spell(writer->names, value->variable, row.value), group->lowest,
                names_join(cells, ", "),
                row.origin ? comment_make(row.origin->at, row.origin->name) : "");
    }
    m4_call(&writer->calls, "put_rows", "cdccl", indent, group->rows.items[0].cells.count,
            rows.bytes, expression(writer, value), group->lowest);
}

static void group_write(CWriter *writer, const CaseGroup *group, Expr *value, int depth,
                        Scope *scope) {
    const char *indent = indentation(depth);
    bool has_table = group->rows.items[0].cells.count > 0;
    EACH (row, group->rows)
        m4_call(&writer->calls, "put_case", "cc", indent,
                value_spell(writer->names, value->variable, row.value));
    if (has_table)
        rows_write(writer, group, value, indent);
    code_write(writer, group->body, depth + 1, scope);
    if (!group->body.last || group->body.last->kind != STMT_LEAVE)
        m4_call(&writer->calls, "put_case_end", "c", indent);
    if (has_table)
        m4_call(&writer->calls, "put_end", "c", indent);
}

static void switch_write(CWriter *writer, const Stmt *stmt, int depth, Scope *scope) {
    const char *indent = indentation(depth);
    CaseGroups groups = cases_group(stmt->cases, writer->shares_cases);
    m4_call(&writer->calls, "put_switch", "cc", indent, expression(writer, stmt->value));
    EACH (group, groups)
        group_write(writer, &group, stmt->value, depth, scope);
    if (stmt->otherwise.first) {
        m4_call(&writer->calls, "put_default", "c", indent);
        code_write(writer, stmt->otherwise, depth + 1, scope);
    }
    m4_call(&writer->calls, "put_end", "c", indent);
}

static void block_write(CWriter *writer, const Stmt *stmt, int depth, Scope *outer) {
    Scope scope = {.stmt = stmt, .outer = outer};
    bool loops = stmt->kind == STMT_LOOP;
    if (stmt->procedure)
        m4_call(&writer->calls, "put_comment", "ct", indentation(depth),
                comment_make(stmt->procedure->at, stmt->procedure->name));
    if (loops)
        m4_call(&writer->calls, "put_loop", "c", indentation(depth));
    if (stmt_is_plain_block(stmt))
        statements_write(writer, stmt->body, depth, &scope);
    else
        code_write(writer, stmt->body, depth + loops, &scope);
    if (loops)
        m4_call(&writer->calls, "put_end", "c", indentation(depth));
    if (scope.label)
        m4_call(&writer->calls, "put_label", "cd", indentation(depth - 1), scope.label);
}

static void leave_write(CWriter *writer, const Stmt *stmt, const char *indent, Scope *scope) {
    while (scope && scope->stmt != stmt->target)
        scope = scope->outer;
    REQUIRE(scope);
    if (!scope->label)
        scope->label = ++writer->labels;
    m4_call(&writer->calls, "put_leave", "cd", indent, scope->label);
}

static void choose_write(CWriter *writer, const Stmt *stmt, const char *indent) {
    const char *storage = storage_of(stmt->variable);
    const char *name = writer->names->variables[stmt->variable->number];
    const char *count = expression(writer, stmt->value);
    if (!stmt->options) {
        m4_call(&writer->calls, "put_choose", "cccdc", indent, storage, name, stmt->number, count);
        return;
    }
    m4_call(&writer->calls, "put_options", "cc", indent, count);
    for (int option = 0; option < stmt->value->low; option++)
        if (!expr_always(stmt->options[option], 0))
            m4_call(&writer->calls, "put_option", "cdc", indent, option,
                    expression(writer, stmt->options[option]));
    m4_call(&writer->calls, "put_choose_option", "cccdc", indent, storage, name, stmt->number,
            count);
}

static void fault_write(CWriter *writer, const Stmt *stmt, const char *indent) {
    const Fault *fault = &writer->model->faults.items[stmt->number];
    m4_call(&writer->calls, "put_fault", "cdbt", indent, stmt->number,
            lurch_rule_ends_path(fault->rule), comment_make(fault->at, fault->message));
}

static void mark_write(CWriter *writer, const Stmt *stmt, const char *indent) {
    static const char *const macros[] = {
        [MARK_ENTERED] = "put_entered",  [MARK_FIRED] = "put_fired",
        [MARK_HOST] = "put_host",        [MARK_SELF_SEND] = "put_self_send",
        [MARK_TOOK] = "put_took",        [MARK_DROPPED] = "put_dropped",
        [MARK_COMPETED] = "put_competed"};
    const Model *model = writer->model;
    Expr *subject = stmt->value ? stmt->value : expr_integer(stmt->number);
    const char *comment = "";
    if (stmt->mark == MARK_ENTERED && expr_is_constant(subject))
        comment = comment_make((Location){0}, model->states.items[stmt->number].id);
    if (stmt->mark == MARK_FIRED && expr_is_constant(subject))
        comment = comment_make(model->transitions.items[stmt->number].at, "");
    m4_call(&writer->calls, macros[stmt->mark], "cct", indent, expression(writer, subject),
            comment);
}

static void stmt_write(CWriter *writer, const Stmt *stmt, int depth, Scope *scope) {
    const char *indent = indentation(depth);
    switch (stmt->kind) {
    case STMT_ASSIGN:
    case STMT_FILL: assignment_write(writer, stmt, indent); break;
    case STMT_IF: if_write(writer, stmt, depth, scope); break;
    case STMT_SWITCH: switch_write(writer, stmt, depth, scope); break;
    case STMT_BLOCK:
    case STMT_LOOP: block_write(writer, stmt, depth, scope); break;
    case STMT_LEAVE: leave_write(writer, stmt, indent, scope); break;
    case STMT_CALL:
        m4_call(&writer->calls, "put_call", "ccb", indent,
                writer->names->procedures[stmt->procedure->number],
                writer->effects[stmt->procedure->number].ends_path);
        break;
    case STMT_CHOOSE: choose_write(writer, stmt, indent); break;
    case STMT_FAULT: fault_write(writer, stmt, indent); break;
    case STMT_MARK: mark_write(writer, stmt, indent); break;
    }
}

static void statements_write(CWriter *writer, Code code, int depth, Scope *scope) {
    for (const Stmt *stmt = code.first; stmt; stmt = stmt->next)
        stmt_write(writer, stmt, depth, scope);
}

static void code_write(CWriter *writer, Code code, int depth, Scope *scope) {
    if (writer->stale)
        stale_write(writer->stale, &writer->calls, indentation(depth), code);
    statements_write(writer, code, depth, scope);
}

const char *c_statements_write(CWriter *writer, Code code, int depth, StaleWriter *stale) {
    writer->calls = (Text){0};
    writer->stale = stale;
    code_write(writer, code, depth, NULL);
    return text_string(&writer->calls);
}
