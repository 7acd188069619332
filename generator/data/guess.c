/* Each distinct text that is guessed has a memo, which is one element of an array in the model. A
 * guess chooses only while its memo is empty, and whatever might change the answer empties the
 * memo. So of two guards `ready` and `!ready` on one event, exactly one holds. */
#include "data/guess.h"

#include "data/pass.h"

typedef LIST(int) Memos;

typedef struct {
    int count;
    Memos indirect; /* these read through an object or a function, so any write empties them */
} Remembered;

static Remembered *remembered(void) {
    TABLE(Remembered, table, UNTIL_RESTART);
    return ONLY_RECORD(table);
}

static Memos *memos_mentioning(const char *name) {
    TABLE(Memos, by_name, UNTIL_RESTART);
    return RECORD(by_name, TEXT_KEY(name, NULL));
}

/* Each element is 0 until it is guessed, and then 1 for false or 2 for true. */
static Variable *memos(void) {
    TABLE(Variable *, table, ONE_PASS);
    Variable *array = MEMOIZED(table, KEY(NULL), pass_variable("guessed", ROLE_STEP, 0, 2));
    array->length = remembered()->count;
    return array;
}

static int memo_add(void) {
    return remembered()->count++;
}

static void memo_depend_on_name(int memo, const char *name) {
    Memos *some = memos_mentioning(name);
    PUSH(*some, memo);
}

static void memo_depend_on_all(int memo) {
    PUSH(remembered()->indirect, memo);
}

static Expr *memo_is_empty(int memo) {
    return expr_is(expr_element(memos(), expr_integer(memo)), 0);
}

static Expr *memo_holds(int memo) {
    return expr_is(expr_element(memos(), expr_integer(memo)), 2);
}

static void memo_store(Code *code, int memo, Expr *truth) {
    code_assign_element(code, memos(), expr_integer(memo), expr_plus(truth, 1));
}

void guesses_forget(Code *code) {
    if (remembered()->count)
        code_reset(code, memos());
}

static void memos_forget(Code *code, const Memos *some) {
    EACH (memo, *some)
        code_assign_element(code, memos(), expr_integer(memo), expr_integer(0));
}

static Procedure *forgetting_build(const Memos *some) {
    Code body = {0};
    memos_forget(&body, some);
    return model_add_procedure(pass.model, "forget guesses", (Location){0}, body);
}

void guesses_forget_indirect(Code *code) {
    enum { MOST_ONE_BY_ONE = 4 };
    TABLE(Procedure *, shared, ONE_PASS);
    const Memos *indirect = &remembered()->indirect;
    if (indirect->count > MOST_ONE_BY_ONE)
        code_call(code, MEMOIZED(shared, KEY(NULL), forgetting_build(indirect)));
    else
        memos_forget(code, indirect);
}

void guesses_forget_about(Code *code, const Slot *slot) {
    guesses_forget_indirect(code);
    if (!slot->owner)
        memos_forget(code, memos_mentioning(slot->key));
}

/* What the names in a condition say about how long a guess of it may last. */
typedef struct {
    const Scope *scope;
    int memo;      /* that is told of each name, or NONE */
    bool fresh;    /* it may change at any time, as a local, In() or Math.random() may */
    bool indirect; /* it reads through an object or a function */
} Reading;

static void name_read(Reading *reading, const char *name) {
    Slot *slot = name ? scope_find(reading->scope, name) : NULL;
    if (!slot)
        return;
    reading->fresh |= slot->role != ROLE_DATA;
    reading->indirect |= (type_kinds(slot->type) & ATOM_REFERENCE) != 0;
    if (reading->memo != NONE)
        memo_depend_on_name(reading->memo, name);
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

/* The memo for this text, or NONE if each evaluation must be guessed anew. */
static int memo_find(const Scope *scope, Node *condition, const char *text) {
    Reading reading = {scope, NONE, scope->in_loop, false};
    node_walk(condition, node_read, &reading);
    if (reading.fresh)
        return NONE;
    typedef struct {
        int number;
        bool known, indirect;
    } Memo;
    TABLE(Memo, by_text, UNTIL_RESTART);
    Memo *memo = RECORD(by_text, TEXT_KEY(text, scope->datamodel));
    if (!memo->known) {
        pass_learn(&memo->known);
        reading.memo = memo->number = memo_add();
        node_walk(condition, node_read, &reading);
    }
    if (reading.indirect && !memo->indirect) {
        pass_learn(&memo->indirect);
        memo_depend_on_all(memo->number);
    }
    return memo->number;
}

static int choice_add(const Datamodel *datamodel, Location at, const char *text, Names labels) {
    const char *chart = datamodel->qualifier;
    return pass_choice((Choice){.kind = LURCH_CHOICE_GUESS,
                                .guessed = true,
                                .name = chart ? string_format("%s: %s", chart, text) : text,
                                .text = text,
                                .at = at,
                                .labels = labels,
                                .usual = names_contain(datamodel->usually_true, text)});
}

static int choice_find(const Scope *scope, Location at, const char *text, Names labels) {
    TABLE(int, choices, ONE_PASS);
    pass_guessed(at, text);
    return MEMOIZED(choices, TEXT_KEY(text, scope->datamodel),
                    choice_add(scope->datamodel, at, text, labels));
}

Expr *guess_among(const Scope *scope, Location at, const char *text, Names labels) {
    Variable *guess = pass_variable("guess", ROLE_SCRATCH, 0, labels.count - 1);
    code_choose(scope->code, guess, choice_find(scope, at, text, labels),
                expr_integer(labels.count));
    return expr_variable(guess);
}

/* One unknown value cannot equal two different constants. For the condition `x == c`, this gives
 * whether `x == d` has been guessed true for some other constant d. */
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
    TABLE(Comparisons, by_operand, UNTIL_RESTART);
    Comparisons *all = RECORD(by_operand, TEXT_KEY(condition->a->text, scope->datamodel));
    Exprs others = {0};
    bool known = false;
    EACH (other, *all) {
        bool alike = constant_truth(constant_binary(OPERATOR_EQUAL, other.constant, constant)) ||
                     constant_to_number(other.constant) == constant_to_number(constant);
        known |= other.memo == memo;
        if (!alike)
            PUSH(others, memo_holds(other.memo));
    }
    if (!known)
        PUSH(*all, (Comparison){memo, constant});
    return expr_any(others);
}

static Expr *guess_remembered(const Scope *scope, Node *condition, const char *text) {
    static const char *truths[] = {"false", "true"};
    Names labels = {truths, 2, 2};
    int memo = memo_find(scope, condition, text);
    if (memo == NONE)
        return guess_among(scope, condition->at, text, labels);
    Code first_time = {0};
    Scope choosing = scope_branch(scope, &first_time, expr_integer(1));
    memo_store(&first_time, memo, guess_among(&choosing, condition->at, text, labels));
    code_when(scope->code,
              expr_and(memo_is_empty(memo), expr_not(equals_another(scope, condition, memo))),
              first_time);
    return value_snapshot(scope->code, value_boolean(memo_holds(memo))).number;
}

Expr *guess_truth(const Scope *scope, Node *condition) {
    Operator op = condition->kind == NODE_BINARY ? condition->op : OPERATOR_NONE;
    if (scope->use == USE_SETTING) {
        pass_defer_error(condition->at,
                         string_format("a setting cannot read '%s', because its value "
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
