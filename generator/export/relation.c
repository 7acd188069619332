/* Each branch comes from one symbolic run of its code. A choice reads an input variable. Only one
 * branch is taken at a time, so branches that make the same choice share that input. */
#include "export/relation.h"

#include "base/map.h"
#include "base/pointer_map.h"
#include "model/effects.h"

enum { FUEL = 20000000 };

typedef struct {
    const Task *task;
    Relation relation;
    Variable *acted;
    Map inputs;       /* by the choice, and by how often the branch has made it before */
    PointerMap times; /* for each Choice, in the branch in hand */
    bool *listed;     /* for each cell: it is in Relation.cells */
    Numbers step_cells;
} Builder;

static Expr *input_find(void *context, const Stmt *stmt) {
    Builder *builder = context;
    Model *model = builder->task->model;
    const Choice *choice = &model->choices.items[stmt->number];
    const char *key =
        string_format("%d %d", stmt->number, (*pointer_map_slot(&builder->times, choice))++);
    Variable *input = map_get(&builder->inputs, key);
    if (!input) {
        const char *name = string_format("choice %s", choice->text ? choice->text : "");
        input = model_add_variable(model, name, ROLE_SCRATCH, 0, stmt->value->high - 1);
        input->at = choice->at;
        map_put(&builder->inputs, key, input);
        if (input->high > 0)
            PUSH(builder->relation.inputs, input);
    }
    REQUIRE(input->high >= stmt->value->high - 1);
    return expr_variable(input);
}

/* A microstep is a transition of its own, so ROLE_STEP variables must be part of the state. */
static void step_cells_find(Builder *builder, int count) {
    Symbolic *run = builder->task->run;
    const bool *written = model_written(run->model, ENTRY_POINTS_ALL);
    bool settles = !expr_always(run->model->stable, 1);
    for (int cell = 0; cell < count; cell++) {
        Variable *variable = run->owners[cell];
        bool is_step = settles && variable->role == ROLE_STEP && written[variable->number];
        if (is_step)
            PUSH(builder->step_cells, cell);
        builder->relation.reads[cell] =
            is_step || variable == builder->acted ? cell_as_read(run, cell) : run->cells[cell];
    }
}

/* They go back to their initial values when the step ends, so that stable states stay equal. */
static void step_cells_settle(const Builder *builder) {
    Symbolic *run = builder->task->run;
    Expr *stable = symbolic_value(run, run->model->stable);
    EACH (cell, builder->step_cells)
        symbolic_set(
            run, cell,
            expr_merge(stable, expr_integer(run->owners[cell]->initial), run->cells[cell]));
}

static int branch_add(Builder *builder, const char *name, Location at, Code first, Code second) {
    Model *model = builder->task->model;
    Symbolic *run = builder->task->run;
    Branch branch = {.taken = model_add_variable(model, name, ROLE_SCRATCH, 0, 1)};
    builder->times = (PointerMap){0};
    symbolic_run(run, first);
    symbolic_run(run, second);
    if (run->gave_up)
        fail_at(at.line ? at : model->at, "SMV has no loops, and unrolled this model is too large; "
                                          "`queue N` or `range` with smaller bounds may mend this");
    const Variable *fired = builder->task->slice.fired;
    branch.fires = fired ? run->cells[run->first_cell[fired->number]] : expr_integer(0);
    step_cells_settle(builder);
    Changes changes = symbolic_changes(run, 0);
    EACH (change, changes) {
        Expr *now = builder->relation.reads[change.cell];
        if (expr_is_constant(now) || change.value == now)
            continue;
        PUSH(branch.changes, change);
        if (!builder->listed[change.cell])
            PUSH(builder->relation.cells, change.cell);
        builder->listed[change.cell] = true;
    }
    EACH (reached, run->faults)
        PUSH(branch.faults, reached);
    symbolic_rewind(run, 0);
    PUSH(builder->relation.branches, branch);
    return builder->relation.branches.count - 1;
}

Relation relation_make(const Task *task, bool with_acted) {
    Symbolic *run = task->run;
    Model *model = task->model;
    const Observer *observer = task->observer;
    int count = run->first_cell[model->variables.count];
    Builder builder = {.task = task,
                       .relation = {.start = NONE,
                                    .microstep = NONE,
                                    .sight = NONE,
                                    .reads = NEW_ARRAY(Expr *, count)},
                       .acted = with_acted ? task->slice.acted : NULL,
                       .listed = NEW_ARRAY(bool, count)};
    Relation *relation = &builder.relation;
    step_cells_find(&builder, count);
    run->choose = input_find;
    run->context = &builder;
    run->fuel = FUEL;
    EACH (move, model->moves)
        branch_add(&builder, move.line, move.at, move.body, (Code){0});
    if (!task->started)
        relation->start = branch_add(&builder, "start", model->at,
                                     observer ? observer->choice : (Code){0}, model->start);
    if (observer)
        relation->sight = branch_add(&builder, "sight", model->at, observer->see, observer->forget);
    EACH (cell, builder.step_cells)
        run->cells[cell] = relation->reads[cell];
    if (!expr_always(model->stable, 1))
        relation->microstep =
            branch_add(&builder, "microstep", model->at, model->microstep, (Code){0});
    for (int cell = 0; cell < count; cell++)
        if (!builder.listed[cell] && !expr_is_constant(relation->reads[cell]))
            PUSH(relation->cells, cell);
    run->choose = NULL;
    run->context = NULL;
    return *relation;
}
