/* A range that the lowering proves is often far wider than the values that occur: after
 * `n = (n + 1) & 255`, n has 8 bits though a guard may keep it below 5. Lanes pay for every bit. So
 * a small interpreter walks the model before they are built. Nothing rests on what it sees but
 * speed, since a lane that needs more is handed to the scalar code. */
#include "lanes/sample.h"

#include "model/walk.h"

#include <math.h>
#include <string.h>

enum {
    MOST_EFFORT = 12000000, /* statements, and nodes of expressions */
    MOST_STEPS = 40000,
    FEWEST_STEPS = 1000,
    DEPTH = 1000,
    EARLY = 4, /* a variable must settle in the first quarter, of the sample and of a path */
    MOST_MICROSTEPS = 256
};

typedef struct {
    const Model *model;
    double **values; /* the elements of each variable */
    Usage *usages;
    Usage *early;     /* as those, for the early steps of the early paths */
    PointerMap ran;   /* the assignments that have */
    int steps, depth; /* in all, and of this path */
    int64_t effort;
    uint64_t random;
    const Stmt *leaving; /* the block or loop that control is on its way out of */
    bool has_started;    /* Model.start has been run for this path */
    bool has_ended;      /* the path has */
} Sampler;

static int64_t random_below(Sampler *sampler, int64_t count) {
    sampler->random = sampler->random * 6364136223846793005U + 1442695040888963407U;
    return (int64_t)(sampler->random >> 24) % count;
}

static double math_evaluate(const char *function, double a) {
    return string_equal(function, "floor")   ? floor(a)
           : string_equal(function, "ceil")  ? ceil(a)
           : string_equal(function, "trunc") ? trunc(a)
           : string_equal(function, "fabs")  ? fabs(a)
                                             : NAN;
}

/* Doubles round the integers that no lane could hold, so any of those will do here. */
static int64_t integer_of(double value) {
    return fabs(value) <= (double)INTEGER_LIMIT ? (int64_t)value : INTEGER_LIMIT;
}

static double binary_evaluate(const Expr *expr, double a, double b) {
    switch (expr->kind) {
    case EXPR_EQUAL: return a == b;
    case EXPR_NOT_EQUAL: return a != b;
    case EXPR_LESS: return a < b;
    case EXPR_LESS_EQUAL: return a <= b;
    case EXPR_ADD: return a + b;
    case EXPR_SUBTRACT: return a - b;
    case EXPR_MULTIPLY: return a * b;
    case EXPR_DIVIDE: return expr->real ? a / b : trunc(a / b);
    case EXPR_REMAINDER: return fmod(a, b);
    case EXPR_BIT_AND: return (double)(integer_of(a) & integer_of(b));
    case EXPR_BIT_OR: return (double)(integer_of(a) | integer_of(b));
    case EXPR_BIT_XOR: return (double)(integer_of(a) ^ integer_of(b));
    case EXPR_SHIFT_LEFT: return ldexp(a, (int)(integer_of(b) & 31));
    case EXPR_SHIFT_RIGHT: return (double)(integer_of(a) >> (integer_of(b) & 31));
    case ANY_NON_BINARY: break;
    }
    UNEXPECTED_KIND();
}

static double evaluate(Sampler *sampler, const Expr *expr);

static int index_evaluate(Sampler *sampler, const Variable *variable, const Expr *index) {
    double value = index ? evaluate(sampler, index) : 0;
    return value >= 0 && value < variable->length ? (int)value : 0;
}

static double evaluate(Sampler *sampler, const Expr *expr) {
    if (++sampler->effort > MOST_EFFORT)
        return 0;
    switch (expr->kind) {
    case EXPR_HOST: UNEXPECTED_KIND();
    case EXPR_INTEGER: return (double)expr->low;
    case EXPR_REAL: return expr->number;
    case EXPR_VARIABLE: {
        const Variable *variable = expr->variable;
        int at = index_evaluate(sampler, variable, expr->a);
        return variable->table ? variable->table[at] : sampler->values[variable->number][at];
    }
    case EXPR_NOT: return evaluate(sampler, expr->a) == 0;
    case EXPR_AND: return evaluate(sampler, expr->a) != 0 && evaluate(sampler, expr->b) != 0;
    case EXPR_OR: return evaluate(sampler, expr->a) != 0 || evaluate(sampler, expr->b) != 0;
    case EXPR_SELECT: return evaluate(sampler, evaluate(sampler, expr->a) != 0 ? expr->b : expr->c);
    case EXPR_TO_REAL:
    case EXPR_TO_INTEGER: return evaluate(sampler, expr->a);
    case EXPR_MATH: return math_evaluate(expr->function, evaluate(sampler, expr->a));
    case ANY_COMPARISON:
    case ANY_ARITHMETIC:
    case ANY_BIT_OPERATION: break;
    }
    double a = evaluate(sampler, expr->a);
    return binary_evaluate(expr, a, evaluate(sampler, expr->b));
}

static void usage_include(Usage *usage, int index, int64_t value) {
    usage->low = value < usage->low ? value : usage->low;
    usage->high = value > usage->high ? value : usage->high;
    usage->length = index < usage->length ? usage->length : index + 1;
}

static void store(Sampler *sampler, const Variable *variable, int index, double value) {
    if (sampler->has_started && sampler->values[variable->number][index] != value)
        sampler->usages[variable->number].fixed = NULL;
    sampler->values[variable->number][index] = value;
    usage_include(&sampler->usages[variable->number], index, integer_of(value));
    if (sampler->depth < DEPTH / EARLY && sampler->steps < MOST_STEPS / EARLY &&
        sampler->effort < MOST_EFFORT / EARLY)
        usage_include(&sampler->early[variable->number], index, integer_of(value));
}

static void fill(Sampler *sampler, const Variable *variable, double value) {
    if (sampler->has_started)
        sampler->usages[variable->number].fixed = NULL;
    for (int at = 0; at < variable_elements(variable); at++)
        sampler->values[variable->number][at] = value;
    sampler->effort += 1 + variable->length / 8;
}

static double choice_make(Sampler *sampler, const Stmt *stmt) {
    int64_t count = integer_of(evaluate(sampler, stmt->value)), chosen = count, open = 0;
    if (!stmt->options)
        return count > 0 ? (double)random_below(sampler, count) : 0;
    for (int at = 0; at < count; at++)
        if (evaluate(sampler, stmt->options[at]) != 0 && random_below(sampler, ++open) == 0)
            chosen = at;
    return (double)chosen;
}

static Code case_find(Sampler *sampler, const Stmt *stmt) {
    int64_t value = integer_of(evaluate(sampler, stmt->value));
    for (const Case *each = stmt->cases; each; each = each->next, sampler->effort++)
        if (each->value == value)
            return each->body;
    return stmt->otherwise;
}

static bool goes_on(Sampler *sampler) {
    return !sampler->leaving && !sampler->has_ended && ++sampler->effort < MOST_EFFORT;
}

static void run(Sampler *sampler, Code code);

static void stmt_run(Sampler *sampler, const Stmt *stmt) {
    switch (stmt->kind) {
    case STMT_HOST: UNEXPECTED_KIND();
    case STMT_ASSIGN: {
        double value = evaluate(sampler, stmt->value);
        store(sampler, stmt->variable, index_evaluate(sampler, stmt->variable, stmt->index), value);
        *pointer_map_slot(&sampler->ran, stmt) = true;
        break;
    }
    case STMT_FILL: fill(sampler, stmt->variable, evaluate(sampler, stmt->value)); break;
    case STMT_IF:
        run(sampler, evaluate(sampler, stmt->value) != 0 ? stmt->body : stmt->otherwise);
        break;
    case STMT_SWITCH: run(sampler, case_find(sampler, stmt)); break;
    case STMT_BLOCK:
    case STMT_LOOP:
        do
            run(sampler, stmt->body);
        while (stmt->kind == STMT_LOOP && goes_on(sampler));
        sampler->leaving = sampler->leaving == stmt ? NULL : sampler->leaving;
        break;
    case STMT_LEAVE: sampler->leaving = stmt->target; break;
    case STMT_CALL: run(sampler, stmt->procedure->body); break;
    case STMT_CHOOSE: store(sampler, stmt->variable, 0, choice_make(sampler, stmt)); break;
    case STMT_FAULT:
        sampler->has_ended = lurch_rule_ends_path(sampler->model->faults.items[stmt->number].rule);
        break;
    case STMT_MARK: break;
    }
}

static void run(Sampler *sampler, Code code) {
    for (const Stmt *stmt = code.first; stmt && goes_on(sampler); stmt = stmt->next)
        stmt_run(sampler, stmt);
}

static void settle(Sampler *sampler) {
    for (int count = 1; goes_on(sampler) && evaluate(sampler, sampler->model->stable) == 0;
         count++) {
        run(sampler, sampler->model->microstep);
        sampler->has_ended |= count == MOST_MICROSTEPS;
    }
    sampler->steps++;
}

/* Tries random moves for a while, which is quick where many are enabled, and then all in turn. */
static const Move *move_pick(Sampler *sampler) {
    const Model *model = sampler->model;
    int count = model->moves.count;
    for (int at = -count; at < count; at++) {
        const Move *move = &model->moves.items[at < 0 ? random_below(sampler, count) : at];
        if (evaluate(sampler, move->guard) != 0 &&
            (!move_needs_admission(move) || evaluate(sampler, model->admits) != 0))
            return move;
    }
    return NULL;
}

static void start_note(Sampler *sampler, const Variable *variable) {
    const double **fixed = &sampler->usages[variable->number].fixed;
    const double *values = sampler->values[variable->number];
    int count = variable_elements(variable);
    if (sampler->steps == 0)
        *fixed = memcpy(NEW_ARRAY(double, count), values, sizeof *values * (size_t)count);
    for (int at = 0; at < count && *fixed; at++)
        *fixed = (*fixed)[at] == values[at] ? *fixed : NULL;
}

static void path_walk(Sampler *sampler) {
    const Model *model = sampler->model;
    sampler->has_started = sampler->has_ended = false;
    sampler->depth = 0;
    EACH (variable, model->variables)
        if (!variable->table)
            fill(sampler, variable, variable->real ? 0 : (double)variable->initial);
    run(sampler, model->start);
    EACH (variable, model->variables)
        if (variable->literal_length && goes_on(sampler))
            start_note(sampler, variable);
    sampler->has_started = true;
    settle(sampler);
    for (const Move *move;
         sampler->depth < DEPTH && goes_on(sampler) && (move = move_pick(sampler));
         sampler->depth++) {
        run(sampler, move->body);
        settle(sampler);
    }
}

/* Of an assignment that never ran, only a constant tells what it would store. */
static void unseen_note(Stmt *stmt, void *context) {
    Sampler *sampler = context;
    if (stmt->kind != STMT_FILL &&
        (stmt->kind != STMT_ASSIGN || pointer_map_get(&sampler->ran, stmt)))
        return;
    Usage *usage = &sampler->usages[stmt->variable->number];
    int index = stmt->index && stmt->index->low > 0 ? (int)stmt->index->low : 0;
    bool is_constant = stmt->value->kind == EXPR_INTEGER;
    if (is_constant)
        usage_include(usage, index, stmt->value->low);
    usage->is_settled &= is_constant;
    if (usage->fixed && stmt->index && !expr_always(stmt->value, integer_of(usage->fixed[0])))
        usage->fixed = NULL;
}

/* The later steps may have added an eighth. */
static bool has_settled(Usage early, Usage all) {
    return all.low >= early.low + early.low / 8 && all.high <= early.high + early.high / 8;
}

Usage *usages_sample(const Model *model) {
    int count = model->variables.count;
    Sampler sampler = {.model = model,
                       .values = NEW_ARRAY(double *, count),
                       .usages = NEW_ARRAY(Usage, count),
                       .early = NEW_ARRAY(Usage, count)};
    EACH (variable, model->variables) {
        int64_t initial = variable->real ? 0 : variable->initial;
        sampler.values[variable_at] = NEW_ARRAY(double, variable_elements(variable));
        sampler.usages[variable_at] = sampler.early[variable_at] =
            (Usage){initial, initial, 0, false, NULL};
    }
    while (sampler.steps < MOST_STEPS && sampler.effort < MOST_EFFORT)
        path_walk(&sampler);
    for (int at = 0; at < count; at++) {
        Usage *usage = &sampler.usages[at];
        usage->is_settled = sampler.steps >= FEWEST_STEPS && has_settled(sampler.early[at], *usage);
        usage->fixed = sampler.steps >= FEWEST_STEPS ? usage->fixed : NULL;
    }
    model_walk_statements(model, unseen_note, &sampler);
    return sampler.usages;
}
