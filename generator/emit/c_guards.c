#include "emit/c_guards.h"

#include "base/map.h"
#include "emit/c_expr.h"
#include "emit/m4.h"
#include "emit/refresh.h"
#include "model/total.h"

#include <inttypes.h>

/* A table pays for this many tests, if it has no more than this many entries for each. */
enum { LEAST_TESTS = 6, ENTRIES_FOR_A_TEST = 8, LARGEST_PART = 200, LONGEST_CHAIN = 1000 };

typedef LIST(Expr *) Terms;

typedef struct {
    const Variable *variable;
    int tests;
    int64_t low, high; /* of the values tested for */
    uint64_t *entries; /* NULL if the table does not pay */
} Table;

typedef struct {
    const Move *move;
    int bit;
    Terms terms; /* none if the guard has another form */
    Expr *rest;
} Guard;

/* Guards whose REST is written the same are cleared together. */
typedef struct {
    const char *code;
    uint64_t bits;
} Rest;

typedef struct {
    CExpressions *expressions;
    LIST(Table) tables;
    PointerMap table_numbers; /* from 1 */
    LIST(Rest *) rests;
    Map rest_by_code;
    Text lines;
} Word;

static bool is_test(const Expr *term) {
    return term->kind == EXPR_EQUAL && term->b->kind == EXPR_INTEGER && term->a->variable &&
           term->a->variable->role == ROLE_CONTROL && !term->a->a;
}

static bool is_movable(const Expr *part) {
    return part->size <= LARGEST_PART && condition_is_total(part);
}

/* False if a term cannot be evaluated out of its turn. A shared part stays whole. */
static bool terms_gather(const Word *word, Terms *terms, Expr *expr, int depth) {
    if (expr->kind == EXPR_OR && depth < LONGEST_CHAIN &&
        !c_expression_is_shared(word->expressions, expr))
        return terms_gather(word, terms, expr->a, depth + 1) &&
               terms_gather(word, terms, expr->b, depth + 1);
    PUSH(*terms, expr);
    return is_movable(expr);
}

static Guard guard_parse(const Word *word, const Model *model, int number) {
    Guard guard = {&model->moves.items[number], number % WORD_BITS, .rest = expr_integer(1)};
    Expr *first = guard.move->guard;
    for (; first->kind == EXPR_AND && guard.rest->size <= LARGEST_PART; first = first->a)
        guard.rest = expr_and(first->b, guard.rest);
    if (!is_movable(guard.rest) || !terms_gather(word, &guard.terms, first, 0))
        guard.terms.count = 0;
    return guard;
}

static Table *table_of(Word *word, const Expr *test) {
    const Variable *variable = test->a->variable;
    int *number = pointer_map_slot(&word->table_numbers, variable);
    if (!*number) {
        PUSH(word->tables, (Table){variable, .low = test->b->low, .high = test->b->low});
        *number = word->tables.count;
    }
    REQUIRE(word->tables.items);
    return &word->tables.items[*number - 1];
}

static void test_count(Word *word, const Expr *test) {
    Table *table = table_of(word, test);
    int64_t value = test->b->low;
    table->tests++;
    table->low = value < table->low ? value : table->low;
    table->high = value > table->high ? value : table->high;
}

static void tables_choose(Word *word) {
    EACH (table, word->tables) {
        int64_t length = table.high - table.low + 1;
        if (table.tests >= LEAST_TESTS && length <= (int64_t)table.tests * ENTRIES_FOR_A_TEST)
            word->tables.items[table_at].entries = NEW_ARRAY(uint64_t, length);
    }
}

static void rest_add(Word *word, const Guard *guard) {
    const char *code = c_guard(word->expressions, guard->rest);
    Rest *rest = map_get(&word->rest_by_code, code);
    if (!rest) {
        rest = NEW(Rest);
        rest->code = code;
        map_put(&word->rest_by_code, code, rest);
        PUSH(word->rests, rest);
    }
    rest->bits |= (uint64_t)1 << guard->bit;
}

static void guard_write(Word *word, const Guard *guard) {
    Terms others = {0};
    EACH (term, guard->terms) {
        const Table *table = is_test(term) ? table_of(word, term) : NULL;
        if (table && table->entries)
            table->entries[term->b->low - table->low] |= (uint64_t)1 << guard->bit;
        else
            PUSH(others, term);
    }
    bool tabled = others.count < guard->terms.count;
    Expr *left = tabled ? expr_join(EXPR_OR, others.items, others.count) : guard->move->guard;
    const char *comment = comment_make(guard->move->at, guard->move->line);
    if (expr_always(left, 0))
        m4_call(&word->lines, "put_tabled_guard", "dt", guard->bit, comment);
    else
        m4_call(&word->lines, "put_guard", "dct", guard->bit, c_guard(word->expressions, left),
                comment);
    if (tabled && !expr_always(guard->rest, 1))
        rest_add(word, guard);
}

static void table_write(Word *word, const Table *table) {
    enum { ENTRIES_IN_A_LINE = 4 };
    Text lines = {0};
    for (int64_t at = 0, length = table->high - table->low + 1; at < length;) {
        Text line = {0};
        for (int64_t end = at + ENTRIES_IN_A_LINE; at < end && at < length; at++)
            text_print(&line, " 0x%" PRIx64 ",", table->entries[at]);
        m4_call(&lines, "put_guard_entries", "c", line.bytes);
    }
    m4_call(&word->lines, "put_guard_table", "clc",
            word->expressions->names->variables[table->variable->number], table->low,
            text_string(&lines));
}

const char *c_guards_write(CExpressions *expressions, const Model *model, Numbers moves) {
    Word word = {.expressions = expressions};
    LIST(Guard) guards = {0};
    EACH (number, moves) {
        Guard guard = guard_parse(&word, model, number);
        EACH (term, guard.terms)
            if (is_test(term))
                test_count(&word, term);
        PUSH(guards, guard);
    }
    tables_choose(&word);
    EACH (guard, guards)
        guard_write(&word, &guard);
    EACH (table, word.tables)
        if (table.entries)
            table_write(&word, &table);
    EACH (rest, word.rests)
        m4_call(&word.lines, "put_guard_rest", "cc", rest->code, c_bits(rest->bits));
    return text_string(&word.lines);
}
