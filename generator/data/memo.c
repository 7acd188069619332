#include "data/memo.h"

#include "data/pass.h"

typedef LIST(int) Memos;

typedef struct {
    int count;

    Memos indirect; /* those that read through an object or a function of the chart */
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

int memo_add(void) {
    return remembered()->count++;
}

void memo_depend_on_name(int memo, const char *name) {
    Memos *some = memos_mentioning(name);
    PUSH(*some, memo);
}

void memo_depend_on_all(int memo) {
    PUSH(remembered()->indirect, memo);
}

Expr *memo_is_empty(int memo) {
    return expr_is(expr_element(memos(), expr_integer(memo)), 0);
}

Expr *memo_holds(int memo) {
    return expr_is(expr_element(memos(), expr_integer(memo)), 2);
}

void memo_store(Code *code, int memo, Expr *truth) {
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
