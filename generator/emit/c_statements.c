/* The code has been shaped by c_structure.c, and its locals placed by c_locals.c. What is left to
 * decide is how each statement is spelled: which loops are a `for` or a `while`, which leaves are a
 * `break`, a `continue` or a `return`, and where braces are needed. */
#include "emit/c_statements.h"

#include "emit/c_rows.h"
#include "emit/c_structure.h"
#include "emit/m4.h"

/* Indentation stops growing at about this depth, and then only braces can show the nesting. */
enum { DEEPEST_BARE_BODY = 14 };

/* A local with one of these names keeps it. Any other keeps its prefix, since a name that a chart
 * chose could be a keyword, a macro, or a function of the C library. */
static const char PLAIN_NAMES[] =
    "i index timer delay wait held result laps truth holds guess next "
    "payload enabled selected offered offers";

typedef struct {
    CWriter *writer;
    CExpressions *expressions;
    CBody body;
    Text calls;
    LIST(const Variable *) in_scope;
    int line;    /* of the chart, that the latest comment named */
    bool shared; /* several cases run the code in hand, so no comment can say where it is from */
} Printer;

/* A statement that is being written. */
typedef struct Position {
    Stmt *stmt;
    bool is_last;           /* in its sequence */
    int depth;              /* of nesting */
    int label;              /* after it; 0 until a goto needs one */
    const Dirtied *dirtied; /* by its sequence */
    struct Position *outer;
} Position;

static void sequence_write(Printer *printer, Code code, int depth, Position *outer);

static const char *expression(const Printer *printer, Expr *expr) {
    return expr ? c_expression(printer->expressions, expr) : "";
}

/* "line 12: TEXT", or "" if the latest comment named that line. */
static const char *line_cite(Printer *printer, Location at, const char *text) {
    bool repeats = printer->shared || (at.line && at.line == printer->line);
    printer->line = at.line ? at.line : printer->line;
    return repeats ? "" : comment_make(at, text);
}

/* ---- Locals. */

static bool is_in_scope(const Printer *printer, const Variable *variable) {
    return printer->expressions->locals[variable->number] != NULL;
}

/* Gives the local its name, and returns its type. */
static const char *local_enter(Printer *printer, const Variable *variable) {
    const char *name = printer->expressions->names.variables[variable->number];
    if (string_among(variable->name, PLAIN_NAMES)) {
        int namesakes = 0;
        EACH (other, printer->in_scope)
            namesakes += string_equal(other->name, variable->name);
        name = namesakes ? string_format("%s%d", variable->name, namesakes + 1) : variable->name;
    }
    printer->expressions->locals[variable->number] = name;
    PUSH(printer->in_scope, variable);
    Storage storage = variable_storage(variable);
    return storage <= STORAGE_I32 && !variable->length ? "int" : c_type(storage);
}

static void locals_leave(Printer *printer, int kept) {
    while (printer->in_scope.count > kept)
        printer->expressions->locals[printer->in_scope.items[--printer->in_scope.count]->number] =
            NULL;
}

/* Whether the statement declares a local that only it and the loop after it use. */
static bool starts_counter(const Printer *printer, const Stmt *stmt) {
    Declarations declarations = locals_before(printer->writer->locals, stmt);
    return declarations.count == 1 && stmt->kind == STMT_ASSIGN && !stmt->index &&
           !stmt->variable->real && declarations.items[0]->variable == stmt->variable &&
           declarations.items[0]->last == stmt->next && stmt->next->kind == STMT_LOOP &&
           !is_in_scope(printer, stmt->variable);
}

static bool code_declares(const Printer *printer, Code code) {
    for (const Stmt *stmt = code.first; stmt; stmt = stmt->next)
        if ((locals_before(printer->writer->locals, stmt).count &&
             !starts_counter(printer, stmt)) ||
            (stmt->kind == STMT_BLOCK && code_declares(printer, stmt->body)))
            return true;
    return false;
}

/* Declares the locals that the statement is the first to use. If it can itself declare the one that
 * it assigns, this returns that one's type, and otherwise "". */
static const char *locals_write(Printer *printer, const Stmt *stmt, const char *indent) {
    Declarations declarations = locals_before(printer->writer->locals, stmt);
    const char *own_type = "";
    EACH (declaration, declarations) {
        const Variable *variable = declaration->variable;
        if (is_in_scope(printer, variable))
            continue;
        const char *type = local_enter(printer, variable);
        if (variable == stmt->variable && !variable->length && !stmt->options)
            own_type = type;
        else
            m4_call(&printer->calls, "put_local", "cccd", indent, type,
                    c_variable(printer->expressions, variable), variable->length);
    }
    return own_type;
}

/* ---- Stores. */

/* The runtime compares the bytes of all but scratch variables, so those need one form of NaN. */
static bool needs_canonical(const Variable *variable) {
    return variable->real && variable->role != ROLE_SCRATCH;
}

static const char *target_spell(const Printer *printer, const Variable *variable,
                                const char *index) {
    const char *name = c_variable(printer->expressions, variable);
    return *index ? string_format("%s[%s]", name, index) : name;
}

static void store_write(Printer *printer, const char *indent, const char *type,
                        const Variable *variable, const char *index, const char *value) {
    if (!variable) {
        m4_call(&printer->calls, "put_discard", "cc", indent, value);
        return;
    }
    const char *name = printer->expressions->names.variables[variable->number];
    const char *suffix = variable->real ? "_REAL" : "";
    if (!variable_is_hashed(variable))
        m4_call(&printer->calls, needs_canonical(variable) ? "put_assign_real" : "put_assign",
                "cccc", indent, type, target_spell(printer, variable, index), value);
    else if (*index)
        m4_call(&printer->calls, "put_set_at", "ccccc", indent, suffix, name, index, value);
    else
        m4_call(&printer->calls, "put_set", "cccc", indent, suffix, name, value);
}

/* Whether it has the form `x = x + y` or `x = x - y`, and C can say that with an operator. */
static bool is_update(const Stmt *stmt) {
    const Expr *value = stmt->value;
    return stmt->kind == STMT_ASSIGN && value && !variable_is_hashed(stmt->variable) &&
           !value->real && value->size <= C_SMALL_SIZE &&
           (value->kind == EXPR_ADD || value->kind == EXPR_SUBTRACT) &&
           value->a->variable == stmt->variable && c_expressions_match(value->a->a, stmt->index);
}

static const char *update_spell(const Printer *printer, const Stmt *update) {
    const char *target = expression(printer, update->value->a);
    char sign = update->value->kind == EXPR_ADD ? '+' : '-';
    if (expr_always(update->value->b, 1))
        return string_format("%s%c%c", target, sign, sign);
    return string_format("%s %c= %s", target, sign, expression(printer, update->value->b));
}

static const char *value_stored(const Printer *printer, const Stmt *stmt) {
    return stmt->value->kind == EXPR_INTEGER
               ? c_value(printer->expressions, stmt->variable, stmt->value->low)
               : expression(printer, stmt->value);
}

static void assign_write(Printer *printer, const Stmt *stmt, const char *indent, const char *type) {
    if (is_update(stmt))
        m4_call(&printer->calls, "put_statement", "cc", indent, update_spell(printer, stmt));
    else
        store_write(printer, indent, type, stmt->variable, expression(printer, stmt->index),
                    value_stored(printer, stmt));
}

static void fill_write(Printer *printer, const Stmt *stmt, int depth) {
    const Variable *array = stmt->variable;
    if (!variable_is_hashed(array) && expr_always(stmt->value, 0)) {
        m4_call(&printer->calls, "put_clear", "cc", indentation(depth),
                c_variable(printer->expressions, array));
        return;
    }
    m4_call(&printer->calls, "put_for_each", "cd", indentation(depth), array->length);
    store_write(printer, indentation(depth + 1), "", array, "each", value_stored(printer, stmt));
}

static void choose_write(Printer *printer, const Stmt *stmt, int depth, const char *type) {
    const char *indent = indentation(depth), *count = expression(printer, stmt->value);
    if (!stmt->options) {
        store_write(printer, indent, type, stmt->variable, "",
                    string_format("lurch_choose(run, %d, %s)", stmt->number, count));
        return;
    }
    m4_call(&printer->calls, "put_options", "cc", indent, count);
    for (int option = 0; option < stmt->value->low; option++)
        if (!expr_always(stmt->options[option], 0))
            m4_call(&printer->calls, "put_option", "cdc", indent, option,
                    expression(printer, stmt->options[option]));
    store_write(printer, indentation(depth + 1), "", stmt->variable, "",
                string_format("count ? lurch_choose_among(run, %d, options, count) : %s",
                              stmt->number, count));
    m4_call(&printer->calls, "put_end", "c", indent);
}

static void host_write(Printer *printer, const Stmt *stmt, const char *indent, const char *type) {
    const HostSite *site = &printer->writer->model->host->sites.items[stmt->value->low];
    m4_call(&printer->calls, "put_host_call", "cct", indent,
            c_host_operands(printer->expressions, stmt->value), comment_make(site->at, site->text));
    if (stmt->variable)
        store_write(printer, indent, type, stmt->variable, "", "state->host.result");
}

/* ---- Marks and faults. */

/* The state or transition that a mark names, or NONE if it is read from a row. */
static int mark_subject(const Stmt *mark) {
    return !mark->value || expr_is_constant(mark->value) ? mark->number : NONE;
}

static const char *subject_spell(const Printer *printer, const Stmt *mark, Names names) {
    return mark_subject(mark) == NONE ? expression(printer, mark->value)
                                      : c_number(names, mark->number);
}

static void mark_write(Printer *printer, const Stmt *stmt, const char *indent) {
    const CExpressions *expressions = printer->expressions;
    Text *calls = &printer->calls;
    switch (stmt->mark) {
    case MARK_ENTERED:
        m4_call(calls, "put_entered", "cc", indent,
                subject_spell(printer, stmt, expressions->states));
        break;
    case MARK_FIRED:
        m4_call(calls, "put_fired", "cct", indent,
                subject_spell(printer, stmt, expressions->transitions),
                line_cite(printer, printer->writer->model->transitions.items[stmt->number].at, ""));
        break;
    case MARK_TOOK:
        m4_call(calls, "put_took", "cc", indent,
                expr_is_constant(stmt->value) ? c_number(expressions->events, stmt->value->low)
                                              : expression(printer, stmt->value));
        break;
    case MARK_HOST: m4_call(calls, "put_host", "c", indent); break;
    case MARK_SELF_SEND: m4_call(calls, "put_self_send", "c", indent); break;
    case MARK_DROPPED: m4_call(calls, "put_dropped", "c", indent); break;
    case MARK_COMPETED: m4_call(calls, "put_competed", "c", indent); break;
    case MARK_TOLD:
        m4_call(
            calls, "put_told", "cdt", indent, stmt->number,
            comment_make((Location){0}, printer->writer->model->tellings.items[stmt->number].text));
        break;
    case MARK_VALUE:
        m4_call(calls, "put_told_value", "cc", indent, expression(printer, stmt->value));
        break;
    case MARK_REACHED: m4_call(calls, "put_reached", "cd", indent, stmt->number); break;
    case MARK_MOMENT:
        m4_call(calls, "put_moment", "cdc", indent, stmt->number, expression(printer, stmt->value));
        break;
    case MARK_SERVED: m4_call(calls, "put_served", "cd", indent, stmt->number); break;
    }
}

/* Whether the statement makes a state active, and the next one marks that state as entered. */
static bool is_entry(const Printer *printer, const Stmt *stmt) {
    const Stmt *mark = stmt->next;
    if (stmt->kind != STMT_ASSIGN || !mark || mark->kind != STMT_MARK ||
        mark->mark != MARK_ENTERED || mark_subject(mark) == NONE)
        return false;
    const ModelState *state = &printer->writer->model->states.items[mark->number];
    return state->active == stmt->variable && variable_is_hashed(state->active) &&
           expr_always(stmt->value, state->value);
}

static void entry_write(Printer *printer, const Stmt *stmt, const char *indent) {
    const Identifiers *names = &printer->expressions->names;
    m4_call(&printer->calls, "put_enter", "cct", indent, names->variables[stmt->variable->number],
            state_stem(names, stmt->next->number));
}

static bool is_fatal(const Printer *printer, const Stmt *stmt) {
    return stmt->kind == STMT_FAULT &&
           lurch_rule_ends_path(printer->writer->model->faults.items[stmt->number].rule);
}

static void fault_write(Printer *printer, const Stmt *stmt, const char *indent) {
    const Fault *fault = &printer->writer->model->faults.items[stmt->number];
    m4_call(&printer->calls, is_fatal(printer, stmt) ? "put_fail" : "put_fault", "cdt", indent,
            stmt->number, comment_make(fault->at, fault->message));
}

/* ---- Control flow. */

/* The outermost statement that ends where this one does. */
static const Position *ending_of(const Position *position) {
    while (position->is_last && position->outer && position->outer->stmt->kind != STMT_LOOP)
        position = position->outer;
    return position;
}

static void leave_write(Printer *printer, Position *leave) {
    Position *target = NULL, *loop = NULL, *breakable = NULL;
    for (Position *around = leave->outer; around; around = around->outer) {
        StmtKind kind = around->stmt->kind;
        target = around->stmt == leave->stmt->target ? around : target;
        loop = !loop && kind == STMT_LOOP ? around : loop;
        breakable = !breakable && (kind == STMT_LOOP || kind == STMT_SWITCH) ? around : breakable;
    }
    REQUIRE(target);
    const Position *ending = ending_of(target);
    const char *jump = NULL;
    if (breakable && ending_of(breakable) == ending)
        jump = "break";
    else if (ending->is_last && !ending->outer)
        jump = printer->body.leaving;
    else if (ending->is_last && ending->outer == loop)
        jump = "continue";
    if (!jump && !target->label)
        target->label = ++printer->writer->labels;
    m4_call(&printer->calls, jump ? "put_statement" : "put_goto", "cc", indentation(leave->depth),
            jump ? jump : string_format("%d", target->label));
}

static const char *dirty_write(const Printer *printer, Code code, int depth, Dirtied *dirtied) {
    return printer->body.sets_dirty
               ? c_dirty_write(printer->writer->guards, code, indentation(depth), dirtied)
               : "";
}

static bool call_can_fail(const Printer *printer, const Stmt *call) {
    return printer->writer->effects[call->procedure->number].ends_path;
}

/* Whether C says it in one statement, which can stand under an `if` without braces. */
static bool is_simple(const Printer *printer, const Stmt *stmt) {
    switch (stmt->kind) {
    case STMT_ASSIGN:
    case STMT_LEAVE:
    case STMT_FAULT:
    case STMT_MARK: return true;
    case STMT_CALL: return !call_can_fail(printer, stmt);
    case STMT_CHOOSE: return !stmt->options;
    case STMT_FILL:
    case STMT_HOST:
    case STMT_IF:
    case STMT_SWITCH:
    case STMT_BLOCK:
    case STMT_LOOP: break;
    }
    return false;
}

static bool needs_braces(const Printer *printer, Code body, const Position *owner) {
    const Stmt *only = body.first == body.last ? body.first : NULL;
    if (!only || owner->depth > DEEPEST_BARE_BODY ||
        *dirty_write(printer, body, 0, &(Dirtied){.outer = owner->dirtied}))
        return true;
    bool is_filter = owner->stmt->kind == STMT_LOOP && only->kind == STMT_IF &&
                     !only->otherwise.first && is_simple(printer, only->body.first) &&
                     only->body.first == only->body.last;
    return !is_simple(printer, only) && !is_filter;
}

/* A body one level in, whose locals end with it. */
static void body_write(Printer *printer, Code body, Position *owner) {
    int outer_locals = printer->in_scope.count;
    sequence_write(printer, body, owner->depth + 1, owner);
    locals_leave(printer, outer_locals);
}

static void if_write(Printer *printer, Position *position) {
    const char *indent = indentation(position->depth);
    const Stmt *last = NULL;
    bool braces = false;
    for (const Stmt *arm = position->stmt; arm; arm = code_lone_if(arm->otherwise)) {
        braces |= needs_braces(printer, arm->body, position);
        last = arm;
    }
    REQUIRE(last);
    braces |= last->otherwise.first && needs_braces(printer, last->otherwise, position);
    for (const Stmt *arm = position->stmt; arm; arm = code_lone_if(arm->otherwise)) {
        m4_call(&printer->calls, arm == position->stmt ? "put_if" : "put_else_if", "cbc", indent,
                braces, expression(printer, arm->value));
        body_write(printer, arm->body, position);
    }
    if (last->otherwise.first) {
        m4_call(&printer->calls, "put_else", "cb", indent, braces);
        body_write(printer, last->otherwise, position);
    }
    if (braces)
        m4_call(&printer->calls, "put_end", "c", indent);
}

static void rows_write(Printer *printer, const CaseGroup *group, Expr *value, const char *indent) {
    const char *lowest = c_value(printer->expressions, value->variable, group->lowest);
    Text rows = {0};
    EACH (row, group->rows)
        m4_call(&rows, "put_row", "cccc", indent,
                c_value(printer->expressions, value->variable, row.value), lowest,
                names_join(row.cells, ", "));
    m4_call(&printer->calls, "put_rows", "cdccc", indent, group->rows.items[0].cells.count,
            rows.bytes, expression(printer, value), lowest);
}

static void cases_write(Printer *printer, const CaseGroup *group, Position *position) {
    const char *indent = indentation(position->depth);
    Expr *value = position->stmt->value;
    const Stmt *last = group->body.last;
    bool has_table = group->rows.items[0].cells.count > 0, was_shared = printer->shared;
    bool braces = has_table || code_declares(printer, group->body);
    EACH (row, group->rows)
        m4_call(&printer->calls, "put_case", "cbc", indent,
                braces && row_at == group->rows.count - 1,
                c_value(printer->expressions, value->variable, row.value));
    if (has_table)
        rows_write(printer, group, value, indent);
    printer->shared |= group->rows.count > 1;
    body_write(printer, group->body, position);
    printer->shared = was_shared;
    if (!last || (last->kind != STMT_LEAVE && !is_fatal(printer, last)))
        m4_call(&printer->calls, "put_case_end", "c", indent);
    if (braces)
        m4_call(&printer->calls, "put_end", "c", indent);
}

static void switch_write(Printer *printer, Position *position) {
    const char *indent = indentation(position->depth);
    const Stmt *stmt = position->stmt;
    CaseGroups groups =
        cases_group(printer->expressions, stmt->cases, printer->writer->shares_cases);
    m4_call(&printer->calls, "put_switch", "cc", indent, expression(printer, stmt->value));
    EACH (group, groups)
        cases_write(printer, &group, position);
    if (stmt->otherwise.first) {
        bool braces = code_declares(printer, stmt->otherwise);
        m4_call(&printer->calls, "put_default", "cb", indent, braces);
        body_write(printer, stmt->otherwise, position);
        if (braces)
            m4_call(&printer->calls, "put_end", "c", indent);
    }
    m4_call(&printer->calls, "put_end", "c", indent);
}

/* The three parts of a `for`, of which a `while` has only the test. */
typedef struct {
    const char *start, *test, *step;
} LoopHead;

static bool steps_counter(const Stmt *stmt, const Variable *counter) {
    return stmt && stmt->variable == counter && is_update(stmt) && expr_is_constant(stmt->value->b);
}

/* Takes out of the loop's body what its head can say. `start` sets its counter, or is NULL. */
static LoopHead loop_head_take(Printer *printer, Stmt *loop, const Stmt *start) {
    Code *body = &loop->body;
    Expr *exit = stmt_exit_target(body->first) == loop ? body->first->value : NULL;
    if (exit)
        code_remove_after(body, NULL);
    if (!start)
        return (LoopHead){"", exit ? expression(printer, condition_negate(exit)) : "", ""};
    Variable *counter = start->variable;
    const char *type = local_enter(printer, counter);
    const char *name = c_variable(printer->expressions, counter);
    if (c_expressions_match(exit, expr_is(expr_variable(counter), 0)) && counter->low == 0 &&
        steps_counter(body->first, counter) && body->first->value->kind == EXPR_SUBTRACT &&
        expr_always(body->first->value->b, 1)) {
        code_remove_after(body, NULL);
        return (LoopHead){string_format("%s %s = %s", type, name,
                                        expression(printer, expr_plus(start->value, -1))),
                          string_format("%s >= 0", name), string_format("%s--", name)};
    }
    LoopHead head = {string_format("%s %s = %s", type, name, value_stored(printer, start)),
                     exit ? expression(printer, condition_negate(exit)) : "", ""};
    if (steps_counter(body->last, counter)) {
        Stmt *previous = NULL;
        for (Stmt *stmt = body->first; stmt != body->last; stmt = stmt->next)
            previous = stmt;
        head.step = update_spell(printer, body->last);
        code_remove_after(body, previous);
    }
    return head;
}

static void loop_write(Printer *printer, Position *position, const Stmt *start) {
    const char *indent = indentation(position->depth);
    int outer_locals = printer->in_scope.count;
    LoopHead head = loop_head_take(printer, position->stmt, start);
    bool braces =
        position->stmt->may_run_long || needs_braces(printer, position->stmt->body, position);
    if (!start && *head.test)
        m4_call(&printer->calls, "put_while", "cbc", indent, braces, head.test);
    else
        m4_call(&printer->calls, "put_for", "cbccc", indent, braces, head.start, head.test,
                head.step);
    if (position->stmt->may_run_long)
        m4_call(&printer->calls, "put_lap", "cd", indentation(position->depth + 1),
                printer->writer->model->long_step_cut);
    body_write(printer, position->stmt->body, position);
    if (braces)
        m4_call(&printer->calls, "put_end", "c", indent);
    locals_leave(printer, outer_locals);
}

static void block_write(Printer *printer, Position *position) {
    const Stmt *stmt = position->stmt;
    const char *comment =
        stmt_is_comment(stmt) ? line_cite(printer, stmt->procedure->at, stmt->procedure->name) : "";
    if (*comment)
        m4_call(&printer->calls, "put_comment", "ct", indentation(position->depth), comment);
    sequence_write(printer, stmt->body, position->depth, position);
}

static void stmt_write(Printer *printer, Position *position, const Stmt *loop_start) {
    const Stmt *stmt = position->stmt;
    const char *indent = indentation(position->depth), *type = locals_write(printer, stmt, indent);
    switch (stmt->kind) {
    case STMT_ASSIGN: assign_write(printer, stmt, indent, type); break;
    case STMT_FILL: fill_write(printer, stmt, position->depth); break;
    case STMT_IF: if_write(printer, position); break;
    case STMT_SWITCH: switch_write(printer, position); break;
    case STMT_BLOCK: block_write(printer, position); break;
    case STMT_LOOP: loop_write(printer, position, loop_start); break;
    case STMT_LEAVE: leave_write(printer, position); break;
    case STMT_CALL:
        m4_call(&printer->calls, "put_call", "ccb", indent,
                printer->expressions->names.procedures[stmt->procedure->number],
                call_can_fail(printer, stmt));
        break;
    case STMT_CHOOSE: choose_write(printer, stmt, position->depth, type); break;
    case STMT_FAULT: fault_write(printer, stmt, indent); break;
    case STMT_HOST: host_write(printer, stmt, indent, type); break;
    case STMT_MARK: mark_write(printer, stmt, indent); break;
    }
    if (position->label)
        m4_call(&printer->calls, "put_label", "cd", indentation(position->depth - 1),
                position->label);
}

static void sequence_write(Printer *printer, Code code, int depth, Position *outer) {
    Dirtied dirtied = {.outer = outer ? outer->dirtied : NULL};
    text_print(&printer->calls, "%s", dirty_write(printer, code, depth, &dirtied));
    for (Stmt *stmt = code.first; stmt; stmt = stmt->next) {
        if (is_entry(printer, stmt)) {
            entry_write(printer, stmt, indentation(depth));
            stmt = stmt->next;
            continue;
        }
        const Stmt *loop_start = starts_counter(printer, stmt) ? stmt : NULL;
        stmt = loop_start ? stmt->next : stmt;
        Position position = {stmt, !stmt->next, depth, .dirtied = &dirtied, .outer = outer};
        stmt_write(printer, &position, loop_start);
    }
}

const char *c_body_write(CWriter *writer, CBody body, bool *declares) {
    Printer printer = {writer, writer->expressions, body, .line = body.line};
    Code code = locals_declare(writer->locals, body.code);
    if (body.from_initial_state)
        code_drop_initial_stores(&code);
    if (declares)
        *declares = code_declares(&printer, code);
    sequence_write(&printer, code, body.depth, NULL);
    locals_leave(&printer, 0);
    return text_string(&printer.calls);
}
