/* Each group of guards is a function that works out its bits of one word.
 *
 * Most of a chart's guards have the form (a == 1 || a == 4 || b == 2 || OTHER) && REST, where a and
 * b say which states are active. If many of a group's guards test one such variable, a table
 * indexed by it gives all their bits at once, so the work does not grow with the number of states.
 * The bits of the guards whose REST is false are cleared afterwards. */
#include "emit/c_guards.h"

#include "emit/m4.h"
#include "model/total.h"

#include <inttypes.h>

enum {
    LEAST_TESTS = 6,           /* for which a table pays... */
    ENTRIES_FOR_A_TEST = 8,    /* ...if it has no more than this many entries for each */
    LARGEST_PART = 200,        /* of a guard that may be evaluated out of its turn */
    LONGEST_CHAIN = 1000,      /* of || that is taken apart */
    INLINE_GROUP_WEIGHT = 160, /* of all the copies of a group that is compiled into the moves */
    WHOLE_WEIGHT = 1500,       /* of all the guards, up to which they are written a second time */
    INLINE_MASKS = 3           /* words of dirty bits that a write sets without a call */
};

/* ---- The bits of one group of guards. */

typedef struct {
    const Variable *variable;
    int tests;
    int64_t low, high; /* of the values tested for */
    uint64_t *entries; /* NULL if the table does not pay */
} Table;

typedef struct {
    const Move *move;
    int bit;
    Exprs terms; /* none if the guard has another form */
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
static bool terms_gather(const Word *word, Exprs *terms, Expr *expr, int depth) {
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
    Exprs others = {0};
    EACH (term, guard->terms) {
        const Table *table = is_test(term) ? table_of(word, term) : NULL;
        if (table && table->entries)
            table->entries[term->b->low - table->low] |= (uint64_t)1 << guard->bit;
        else
            PUSH(others, term);
    }
    bool tabled = others.count < guard->terms.count;
    Expr *left = tabled ? expr_any(others) : guard->move->guard;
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
    Names entries = {0};
    for (int64_t at = 0; at <= table->high - table->low; at++)
        PUSH(entries, string_format("0x%" PRIx64, table->entries[at]));
    PUSH(entries, "0");
    m4_call(&word->lines, "put_guard_table", "cccd",
            word->expressions->names.variables[table->variable->number],
            c_value(word->expressions, table->variable, table->low), c_list(entries, 1, 60),
            entries.count - 1);
}

/* Returns the calls that set `bits` for the moves, which all lie in one word. */
static const char *bits_write(CExpressions *expressions, const Model *model, Numbers moves) {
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

/* ---- The functions for the groups, and the code that calls them. */

static int words_for(int bits) {
    return bits ? (bits + WORD_BITS - 1) / WORD_BITS : 1;
}

static const char *group_name(CGuards *guards, const Group *group) {
    Identifiers *names = &guards->expressions->names;
    if (group->claim != NONE) {
        bool invariant = guards->model->claims.items[group->claim].kind == LURCH_CLAIM_INVARIANT;
        return identifier_add(names, "check", invariant ? "invariant" : "reachable");
    }
    if (guards->lone)
        return "guards_refresh";
    const char *first = move_title(&guards->model->moves.items[group->moves.items[0]]);
    return identifier_add(names, "refresh",
                          group->moves.count > 1 ? string_format("%s etc", first) : first);
}

CGuards *c_guards_new(const Model *model, const RefreshPlan *plan, CExpressions *expressions,
                      bool in_loop) {
    int guard_groups = 0;
    EACH (group, plan->groups)
        guard_groups += group.claim == NONE;
    CGuards *guards = NEW(CGuards);
    *guards = (CGuards){.model = model,
                        .plan = plan,
                        .expressions = expressions,
                        .in_loop = in_loop,
                        .tracking = plan->tracked && guard_groups,
                        .gating = !expr_always(model->admits, 1),
                        .move_words = words_for(model->moves.count),
                        .group_words = words_for(plan->groups.count)};
    guards->lone = guard_groups == 1 && !guards->tracking && !guards->gating;
    EACH (group, plan->groups) {
        const char *name = group_name(guards, &group);
        Names *called = group.claim == NONE ? &guards->refreshes : &guards->checks;
        PUSH(guards->groups, name);
        if (group.uses)
            PUSH(*called, name);
    }
    return guards;
}

static void masks_write(Text *calls, const char *indent, Masks masks) {
    EACH (mask, masks)
        m4_call(calls, "put_dirty", "cdc", indent, mask.word, c_bits(mask.bits));
}

static const char *marker_function(CGuards *guards, const Readers *readers) {
    int *place = pointer_map_slot(&guards->marking, readers);
    if (!*place) {
        const char *name =
            identifier_add(&guards->expressions->names, "changed", readers->variable->name);
        Text body = {0};
        masks_write(&body, indentation(1), readers->groups);
        m4_call(&guards->markers, "put_marker", "cc", name, body.bytes);
        PUSH(guards->refreshes, name);
        *place = guards->refreshes.count;
    }
    return guards->refreshes.items[*place - 1];
}

/* Only the end of a step clears dirty bits, so those that an outer sequence has set are still set.
 */
static void dirtied_add(Dirtied *dirtied, Mask mask) {
    for (const Dirtied *outer = dirtied->outer; outer; outer = outer->outer)
        EACH (known, outer->masks)
            mask.bits &= known.word == mask.word ? ~known.bits : UINT64_MAX;
    if (mask.bits)
        masks_add(&dirtied->masks, mask);
}

const char *c_dirty_write(CGuards *guards, Code code, const char *indent, Dirtied *dirtied) {
    Text calls = {0};
    Names markers = {0};
    for (const Stmt *stmt = code.first; stmt; stmt = stmt->next) {
        Access written;
        Readers *sets[2];
        int count = stmt_writes(stmt, &written) ? refresh_readers(guards->plan, written, sets) : 0;
        for (int at = 0; at < count; at++)
            if (sets[at]->groups.count > INLINE_MASKS)
                names_add(&markers, marker_function(guards, sets[at]));
            else
                EACH (mask, sets[at]->groups)
                    dirtied_add(dirtied, mask);
    }
    EACH (marker, markers)
        m4_call(&calls, "put_marking", "cc", indent, marker);
    masks_write(&calls, indent, dirtied->masks);
    return text_string(&calls);
}

const char *c_direct_end_write(const CGuards *guards, const MovePlan *move) {
    Text calls = {0};
    Names checks = {0};
    EACH (number, move->groups)
        if (guards->plan->groups.items[number].claim == NONE)
            m4_call(&calls, "put_refresh", "cc", indentation(2), guards->groups.items[number]);
        else
            PUSH(checks, string_format("%s(run, state)", guards->groups.items[number]));
    m4_call(&calls, "put_direct_end", "dc", checks.count, names_join(checks, " & "));
    return calls.bytes;
}

static bool group_is_inlined(const CGuards *guards, const Group *group) {
    return guards->in_loop && group->uses && group->weight * group->uses <= INLINE_GROUP_WEIGHT;
}

static void guard_group_write(CGuards *guards, Text *calls, const Group *group, const char *name) {
    uint64_t bits = 0;
    EACH (move, group->moves)
        bits |= mask_of(move).bits;
    m4_call(calls, "put_guard_group", "cbdcc", name, group_is_inlined(guards, group),
            mask_of(group->moves.items[0]).word, c_bits(bits),
            bits_write(guards->expressions, guards->model, group->moves));
}

/* A proof evaluates every guard in each state, which is quicker by the word than by the group.
 * Returns the calls, if the guards are few enough to write again. */
static Text whole_words_write(CGuards *guards, Text *functions) {
    Text calls = {0};
    int weight = 0;
    EACH (group, guards->plan->groups)
        weight += group.claim == NONE ? group.weight : 0;
    if (!guards->tracking || guards->gating || weight > WHOLE_WEIGHT)
        return calls;
    for (int word = 0; word < guards->move_words; word++) {
        const char *name = identifier_add(&guards->expressions->names, "refresh", "word");
        Group whole = {.claim = NONE};
        for (int move = word * WORD_BITS;
             move < guards->model->moves.count && whole.moves.count < WORD_BITS; move++)
            PUSH(whole.moves, move);
        REQUIRE(whole.moves.items);
        guard_group_write(guards, functions, &whole, name);
        m4_call(&calls, "put_whole_word", "c", name);
    }
    return calls;
}

static void claim_write(CGuards *guards, Text *calls, const Group *group, const char *name) {
    const ModelClaim *claim = &guards->model->claims.items[group->claim];
    bool invariant = claim->kind == LURCH_CLAIM_INVARIANT;
    m4_call(calls, invariant ? "put_invariant" : "put_reachable", "cbctd", name,
            group_is_inlined(guards, group), c_expression(guards->expressions, claim->condition),
            comment_make(claim->at, claim->text), invariant ? claim->fault : group->claim);
}

static void set_define(Text *input, const char *name, Numbers members, int word_count) {
    uint64_t *words = NEW_ARRAY(uint64_t, word_count);
    Names items = {0};
    EACH (member, members)
        words[mask_of(member).word] |= mask_of(member).bits;
    for (int word = 0; word < word_count; word++)
        PUSH(items, c_bits(words[word]));
    m4_define(input, name, c_list(items, 0, 50));
}

int64_t c_guards_define(CGuards *guards, Text *input) {
    Text functions = {0}, refreshes = {0}, checks = {0};
    Numbers guard_groups = {0}, gated_groups = {0}, gated_moves = {0};
    int64_t weight = 0;
    EACH (group, guards->plan->groups) {
        const char *name = guards->groups.items[group_at];
        weight += group.weight * (group_is_inlined(guards, &group) ? 1 + group.uses : 1);
        if (group.claim != NONE) {
            claim_write(guards, &functions, &group, name);
            m4_call(&checks, "put_listed_claim", "cdc", name, mask_of(group_at).word,
                    c_bits(mask_of(group_at).bits));
            continue;
        }
        guard_group_write(guards, &functions, &group, name);
        m4_call(&refreshes, "put_listed_group", "cb", name, group.gated);
        PUSH(guard_groups, group_at);
        if (group.gated)
            PUSH(gated_groups, group_at);
    }
    EACH (move, guards->model->moves)
        if (move_is_gated(guards->model, &move))
            PUSH(gated_moves, move_at);
    Text whole_words = whole_words_write(guards, &functions);
    m4_define_flag(input, "by_words", whole_words.length > 0);
    m4_define_calls(input, "whole_words", &whole_words);
    m4_define_calls(input, "markers", &guards->markers);
    m4_define_calls(input, "groups", &functions);
    m4_define_calls(input, "guard_list", &refreshes);
    m4_define_calls(input, "claim_list", &checks);
    set_define(input, "guard_groups", guard_groups, guards->group_words);
    set_define(input, "gated_groups", gated_groups, guards->group_words);
    set_define(input, "gated_moves", gated_moves, guards->move_words);
    m4_define(input, "admits", c_guard(guards->expressions, guards->model->admits));
    m4_define_number(input, "move_words", guards->move_words);
    m4_define_number(input, "group_words", guards->group_words);
    m4_define_flag(input, "tracking", guards->tracking);
    m4_define_flag(input, "gating", guards->gating);
    m4_define_flag(input, "lone_group", guards->lone);
    m4_define_flag(input, "checking", checks.length > 0);
    return weight;
}
