/* The conflicts between machines, by which `semantics sync` decides whose order matters. */
#include "suite.h"

#include "model/conflict.h"
#include "models.h"

/* A 1 for each piece that conflicts. Piece i is run by the machine with the digit machines[i]. */
static const char *conflicts_of(const Model *model, const char *machines, const Code *codes) {
    LIST(MachineCode) pieces = {0};
    Text text = {0};
    for (int i = 0; machines[i]; i++)
        PUSH(pieces, (MachineCode){codes[i], machines[i] - '0'});
    const bool *conflicts = conflicts_find(model, pieces.items, pieces.count);
    for (int i = 0; i < pieces.count; i++)
        text_print(&text, "%d", conflicts[i]);
    return text_string(&text);
}

static Code write_of(Variable *variable) {
    return assignment(variable, expr_integer(1));
}

static Code read_of(Model *model, Variable *variable) {
    return assignment(data_add(model, "copy", 1), expr_variable(variable));
}

static Code call_of(Model *model, Code body) {
    Code call = {0};
    code_call(&call, model_add_procedure(model, "inner", (Location){0}, body));
    return call;
}

static void test_a_conflict_needs_a_write_and_another_machine(void) {
    Model *model = model_blank("conflict");
    Variable *x = data_add(model, "x", 1), *y = data_add(model, "y", 1);
    Code reads[] = {read_of(model, x), read_of(model, x)}, writes[] = {write_of(x), write_of(x)};
    Code mixed[] = {write_of(x), read_of(model, x), read_of(model, x), write_of(y)};
    CU_ASSERT_STRING_EQUAL(conflicts_of(model, "01", reads), "00");
    CU_ASSERT_STRING_EQUAL(conflicts_of(model, "01", writes), "11");
    CU_ASSERT_STRING_EQUAL(conflicts_of(model, "00", writes), "00");
    CU_ASSERT_STRING_EQUAL(conflicts_of(model, "0011", mixed), "1010");
}

static void test_calls_are_followed_and_unused_procedures_are_not(void) {
    Model *model = model_blank("conflict");
    Variable *x = data_add(model, "x", 1), *y = data_add(model, "y", 1);
    Code shared = call_of(model, call_of(model, write_of(x)));
    call_of(model, write_of(y));
    CU_ASSERT_STRING_EQUAL(conflicts_of(model, "012", (Code[]){shared, shared, read_of(model, y)}),
                           "110");
    CU_ASSERT_STRING_EQUAL(conflicts_of(model, "01", (Code[]){shared, read_of(model, x)}), "11");
}

static void test_the_options_of_a_choice_are_reads(void) {
    Model *model = model_blank("conflict");
    Variable *x = data_add(model, "x", 1), *pick = data_add(model, "pick", 2);
    Expr *options[] = {expr_integer(1), equals(x, 1)};
    Code choose = {0};
    code_choose(&choose, pick, 0, expr_integer(2))->options = options;
    CU_ASSERT_STRING_EQUAL(conflicts_of(model, "01", (Code[]){choose, write_of(x)}), "11");
}

static void test_only_the_stable_state_counts(void) {
    Model *model = model_blank("conflict");
    for (Role role = ROLE_CONTROL; role <= ROLE_SCRATCH; role++) {
        Variable *x = model_add_variable(model, "x", role, 0, 1);
        CU_ASSERT_STRING_EQUAL(conflicts_of(model, "01", (Code[]){write_of(x), read_of(model, x)}),
                               role == ROLE_STEP || role == ROLE_SCRATCH ? "00" : "11");
    }
}

static void test_large_code_is_judged_exactly(void) {
    Model *model = model_blank("conflict");
    Variable *last = NULL;
    Code wide = {0};
    for (int i = 0; i < 500; i++)
        code_append(&wide, write_of(last = data_add(model, "wide", 1)));
    Code codes[] = {call_of(model, wide), write_of(data_add(model, "apart", 1)),
                    read_of(model, last)};
    CU_ASSERT_STRING_EQUAL(conflicts_of(model, "01", codes), "00");
    CU_ASSERT_STRING_EQUAL(conflicts_of(model, "012", codes), "101");
}

SUITE(conflict, TEST(test_a_conflict_needs_a_write_and_another_machine),
      TEST(test_calls_are_followed_and_unused_procedures_are_not),
      TEST(test_the_options_of_a_choice_are_reads), TEST(test_only_the_stable_state_counts),
      TEST(test_large_code_is_judged_exactly))
