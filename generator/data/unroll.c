/* The callback is evaluated once for each place that the array has room for, with its variables as
 * temporaries. Each result counts only where that place is present. An error in the callback counts
 * only where the method would have come as far as that place. */
#include "data/unroll.h"

#include "data/draft.h"
#include "data/evaluate.h"
#include "data/pass.h"
#include "data/temporary.h"

enum { MOST_CALLS = 10000, MOST_OPERATIONS = 100000 };

/* Evaluates the statements that a setting's callback may have. True if one of them returns. */
static bool body_evaluate(Scope *scope, Node *node, Value *result) {
    if (node->kind == NODE_BLOCK) {
        EACH (item, node->items)
            if (body_evaluate(scope, item, result))
                return true;
        return false;
    }
    if (node->kind == NODE_BIND) {
        bind_begin(scope, node);
        return body_evaluate(scope, node->b, result);
    }
    Value value = evaluate(scope, node_is_statement(node) ? node->a : node);
    if (node->kind == NODE_DECLARE)
        temporary_add(scope, node->name, value);
    if (node->kind == NODE_RETURN)
        *result = value;
    return node->kind == NODE_RETURN;
}

/* Notes a mistake unless the amount is within the limit, and says whether it is. */
static bool limit_check(const Traversal *traversal, int64_t amount, int limit, const char *unit) {
    if (amount > limit)
        pass_defer_error(traversal->call->at,
                         string_format("'%s' is too large for a setting: written out for each "
                                       "element, it passes the limit of %d %s",
                                       traversal->call->text, limit, unit));
    return amount <= limit;
}

/* The value, or nothing if it is too large. */
static Value size_check(const Scope *scope, const Traversal *traversal, Value value) {
    int64_t size = (int64_t)value.tag->size + value.number->size + scope->try_block->fails->size;
    return limit_check(traversal, size, MOST_OPERATIONS, "operations") ? value : value_nothing();
}

/* `comes` is the condition under which the method comes to the entry, if that is present. */
static Value callback_evaluate(const Scope *scope, const Traversal *traversal, Expr *comes,
                               Entry entry, Value so_far) {
    const Node *callback = traversal->call->items.items[0];
    if (!limit_check(traversal, ++scope->try_block->inlined, MOST_CALLS, "calls") ||
        !limit_check(traversal, entry.present->size, MOST_OPERATIONS, "operations"))
        return value_nothing();
    Scope inner = scope_branch(scope, scope->code, entry.present);
    inner.reached = expr_and(scope->reached, expr_and(comes, entry.present));
    Values arguments = traversal_arguments(traversal, entry, so_far);
    EACH (name, callback->names)
        temporary_add(&inner, name,
                      name_at < arguments.count ? arguments.items[name_at] : value_undefined());
    Value result = value_undefined();
    body_evaluate(&inner, callback->a, &result);
    return size_check(scope, traversal, result);
}

static Value entry_evaluate(const Scope *scope, const Traversal *traversal, Entry entry) {
    return callback_evaluate(scope, traversal, expr_integer(1), entry, value_nothing());
}

static Value search_unroll(const Scope *scope, const Traversal *traversal, Listing listing) {
    Exprs endings = {0};
    Expr *comes = expr_integer(1);
    EACH (entry, listing.entries) {
        Expr *truth = traversal_truth(
            traversal, callback_evaluate(scope, traversal, comes, entry, value_nothing()));
        if (!truth)
            return value_unknown();
        Expr *ends = expr_and(entry.present, search_ends(traversal, truth));
        comes = expr_and(comes, expr_not(ends));
        PUSH(endings, ends);
    }
    Value result = search_result(traversal, NULL);
    for (int i = endings.count - 1; i >= 0; i--)
        result = value_select(endings.items[i], search_result(traversal, &listing.entries.items[i]),
                              result);
    return result;
}

static Value filter_unroll(Scope *scope, const Traversal *traversal, Listing listing) {
    Listing kept = listing_empty();
    EACH (entry, listing.entries) {
        Expr *truth = traversal_truth(traversal, entry_evaluate(scope, traversal, entry));
        if (!truth)
            return value_unknown();
        listing_add(&kept, expr_and(entry.present, truth), entry.value);
    }
    size_check(scope, traversal, value_number(kept.length));
    return array_of_listing(scope, traversal->call, kept);
}

/* A listing has no way to show a gap, so the result for an array that may have some is unknown. */
static Value map_unroll(Scope *scope, const Traversal *traversal, Listing listing) {
    Objects arrays = type_objects(traversal->arrays.type);
    EACH (array, arrays)
        if (array->elements->unset)
            return value_unknown();
    EACH (entry, listing.entries)
        listing.entries.items[entry_at].value = entry_evaluate(scope, traversal, entry);
    return array_of_listing(scope, traversal->call, listing);
}

/* The d for which `next` is `base + d`, if its form shows one. Otherwise NULL. */
static Expr *increase_of(Expr *next, const Expr *base) {
    Expr *zero = next->real ? expr_real(-0.0) : expr_integer(0); /* x + -0 is x, even for -0 */
    if (next == base)
        return zero;
    if (next->kind == EXPR_ADD && (next->a == base || next->b == base))
        return next->a == base ? next->b : next->a;
    if (next->kind == EXPR_SUBTRACT && next->a == base)
        return expr_binary(EXPR_SUBTRACT, zero, next->b);
    Expr *yes = next->kind == EXPR_SELECT ? increase_of(next->b, base) : NULL;
    Expr *no = yes ? increase_of(next->c, base) : NULL;
    return no ? expr_select(next->a, yes, no) : NULL;
}

/* `present ? sum + x : sum` mentions the sum twice, and so would double in size with each element.
 * This writes it as `sum + (present ? x : 0)`. */
static Value sum_factor(Value next, Value sum) {
    Expr *increase =
        type_only(next.type, ATOM_NUMBER) ? increase_of(next.number, sum.number) : NULL;
    return increase ? value_make(NULL, expr_binary(EXPR_ADD, sum.number, increase), next.type)
                    : next;
}

static Value reduce_unroll(const Scope *scope, const Traversal *traversal, Listing listing) {
    Value so_far = traversal->initial ? *traversal->initial : value_nothing();
    if (!traversal->initial)
        for (int i = listing.entries.count - 1; i >= 0; i--)
            so_far = value_select(listing.entries.items[i].present, listing.entries.items[i].value,
                                  so_far);
    Exprs presences = {0};
    EACH (entry, listing.entries)
        PUSH(presences, entry.present);
    if (!traversal->initial)
        reduce_check(scope, traversal, expr_not(expr_any(presences)));
    EACH (entry, listing.entries) {
        if (!traversal->initial) /* the first that is present has been taken already */
            entry.present = expr_and(entry.present, expr_join(EXPR_OR, presences.items, entry_at));
        if (expr_always(entry.present, 0))
            continue;
        Value next = callback_evaluate(scope, traversal, expr_integer(1), entry, so_far);
        so_far = size_check(scope, traversal,
                            sum_factor(value_select(entry.present, next, so_far), so_far));
    }
    return so_far;
}

static Value listing_unroll(Scope *scope, const Traversal *traversal, Listing listing) {
    switch (traversal->method) {
    case METHOD_EVERY:
    case METHOD_FIND:
    case METHOD_FIND_INDEX:
    case METHOD_SOME: return search_unroll(scope, traversal, listing);
    case METHOD_FILTER: return filter_unroll(scope, traversal, listing);
    case METHOD_MAP: return map_unroll(scope, traversal, listing);
    case METHOD_REDUCE: return reduce_unroll(scope, traversal, listing);
    case METHOD_FOR_EACH: break;
    }
    fail_at(traversal->call->at, "'forEach' gives no value; in a setting, use 'every' or 'some'");
}

Value traversal_unroll(Scope *scope, const Traversal *traversal) {
    Value arrays = traversal->arrays;
    if (!limit_check(traversal, arrays_length(arrays)->high, MOST_UNROLLED, "elements"))
        return value_nothing();
    return size_check(scope, traversal,
                      listing_unroll(scope, traversal, arrays_list(arrays, traversal->gaps)));
}
