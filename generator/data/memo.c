#include "data/memo.h"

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

int memo_add(void) {
    return remembered()->count++;
}

void memo_depend_on_name(int memo, const char *name) {
    Memos *some = map_get(&remembered()->by_name, name);
    if (!some)
        map_put(&remembered()->by_name, name, some = NEW(Memos));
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
