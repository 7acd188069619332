/* Each distinct text that is guessed has a memo in the model. A guess chooses only while its memo
 * is empty, and whatever might change the answer empties the memo. So of two guards `ready` and
 * `!ready` on one event, exactly one holds.
 *
 * Most memos are elements of one array, which each event empties, and which is no part of a stable
 * state. A condition that reads only the chart's own variables has a lasting memo instead, a
 * variable that only a store to one of those empties. Each lasting memo can triple the number of
 * states, so a model has only a few. */
#include "data/guess.h"

#include "data/name.h"
#include "data/object.h"
#include "data/observation.h"
#include "data/pass.h"
#include "data/temporary.h"

#include <math.h>

enum { MOST_LASTING = 12 };

typedef struct {
    const char *text; /* NULL until it is first guessed */
    int number;       /* its place in the array */
    bool indirect;    /* it reads through an object or a function, so any write empties it */
    bool lasting;
    bool demoted; /* it seemed to be lasting, until a later pass knew more */
} Memo;

typedef LIST(Memo *) Memos;

typedef struct {
    int count, lasting_count;
    bool ran_out; /* a condition that could have had a lasting memo has none */
    Memos indirect;
} Remembered;

static Remembered *remembered(void) {
    TABLE(Remembered, table, UNTIL_RESTART);
    return ONLY_RECORD(table);
}

static Memos *memos_mentioning(const char *name) {
    TABLE(Memos, by_name, UNTIL_RESTART);
    return RECORD(by_name, TEXT_KEY(name, NULL));
}

static Memos *lasting_memos_reading(const Slot *slot) {
    TABLE(Memos, by_slot, UNTIL_RESTART);
    return RECORD(by_slot, KEY(slot));
}

static Variable *memo_array(void) {
    TABLE(Variable *, table, ONE_PASS);
    Variable *array = MEMOIZED(table, KEY(NULL), pass_variable("guessed", ROLE_STEP, 0, 2));
    array->length = remembered()->count;
    return array;
}

static Variable *memo_variable(const Memo *memo) {
    TABLE(Variable *, lasting, ONE_PASS);
    if (!memo->lasting)
        return memo_array();
    return MEMOIZED(lasting, KEY(memo),
                    pass_variable(string_format("guessed %s", memo->text), ROLE_HIDDEN, 0, 2));
}

static Expr *memo_index(const Memo *memo) {
    return memo->lasting ? NULL : expr_integer(memo->number);
}

enum { MEMO_EMPTY, MEMO_FALSE, MEMO_TRUE };

static Expr *memo_is(const Memo *memo, int content) {
    return expr_is(expr_element(memo_variable(memo), memo_index(memo)), content);
}

static void memo_store(Code *code, const Memo *memo, Expr *content) {
    code_assign_element(code, memo_variable(memo), memo_index(memo), content);
}

void guesses_forget(Code *code) {
    if (remembered()->count > remembered()->lasting_count)
        code_reset(code, memo_array());
}

static void memos_forget(Code *code, const Memos *some, bool lasting) {
    EACH (memo, *some)
        if (memo->lasting == lasting)
            memo_store(code, memo, expr_integer(MEMO_EMPTY));
}

static Procedure *forgetting_build(const Memos *some) {
    Code body = {0};
    memos_forget(&body, some, false);
    return model_add_procedure(pass.model, "forget guesses", (Location){0}, body);
}

static void indirect_forget(Code *code) {
    enum { MOST_ONE_BY_ONE = 4 };
    TABLE(Procedure *, shared, ONE_PASS);
    const Memos *indirect = &remembered()->indirect;
    if (indirect->count > MOST_ONE_BY_ONE)
        code_call(code, MEMOIZED(shared, KEY(NULL), forgetting_build(indirect)));
    else
        memos_forget(code, indirect, false);
}

void guesses_forget_calls(const Scope *scope) {
    if (scope->frame)
        indirect_forget(scope->code);
}

void guesses_forget_lasting(Code *code, const Slot *slot) {
    memos_forget(code, lasting_memos_reading(slot), true);
}

void guesses_forget_about(Code *code, const Slot *slot) {
    indirect_forget(code);
    if (!slot->owner)
        memos_forget(code, memos_mentioning(slot->key), false);
    guesses_forget_lasting(code, slot);
}

/* What the names in a condition say about how long a guess of it may last. */
typedef struct {
    const Scope *scope;
    Memo *memo;    /* that is told of each name, or NULL */
    bool fresh;    /* it may change at any time, as a local, In() or a volatile name may */
    bool indirect; /* it reads through an object or a function */
    bool is_volatile;
} Reading;

static void name_read(Reading *reading, const char *name) {
    Slot *slot = name ? scope_find(reading->scope, name) : NULL;
    reading->fresh |= temporary_find(reading->scope, name) != NULL;
    if (!slot)
        return;
    reading->fresh |= slot->role != ROLE_DATA;
    reading->indirect |= (type_kinds(slot->type) & ATOM_REFERENCE) != 0;
    if (reading->memo) {
        Memos *some = memos_mentioning(name);
        PUSH(*some, reading->memo);
    }
}

static void node_read(Node *node, void *context) {
    Reading *reading = context;
    name_read(reading, location_root(node));
    if (node->kind == NODE_OPAQUE)
        EACH (name, node->names)
            name_read(reading, name);
    reading->is_volatile |= name_is_volatile(reading->scope, node);
    reading->fresh |=
        node->kind == NODE_IN_STATE || reading->is_volatile ||
        (node->kind == NODE_MEMBER && string_equal(node->b->constant.string, "random"));
}

/* The slot of a variable, or of a field of one known object, which only the chart writes. It and
 * the slots on the way to it are added to `read`. NULL for anything else. */
static Slot *own_slot(const Scope *scope, const Node *node, Slots *read) {
    Slot *slot = name_slot(scope, node);
    if (!slot && node->kind == NODE_MEMBER && node_string(node->b)) {
        const Slot *base = own_slot(scope, node->a, read);
        const Object *object =
            base && type_is_single(base->type) ? atom_get(base->type.tags.items[0])->object : NULL;
        slot = object && !object->opaque ? object_find(object, node_string(node->b)) : NULL;
    }
    if (!slot || slot->role != ROLE_DATA || slot->set_unseen)
        return NULL;
    PUSH(*read, slot);
    return slot;
}

/* Whether the value depends only on slots of the chart's own, which are added to `read`. The host
 * may change an object that it has given, so no member of an unknown value counts. */
static bool reads_only_own(const Scope *scope, const Node *node, Slots *read) {
    if (node->kind == NODE_CONSTANT)
        return true;
    if (node->kind == NODE_UNARY)
        return reads_only_own(scope, node->a, read);
    if (node->kind == NODE_BINARY)
        return node->op != OPERATOR_IN && reads_only_own(scope, node->a, read) &&
               reads_only_own(scope, node->b, read);
    const char *global = name_of_global(scope, node->kind == NODE_CALL ? node->a : node);
    Constant constant;
    if (global && node->kind != NODE_CALL)
        return string_equal(global, "undefined") || constant_named(global, &constant);
    if (global && string_starts(global, "Math.") && constant_function_exists(global)) {
        EACH (item, node->items)
            if (!reads_only_own(scope, item, read))
                return false;
        return true;
    }
    const Slot *slot = own_slot(scope, node, read);
    return slot && !(type_kinds(slot->type) & ATOM_REFERENCE);
}

/* Decides whether the memo is a lasting one. */
static void memo_classify(const Scope *scope, const Node *condition, Memo *memo) {
    Remembered *all = remembered();
    Slots read = {0};
    bool own = !memo->demoted && !scope->datamodel->uses.script_is_missing &&
               reads_only_own(scope, condition, &read);
    if (own == memo->lasting)
        return;
    if (!own) {
        pass_learn(&memo->demoted);
        memo->lasting = false;
        all->lasting_count--;
    } else if (all->lasting_count == MOST_LASTING) {
        all->ran_out = true;
    } else {
        pass_learn(&memo->lasting);
        all->lasting_count++;
        EACH (slot, read) {
            Memos *some = lasting_memos_reading(slot);
            PUSH(*some, memo);
        }
    }
}

/* The memo for this text, or NULL if each evaluation must be guessed anew. */
static Memo *memo_find(const Scope *scope, Node *condition, const char *text) {
    Reading reading = {scope, .fresh = scope->in_loop};
    node_walk(condition, node_read, &reading);
    if (reading.fresh)
        return NULL;
    TABLE(Memo, by_text, UNTIL_RESTART);
    Memo *memo = RECORD(by_text, TEXT_KEY(text, scope->datamodel));
    if (!memo->text) {
        *memo = (Memo){.text = text, .number = remembered()->count++};
        pass.learned = true;
        reading.memo = memo;
        node_walk(condition, node_read, &reading);
    }
    if (reading.indirect && !memo->indirect) {
        pass_learn(&memo->indirect);
        PUSH(remembered()->indirect, memo);
    }
    memo_classify(scope, condition, memo);
    return memo;
}

void guesses_describe(void) {
    const char *end = "the next event, host action or write to a name in it";
    if (remembered()->lasting_count)
        end = "a write to a name in it or, if it reads more than the chart's own variables, the "
              "next event or host action";
    pass_assume(string_format(
        "a guessed condition may be true or false, and keeps its value until %s", end));
    if (remembered()->ran_out)
        pass_assume(string_format("only %d guesses are kept past the next event or host action",
                                  MOST_LASTING));
    if (pass.settings->volatiles.count)
        pass_assume("a condition with a volatile name in it is guessed anew each time");
}

int choice_add(const Datamodel *datamodel, Choice choice) {
    TABLE(int, namesakes, ONE_PASS);
    const char *chart = datamodel->qualifier;
    int count = ++*RECORD(namesakes, TEXT_KEY(choice.text, datamodel));
    choice.name = chart ? string_format("%s: %s", chart, choice.text) : choice.text;
    if (count > 1)
        choice.name = string_format("%s (%d)", choice.name, count);
    return pass_choice(choice);
}

static int choice_find(const Scope *scope, Location at, const char *text, Names labels) {
    TABLE(int, choices, ONE_PASS);
    pass_guessed(at, text);
    Choice choice = {.kind = LURCH_CHOICE_GUESS,
                     .guessed = true,
                     .text = text,
                     .at = at,
                     .labels = labels,
                     .usual = names_contain(scope->datamodel->usually_true, text)};
    return MEMOIZED(choices, TEXT_KEY(text, scope->datamodel),
                    choice_add(scope->datamodel, choice));
}

Expr *guess_among(const Scope *scope, Location at, const char *text, Names labels) {
    Variable *guess = pass_variable("guess", ROLE_SCRATCH, 0, labels.count - 1);
    code_choose(scope->code, guess, choice_find(scope, at, text, labels),
                expr_integer(labels.count));
    return expr_variable(guess);
}

static bool compares_with_constant(const Node *condition) {
    return condition->kind == NODE_BINARY && condition->op >= OPERATOR_EQUAL &&
           condition->op <= OPERATOR_NOT_SAME && condition->b->kind == NODE_CONSTANT;
}

/* Says what `lurch diff` needs to answer two charts alike. Constants that one value can equal, such
 * as 1 and '1', are spelt alike. */
static void choice_describe(const Scope *scope, Node *condition, int number) {
    Choice *choice = &pass.model->choices.items[number];
    Reading reading = {.scope = scope};
    node_walk(condition, node_read, &reading);
    choice->is_volatile = reading.is_volatile;
    if (reading.fresh || scope->in_loop || !compares_with_constant(condition))
        return;
    Constant constant = condition->b->constant;
    double value = constant.kind == CONSTANT_UNDEFINED ? 0 : constant_to_number(constant);
    choice->operand = condition->a->text;
    choice->constant = constant_show(isnan(value) ? constant : constant_number(value));
}

/* One unknown value cannot equal two different constants. For the condition `x == c`, this gives
 * whether `x == d` has been guessed true for some other constant d. */
static Expr *equals_another(const Scope *scope, const Node *condition, const Memo *memo) {
    typedef struct {
        const Memo *memo;
        Constant constant;
    } Comparison;
    typedef LIST(Comparison) Comparisons;
    if (!compares_with_constant(condition))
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
            PUSH(others, memo_is(other.memo, MEMO_TRUE));
    }
    if (!known)
        PUSH(*all, (Comparison){memo, constant});
    return expr_any(others);
}

static Expr *guess_remembered(const Scope *scope, Node *condition, const char *text) {
    static const char *truths[] = {"false", "true"};
    Names labels = {truths, 2, 2};
    const Memo *memo = memo_find(scope, condition, text);
    if (pass.settings->comparison)
        choice_describe(scope, condition, choice_find(scope, condition->at, text, labels));
    if (!memo)
        return guess_among(scope, condition->at, text, labels);
    Code first_time = {0};
    Scope choosing = scope_branch(scope, &first_time, expr_integer(1));
    memo_store(&first_time, memo,
               expr_plus(guess_among(&choosing, condition->at, text, labels), MEMO_FALSE));
    code_when(scope->code,
              expr_and(memo_is(memo, MEMO_EMPTY), expr_not(equals_another(scope, condition, memo))),
              first_time);
    return value_snapshot(scope->code, value_boolean(memo_is(memo, MEMO_TRUE))).number;
}

static Expr *guess_observed(const Scope *scope, Node *condition, const char *text) {
    Expr *truth = guess_remembered(scope, condition, text);
    observation_add_guess(scope, condition, text, truth);
    return truth;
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
        return guess_observed(scope, condition, condition->text);
    /* `a != b` is the opposite of `a == b`, and not a guess of its own. */
    const char *sign = op >= OPERATOR_SAME ? "===" : "==";
    Expr *equal = guess_observed(
        scope, condition, string_format("%s %s %s", condition->a->text, sign, condition->b->text));
    return op == OPERATOR_NOT_EQUAL || op == OPERATOR_NOT_SAME ? expr_not(equal) : equal;
}
