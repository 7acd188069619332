#include "lanes/slicer.h"

#include "base/pointer_map.h"
#include "lurch_kinds.h"

#include <inttypes.h>

enum {
    WIDEST_VARIABLE = 32,
    REMEMBERED_SIZE = 16, /* of an expression that is sliced once however often it is shared */
    CELLS_AN_OPERATION = 4
};

typedef struct {
    Slicer *slicer;
    PointerMap places; /* in `words`, from 1 */
    LIST(Word) words;
} Evaluation;

Slicer *slicer_new(const Model *model, int64_t size_limit) {
    Slicer *slicer = NEW(Slicer);
    *slicer = (Slicer){.model = model,
                       .names = identifiers_make(model),
                       .first_planes = NEW_ARRAY(int, model->variables.count),
                       .size_limit = size_limit,
                       .at = model->at};
    Names fixed = string_words(LURCH_PLANE_NAMES);
    EACH (name, fixed)
        planes_add(&slicer->circuit, 1, string_format("LURCH_PLANE_%s", name), false);
    return slicer;
}

static void slicer_stop(Slicer *slicer, Location at, const char *cause) {
    if (!slicer->obstacle.cause)
        slicer->obstacle = (Obstacle){cause, at.line ? at : slicer->at};
}

static void slicer_stop_for_size(Slicer *slicer, Location at) {
    slicer_stop(slicer, at,
                string_format("the code would have over %" PRId64 " operations, which are slow "
                              "to compile",
                              slicer->size_limit));
}

bool slicer_is_stopped(Slicer *slicer) {
    const Circuit *circuit = &slicer->circuit;
    if (!slicer->obstacle.cause &&
        circuit->size + circuit->cells.count / CELLS_AN_OPERATION > slicer->size_limit)
        slicer_stop_for_size(slicer, slicer->model->at);
    return slicer->obstacle.cause;
}

Shape variable_shape(const Variable *variable) {
    return shape_of_range(variable->low, variable->high);
}

int variable_plane(Slicer *slicer, const Variable *variable) {
    int *first = &slicer->first_planes[variable->number], width = variable_shape(variable).width;
    bool scratch = variable->role == ROLE_SCRATCH;
    if (*first)
        return *first;
    if (variable->real)
        slicer_stop(slicer, variable->at,
                    string_format("'%s' may hold a number that is not whole", variable->name));
    else if (width > WIDEST_VARIABLE && !scratch)
        slicer_stop(slicer, variable->at,
                    string_format("'%s' may need more than %d bits%s", variable->name,
                                  WIDEST_VARIABLE,
                                  variable->role == ROLE_DATA ? "; a `range` would bound it" : ""));
    else if ((int64_t)width * variable_elements(variable) > slicer->size_limit)
        slicer_stop_for_size(slicer, variable->at);
    if (slicer->obstacle.cause)
        return 0;
    const char *name = string_format("AT_%s", slicer->names.variables[variable->number]);
    return *first =
               planes_add(&slicer->circuit, width * variable_elements(variable), name, scratch);
}

static Word element_read(Slicer *slicer, const Variable *variable, int element) {
    if (variable->table)
        return word_constant((int64_t)variable->table[element]);
    Word word = {.shape = variable_shape(variable)};
    int first = variable_plane(slicer, variable) + element * word.shape.width;
    for (int place = 0; place < word.shape.width && !slicer->obstacle.cause; place++)
        word.bits[place] = plane_get(&slicer->circuit, first + place);
    return word;
}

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
    Slicer *slicer = evaluation->slicer;
    Circuit *circuit = &slicer->circuit;
    Word index = expr->a ? evaluate(evaluation, expr->a) : word_constant(0);
    Word result = {.shape = shape};
    Span span = index_span(expr->variable, expr->a);
    for (int at = span.first; at <= span.last && !slicer_is_stopped(slicer); at++) {
        Word element = element_read(slicer, expr->variable, at);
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

static Wire condition_compute(Circuit *circuit, ExprKind kind, const Word *a, const Word *b) {
    switch (kind) {
    case EXPR_NOT: return wire_not(truth_of(circuit, a));
    case EXPR_EQUAL: return word_equal(circuit, a, b);
    case EXPR_NOT_EQUAL: return wire_not(word_equal(circuit, a, b));
    case EXPR_LESS: return word_less(circuit, a, b);
    case EXPR_LESS_EQUAL: return wire_not(word_less(circuit, b, a));
    default: break;
    }
    Wire left = truth_of(circuit, a), right = truth_of(circuit, b);
    return kind == EXPR_AND ? wire_and(circuit, left, right) : wire_or(circuit, left, right);
}

/* An operand that its parent guards is computed in every lane, and the parent hides the rubbish. */
static Word node_evaluate(Evaluation *evaluation, Expr *expr) {
    Slicer *slicer = evaluation->slicer;
    Circuit *circuit = &slicer->circuit;
    Shape shape = shape_of_range(expr->low, expr->high);
    if (expr->kind == EXPR_INTEGER)
        return word_constant(expr->low);
    if (expr->kind == EXPR_VARIABLE && !(expr->real && expr->variable->table))
        return variable_read(evaluation, expr, shape);
    Word a = evaluate(evaluation, expr->a), b = evaluate(evaluation, expr->b);
    if (expr->real)
        slicer_stop(slicer, slicer->at, "a number that may not be whole is computed");
    if (slicer_is_stopped(slicer))
        return word_constant(0);
    if (expr->kind == EXPR_SELECT) {
        Word c = evaluate(evaluation, expr->c);
        return word_select(circuit, truth_of(circuit, &a), &b, &c, shape);
    }
    if (expr->kind < EXPR_ADD)
        return word_of_wire(condition_compute(circuit, expr->kind, &a, &b));
    return word_compute(circuit, expr->kind, &a, &b, shape);
}

static Word evaluate(Evaluation *evaluation, Expr *expr) {
    if (!expr || evaluation->slicer->obstacle.cause)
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

Word slice_value(Slicer *slicer, Expr *expr) {
    return evaluate(&(Evaluation){.slicer = slicer}, expr);
}

Wire slice_condition(Slicer *slicer, Expr *expr) {
    Word word = slice_value(slicer, expr);
    return truth_of(&slicer->circuit, &word);
}

void slice_assign(Slicer *slicer, Wire lanes, const Variable *variable, Expr *index,
                  const Word *value) {
    Circuit *circuit = &slicer->circuit;
    Word place = slice_value(slicer, index);
    int width = variable_shape(variable).width, first = variable_plane(slicer, variable);
    Span span = index_span(variable, index);
    for (int at = span.first; at <= span.last && !slicer_is_stopped(slicer); at++) {
        Wire here = index ? wire_and(circuit, lanes, word_is(circuit, &place, at)) : lanes;
        for (int bit = 0, plane = first + at * width; bit < width; bit++, plane++)
            plane_set(circuit, plane,
                      wire_select(circuit, here, word_bit(value, bit), plane_get(circuit, plane)));
    }
}
