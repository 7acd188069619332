#include "export/subject.h"

#include "emit/m4.h"
#include "emit/statements.h"
#include "model/walk.h"

enum { START_FUEL = 5000000, MOVE_FUEL = 20000, START_MICROSTEPS = 10000 };

static void widest_note(Expr *read, void *context) {
    const Variable **widest = context, *variable = read->variable;
    if (variable->role != ROLE_DATA || (*widest && (*widest)->real))
        return;
    if (!*widest || variable->real ||
        variable->high - variable->low > (*widest)->high - (*widest)->low)
        *widest = variable;
}

void subject_refuse_range(const Subject *subject, Expr *expr, Location at, const char *trouble) {
    const Variable *widest = NULL;
    expr_walk_new_reads(expr, &(PointerMap){0}, widest_note, &widest);
    at = at.line ? at : widest && widest->at.line ? widest->at : subject->model->at;
    if (!widest || (!widest->real && widest->high - widest->low <= UINT8_MAX))
        fail_at(at, "%s cannot express %s; a narrower `range` for the data behind it may mend this",
                subject->target, trouble);
    fail_at(at,
            "%s cannot express %s; if '%s' keeps to whole numbers in a small range, add: range %s "
            "LO..HI",
            subject->target, trouble, widest->name, widest->name);
}

typedef struct {
    const Subject *subject;
    Location at;
    PointerMap seen;
} Inspection;

static void expr_require_whole(Expr *expr, void *context) {
    Inspection *inspection = context;
    if (!expr || (expr->a && (*pointer_map_slot(&inspection->seen, expr))++))
        return;
    if (expr->real)
        subject_refuse_range(inspection->subject, expr, inspection->at,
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

static void model_require_whole(const Subject *subject) {
    const Model *model = subject->model;
    Inspection inspection = {.subject = subject};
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
    EACH (move, model->moves) {
        inspection.at = move.at;
        expr_require_whole(move.guard, &inspection);
        code_walk(move.body, stmt_require_whole, &inspection);
    }
    inspection.at = (Location){0};
    model_walk_entries(model, stmt_require_whole, &inspection);
}

static bool start_is_plain(Symbolic *run) {
    const Model *model = run->model;
    run->fuel = START_FUEL;
    symbolic_run(run, model->start);
    for (int count = 0; !expr_always(symbolic_value(run, model->stable), 1); count++) {
        if (run->gave_up || run->mishaps.count || count == START_MICROSTEPS)
            return false;
        symbolic_run(run, model->microstep);
    }
    EACH (claim, model->claims)
        if (claim.kind == LURCH_CLAIM_INVARIANT &&
            !expr_always(symbolic_value(run, claim.condition), 1))
            return false;
    EACH (change, run->trail)
        if (run->cells[change.cell]->low < -INT32_MAX / 2 ||
            run->cells[change.cell]->low > INT32_MAX / 2)
            return false;
    return !run->gave_up && !run->mishaps.count;
}

static void write_note(Stmt *stmt, void *context) {
    bool *written = context;
    if (stmt->variable)
        written[stmt->variable->number] = true;
}

static bool *variables_written(const Model *model, bool started) {
    bool *written = NEW_ARRAY(bool, model->variables.count);
    bool *called = NEW_ARRAY(bool, model->procedures.count);
    LIST(Code) entries = {0};
    PUSH(entries, model->microstep);
    if (!started)
        PUSH(entries, model->start);
    EACH (move, model->moves)
        PUSH(entries, move.body);
    EACH (entry, entries) {
        code_mark_calls(entry, called);
        code_walk(entry, write_note, written);
    }
    model_close_calls(model, called);
    EACH (procedure, model->procedures)
        if (called[procedure_at])
            code_walk(procedure->body, write_note, written);
    return written;
}

static void cells_begin(Subject *subject) {
    const Model *model = subject->model;
    Symbolic *first = symbolic_new(model), *run = subject->run = symbolic_new(model);
    subject->started = start_is_plain(first);
    const bool *written = variables_written(model, subject->started);
    int count = run->first_cell[model->variables.count];
    subject->initial = NEW_ARRAY(int64_t, count);
    for (int cell = 0; cell < count; cell++) {
        Variable *variable = run->owners[cell];
        if (subject->started && variable->role <= ROLE_HIDDEN)
            run->cells[cell] = first->cells[cell];
        subject->initial[cell] = run->cells[cell]->low;
        int element = cell - run->first_cell[variable->number];
        if (written[variable->number] && variable->role <= ROLE_HIDDEN)
            run->cells[cell] =
                expr_element(variable, variable->length ? expr_integer(element) : NULL);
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

static bool certainly_differs(const Expr *before, const Expr *after) {
    if (after->kind != EXPR_ADD && after->kind != EXPR_SUBTRACT)
        return expr_is_constant(before) && (after->high < before->low || after->low > before->low);
    const Expr *base = after->a;
    bool same = before->variable && base->variable == before->variable && base->a == before->a;
    return same && (after->b->low > 0 || after->b->high < 0);
}

static bool move_changes(const Subject *subject, const Move *move) {
    Symbolic *run = subject->run;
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
        if (variable->role <= ROLE_DATA || variable == subject->flags.acted)
            shows |= certainly_differs(run->cells[change.cell], change.value);
    }
    symbolic_rewind(run, 0);
    return settled && shows;
}

Subject *subject_make(Model *model, const char *target) {
    Subject *subject = NEW(Subject);
    *subject = (Subject){.model = model, .target = target, .flags = model_slice(model)};
    model_require_whole(subject);
    subject->checks = checks_make(model);
    cells_begin(subject);
    subject->changes = NEW_ARRAY(bool, model->moves.count);
    EACH (move, model->moves) {
        subject->changes[move_at] = move_changes(subject, &move);
        subject->may_idle |= !subject->changes[move_at];
    }
    subject->may_idle &= !expr_always(subject->checks.must_move, 0);
    return subject;
}

void subject_define(const Subject *subject, Text *input) {
    const Model *model = subject->model;
    Text notes = {0};
    EACH (remark, model->guessed)
        m4_call(&notes, "put_note", "ct", "Guessed", comment_make(remark.at, remark.text));
    EACH (remark, model->skipped)
        m4_call(&notes, "put_note", "ct", "Skipped", comment_make(remark.at, remark.text));
    EACH (assumption, model->assumptions)
        m4_call(&notes, "put_note", "ct", "Assumed", assumption);
    m4_define(input, "name", m4_encode(comment_make((Location){0}, model->name)));
    m4_define(input, "semantics", model->semantics);
    m4_define(input, "notes", text_string(&notes));
}

/* A backslash could join the next line to the comment, and so could its trigraph. */
void comment_byte_spell(Text *output, unsigned char byte) {
    bool starts_trigraph =
        byte == '?' && output->length && output->bytes[output->length - 1] == '?';
    if (byte < ' ' || byte > '~' || byte == '\\' || starts_trigraph)
        text_print(output, "<%02x>", byte);
    else
        text_print(output, "%c", byte);
}
