/* The lanes may all hold different values, so nothing here can branch on one. Every operand is
 * computed in every lane, an index reads each element that it might select and masks off the wrong
 * ones, and an assignment keeps the old bits in the lanes that do not make it. */
#include "lanes/blast.h"

#include "lanes/bounds.h"
#include "model/walk.h"

#include <inttypes.h>

enum {
    REMEMBERED_SIZE = 16,      /* from which a shared expression is evaluated only once */
    CELLS_AN_OPERATION = 4,    /* about how many are made for each that is written out */
    DIVIDER_OPERATIONS = 3,    /* for each bit of the dividend and each of the divisor */
    MOST_OPERATIONS = 1 << 20, /* estimates stop here */
    DEEPEST_ESTIMATE = 6       /* below this, each part of an expression counts as one operation */
};

typedef struct {
    Blaster *blaster;
    PointerMap places; /* in `words`, from 1 */
    LIST(Word) words;
} Evaluation;

static bool is_fixed(const Blaster *blaster, const Narrower *narrower, const Variable *variable) {
    return narrower->variables[variable->number].low > variable_narrowed(blaster, variable)->low;
}

Blaster *blaster_new(const Model *model, int64_t size_limit) {
    Blaster *blaster = NEW(Blaster);
    *blaster = (Blaster){.model = model,
                         .names = identifiers_make(model),
                         .narrower = &blaster->later,
                         .first_planes = NEW_ARRAY(int, model->variables.count),
                         .size_limit = size_limit,
                         .at = model->at};
    narrowers_make(model, &blaster->starting, &blaster->later);
    EACH (variable, model->variables)
        blaster->has_fixed |= is_fixed(blaster, &blaster->later, variable);
    Names fixed = string_words(LURCH_PLANE_NAMES);
    EACH (name, fixed)
        planes_add(&blaster->circuit, 1, string_format("LURCH_PLANE_%s", name), false);
    return blaster;
}

static void blaster_stop(Blaster *blaster, Location at, const char *cause) {
    if (!blaster->obstacle.cause)
        blaster->obstacle = (Obstacle){cause, at.line ? at : blaster->at};
}

static void blaster_stop_for_size(Blaster *blaster, Location at) {
    blaster_stop(blaster, at,
                 string_format("the code would have over %" PRId64 " operations, which are slow "
                               "to compile",
                               blaster->size_limit));
}

bool blaster_is_stopped(Blaster *blaster) {
    const Circuit *circuit = &blaster->circuit;
    if (!blaster->obstacle.cause &&
        circuit->size + circuit->cells.count / CELLS_AN_OPERATION > blaster->size_limit)
        blaster_stop_for_size(blaster, blaster->model->at);
    return blaster->obstacle.cause;
}

const Variable *variable_narrowed(const Blaster *blaster, const Variable *variable) {
    return &blaster->starting.variables[variable->number];
}

Shape variable_shape(const Blaster *blaster, const Variable *variable) {
    variable = variable_narrowed(blaster, variable);
    return shape_of_range(variable->low, variable->high);
}

int variable_plane(Blaster *blaster, const Variable *variable) {
    int *first = &blaster->first_planes[variable->number];
    if (*first)
        return *first;
    int64_t count = (int64_t)variable_shape(blaster, variable).width *
                    variable_elements(variable_narrowed(blaster, variable));
    if (count > blaster->size_limit)
        blaster_stop_for_size(blaster, variable->at);
    if (blaster->obstacle.cause)
        return 0;
    const char *name = string_format("AT_%s", blaster->names.variables[variable->number]);
    return *first = planes_add(&blaster->circuit, (int)count, name, variable->role == ROLE_SCRATCH);
}

static Word element_read(Blaster *blaster, const Variable *variable, int element) {
    if (variable->table)
        return word_constant((int64_t)variable->table[element]);
    Word word = {.shape = variable_shape(blaster, variable)};
    int first = variable_plane(blaster, variable) + element * word.shape.width;
    for (int place = 0; place < word.shape.width && !blaster->obstacle.cause; place++)
        word.bits[place] = plane_view(&blaster->circuit, first + place);
    return word;
}

/* The elements that an index may select. */
typedef struct {
    int first, last;
} Span;

static Span index_span(const Variable *variable, const Expr *index) {
    Span span = {0, variable_elements(variable) - 1};
    if (index && index->high < span.last)
        span.last = index->high < 0 ? -1 : (int)index->high;
    if (index && index->low > 0)
        span.first = index->low > span.last ? span.last + 1 : (int)index->low;
    return span;
}

static Word evaluate(Evaluation *evaluation, Expr *expr);

static Word variable_read(Evaluation *evaluation, Expr *expr, Shape shape) {
    Blaster *blaster = evaluation->blaster;
    Circuit *circuit = &blaster->circuit;
    Word index = expr->a ? evaluate(evaluation, expr->a) : word_constant(0);
    Word result = {.shape = shape};
    Span span = index_span(expr->variable, expr->a);
    for (int at = span.first; at <= span.last && !blaster_is_stopped(blaster); at++) {
        Word element = element_read(blaster, expr->variable, at);
        Wire here = word_is(circuit, &index, at);
        for (int place = 0; place < shape.width; place++)
            result.bits[place] = wire_or(circuit, result.bits[place],
                                         wire_and(circuit, here, word_bit(&element, place)));
    }
    return result;
}

static Wire truth_of(Circuit *circuit, const Word *word) {
    return wire_not(word_is(circuit, word, 0));
}

/* An operand that its parent guards gives a meaningless value in the lanes where the guard fails.
 * That is harmless, as the parent does not use the value in those lanes. */
static Word node_evaluate(Evaluation *evaluation, Expr *expr) {
    Blaster *blaster = evaluation->blaster;
    Circuit *circuit = &blaster->circuit;
    Shape shape = shape_of_range(expr->low, expr->high);
    if (expr->kind == EXPR_INTEGER)
        return word_constant(expr->low);
    if (expr->kind == EXPR_VARIABLE)
        return variable_read(evaluation, expr, shape);
    Word a = evaluate(evaluation, expr->a), b = evaluate(evaluation, expr->b);
    if (blaster_is_stopped(blaster))
        return word_constant(0);
    switch (expr->kind) {
    case EXPR_NOT: return word_of_wire(wire_not(truth_of(circuit, &a)));
    case EXPR_AND:
    case EXPR_OR: {
        Wire left = truth_of(circuit, &a), right = truth_of(circuit, &b);
        return word_of_wire(expr->kind == EXPR_AND ? wire_and(circuit, left, right)
                                                   : wire_or(circuit, left, right));
    }
    case EXPR_SELECT: {
        Word c = evaluate(evaluation, expr->c);
        return word_select(circuit, truth_of(circuit, &a), &b, &c, shape);
    }
    case EXPR_EQUAL: return word_of_wire(word_equal(circuit, &a, &b));
    case EXPR_NOT_EQUAL: return word_of_wire(wire_not(word_equal(circuit, &a, &b)));
    case EXPR_LESS: return word_of_wire(word_less(circuit, &a, &b));
    case EXPR_LESS_EQUAL: return word_of_wire(wire_not(word_less(circuit, &b, &a)));
    case ANY_ARITHMETIC:
    case ANY_BIT_OPERATION: return word_compute(circuit, expr->kind, &a, &b, shape);
    case EXPR_INTEGER:
    case EXPR_VARIABLE:
    case ANY_REAL_KIND: break;
    }
    UNEXPECTED_KIND();
}

static Word evaluate(Evaluation *evaluation, Expr *expr) {
    if (!expr || evaluation->blaster->obstacle.cause)
        return word_constant(0);
    if (expr->size < REMEMBERED_SIZE)
        return node_evaluate(evaluation, expr);
    if (!pointer_map_get(&evaluation->places, expr)) {
        Word word = node_evaluate(evaluation, expr);
        PUSH(evaluation->words, word);
        *pointer_map_slot(&evaluation->places, expr) = evaluation->words.count;
    }
    REQUIRE(evaluation->words.items);
    return evaluation->words.items[pointer_map_get(&evaluation->places, expr) - 1];
}

/* `holder` is the variable that the value is for, or NULL. */
static Word narrowed_evaluate(Blaster *blaster, Narrowed value, const Variable *holder) {
    if (value.is_fraction && holder && holder->real && holder->at.line)
        blaster_stop(blaster, holder->at,
                     string_format("'%s' may hold a number that is not whole", holder->name));
    else if (value.is_fraction)
        blaster_stop(blaster, blaster->at, "a number that may not be whole is computed");
    Evaluation evaluation = {.blaster = blaster};
    Word outgrows = evaluate(&evaluation, value.outgrows);
    blaster->outgrown =
        wire_or(&blaster->circuit, blaster->outgrown, truth_of(&blaster->circuit, &outgrows));
    return evaluate(&evaluation, value.number);
}

Word blast_value(Blaster *blaster, Expr *expr) {
    return narrowed_evaluate(blaster, narrow_expr(blaster->narrower, expr), NULL);
}

Wire blast_condition(Blaster *blaster, Expr *expr) {
    Word word = blast_value(blaster, expr);
    return truth_of(&blaster->circuit, &word);
}

static void element_store(Blaster *blaster, Wire lanes, Wire chosen, const Variable *variable,
                          int element, const Word *value) {
    int width = variable_shape(blaster, variable).width;
    int first = variable_plane(blaster, variable) + element * width;
    for (int bit = 0; bit < width && !blaster->obstacle.cause; bit++)
        plane_assign(&blaster->circuit, first + bit, lanes, chosen, word_bit(value, bit));
}

void blast_store(Blaster *blaster, Wire lanes, const Variable *variable, const Word *value) {
    element_store(blaster, lanes, ALL_LANES, variable, 0, value);
}

void blast_check_fixed(Blaster *blaster) {
    Circuit *circuit = &blaster->circuit;
    EACH (variable, blaster->model->variables) {
        const Variable *later = &blaster->later.variables[variable_at];
        int count = is_fixed(blaster, &blaster->later, variable) ? variable_elements(later) : 0;
        for (int at = 0; at < count; at++) {
            Word element = element_read(blaster, variable, at);
            blaster->outgrown = wire_or(circuit, blaster->outgrown,
                                        wire_not(word_is(circuit, &element, later->low)));
        }
    }
}

void blast_assume(Blaster *blaster, const Expr *condition) {
    Bounds bounds = condition_bounds(condition);
    EACH (bound, bounds) {
        const Variable *variable = bound.subject->variable;
        if (!variable || variable->length || !bound.is_inside || bound.low != bound.high)
            continue;
        Word value = word_constant(bound.low);
        int first = variable_plane(blaster, variable);
        for (int bit = 0; bit < variable_shape(blaster, variable).width && first; bit++)
            plane_assume(&blaster->circuit, first + bit, word_bit(&value, bit));
    }
}

void blast_assignment(Blaster *blaster, Wire lanes, const Stmt *stmt) {
    Circuit *circuit = &blaster->circuit;
    const Variable *variable = stmt->variable, *narrowed = variable_narrowed(blaster, variable);
    Narrowed stored = narrow_stored(blaster->narrower, variable, stmt->value), index = {0};
    Word value = narrowed_evaluate(blaster, stored, variable), place = word_constant(0);
    if (stmt->index) {
        index = narrow_index(blaster->narrower, variable, stmt->index);
        place = narrowed_evaluate(blaster, index, NULL);
    } else if (narrowed->length < variable->length &&
               !expr_always(stored.number, narrowed->initial)) {
        blaster->outgrown = ALL_LANES;
    }
    if (is_fixed(blaster, blaster->narrower, variable))
        return;
    Span span = index_span(narrowed, index.number);
    for (int at = span.first; at <= span.last && !blaster_is_stopped(blaster); at++) {
        Wire chosen = stmt->index ? word_is(circuit, &place, at) : ALL_LANES;
        element_store(blaster, lanes, chosen, variable, at, &value);
    }
}

static int capped(int64_t operations) {
    return operations < MOST_OPERATIONS ? (int)operations : MOST_OPERATIONS;
}

static int access_operations(const Variable *variable, const Expr *index) {
    int width = shape_of_range(variable->low, variable->high).width;
    return index && !expr_is_constant(index) ? capped((int64_t)variable->length * (2 * width + 1))
                                             : width;
}

static int node_operations(const Expr *expr) {
    if (expr->variable)
        return access_operations(expr->variable, expr->a);
    if (expr->kind != EXPR_DIVIDE && expr->kind != EXPR_REMAINDER)
        return shape_of_range(expr->low, expr->high).width;
    return DIVIDER_OPERATIONS * shape_of_range(expr->a->low, expr->a->high).width *
           shape_of_range(expr->b->low, expr->b->high).width;
}

static int operations_within(const Expr *expr, int depth) {
    if (!expr || expr_is_constant(expr))
        return 0;
    if (depth == DEEPEST_ESTIMATE)
        return capped(expr->size);
    return capped(node_operations(expr) + operations_within(expr->a, depth + 1) +
                  operations_within(expr->b, depth + 1) + operations_within(expr->c, depth + 1));
}

int expr_operations(Blaster *blaster, Expr *expr) {
    return operations_within(narrow_expr(blaster->narrower, expr).number, 0);
}

typedef struct {
    Blaster *blaster;
    const int *procedures;
    int operations;
} Estimate;

static void expr_estimate(Expr *expr, void *context) {
    Estimate *estimate = context;
    estimate->operations = capped(estimate->operations + expr_operations(estimate->blaster, expr));
}

/* Without its expressions, and without the statements inside it. */
static int64_t stmt_operations(const Estimate *estimate, const Stmt *stmt) {
    const Variable *variable =
        stmt->variable ? variable_narrowed(estimate->blaster, stmt->variable) : NULL;
    if (variable && stmt->kind == STMT_FILL)
        return 1 + (int64_t)access_operations(variable, NULL) * variable->length;
    if (variable)
        return 1 + access_operations(variable, stmt->index);
    return stmt->kind == STMT_CALL ? estimate->procedures[stmt->procedure->number] : 1;
}

static void stmt_estimate(Stmt *stmt, void *context) {
    Estimate *estimate = context;
    stmt_walk_expressions(stmt, expr_estimate, estimate);
    estimate->operations = capped(estimate->operations + stmt_operations(estimate, stmt));
}

int code_operations(Blaster *blaster, Code code, const int *procedures) {
    Estimate estimate = {blaster, procedures, 0};
    code_walk(code, stmt_estimate, &estimate);
    return estimate.operations;
}
