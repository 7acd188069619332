/* Two things are worked out here by symbolic execution, since they make most exports much smaller.
 * Running the first step gives the initial state, so the target needs no code for the start.
 * Running each move from any state in which its guard holds shows whether it surely changes
 * something, and if all do, the target need not look for a deadlock that has moves. */
#include "export/task.h"

#include "emit/m4.h"
#include "export/integers.h"
#include "model/effects.h"
#include "model/layout.h"

/* Past these bounds the answer is "not known", which is always safe. */
enum { START_FUEL = 5000000, MOVE_FUEL = 20000, START_MICROSTEPS = 10000 };

static void widest_note(Expr *read, void *context) {
    const Variable **widest = context, *variable = read->variable;
    if (variable->role != ROLE_DATA || (*widest && (*widest)->real))
        return;
    if (!*widest || variable->real ||
        variable->high - variable->low > (*widest)->high - (*widest)->low)
        *widest = variable;
}

void task_refuse_range(const Task *task, Expr *expr, Location at, const char *trouble) {
    const Variable *widest = NULL;
    expr_walk_new_reads(expr, &(PointerMap){0}, widest_note, &widest);
    at = at.line ? at : widest && widest->at.line ? widest->at : task->model->at;
    if (!widest || (!widest->real && widest->high - widest->low <= UINT8_MAX))
        fail_at(at, "%s cannot express %s; a narrower `range` for the data behind it may mend this",
                task->language, trouble);
    fail_at(at,
            "%s cannot express %s; if '%s' keeps to whole numbers in a small range, add: range %s "
            "LO..HI",
            task->language, trouble, widest->name, widest->name);
}

typedef struct {
    const Task *task;
    Location at;
    PointerMap seen;
} Inspection;

static void expr_require_whole(Expr *expr, void *context) {
    Inspection *inspection = context;
    if (!expr || (expr->a && (*pointer_map_slot(&inspection->seen, expr))++))
        return;
    if (expr->real)
        task_refuse_range(inspection->task, expr, inspection->at,
                          "a number that may be a fraction, NaN or very large");
    expr_require_whole(expr->a, context);
    expr_require_whole(expr->b, context);
    expr_require_whole(expr->c, context);
}

static void stmt_require_whole(Stmt *stmt, void *context) {
    Inspection *inspection = context;
    inspection->at = stmt->at.line ? stmt->at : inspection->at;
    stmt_walk_expressions(stmt, expr_require_whole, context);
}

/* The data comes first, as its declaration is the most helpful place to point at. */
static void fractions_refuse(const Task *task) {
    const Model *model = task->model;
    Inspection inspection = {.task = task};
    EACH (variable, model->variables)
        if (variable->real && variable->role == ROLE_DATA)
            expr_require_whole(expr_variable(variable), &inspection);
    EACH (procedure, model->procedures) {
        inspection.at = procedure->at;
        code_walk(procedure->body, stmt_require_whole, &inspection);
    }
    EACH (claim, model->claims) {
        inspection.at = claim.at;
        expr_require_whole(claim.condition, &inspection);
        expr_require_whole(claim.response, &inspection);
    }
    EACH (obligation, model->obligations) {
        inspection.at = model->claims.items[obligation.claim].at;
        EACH (atom, obligation.atoms)
            expr_require_whole(atom, &inspection);
    }
    EACH (move, model->moves) {
        inspection.at = move.at;
        expr_require_whole(move.guard, &inspection);
        code_walk(move.body, stmt_require_whole, &inspection);
    }
    inspection.at = (Location){0};
    model_walk_entries(model, ENTRY_POINTS_ALL, stmt_require_whole, &inspection);
}

/* Runs the first step. False if it makes a choice, meets a fault, or leaves a value too large. */
static bool start_run(Symbolic *run) {
    const Model *model = run->model;
    run->fuel = START_FUEL;
    symbolic_run(run, model->start);
    for (int count = 0; !expr_always(symbolic_value(run, model->stable), 1); count++) {
        if (run->gave_up || run->faults.count || count == START_MICROSTEPS)
            return false;
        symbolic_run(run, model->microstep);
    }
    EACH (claim, model->claims)
        if (claim.kind == LURCH_CLAIM_INVARIANT &&
            !expr_always(symbolic_value(run, claim.condition), 1))
            return false;
    EACH (change, run->trail)
        if (run->cells[change.cell]->low < -EXPORT_INTEGER_LIMIT ||
            run->cells[change.cell]->low > EXPORT_INTEGER_LIMIT)
            return false;
    return !run->gave_up && !run->faults.count;
}

static void cells_begin(Task *task, int first_observer_variable) {
    const Model *model = task->model;
    Symbolic *first = symbolic_new(model), *run = task->run = symbolic_new(model);
    task->started = !task->observer && start_run(first);
    const bool *written =
        model_written(model, task->started ? ENTRY_POINTS_AFTER_START : ENTRY_POINTS_ALL);
    int count = run->first_cell[model->variables.count];
    task->initial = NEW_ARRAY(int64_t, count);
    for (int cell = 0; cell < count; cell++) {
        Variable *variable = run->owners[cell];
        if (task->started && variable_is_stable(variable))
            run->cells[cell] = first->cells[cell];
        task->initial[cell] = run->cells[cell]->low;
        bool changes = written[variable->number] || variable->number >= first_observer_variable;
        if (changes && variable_is_stable(variable))
            run->cells[cell] = cell_as_read(run, cell);
    }
}

/* Gives each scalar the value that the condition plainly needs it to have. */
static void condition_assume(Symbolic *run, const Expr *condition) {
    const Expr *read = condition->kind == EXPR_VARIABLE ? condition : condition->a;
    if (condition->kind == EXPR_AND) {
        condition_assume(run, condition->a);
        condition_assume(run, condition->b);
    } else if (read && read->kind == EXPR_VARIABLE && !read->a) {
        int cell = run->first_cell[read->variable->number];
        if (condition->kind == EXPR_EQUAL && expr_is_constant(condition->b))
            symbolic_set(run, cell, condition->b);
        else if (condition->kind == EXPR_NOT || condition == read)
            symbolic_set(run, cell, expr_integer(condition == read));
    }
}

/* True for a constant that is replaced by something else, and for `n = n + step` where the step
 * cannot be 0. */
static bool certainly_differs(const Expr *before, const Expr *after) {
    if (after->kind != EXPR_ADD && after->kind != EXPR_SUBTRACT)
        return expr_is_constant(before) && (after->high < before->low || after->low > before->low);
    const Expr *base = after->a;
    bool same = before->variable && base->variable == before->variable && base->a == before->a;
    return same && (after->b->low > 0 || after->b->high < 0);
}

static bool move_surely_changes(const Task *task, const Move *move) {
    Symbolic *run = task->run;
    run->fuel = MOVE_FUEL;
    condition_assume(run, move->guard);
    int assumed = run->trail.count;
    symbolic_run(run, move->body);
    bool settled = !run->gave_up && expr_always(symbolic_value(run, run->model->stable), 1);
    Changes changes = symbolic_changes(run, assumed);
    symbolic_rewind(run, assumed);
    bool shows = false;
    EACH (change, changes) {
        const Variable *variable = run->owners[change.cell];
        if (variable->role <= ROLE_DATA || variable == task->slice.acted)
            shows |= certainly_differs(run->cells[change.cell], change.value);
    }
    symbolic_rewind(run, 0);
    return settled && shows;
}

Task *task_make(Model *model, const char *language, const Logic *logic) {
    Task *task = NEW(Task);
    task->model = model;
    task->language = language;
    task->slice = model_slice(model);
    model_in_integers(model);
    fractions_refuse(task);
    task->checks = checks_make(model, task->slice.fired);
    int first_observer_variable = model->variables.count;
    if (task->checks.needs_observer)
        task->observer = observer_make(model, &task->slice, &task->checks, logic);
    cells_begin(task, first_observer_variable);
    task->surely_changes = NEW_ARRAY(bool, model->moves.count);
    EACH (move, model->moves) {
        task->surely_changes[move_at] = move_surely_changes(task, &move);
        task->may_idle |= !task->surely_changes[move_at];
    }
    task->may_idle &= !expr_always(task->checks.must_move, 0);
    return task;
}

static void heading_define(Text *input, const Model *model) {
    Text notes = {0};
    EACH (remark, model->guessed)
        m4_call(&notes, "put_note", "ct", "Guessed", comment_make(remark.at, remark.text));
    EACH (remark, model->skipped)
        m4_call(&notes, "put_note", "ct", "Skipped", comment_make(remark.at, remark.text));
    EACH (assumption, model->assumptions)
        m4_call(&notes, "put_note", "ct", "Assumed", assumption);
    m4_define(input, "name", m4_encode(comment_make((Location){0}, model->name)));
    m4_define(input, "semantics", model->semantics);
    m4_define_calls(input, "notes", &notes);
}

/* A backslash could join the next line to the comment, and so could its trigraph. */
static void comment_byte_spell(Text *output, unsigned char byte) {
    bool starts_trigraph =
        byte == '?' && output->length && output->bytes[output->length - 1] == '?';
    if (byte < ' ' || byte > '~' || byte == '\\' || starts_trigraph)
        text_print(output, "<%02x>", byte);
    else
        text_print(output, "%c", byte);
}

Text task_write(const Task *task, Text *input, const char *templates, const char *name) {
    heading_define(input, task->model);
    return m4_run(input, templates, string_words(name), comment_byte_spell);
}
