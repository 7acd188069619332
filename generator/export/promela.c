/* Writes the program of export/promela_program.h as calls of the macros in templates/promela.m4.
 *
 * SPIN runs a `d_step` as one transition, which is much faster than a statement at a time. So each
 * run of statements goes in one if it can: see code_fits_d_step. */
#include "export/promela.h"

#include "emit/identifiers.h"
#include "emit/m4.h"
#include "export/promela_program.h"

#include <inttypes.h>

enum {
    MOST_OPTIONS = 1000, /* of one `if`; SPIN's parser runs out of stack at 10,000 */
    MOST_D_STEPS = 800,  /* their exits share a table of 2048 with the statements of one d_step */
    SMALLEST_D_STEP = 6, /* in statements */
    LONGEST_LISTED_CHOICE = 16, /* a choice among more values counts up to its value in a loop */
    STEP_DEPTH = 2,             /* of indentation */
    VECTOR_MARGIN = 64          /* bytes of a state that SPIN uses for itself */
};

typedef struct {
    const Model *model;
    Identifiers names;
    PointerMap labels; /* from a block or loop to the number of the label after it */
    int d_steps;       /* how many count towards MOST_D_STEPS */
    bool in_d_step;
    bool overflowed; /* a run of statements had to go without a d_step because of that limit */
} PromelaWriter;

static const char *expr_text(const PromelaWriter *writer, const Expr *expr);
static void expr_print(const PromelaWriter *writer, Text *text, const Expr *expr);

static bool needs_parentheses(const Expr *operand, ExprKind parent) {
    bool in_logic = parent == EXPR_AND || parent == EXPR_OR;
    switch (operand->kind) {
    case EXPR_INTEGER: return operand->low < 0;
    case EXPR_VARIABLE:
    case EXPR_SELECT: return false; /* a selection has its own */
    case EXPR_AND:
    case EXPR_OR: return operand->kind != parent;
    case EXPR_NOT:
    case ANY_COMPARISON: return !in_logic;
    case ANY_ARITHMETIC:
    case ANY_BIT_OPERATION: return true;
    case ANY_REAL_KIND: break;
    }
    UNEXPECTED_KIND();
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
            text_print(text, "[%s]", expr_text(writer, expr->a));
        break;
    case EXPR_NOT:
        text_print(text, "!");
        operand_print(writer, text, expr->a, EXPR_NOT);
        break;
    case EXPR_SELECT:
        text_print(text, "(%s -> %s : %s)", expr_text(writer, expr->a), expr_text(writer, expr->b),
                   expr_text(writer, expr->c));
        break;
    case EXPR_AND:
    case EXPR_OR:
    case ANY_COMPARISON:
    case ANY_ARITHMETIC:
    case ANY_BIT_OPERATION: binary_print(writer, text, expr); break;
    case ANY_REAL_KIND: UNEXPECTED_KIND();
    }
}

static const char *expr_text(const PromelaWriter *writer, const Expr *expr) {
    Text text = {0};
    if (expr)
        expr_print(writer, &text, expr);
    return text_string(&text);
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
        branch_write(writer, calls, expr_text(writer, stmt->value), stmt->body, depth);
    for (const Case *each = stmt->cases; each; each = each->next) {
        branch_write(writer, calls, expr_text(writer, expr_is(stmt->value, each->value)),
                     each->body, depth);
        if (++options % MOST_OPTIONS == 0)
            m4_call(calls, "put_else_if", "c", indentation(depth));
    }
    branch_write(writer, calls, "else", stmt->otherwise, depth);
    for (int open = 0; open <= options / MOST_OPTIONS; open++)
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
    const char *count = expr_text(writer, stmt->value);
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
        m4_call(calls, "put_offer", "cccdt", indent, expr_text(writer, offered), name, option,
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
            fault_identifier(writer->model, fault), comment_make(fault->at, fault->message));
}

static void stmt_write(PromelaWriter *writer, Text *calls, const Stmt *stmt, int depth) {
    const char *indent = indentation(depth);
    switch (stmt->kind) {
    case STMT_HOST: UNEXPECTED_KIND();
    case STMT_ASSIGN:
        m4_call(calls, "put_assign", "cccc", indent,
                writer->names.variables[stmt->variable->number], expr_text(writer, stmt->index),
                expr_is_constant(stmt->value)
                    ? value_spell(&writer->names, stmt->variable, stmt->value->low)
                    : expr_text(writer, stmt->value));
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
    case STMT_MARK:
        m4_call(calls, "put_comment", "ct", indent,
                comment_make(stmt->procedure->at, stmt->procedure->name));
        break;
    case STMT_FILL:
    case STMT_CALL: UNEXPECTED_KIND();
    }
}

/* Writes the longest run from `first` that could be one d_step, or else `first` alone. Returns the
 * statement after it. */
static const Stmt *run_write(PromelaWriter *writer, Text *calls, const Stmt *first, int depth) {
    const Stmt *end = first;
    int size = 0, measured = 0;
    for (; !writer->in_d_step && end && stmt_fits_d_step(end, &measured); end = end->next)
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

static const char *sequence_text(PromelaWriter *writer, Code code, int depth) {
    Text calls = {0};
    code_write(writer, &calls, code, depth);
    return text_string(&calls);
}

/* The code as an option of the process's `if`. */
static const char *option_text(PromelaWriter *writer, const char *comment, const Expr *guard,
                               Code code, int depth) {
    Text calls = {0};
    const char *indent = indentation(depth), *condition = expr_text(writer, guard);
    m4_call(&calls, "put_comment", "ct", indent, comment);
    if (code.first && code_fits_d_step(code)) {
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

static int variable_bytes(const Variable *variable) {
    if (variable->low >= 0 && variable->high <= UINT8_MAX)
        return 1;
    if (variable->low < 0 && variable->length && variable->observed)
        return 4; /* see element_text */
    return variable->low >= INT16_MIN && variable->high <= INT16_MAX ? 2 : 4;
}

static const char *variable_type(const Variable *variable) {
    static const char *const types[] = {[1] = "byte", [2] = "short", [4] = "int"};
    bool is_bit = variable->low >= 0 && variable->high <= 1 && !variable->length;
    return is_bit ? "bit" : types[variable_bytes(variable)];
}

/* SPIN takes no minus sign in a list, but wraps a number round to 32 bits. */
static const char *element_text(int64_t value) {
    return value < 0 ? string_format("%" PRIu32 " /* %" PRId64 " */", (uint32_t)value, value)
                     : string_format("%" PRId64, value);
}

static const char *initial_value(const Program *program, const PromelaWriter *writer,
                                 const Variable *variable) {
    /* If the start is still to run, `ended` is set until it does, which holds back the moves. */
    if (variable->number >= program->first_own_variable)
        return variable == program->flattener->ended && !program->task->started ? "1" : "0";
    const Task *task = program->task;
    const int64_t *values = task->initial + task->run->first_cell[variable->number];
    Names elements = {0};
    bool uniform = true;
    for (int at = 0; at < variable->length; at++) {
        PUSH(elements, element_text(values[at]));
        uniform &= values[at] == values[0];
    }
    return uniform ? value_spell(&writer->names, variable, values[0])
                   : string_format("{ %s }", names_join(elements, ", "));
}

static void variables_define(const Program *program, const PromelaWriter *writer, Text *input) {
    Text states = {0}, variables = {0}, probe_variables = {0};
    EACH (state, program->model->states)
        if (state.active)
            m4_call(&states, "put_state", "cd", writer->names.states[state_at], state.value);
    int64_t bytes = VECTOR_MARGIN;
    bool has_tables = false;
    EACH (variable, program->model->variables) {
        const char *prefix = variable->table ? "TABLE " : variable->observed ? "" : "hidden ";
        m4_call(variable_at < program->first_probe_variable ? &variables : &probe_variables,
                "put_variable", "cccdc", prefix, variable_type(variable),
                writer->names.variables[variable_at], variable->length,
                initial_value(program, writer, variable));
        has_tables |= variable->table != NULL;
        if (variable->observed || variable->table)
            bytes += (int64_t)variable_bytes(variable) * variable_elements(variable);
    }
    m4_define_calls(input, "states", &states);
    m4_define_calls(input, "variables", &variables);
    m4_define_calls(input, "probe_variables", &probe_variables);
    m4_define_flag(input, "has_tables", has_tables);
    m4_define_number(input, "vector_size", (bytes / 1024 + 1) * 1024);
}

/* A condition for a never claim, which must not look at a step that has paused. */
static const char *settled_text(const Program *program, const PromelaWriter *writer, Expr *expr) {
    return expr_text(writer, flatten_expr(program->flattener, expr_and(program->settled, expr)));
}

static const char *proposition_text(void *writer, Expr *condition) {
    if (expr_is_constant(condition))
        return condition->low ? "true" : "false";
    return string_format(condition->kind == EXPR_VARIABLE ? "%s" : "(%s)",
                         expr_text(writer, condition));
}

static void formulas_write(const Program *program, PromelaWriter *writer, Text *claims,
                           Text *listed) {
    const Observer *observer = program->task->observer;
    EACH (watched, observer->obligations) {
        m4_call(listed, "put_listed_obligation", "ct", watched.name, watched.comment);
        m4_call(claims, "put_formula", "ctbcc", watched.name, watched.comment, !watched.formula,
                observer_formula(observer, &watched, &SPIN_LOGIC, proposition_text, writer),
                writer->names.variables[program->fairness.lapped->number]);
    }
}

static void monitors_define(const Model *model, Text *input) {
    Text monitors = {0};
    EACH (claim, model->claims)
        if (claim_has_monitor(model, &claim))
            m4_call(&monitors, "put_monitor", "ct",
                    fault_identifier(model, &model->faults.items[claim.fault]),
                    claim_comment(&claim));
    m4_define_calls(input, "monitors", &monitors);
    m4_define_flag(input, "has_monitors", monitors.length);
}

static void claims_define(const Program *program, PromelaWriter *writer, Text *input) {
    const Observer *observer = program->task->observer;
    Expr *unwatched = observer ? expr_not(observer->watches) : expr_integer(1);
    const Model *model = program->model;
    Expr *is_stable = expr_or(expr_not(expr_variable(program->flattener->ended)),
                              expr_variable(program->checking_invariants));
    Text claims = {0}, listed = {0};
    if (observer)
        formulas_write(program, writer, &claims, &listed);
    EACH (obligation, program->task->checks.obligations) {
        m4_call(&listed, "put_listed_obligation", "ct", obligation.name, obligation.comment);
        m4_call(&claims, "put_obligation", "ctccccc", obligation.name, obligation.comment,
                settled_text(program, writer, expr_and(unwatched, obligation.asked)),
                settled_text(program, writer, obligation.met),
                settled_text(program, writer, expr_and(obligation.stops, obligation.not_ignored)),
                settled_text(program, writer, obligation.not_ignored),
                writer->names.variables[program->fairness.lapped->number]);
    }
    EACH (claim, model->claims)
        if (claim.kind == LURCH_CLAIM_REACHABLE) {
            const char *name = claim_name(model, claim_at);
            const char *comment = claim_comment(&claim);
            m4_call(&listed, "put_listed_goal", "ct", name, comment);
            m4_call(&claims, "put_goal", "ctc", name, comment,
                    settled_text(program, writer, expr_and(is_stable, claim.condition)));
        }
    m4_define_calls(input, "claims", &claims);
    m4_define_calls(input, "claim_list", &listed);
    m4_define_flag(input, "claiming", claims.length);
    m4_define_flag(input, "observing", observer);
    m4_define(input, "unwatched", proposition_text(writer, unwatched));
}

static void moves_define(const Program *program, PromelaWriter *writer, Text *input) {
    const Model *model = program->model;
    Text moves = {0};
    EACH (move, model->moves) {
        bool grouped = model->moves.count > MOST_OPTIONS;
        if (grouped && move_at % MOST_OPTIONS == 0)
            m4_call(&moves, "put_group", "c", indentation(STEP_DEPTH));
        program->flattener->at = move.at;
        Expr *guard =
            flatten_expr(program->flattener, expr_and(program_is_running(program), move.guard));
        text_print(&moves, "%s",
                   option_text(writer, comment_make(move.at, move.line), guard,
                               program->moves[move_at], STEP_DEPTH));
        if (grouped && ((move_at + 1) % MOST_OPTIONS == 0 || move_at + 1 == model->moves.count))
            m4_call(&moves, "put_fi", "c", indentation(STEP_DEPTH));
    }
    m4_define_calls(input, "moves", &moves);
}

static void steps_define(const Program *program, PromelaWriter *writer, Text *input) {
    m4_define(input, "ending", sequence_text(writer, program->ending, STEP_DEPTH));
    m4_define(input, "clearing", sequence_text(writer, program->clearing, STEP_DEPTH));
    m4_define(input, "monitor", sequence_text(writer, program->monitor, STEP_DEPTH));
    m4_define(input, "choice", sequence_text(writer, program->choice, STEP_DEPTH + 1));
    m4_define(input, "start", sequence_text(writer, program->start, STEP_DEPTH + 1));
    m4_define(input, "stuck", sequence_text(writer, program->stuck, STEP_DEPTH + 1));
    m4_define(input, "probe",
              program->probe_guard ? option_text(writer, "whether every move from here is idle",
                                                 program->probe_guard, program->probe, STEP_DEPTH)
                                   : "");
    m4_define_flag(input, "probing", program->probe_guard);
    m4_define_flag(input, "monitoring", program->fairness.lapped);
    m4_define_flag(input, "started", program->task->started);
    m4_define_flag(input, "unmerged", writer->overflowed);
    m4_define(input, "ended", writer->names.variables[program->flattener->ended->number]);
}

Text promela_emit(Model *model, const char *templates) {
    Program program = program_make(model);
    PromelaWriter writer = {.model = model, .names = identifiers_make(model)};
    Text input = {0};
    variables_define(&program, &writer, &input);
    moves_define(&program, &writer, &input);
    steps_define(&program, &writer, &input);
    claims_define(&program, &writer, &input);
    monitors_define(model, &input);
    return task_write(program.task, &input, templates, "promela");
}
