#include "data/guess.h"

#include "data/pass.h"

typedef LIST(int) Memos;

typedef struct {
    int count;
    Map by_name;    /* Memos that mention each variable */
    Memos indirect; /* those that read through an object or a function of the chart */
} Remembered;

static Remembered *remembered(void) {
    return KEPT(Remembered, NULL, NULL, "guesses");
}

/* Each element is 0 until it is guessed, and then 1 for false or 2 for true. */
static Variable *memos(void) {
    Variable **array = BUILT(Variable *, NULL, NULL, "guessed");
    if (!*array)
        *array = pass_variable("guessed", ROLE_STEP, 0, 2);
    (*array)->length = remembered()->count;
    return *array;
}

typedef struct {
    const Scope *scope;
    int memo;
    bool fresh, indirect;
} Reading;

static void name_read(Reading *reading, const char *name) {
    Slot *slot = name ? scope_find(reading->scope, name) : NULL;
    if (!slot)
        return;
    reading->fresh |= slot->role != ROLE_DATA;
    reading->indirect |= (type_kinds(slot->type) & ATOM_REFERENCE) != 0;
    if (reading->memo == NONE)
        return;
    Memos *memos = map_get(&remembered()->by_name, name);
    if (!memos)
        map_put(&remembered()->by_name, name, memos = NEW(Memos));
    PUSH(*memos, reading->memo);
}

static void node_read(Node *node, void *context) {
    Reading *reading = context;
    name_read(reading, location_root(node));
    if (node->kind == NODE_OPAQUE)
        EACH (name, node->names)
            name_read(reading, name);
    reading->fresh |=
        node->kind == NODE_IN_STATE ||
        (node->kind == NODE_MEMBER && string_equal(node->b->constant.string, "random"));
}

/* NONE where the text can have a new value each time. */
static int memo_find(const Scope *scope, Node *condition, const char *text) {
    Reading reading = {scope, NONE, scope->in_loop, false};
    node_walk(condition, node_read, &reading);
    if (reading.fresh)
        return NONE;
    struct Memo {
        int number;
        bool known, indirect;
    } *memo = KEPT(struct Memo, scope->heap, &pass, text);
    if (!memo->known) {
        pass_learn(&memo->known);
        reading.memo = memo->number = remembered()->count++;
        node_walk(condition, node_read, &reading);
    }
    if (reading.indirect && !memo->indirect) {
        pass_learn(&memo->indirect);
        PUSH(remembered()->indirect, memo->number);
    }
    return memo->number;
}

static int choice_find(const Scope *scope, Location at, const char *text, Names labels) {
    int *choice = BUILT(int, scope->heap, remembered(), text);
    if (!*choice) {
        const char *chart = scope->heap->qualifier;
        *choice =
            1 + pass_choice((Choice){.kind = LURCH_CHOICE_GUESS,
                                     .guessed = true,
                                     .name = chart ? string_format("%s: %s", chart, text) : text,
                                     .text = text,
                                     .at = at,
                                     .labels = labels,
                                     .usual = names_contain(scope->heap->usually_true, text)});
    }
    pass_guessed(at, text);
    return *choice - 1;
}

Expr *guess_among(const Scope *scope, Location at, const char *text, Names labels) {
    Variable *guess = pass_variable("guess", ROLE_SCRATCH, 0, labels.count - 1);
    code_choose(scope->code, guess, choice_find(scope, at, text, labels),
                expr_integer(labels.count));
    return expr_variable(guess);
}

/* One unknown value cannot equal two different constants. Returns whether it is known to equal
 * another than the one that this condition compares it with. */
static Expr *equals_another(const Scope *scope, const Node *condition, int memo) {
    typedef struct {
        int memo;
        Constant constant;
    } Comparison;
    typedef LIST(Comparison) Comparisons;
    if (condition->kind != NODE_BINARY || condition->op < OPERATOR_EQUAL ||
        condition->op > OPERATOR_NOT_SAME || condition->b->kind != NODE_CONSTANT)
        return expr_integer(0);
    Constant constant = condition->b->constant;
    Comparisons *all =
        KEPT(Comparisons, scope->heap, remembered(), string_format("is %s", condition->a->text));
    LIST(Expr *) others = {0};
    bool known = false;
    EACH (other, *all) {
        bool alike = constant_truth(constant_binary(OPERATOR_EQUAL, other.constant, constant)) ||
                     constant_to_number(other.constant) == constant_to_number(constant);
        known |= other.memo == memo;
        if (!alike)
            PUSH(others, expr_is(expr_element(memos(), expr_integer(other.memo)), 2));
    }
    if (!known)
        PUSH(*all, (Comparison){memo, constant});
    return expr_join(EXPR_OR, others.items, others.count);
}

static Expr *guess_remembered(const Scope *scope, Node *condition, const char *text) {
    static const char *truths[] = {"false", "true"};
    Names labels = {truths, 2, 2};
    int memo = memo_find(scope, condition, text);
    if (memo == NONE)
        return guess_among(scope, condition->at, text, labels);
    Code first_time = {0};
    Scope choosing = scope_branch(scope, &first_time, expr_integer(1));
    Expr *index = expr_integer(memo), *known = expr_element(memos(), index);
    Expr *chosen = guess_among(&choosing, condition->at, text, labels);
    code_assign_element(&first_time, memos(), index, expr_plus(chosen, 1));
    code_when(scope->code,
              expr_and(expr_is(known, 0), expr_not(equals_another(scope, condition, memo))),
              first_time);
    return value_pin(scope->code, value_boolean(expr_is(known, 2))).number;
}

Expr *guess_truth(const Scope *scope, Node *condition) {
    Operator op = condition->kind == NODE_BINARY ? condition->op : OPERATOR_NONE;
    if (scope->use == USE_SETTING) {
        pass_complain(condition->at, string_format("a setting cannot read '%s', because its value "
                                                   "is unknown to lurch",
                                                   condition->text));
        return expr_integer(1);
    }
    if (op < OPERATOR_EQUAL || op > OPERATOR_NOT_SAME)
        return guess_remembered(scope, condition, condition->text);
    /* `a != b` is the opposite of `a == b`, and not a guess of its own. */
    const char *sign = op >= OPERATOR_SAME ? "===" : "==";
    Expr *equal = guess_remembered(
        scope, condition, string_format("%s %s %s", condition->a->text, sign, condition->b->text));
    return op == OPERATOR_NOT_EQUAL || op == OPERATOR_NOT_SAME ? expr_not(equal) : equal;
}

void guesses_forget(Code *code) {
    if (remembered()->count)
        code_reset(code, memos());
}

static void memos_forget(Code *code, const Memos *some) {
    for (int i = 0; some && i < some->count; i++)
        code_assign_element(code, memos(), expr_integer(some->items[i]), expr_integer(0));
}

void guesses_forget_indirect(Code *code) {
    enum { MOST_ONE_BY_ONE = 4 };
    const Remembered *all = remembered();
    Procedure **shared = BUILT(Procedure *, all, NULL, "forget indirect");
    Code indirect = {0};
    if (all->indirect.count > MOST_ONE_BY_ONE && !*shared) {
        memos_forget(&indirect, &all->indirect);
        *shared = model_add_procedure(pass.model, "forget guesses", (Location){0}, indirect);
    }
    if (*shared)
        code_call(code, *shared);
    else
        memos_forget(code, &all->indirect);
}

void guesses_forget_about(Code *code, const Slot *slot) {
    guesses_forget_indirect(code);
    if (!slot->owner)
        memos_forget(code, map_get(&remembered()->by_name, slot->key));
}
