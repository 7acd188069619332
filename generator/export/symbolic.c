/* All paths are run together, so the result does not grow with their number. Each branch of a
 * statement runs in turn from the same cells, and the undo log then puts the cells back. Where the
 * branches join, each cell that one of them changed becomes a selection on the path conditions.
 * Loops are unrolled. */
#include "export/symbolic.h"

#include "model/walk.h"

/* Only a lap that some paths leave and others do not counts here. Any other just costs fuel. */
enum { MOST_UNROLLED = 64 };

/* One path that comes to a join: its condition, and the cells that it changed. */
typedef struct {
    Expr *when;
    Changes changes;
} Arrival;

/* The end of a statement that holds others, where its paths meet. No two of them hold at once. */
typedef struct Join {
    const Stmt *stmt;
    Expr *entry; /* the path condition at the start of the statement */
    int trail_length;
    LIST(Arrival) arrivals;
    bool bypassed; /* some path leaves for a join further out */
    struct Join *outer;
} Join;

Symbolic *symbolic_new(const Model *model) {
    Symbolic *run = NEW(Symbolic);
    *run = (Symbolic){.model = model, .path = expr_integer(1)};
    int *first = run->first_cell = NEW_ARRAY(int, model->variables.count + 1);
    EACH (variable, model->variables)
        first[variable_at + 1] = first[variable_at] + variable_elements(variable);
    int count = first[model->variables.count];
    run->cells = NEW_ARRAY(Expr *, count);
    run->owners = NEW_ARRAY(Variable *, count);
    run->stamps = NEW_ARRAY(int, count);
    EACH (variable, model->variables)
        for (int cell = first[variable_at]; cell < first[variable_at + 1]; cell++) {
            bool is_listed = variable->table && !variable->real;
            run->cells[cell] =
                expr_integer(is_listed ? (int64_t)variable->table[cell - first[variable_at]]
                                       : variable->initial);
            run->owners[cell] = variable;
        }
    return run;
}

Expr *cell_as_read(const Symbolic *run, int cell) {
    Variable *variable = run->owners[cell];
    int element = cell - run->first_cell[variable->number];
    return expr_element(variable, variable->length ? expr_integer(element) : NULL);
}

void symbolic_set(Symbolic *run, int cell, Expr *value) {
    if (value == run->cells[cell])
        return;
    PUSH(run->trail, (Change){cell, run->cells[cell]});
    run->cells[cell] = value;
    run->fuel--;
}

static void trail_undo(Symbolic *run, int length) {
    while (run->trail.count > length) {
        Change old = run->trail.items[--run->trail.count];
        run->cells[old.cell] = old.value;
    }
}

void symbolic_rewind(Symbolic *run, int length) {
    trail_undo(run, length);
    run->faults.count = 0;
    run->gave_up = false;
    run->path = expr_integer(1);
}

Changes symbolic_changes(Symbolic *run, int length) {
    Changes changes = {0};
    run->stamp++;
    run->fuel -= run->trail.count - length;
    for (int at = length; at < run->trail.count; at++) {
        int cell = run->trail.items[at].cell;
        if (run->stamps[cell] != run->stamp)
            PUSH(changes, (Change){cell, run->cells[cell]});
        run->stamps[cell] = run->stamp;
    }
    return changes;
}

static Expr *select_between(Expr *index, Expr **elements, int64_t first, int64_t last) {
    if (first >= last)
        return elements[last];
    int64_t middle = (first + last) / 2;
    return expr_merge(expr_binary(EXPR_LESS_EQUAL, index, expr_integer(middle)),
                      select_between(index, elements, first, middle),
                      select_between(index, elements, middle + 1, last));
}

/* elements[index], as a binary search on the index. */
static Expr *element_select(Expr *index, Expr **elements, int count) {
    if (index->high < 0)
        return elements[0];
    return select_between(index, elements, index->low < 0 ? 0 : index->low,
                          index->high < count ? index->high : count - 1);
}

static Expr *cell_read(Expr *read, Expr *index, void *context) {
    const Symbolic *run = context;
    Expr **cells = run->cells + run->first_cell[read->variable->number];
    return index ? element_select(index, cells, read->variable->length) : *cells;
}

Expr *symbolic_value(Symbolic *run, Expr *expr) {
    return expr_substitute(expr, cell_read, run);
}

/* The path in hand, from the start of `target`, or of the whole run for NULL. */
static Expr *path_from(const Symbolic *run, const Join *target) {
    Expr *path = run->path;
    for (const Join *around = run->join; around != target; around = around->outer)
        path = expr_and(around->entry, path);
    return path;
}

static bool is_running(const Symbolic *run) {
    return !run->gave_up && !expr_always(run->path, 0);
}

/* Ends the path in hand at a join. */
static void arrive(Symbolic *run, Join *target) {
    if (!is_running(run))
        return;
    Arrival arrival = {path_from(run, target), symbolic_changes(run, target->trail_length)};
    PUSH(target->arrivals, arrival);
    for (Join *around = run->join; around != target; around = around->outer)
        around->bypassed = true;
    run->path = expr_integer(0);
}

/* The first loop counts, in the stamps, how many arrivals change each cell. If all do, the last
 * one's value is simply the `else` of the selection, and needs no test. */
static void arrivals_merge(Symbolic *run, const Join *join) {
    int count = join->arrivals.count, base = run->stamp + 1;
    run->stamp += count + 1;
    EACH (arrival, join->arrivals)
        EACH (change, arrival.changes) {
            int *stamp = &run->stamps[change.cell];
            if (*stamp < base)
                PUSH(run->trail, (Change){change.cell, run->cells[change.cell]});
            *stamp = (*stamp < base ? base : *stamp) + 1;
        }
    for (int at = count - 1; at >= 0; at--) {
        const Arrival *arrival = &join->arrivals.items[at];
        EACH (change, arrival->changes) {
            Expr **cell = &run->cells[change.cell];
            bool otherwise = at == count - 1 && run->stamps[change.cell] == base + count;
            *cell = otherwise ? change.value : expr_merge(arrival->when, change.value, *cell);
        }
    }
}

static void join_close(Symbolic *run, const Join *join) {
    trail_undo(run, join->trail_length);
    arrivals_merge(run, join);
    Exprs ways = {0};
    if (join->bypassed)
        EACH (arrival, join->arrivals)
            PUSH(ways, arrival.when);
    Expr *arrived = join->bypassed ? expr_any(ways) : expr_integer(join->arrivals.count > 0);
    run->path = expr_and(join->entry, arrived);
    run->join = join->outer;
}

static void branch_run(Symbolic *run, Expr *condition, Code body) {
    run->path = condition;
    symbolic_run(run, body);
    arrive(run, run->join);
    trail_undo(run, run->join->trail_length);
}

static void switch_run(Symbolic *run, const Stmt *stmt) {
    Expr *value = symbolic_value(run, stmt->value);
    Exprs tests = {0};
    for (const Case *each = stmt->cases; each; each = each->next) {
        Expr *test = expr_is(value, each->value);
        PUSH(tests, test);
        branch_run(run, test, each->body);
    }
    branch_run(run, expr_not(expr_any(tests)), stmt->otherwise);
}

static void fault_reach(Symbolic *run, int fault) {
    PUSH(run->faults, (GuardedFault){path_from(run, NULL), fault});
    if (fault == NONE || lurch_rule_ends_path(run->model->faults.items[fault].rule))
        run->path = expr_integer(0);
}

/* A loop that starts by choosing among options is expected to take each of them once. */
static void loop_run(Symbolic *run, const Stmt *loop) {
    const Stmt *first = loop->body.first;
    int64_t laps = first->options ? first->value->low + 1 : MOST_UNROLLED;
    while (is_running(run) && laps > 0) {
        const Expr *before = run->path;
        symbolic_run(run, loop->body);
        laps -= run->path != before;
    }
    if (is_running(run))
        fault_reach(run, NONE);
}

static void if_run(Symbolic *run, const Stmt *stmt) {
    Expr *condition = symbolic_value(run, stmt->value);
    branch_run(run, condition, stmt->body);
    branch_run(run, expr_not(condition), stmt->otherwise);
}

static void block_run(Symbolic *run, const Stmt *stmt) {
    branch_run(run, run->path, stmt->body);
}

/* Runs the paths of a statement that holds others, and then joins them. */
static void joined_run(Symbolic *run, const Stmt *stmt,
                       void (*paths_run)(Symbolic *, const Stmt *)) {
    Join join = {stmt, run->path, run->trail.count, .outer = run->join};
    run->join = &join;
    run->path = expr_integer(1);
    paths_run(run, stmt);
    join_close(run, &join);
}

static void assignment_run(Symbolic *run, const Stmt *stmt) {
    if (stmt->variable == run->barred) {
        fault_reach(run, NONE);
        return;
    }
    int number = stmt->variable->number, first = run->first_cell[number];
    int64_t low = 0, high = run->first_cell[number + 1] - first - 1;
    Expr *value = symbolic_value(run, stmt->value), *index = symbolic_value(run, stmt->index);
    if (index) {
        low = index->low > low ? index->low : low;
        high = index->high < high ? index->high : high;
    }
    for (int64_t at = low; at <= high; at++)
        symbolic_set(run, first + (int)at,
                     index ? expr_merge(expr_is(index, at), value, run->cells[first + at]) : value);
}

/* The free value, if that is one of the choice's options, and else the first option. So every value
 * of the free one gives a legal outcome, and the target needs no constraint on it. */
static Expr *choice_value(Symbolic *run, const Stmt *stmt) {
    Expr *count = symbolic_value(run, stmt->value), *free = run->choose(run->context, stmt);
    if (!stmt->options)
        return expr_select(expr_binary(EXPR_LESS, free, count), free, expr_integer(0));
    Expr **offered = NEW_ARRAY(Expr *, count->low), *value = count;
    for (int64_t option = count->low - 1; option >= 0; option--) {
        offered[option] = symbolic_value(run, stmt->options[option]);
        value = expr_merge(offered[option], expr_integer(option), value);
    }
    for (int64_t option = count->low - 1; option > 0; option--)
        value = expr_merge(expr_and(expr_is(free, option), offered[option]), expr_integer(option),
                           value);
    return value;
}

static Join *join_of(const Symbolic *run, const Stmt *target) {
    Join *join = run->join;
    while (join && join->stmt != target)
        join = join->outer;
    REQUIRE(join);
    return join;
}

static void stmt_run(Symbolic *run, const Stmt *stmt) {
    switch (stmt->kind) {
    case STMT_HOST: UNEXPECTED_KIND();
    case STMT_ASSIGN:
    case STMT_FILL: assignment_run(run, stmt); break;
    case STMT_IF: joined_run(run, stmt, if_run); break;
    case STMT_SWITCH: joined_run(run, stmt, switch_run); break;
    case STMT_BLOCK: joined_run(run, stmt, block_run); break;
    case STMT_LOOP: joined_run(run, stmt, loop_run); break;
    case STMT_LEAVE: arrive(run, join_of(run, stmt->target)); break;
    case STMT_CALL: symbolic_run(run, stmt->procedure->body); break;
    case STMT_FAULT: fault_reach(run, stmt->number); break;
    case STMT_CHOOSE:
        if (run->choose)
            symbolic_set(run, run->first_cell[stmt->variable->number], choice_value(run, stmt));
        else
            run->gave_up = true;
        break;
    case STMT_MARK: break;
    }
}

void symbolic_run(Symbolic *run, Code code) {
    for (const Stmt *stmt = code.first; stmt && is_running(run); stmt = stmt->next) {
        stmt_run(run, stmt);
        run->gave_up |= --run->fuel < 0;
    }
}
