#include "data/fact.h"

#include "data/pass.h"

/* A store to `stored`, a range for `variable`, or the start of a loop. */
typedef struct Fact {
    Facts next;
    Slot *stored;
    const Variable *variable;
    int64_t low, high;
    int time; /* by pass.clock */
    bool from_guard, is_loop;
} Fact;

/* A search looks at only this many of the newest facts, so that a long script does not take
 * quadratic time. */
enum { MOST_FACTS = 256 };

static void fact_add(Facts *facts, Fact fact) {
    Fact *added = arena_alloc(&code_arena, sizeof *added);
    *added = fact;
    added->next = *facts;
    added->time = pass.clock;
    *facts = added;
}

static void bound_assume(Facts *facts, const Expr *read, int64_t low, int64_t high, bool guard) {
    if (read->kind == EXPR_VARIABLE && !read->a)
        fact_add(facts,
                 (Fact){.variable = read->variable, .low = low, .high = high, .from_guard = guard});
}

/* Assumes `small + gap <= large`. */
static void order_assume(Facts *facts, const Expr *small, const Expr *large, int gap, bool guard) {
    bound_assume(facts, small, small->low, large->high - gap, guard);
    bound_assume(facts, large, small->low + gap, large->high, guard);
}

static void equality_assume(Facts *facts, const Expr *a, const Expr *b, bool equal, bool guard) {
    if (equal) {
        order_assume(facts, a, b, 0, guard);
        order_assume(facts, b, a, 0, guard);
    } else if (expr_is_constant(b)) {
        bound_assume(facts, a, a->low + (a->low == b->low), a->high - (a->high == b->low), guard);
    }
}

static void truth_assume(Facts *facts, const Expr *condition, bool truth, bool guard) {
    const Expr *a = condition->a, *b = condition->b;
    ExprKind kind = condition->kind;
    if (kind == EXPR_NOT) {
        truth_assume(facts, a, !truth, guard);
    } else if (kind == (truth ? EXPR_AND : EXPR_OR)) {
        truth_assume(facts, a, truth, guard);
        truth_assume(facts, b, truth, guard);
    } else if (kind == EXPR_VARIABLE) {
        bound_assume(facts, condition, truth, truth, guard);
    } else if ((kind == EXPR_LESS || kind == EXPR_LESS_EQUAL) && !a->real) {
        order_assume(facts, truth ? a : b, truth ? b : a, truth == (kind == EXPR_LESS), guard);
    } else if ((kind == EXPR_EQUAL || kind == EXPR_NOT_EQUAL) && !a->real) {
        equality_assume(facts, a, b, truth == (kind == EXPR_EQUAL), guard);
    }
}

void facts_assume(Facts *facts, const Expr *condition, bool from_guard) {
    truth_assume(facts, condition, true, from_guard);
}

void facts_add_store(Facts *facts, Slot *slot) {
    fact_add(facts, (Fact){.stored = slot});
}

void facts_enter_loop(Facts *facts) {
    fact_add(facts, (Fact){.is_loop = true});
}

bool facts_have_store(Facts facts, const Slot *slot) {
    for (int i = 0; facts && i < MOST_FACTS; i++, facts = facts->next)
        if (facts->stored == slot)
            return true;
    return false;
}

void facts_mark_initialised(Facts facts) {
    for (; facts; facts = facts->next)
        if (facts->stored && facts->stored->role == ROLE_DATA)
            slot_in_pass(facts->stored)->initialised = true;
}

Value facts_narrow(Facts facts, const Slot *slot, Value value, bool guard_lasts) {
    for (int i = 0; facts && !facts->is_loop && i < MOST_FACTS; i++, facts = facts->next)
        if (facts->variable == slot->number && facts->time >= slot->stored_at &&
            (!facts->from_guard || guard_lasts))
            value.type = type_clamp(value.type, facts->low, facts->high);
    return value_make(value.tag, value.number, value.type);
}
