/* Compiles checkers with every warning on, and runs them under tests/runtimes/audit.c. */
#include "suite.h"

#include "base/child.h"
#include "base/file.h"
#include "base/workspace.h"
#include "emit/c_checker.h"
#include "emit/m4.h"
#include "model/layout.h"
#include "model/passes.h"
#include "model/walk.h"
#include "models.h"

#include <stdlib.h>
#include <string.h>

static const char *source_of(Model *model) {
    model_prune(model);
    model_observe(model);
    return c_checker_emit(model, FORM_PLAIN, "templates").text.bytes;
}

/* Returns what the audit printed. */
static const char *audit(Model *model) {
    const char *compiler = getenv("LURCH_CC"), *checker = scratch_file("checker", "");
    const char *report = scratch_file("report", "");
    Names command = string_words(
        string_format("%s -std=c11 -O1 -Wall -Wextra -Werror -Iruntime tests/runtimes/audit.c",
                      compiler ? compiler : "cc"));
    PUSH(command, scratch_file("checker.c", source_of(model)));
    PUSH(command, "-lm");
    PUSH(command, string_format("-o%s", checker));
    ASSERT_CONTAINS("", child_run(command, NULL).errors);
    CU_ASSERT_EQUAL(child_run((Names){&checker, 1, 1}, report).status, 0);
    workspace_clear();
    Text text = {0};
    CU_ASSERT(file_load(report, &text));
    return text_string(&text);
}

static Expr *successor(Variable *variable) {
    return expr_binary(EXPR_REMAINDER, expr_plus(expr_variable(variable), 1),
                       expr_integer(variable->high + 1));
}

/* Each cell counts on while it differs from the next one, or while the shared token is its own. */
static Model *ring_make(int size, LurchMoveKind kind) {
    Model *model = model_blank("ring");
    Variable *cells = data_add(model, "cells", 2), *token = data_add(model, "token", size - 1);
    cells->length = size;
    for (int at = 0; at < size; at++) {
        Expr *own = expr_element(cells, expr_integer(at));
        Expr *next = expr_element(cells, expr_integer((at + 1) % size));
        Code body = {0};
        code_assign_element(&body, cells, expr_integer(at), next);
        move_add(model, kind, expr_binary(EXPR_NOT_EQUAL, own, next), body);
    }
    Code body = {0};
    code_assign_element(&body, cells, expr_variable(token),
                        expr_binary(EXPR_REMAINDER, expr_variable(token), expr_integer(3)));
    code_assign(&body, token, successor(token));
    move_add(model, kind, expr_integer(1), body);
    move_add(model, kind, expr_is(expr_element(cells, expr_variable(token)), 2), (Code){0});
    claim_add(model, LURCH_CLAIM_REACHABLE, expr_is(expr_element(cells, expr_integer(1)), 2));
    return model;
}

static void test_direct_and_tracked_moves_keep_guards_fresh(void) {
    ASSERT_CONTAINS(audit(ring_make(5, LURCH_MOVE_TRANSITION)), "steps 10000 faults 0");
    ASSERT_CONTAINS(audit(ring_make(300, LURCH_MOVE_TRANSITION)), "steps 10000 faults 0");
}

static void test_a_broken_invariant_ends_the_path(void) {
    Model *model = model_blank("counter");
    Variable *count = data_add(model, "count", 9);
    move_add(model, LURCH_MOVE_TRANSITION, expr_integer(1), assignment(count, successor(count)));
    claim_add(model, LURCH_CLAIM_INVARIANT, expr_not(equals(count, 7)));
    ASSERT_CONTAINS(audit(model), "steps 350 faults 50");
}

/* An input fills a queue, and taking from that needs more than the quick microsteps. */
static Model *queue_make(int size) {
    Model *model = ring_make(size, LURCH_MOVE_INPUT);
    Variable *queued = model_add_variable(model, "queued", ROLE_HIDDEN, 0, 1);
    Variable *busy = model_add_variable(model, "busy", ROLE_STEP, 0, 20);
    Variable *token = model->variables.items[1];
    model->admits = equals(queued, 0);
    model->stable = equals(busy, 0);
    move_add(model, LURCH_MOVE_INPUT, expr_integer(1), assignment(queued, expr_integer(1)));
    Code take = assignment(queued, expr_integer(0));
    PUSH(model->choices, (Choice){.kind = LURCH_CHOICE_DETAIL, .name = "work", .text = ""});
    code_choose(&take, busy, 0, expr_integer(21));
    move_add(model, LURCH_MOVE_TAKE, equals(queued, 1), take);
    code_assign(&model->microstep, busy, expr_plus(expr_variable(busy), -1));
    code_assign(&model->microstep, token, successor(token));
    return model;
}

static void test_microsteps_and_queues_keep_guards_fresh(void) {
    ASSERT_CONTAINS(audit(queue_make(3)), "steps 10000 faults 0");
    ASSERT_CONTAINS(audit(queue_make(40)), "steps 10000 faults 0");
}

/* Moves that each await a few states. Unless `tabled`, the states are data, which get no table. */
static Model *menu_make(bool tabled) {
    Model *model = model_blank("menu");
    Variable *at = model_add_variable(model, "at", tabled ? ROLE_CONTROL : ROLE_DATA, 0, 30);
    Variable *lap = data_add(model, "lap", 4);
    for (int move = 0; move < 70; move++) {
        Expr *guard = expr_or(equals(at, move % 19 + 5), equals(at, move % 7 + 9));
        guard = move % 3 ? guard : expr_or(guard, equals(lap, 1));
        guard = move % 2 ? guard : expr_and(guard, expr_not(equals(lap, move % 4)));
        move_add(model, LURCH_MOVE_INPUT, guard, assignment(at, expr_integer(move * 11 % 31)));
    }
    Code body = assignment(at, successor(at));
    code_assign(&body, lap, successor(lap));
    move_add(model, LURCH_MOVE_INPUT, expr_integer(1), body);
    return model;
}

static void test_tables_give_the_same_guards(void) {
    ASSERT_CONTAINS(source_of(menu_make(true)), "LOOK_UP(by_in_at");
    CU_ASSERT_PTR_NULL(strstr(source_of(menu_make(false)), "LOOK_UP(by_"));
    const char *expected = audit(menu_make(false));
    ASSERT_CONTAINS(expected, "steps 10000");
    ASSERT_CONTAINS(audit(menu_make(true)), expected);
}

/* A switch of many cases, some of which leave a block or a loop around it, or fault. */
static Model *tangle_make(void) {
    Model *model = model_blank("tangle");
    Variable *at = data_add(model, "at", 299), *laps = data_add(model, "laps", 6);
    Stmt *outer = stmt_open(STMT_LOOP), *inner = stmt_open(STMT_BLOCK);
    Stmt *cases = stmt_switch(expr_variable(at));
    for (int value = 0; value < 280; value++) {
        Code body = assignment(at, expr_integer((value * 7 + 1) % 300));
        code_leave_when(&body, equals(laps, value % 7), value % 2 ? outer : inner);
        stmt_add_case(cases, value, body);
    }
    code_assign(&cases->otherwise, at, expr_variable(laps));
    code_leave_when(&cases->otherwise, equals(laps, 3), inner);
    code_close(&inner->body, cases);
    code_assign(&inner->body, laps, successor(laps));
    code_leave(&inner->body, outer);
    code_close(&outer->body, inner);
    code_assign(&outer->body, at, successor(at));
    code_assign(&outer->body, laps, successor(laps));
    code_leave_when(&outer->body, equals(laps, 0), outer);
    Code body = {0};
    code_close(&body, outer);
    code_fault_when(&body, equals(at, 299), fault_add(model, LURCH_RANGE));
    move_add(model, LURCH_MOVE_TRANSITION, expr_integer(1), body);
    move_add(model, LURCH_MOVE_TRANSITION, expr_integer(1), assignment(at, successor(at)));
    return model;
}

static void test_splitting_changes_no_behaviour(void) {
    Model *split = tangle_make();
    model_split(split);
    CU_ASSERT(split->procedures.count > 4);
    const char *expected = audit(tangle_make());
    ASSERT_CONTAINS(expected, "sum");
    ASSERT_CONTAINS(audit(split), expected);
}

/* Cases of three shapes that differ in their constants. One that is `walled` is in a loop of its
 * own, and so cannot share a body. */
static Model *ladder_make(bool walled) {
    enum { RUNGS = 300 };
    Model *model = model_blank("ladder");
    Variable *at = data_add(model, "at", RUNGS - 1), *load = data_add(model, "load", 6);
    Stmt *whole = stmt_open(STMT_BLOCK), *cases = stmt_switch(expr_plus(expr_variable(at), -9));
    move_add(model, LURCH_MOVE_TRANSITION, expr_integer(1), assignment(at, successor(at)));
    move_add(model, LURCH_MOVE_TRANSITION, equals(load, 2), assignment(load, successor(load)));
    for (int rung = 0; rung < RUNGS; rung++) {
        Stmt *wall = stmt_open(walled ? STMT_LOOP : STMT_BLOCK);
        Code climb = assignment(at, expr_integer((rung * 7 + 1) % RUNGS)), body = {0};
        code_assign(&climb, load, rung % 5 ? expr_integer(rung % 7) : successor(load));
        code_mark(&climb, MARK_FIRED, rung % 2);
        if (rung % 11)
            code_leave(&climb, whole);
        code_if(&wall->body, expr_not(equals(load, rung % 6)), climb,
                assignment(at, successor(at)));
        if (walled)
            code_leave(&wall->body, wall);
        code_close(&body, wall);
        stmt_add_case(cases, rung - 9, body);
    }
    code_close(&whole->body, cases);
    code_assign(&whole->body, load, successor(load));
    Code body = {0};
    code_close(&body, whole);
    move_add(model, LURCH_MOVE_TRANSITION, expr_integer(1), body);
    return model;
}

static void test_cases_that_share_a_body_do_the_same(void) {
    ASSERT_CONTAINS(source_of(ladder_make(false)), "lurch_fired(run, row[");
    CU_ASSERT_PTR_NULL(strstr(source_of(ladder_make(true)), "row["));
    const char *expected = audit(ladder_make(true));
    ASSERT_CONTAINS(expected, "steps 10000");
    ASSERT_CONTAINS(audit(ladder_make(false)), expected);
}

/* Random programs of branches, blocks, loops, leaves, calls and temporaries, which fold all that
 * they do into `sum`. The test also runs them itself, and the checker must come to the same sum. */
enum { PROGRAMS = 30, STEPS = 150, TEMPORARIES = 4, MODULUS = 1009 };

typedef struct {
    Model *model;
    uint64_t seed;
    Variable *sum, *temporaries[TEMPORARIES];
    LIST(Stmt *) around; /* the blocks and loops that a leave may target */
} Author;

static int below(Author *author, int count) {
    author->seed = author->seed * 6364136223846793005u + 1442695040888963407u;
    return (int)(author->seed >> 33) % count;
}

static Expr *sum_modulo(const Author *author, int divisor) {
    return expr_binary(EXPR_REMAINDER, expr_variable(author->sum), expr_integer(divisor));
}

static void sum_fold(Author *author, Code *code, Expr *value) {
    Expr *scaled = expr_binary(EXPR_MULTIPLY, expr_variable(author->sum), expr_integer(31));
    Expr *next = expr_plus(expr_binary(EXPR_ADD, scaled, value), 1 + below(author, 500));
    code_assign(code, author->sum, expr_binary(EXPR_REMAINDER, next, expr_integer(MODULUS)));
}

static Expr *condition_invent(Author *author) {
    Expr *test = expr_binary(EXPR_EQUAL + below(author, 4),
                             sum_modulo(author, 3 + below(author, 3)), expr_integer(1));
    if (below(author, 4) == 0)
        test = expr_or(test, expr_is(sum_modulo(author, 7), 0));
    return below(author, 3) ? test : expr_not(test);
}

static Code code_invent(Author *author, int depth);

static void target_invent(Author *author, Code *code, Stmt *target, int depth) {
    PUSH(author->around, target);
    code_append(&target->body, code_invent(author, depth));
    author->around.count--;
    code_close(code, target);
}

/* It counts up or down, and the counter may be read afterwards. */
static void loop_invent(Author *author, Code *code, int depth) {
    Variable *counter = model_add_variable(author->model, "i", ROLE_SCRATCH, 0, 3);
    Stmt *loop = stmt_open(STMT_LOOP), *lap = stmt_open(STMT_BLOCK);
    bool down = below(author, 2);
    Code step = assignment(counter, expr_plus(expr_variable(counter), down ? -1 : 1));
    code_assign(code, counter, sum_modulo(author, 4));
    code_leave_when(&loop->body, equals(counter, down ? 0 : 3), loop);
    code_append(&loop->body, down ? step : (Code){0});
    sum_fold(author, &loop->body, expr_variable(counter));
    PUSH(author->around, loop);
    target_invent(author, &loop->body, lap, depth);
    author->around.count--;
    code_append(&loop->body, down ? (Code){0} : step);
    code_close(code, loop);
    if (below(author, 4) == 0)
        sum_fold(author, code, expr_variable(counter));
}

static void switch_invent(Author *author, Code *code, Variable *subject, int depth) {
    Stmt *cases = stmt_switch(expr_variable(subject));
    code_assign(code, subject, sum_modulo(author, 5));
    for (int value = 2 + below(author, 3); value >= 1; value--)
        stmt_add_case(cases, value, code_invent(author, depth));
    cases->otherwise = below(author, 3) ? (Code){0} : code_invent(author, depth);
    code_close(code, cases);
}

/* As the lowering notes whether some transition was selected. */
static void flag_invent(Author *author, Code *code, Variable *flag, int depth) {
    Code taken = assignment(flag, expr_integer(1));
    code_append(&taken, code_invent(author, depth));
    code_set(code, flag, 0);
    code_when(code, below(author, 5) ? condition_invent(author) : expr_integer(0), taken);
    code_when(code, expr_not(expr_variable(flag)), code_invent(author, depth));
}

static void stmt_invent(Author *author, Code *code, int depth) {
    const Model *model = author->model;
    Variable *temporary = author->temporaries[1 + below(author, TEMPORARIES - 1)];
    Code body = {0};
    switch (below(author, depth ? 14 : 6)) {
    case 0: code_assign(code, temporary, sum_modulo(author, 5)); break;
    case 1: code_set(code, temporary, below(author, 5)); break;
    case 2: sum_fold(author, code, expr_variable(temporary)); break;
    case 3:
    case 4: sum_fold(author, code, expr_integer(0)); break;
    case 5:
        if (author->around.count)
            code_leave(code, author->around.items[below(author, author->around.count)]);
        break;
    case 6:
    case 7:
        body = code_invent(author, depth - 1);
        code_when(code, condition_invent(author), body);
        break;
    case 8:
        body = code_invent(author, depth - 1);
        Code otherwise = code_invent(author, depth - 1);
        code_if(code, condition_invent(author), body, otherwise);
        break;
    case 9: target_invent(author, code, stmt_open(STMT_BLOCK), depth - 1); break;
    case 10: loop_invent(author, code, depth - 1); break;
    case 11: switch_invent(author, code, temporary, depth - 1); break;
    case 12: flag_invent(author, code, author->temporaries[0], depth - 1); break;
    default: code_call(code, model->procedures.items[model->procedures.count - 1]);
    }
}

static Code code_invent(Author *author, int depth) {
    Code code = {0};
    for (int count = 1 + below(author, 3); count > 0; count--)
        stmt_invent(author, &code, depth);
    return code;
}

/* Some programs share their temporaries with the one before, or with the procedure that they call.
 */
static void program_invent(Author *author, Variable *step, int number) {
    Model *model = author->model;
    for (int part = 0; part < 2; part++) {
        for (int at = 0; at < TEMPORARIES; at++)
            if (!author->temporaries[at] || below(author, 4))
                author->temporaries[at] =
                    model_add_variable(model, "held", ROLE_SCRATCH, 0, at ? 4 : 1);
        Code body = {0};
        sum_fold(author, &body, expr_integer(0));
        if (part == 1)
            code_assign(&body, step, expr_plus(expr_variable(step), 1));
        for (int at = 1; at < TEMPORARIES; at++)
            if (below(author, 2))
                code_set(&body, author->temporaries[at], at);
        target_invent(author, &body, stmt_open(STMT_BLOCK), part == 0 ? 0 : 4);
        Expr *turn = expr_binary(EXPR_REMAINDER, expr_variable(step), expr_integer(PROGRAMS));
        if (part == 0)
            model_add_procedure(model, "helper", (Location){0}, body);
        else
            move_add(model, LURCH_MOVE_TRANSITION,
                     expr_and(expr_is(turn, number), expr_not(equals(step, STEPS))), body);
    }
}

static Expr *read_replace(Expr *read, Expr *index, void *values) {
    (void)index;
    return expr_integer(((const int64_t *)values)[read->variable->number]);
}

/* Returns the block or loop that the code leaves, or NULL if it runs to its end. */
static const Stmt *code_run(Code code, int64_t *values) {
    for (const Stmt *stmt = code.first; stmt; stmt = stmt->next) {
        int64_t value = stmt->value ? expr_substitute(stmt->value, read_replace, values)->low : 1;
        Code inner = stmt->kind == STMT_CALL              ? stmt->procedure->body
                     : value && stmt->kind != STMT_SWITCH ? stmt->body
                                                          : stmt->otherwise;
        for (const Case *each = stmt->cases; each; each = each->next)
            inner = each->value == value ? each->body : inner;
        if (stmt->kind == STMT_ASSIGN)
            values[stmt->variable->number] = value;
        const Stmt *left = stmt->target;
        do
            left = left ? left : code_run(inner, values);
        while (!left && stmt->kind == STMT_LOOP);
        if (left && left != stmt)
            return left;
    }
    return NULL;
}

static void test_random_programs_keep_their_meaning(void) {
    for (uint64_t seed = 1; seed <= 4; seed++) {
        Model *model = model_blank("programs");
        Author author = {model, seed, .sum = data_add(model, "sum", MODULUS - 1)};
        Variable *step = data_add(model, "step", STEPS);
        for (int number = 0; number < PROGRAMS; number++)
            program_invent(&author, step, number);
        int64_t *values = NEW_ARRAY(int64_t, model->variables.count);
        for (int number = 0; number < STEPS; number++)
            code_run(model->moves.items[number % PROGRAMS].body, values);
        claim_add(
            model, LURCH_CLAIM_INVARIANT,
            expr_or(expr_not(equals(step, STEPS)), equals(author.sum, values[author.sum->number])));
        if (seed % 2)
            model_split(model);
        ASSERT_CONTAINS(audit(model), "steps 7500 faults 0");
    }
}

/* A `continue` would go on with the inner loop, and then `laps` would pass 1. */
static void test_an_inner_loop_can_end_a_lap_of_the_outer(void) {
    Model *model = model_blank("laps");
    Variable *laps = data_add(model, "laps", 3);
    Stmt *outer = stmt_open(STMT_LOOP), *lap = stmt_open(STMT_BLOCK), *inner = stmt_open(STMT_LOOP);
    code_assign(&inner->body, laps, successor(laps));
    code_leave_when(&inner->body, equals(laps, 1), lap);
    code_leave_when(&inner->body, equals(laps, 2), inner);
    code_close(&lap->body, inner);
    code_set(&lap->body, laps, 3);
    code_leave_when(&outer->body, expr_not(equals(laps, 0)), outer);
    code_close(&outer->body, lap);
    Code body = {0};
    code_close(&body, outer);
    move_add(model, LURCH_MOVE_TRANSITION, equals(laps, 0), body);
    claim_add(model, LURCH_CLAIM_INVARIANT, expr_between(expr_variable(laps), 0, 1));
    ASSERT_CONTAINS(audit(model), "steps 50 faults 0");
}

/* A move assigns a temporary, calls a procedure, and reads the temporary. */
static const char *source_with_callee(bool assigns, bool reads) {
    Model *model = model_blank("flow");
    Variable *out = data_add(model, "out", 3),
             *held = model_add_variable(model, "held", ROLE_SCRATCH, 0, 3);
    Code callee = {0}, body = assignment(held, successor(out));
    if (assigns)
        code_set(&callee, held, 2);
    code_assign(&callee, out, successor(reads ? held : out));
    code_call(&body, model_add_procedure(model, "callee", (Location){0}, callee));
    code_assign(&body, out, expr_variable(held));
    move_add(model, LURCH_MOVE_TRANSITION, equals(out, 0), body);
    return source_of(model);
}

static void test_only_a_temporary_that_stays_in_its_function_is_a_local(void) {
    ASSERT_CONTAINS(source_with_callee(false, false), "int held = ");
    ASSERT_CONTAINS(source_with_callee(false, true), "state->scratch_held = ");
    ASSERT_CONTAINS(source_with_callee(true, false), "state->scratch_held = ");
    ASSERT_CONTAINS(source_with_callee(true, true), "state->scratch_held = ");
}

static void test_a_choice_that_nothing_reads_is_still_made(void) {
    Model *model = model_blank("idle choice");
    Variable *out = data_add(model, "out", 3);
    Variable *guess = model_add_variable(model, "guess", ROLE_SCRATCH, 0, 3);
    Variable *held = model_add_variable(model, "held", ROLE_SCRATCH, 0, 3);
    PUSH(model->choices, (Choice){.kind = LURCH_CHOICE_DETAIL, .name = "idle", .text = ""});
    Code body = assignment(out, expr_integer(3));
    code_assign(&body, out, expr_integer(0));
    code_choose(&body, guess, 0, expr_integer(4));
    code_assign(&body, held, expr_variable(guess));
    move_add(model, LURCH_MOVE_TRANSITION, equals(out, 0), body);
    ASSERT_CONTAINS(source_of(model), "from_chart);\n"
                                      "        SET(data_out, 0);\n"
                                      "        (void)(lurch_choose(run, 0, 4));\n"
                                      "        if (!run->unguarded) guards_refresh(state);");
    ASSERT_CONTAINS(audit(model), "steps 10000 faults 0");
}

static void test_the_layout_sorts_by_section_and_then_by_width(void) {
    Model *model = model_blank("layout");
    Variable *narrow = data_add(model, "narrow", 255), *wide = data_add(model, "wide", 256);
    Variable *queue = model_add_variable(model, "queue", ROLE_HIDDEN, -1, 1);
    Variable *local = model_add_variable(model, "local", ROLE_SCRATCH, 0, 1 << 20);
    Variable *field = model_add_variable(model, "field", ROLE_SCRATCH, 0, 1);
    queue->length = 3;
    Layout layout = model_layout(model);
    Text text = {0};
    EACH (placement, layout.placements)
        text_print(&text, "%s@%d ", placement.variable->name, (int)placement.offset);
    ASSERT_CONTAINS(text.bytes, "queue@8 wide@12 narrow@14 local@16 field@20 ");
    CU_ASSERT_EQUAL(variable_storage(queue), STORAGE_I8);
    CU_ASSERT_EQUAL(layout.starts[SECTION_VISIBLE], 12);
    CU_ASSERT_EQUAL(layout.starts[SECTION_UNOBSERVED], 16);
    CU_ASSERT_EQUAL(layout.size, 24);

    /* With no field for `local`, the next one must not slip into the stable bytes. */
    Code body = assignment(local, expr_variable(wide));
    code_assign(&body, wide, expr_variable(local));
    code_assign(&body, narrow, expr_variable(field));
    code_reset(&body, queue);
    move_add(model, LURCH_MOVE_TRANSITION, expr_and(equals(wide, 0), equals(narrow, 0)), body);
    ASSERT_CONTAINS(source_of(model), "_Alignas(4) uint8_t scratch_field;");
}

static void test_reals_wide_integers_and_shared_parts(void) {
    Model *model = model_blank("numbers");
    Variable *real = data_add(model, "real", 0), *small = data_add(model, "small", 50000);
    Variable *wide = data_add(model, "wide", INTEGER_LIMIT);
    real->real = true;
    small->initial = 50000;
    Expr *doubled = expr_variable(small);
    for (int level = 0; level < 12; level++)
        doubled = expr_binary(EXPR_ADD, doubled, doubled);
    Code body = assignment(wide, expr_binary(EXPR_MULTIPLY, doubled, expr_variable(small)));
    code_assign(&body, real, expr_math("log", expr_plus(expr_variable(real), 1), NULL));
    code_assign(&body, real, expr_binary(EXPR_SUBTRACT, expr_variable(real), expr_real(-0.5)));
    move_add(model, LURCH_MOVE_TRANSITION, expr_integer(1), body);
    claim_add(model, LURCH_CLAIM_INVARIANT,
              expr_or(equals(real, 0), equals(wide, (int64_t)50000 * 50000 << 12)));
    CU_ASSERT(strlen(source_of(model)) < 20000);
    ASSERT_CONTAINS(audit(model), "steps 10000 faults 0");
}

static void test_hostile_names_stay_text(void) {
    const char *name = "'`m4_exit(1) put_end the_name $1 @00 */ \"\\ ?\?/ #,) \xc3\xa9\n\\";
    Model *model = model_blank(name);
    Variable *first = data_add(model, name, 1), *second = data_add(model, name, 1);
    Code body = {0};
    code_call(&body, model_add_procedure(model, name, (Location){0},
                                         assignment(first, expr_variable(second))));
    PUSH(model->states, (ModelState){.id = name, .parent = NONE, .active = first});
    code_mark(&body, MARK_ENTERED, 0);
    move_add(model, LURCH_MOVE_TRANSITION, equals(first, 0), body);
    model->moves.items[0].line = name;
    claim_add(model, LURCH_CLAIM_INVARIANT, equals(second, 0));
    ASSERT_CONTAINS(audit(model), string_format("name %s\n", name));
    CU_ASSERT_STRING_EQUAL(m4_encode("a_b 'c'"), "a@5fb @27c@27");
}

static void test_an_empty_model_compiles(void) {
    ASSERT_CONTAINS(audit(model_blank("empty")), "steps 0 faults 0");
}

SUITE(emit, TEST(test_direct_and_tracked_moves_keep_guards_fresh),
      TEST(test_a_broken_invariant_ends_the_path),
      TEST(test_microsteps_and_queues_keep_guards_fresh), TEST(test_tables_give_the_same_guards),
      TEST(test_splitting_changes_no_behaviour), TEST(test_cases_that_share_a_body_do_the_same),
      TEST(test_random_programs_keep_their_meaning),
      TEST(test_an_inner_loop_can_end_a_lap_of_the_outer),
      TEST(test_only_a_temporary_that_stays_in_its_function_is_a_local),
      TEST(test_a_choice_that_nothing_reads_is_still_made),
      TEST(test_the_layout_sorts_by_section_and_then_by_width),
      TEST(test_reals_wide_integers_and_shared_parts), TEST(test_hostile_names_stay_text),
      TEST(test_an_empty_model_compiles))
