/* The rows are sorted by key, and neighbours with the same result are joined into runs. A binary
 * search then selects among the runs, and a dense stretch of constant results becomes a table. */
#include "model/lookup.h"

#include <math.h>
#include <stdlib.h>

/* A table pays off beyond this many runs of equal results, if it is not mostly gaps. */
enum { MOST_COMPARED = 4, MOST_GAP = 64 };

static int row_order(const void *a, const void *b) {
    int64_t left = ((const LookupRow *)a)->key, right = ((const LookupRow *)b)->key;
    return (left > right) - (left < right);
}

static bool same_result(const Expr *a, const Expr *b) {
    if (a->kind == EXPR_REAL && b->kind == EXPR_REAL)
        return isnan(a->number)
                   ? isnan(b->number)
                   : a->number == b->number && !signbit(a->number) == !signbit(b->number);
    return a == b || (a->kind == EXPR_INTEGER && expr_always(b, a->low));
}

static Expr *table_lookup(Model *model, Expr *key, const LookupRow *runs, int count, int64_t last) {
    int64_t first = runs[0].key;
    Variable *table = model_add_variable(model, "table", ROLE_TABLE, INT64_MAX, INT64_MIN);
    table->length = (int)(last - first + 1);
    double *values = arena_alloc(&code_arena, sizeof *values * (size_t)table->length);
    for (int at = 0, run = 0; at < table->length; at++) {
        run += run + 1 < count && runs[run + 1].key == first + at;
        const Expr *result = runs[run].result;
        values[at] = result->real ? result->number : (double)result->low;
        table->real |= result->real;
        table->low = result->low < table->low ? result->low : table->low;
        table->high = result->high > table->high ? result->high : table->high;
    }
    table->initial = table->low;
    table->table = values;
    return expr_element(table, expr_plus(expr_within(key, first, last), -first));
}

/* Each run holds from its key up to that of the next, and the last one up to `last`. */
static Expr *runs_lookup(Model *model, Expr *key, const LookupRow *runs, int count, int64_t last) {
    if (count == 1)
        return runs[0].result;
    bool tabular = count > MOST_COMPARED && last - runs[0].key < (int64_t)count * MOST_GAP;
    for (int i = 0; i < count && tabular; i++)
        tabular = expr_is_constant(runs[i].result);
    if (tabular && !expr_is_constant(key))
        return table_lookup(model, key, runs, count, last);
    int half = count / 2;
    int64_t split = runs[half].key;
    Expr *below = split - 1 == key->low ? expr_is(key, key->low)
                                        : expr_binary(EXPR_LESS, key, expr_integer(split));
    return expr_select(below, runs_lookup(model, key, runs, half, split - 1),
                       runs_lookup(model, key, runs + half, count - half, last));
}

Expr *lookup_expr(Model *model, Expr *key, Lookup rows) {
    if (!rows.count)
        return expr_integer(0);
    int ordered = 1;
    while (ordered < rows.count && rows.items[ordered - 1].key <= rows.items[ordered].key)
        ordered++;
    if (ordered < rows.count)
        qsort(rows.items, (size_t)rows.count, sizeof *rows.items, row_order);
    if (rows.count == 1)
        return rows.items[0].result;
    Lookup runs = {0};
    RESERVE(runs, rows.count, &code_arena);
    PUSH(runs, rows.items[0]);
    EACH (row, rows)
        if (!same_result(runs.items[runs.count - 1].result, row.result))
            PUSH(runs, row);
    return runs_lookup(model, key, runs.items, runs.count, rows.items[rows.count - 1].key);
}
