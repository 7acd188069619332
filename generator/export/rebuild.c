#include "export/rebuild.h"

#include "base/pointer_map.h"

enum { REMEMBERED_SIZE = 64 };

typedef struct {
    ReadMapper *map;
    void *context;
    PointerMap places; /* in `results`, from 1 */
    LIST(Expr *) results;
} Rebuilder;

Expr *expr_merge(Expr *condition, Expr *yes, Expr *no) {
    bool same = yes->kind == EXPR_INTEGER && expr_always(no, yes->low);
    return same ? yes : expr_select(condition, yes, no);
}

static Expr *pick_between(Expr *index, Expr **elements, int64_t first, int64_t last) {
    if (first >= last)
        return elements[last];
    int64_t middle = (first + last) / 2;
    return expr_merge(expr_binary(EXPR_LESS_EQUAL, index, expr_integer(middle)),
                      pick_between(index, elements, first, middle),
                      pick_between(index, elements, middle + 1, last));
}

Expr *expr_pick(Expr *index, Expr **elements, int count) {
    if (index->high < 0)
        return elements[0];
    return pick_between(index, elements, index->low < 0 ? 0 : index->low,
                        index->high < count ? index->high : count - 1);
}

static Expr *rebuild(Rebuilder *rebuilder, Expr *expr);

static Expr *node_make(const Expr *like, Expr *a, Expr *b, Expr *c) {
    switch (like->kind) {
    case EXPR_NOT: return expr_not(a);
    case EXPR_AND: return expr_and(a, b);
    case EXPR_OR: return expr_or(a, b);
    case EXPR_SELECT: return expr_merge(a, b, c);
    case EXPR_DIVIDE:
    case EXPR_REMAINDER: /* by zero only where it is never evaluated */
        return expr_always(b, 0) ? b : expr_binary(like->kind, a, b);
    default: return expr_binary(like->kind, a, b);
    }
}

static Expr *node_rebuild(Rebuilder *rebuilder, Expr *expr) {
    Expr *a = rebuild(rebuilder, expr->a);
    if (expr->kind == EXPR_VARIABLE)
        return rebuilder->map(expr, a, rebuilder->context);
    if ((expr->kind == EXPR_AND && expr_always(a, 0)) ||
        (expr->kind == EXPR_OR && expr_always(a, 1)))
        return a;
    if (expr->kind == EXPR_SELECT && expr_is_constant(a))
        return rebuild(rebuilder, a->low ? expr->b : expr->c);
    Expr *b = rebuild(rebuilder, expr->b), *c = rebuild(rebuilder, expr->c);
    return a == expr->a && b == expr->b && c == expr->c ? expr : node_make(expr, a, b, c);
}

static Expr *rebuild(Rebuilder *rebuilder, Expr *expr) {
    if (!expr || expr_is_constant(expr))
        return expr;
    bool large = expr->size > REMEMBERED_SIZE;
    int place = large ? pointer_map_get(&rebuilder->places, expr) : 0;
    if (place && rebuilder->results.items)
        return rebuilder->results.items[place - 1];
    Expr *result = expr_within(node_rebuild(rebuilder, expr), expr->low, expr->high);
    if (large) {
        PUSH(rebuilder->results, result);
        *pointer_map_slot(&rebuilder->places, expr) = rebuilder->results.count;
    }
    return result;
}

Expr *expr_rebuild(Expr *expr, ReadMapper *map, void *context) {
    return rebuild(&(Rebuilder){.map = map, .context = context}, expr);
}
