#include "export/subject.h"

#include "model/effects.h"

enum { START_FUEL = 5000000, MOVE_FUEL = 20000, START_MICROSTEPS = 10000 };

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

static void cells_begin(Subject *subject) {
    const Model *model = subject->model;
    Symbolic *first = symbolic_new(model), *run = subject->run = symbolic_new(model);
    subject->started = start_is_plain(first);
    const bool *written =
        model_written(model, subject->started ? ENTRY_POINTS_AFTER_START : ENTRY_POINTS_ALL);
    int count = run->first_cell[model->variables.count];
    subject->initial = NEW_ARRAY(int64_t, count);
    for (int cell = 0; cell < count; cell++) {
        Variable *variable = run->owners[cell];
        if (subject->started && variable->role <= ROLE_HIDDEN)
            run->cells[cell] = first->cells[cell];
        subject->initial[cell] = run->cells[cell]->low;
        if (written[variable->number] && variable->role <= ROLE_HIDDEN)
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

Subject *subject_make(Model *model, const char *language) {
    Subject *subject = NEW(Subject);
    subject->model = model;
    subject->target = (Target){model, language};
    subject->flags = model_slice(model);
    fractions_refuse(subject->target);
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
