/* The whole model is one process, and each step is one atomic sequence in it. SPIN's own fairness
 * is among processes, so it cannot serve, and export/promela_fairness.h keeps track of it. */
#include "export/promela_program.h"

#include "export/probe.h"
#include "export/promela_fairness.h"
#include "model/effects.h"

/* Outside a d_step each microstep takes room on pan's stack, so the limit is lower there. */
enum { MOST_MICROSTEPS = 100000, MOST_STACKED_MICROSTEPS = 10000 };
/* Invariants up to this size are tested in each move, which saves SPIN a transition. */
enum { SMALL_INVARIANTS = 40 };
/* Guesses can branch without end within one step, and SPIN notices a repeat only among the states
 * that it stores. So a step that has guessed pauses after this many microsteps. */
enum { MICROSTEPS_TO_PAUSE = 4 };

/* SPIN is usually built without X. With fairness added, a fourth operator can take its translator
 * from one second to minutes, and it translates every claim before any is checked. */
const Logic SPIN_LOGIC = {"[]", "<>", "&&", "||", .most_operators = 3};

/* Appends resets of the variables that the code wrote, from this role on. Their leftover values
 * would make SPIN store one state many times. */
static void temporaries_clear(Program *program, Code *flat, Role first_role) {
    Code resets = {0}, flat_resets = {0};
    VariableList written = code_written(*flat);
    EACH (variable, written)
        if (variable->role >= first_role && variable->observed)
            code_reset(&resets, variable);
    flatten_code(program->flattener, &flat_resets, resets);
    /* Resetting a long array takes a loop, whose counter must be reset in its turn. */
    VariableList reset = code_written(flat_resets);
    code_append(flat, flat_resets);
    EACH (variable, reset)
        if (variable == program->flattener->element)
            code_reset(flat, variable);
}

/* The two in sequence, in one block that a fault leaves. */
static Code whole_flatten(Program *program, Code first, Code second) {
    Code flat = {0};
    Stmt *whole = program->flattener->whole = stmt_open(STMT_BLOCK);
    flatten_code(program->flattener, &whole->body, first);
    flatten_code(program->flattener, &whole->body, second);
    code_close(&flat, whole);
    return flat;
}

static Expr *step_is_complete(const Program *program) {
    return expr_and(expr_not(expr_variable(program->flattener->ended)), program->settled);
}

Expr *program_is_running(const Program *program) {
    const Observer *observer = program->task->observer;
    return expr_and(step_is_complete(program),
                    observer ? expr_not(observer->halted) : expr_integer(1));
}

/* A step can pause only if the microstep guesses. */
static void guess_note(Stmt *stmt, void *context) {
    Program *program = context;
    if (stmt->kind == STMT_CHOOSE && program->model->choices.items[stmt->number].guessed)
        program->settled = program->model->stable;
}

static void fault_when(const Program *program, Code *code, Expr *broken, int fault) {
    Code body = {0};
    code_fault_unless_ignored(&body, program->model, fault, program->task->slice.ignored_cut);
    code_when(code, broken, body);
}

static void invariants_build(Program *program) {
    Model *model = program->model;
    int size = 0;
    bool has_invariant = false, has_reachable = false;
    EACH (claim, model->claims) {
        has_invariant |= claim.kind == LURCH_CLAIM_INVARIANT;
        has_reachable |= claim.kind == LURCH_CLAIM_REACHABLE;
    }
    program->checking_invariants = model_add_variable(model, "checking invariants", ROLE_HIDDEN, 0,
                                                      has_invariant && has_reachable);
    code_set(&program->invariants, program->checking_invariants, 1);
    EACH (claim, model->claims)
        if (claim.kind == LURCH_CLAIM_INVARIANT) {
            fault_when(program, &program->invariants, expr_not(claim.condition), claim.fault);
            size += size <= SMALL_INVARIANTS ? claim.condition->size : 0;
        }
    code_set(&program->invariants, program->checking_invariants, 0);
    program->shares_ending = size > SMALL_INVARIANTS || !expr_always(model->stable, 1);
}

/* The loop that runs microsteps until the state is stable. */
static void settle_build(Program *program) {
    Model *model = program->model;
    Code flat = whole_flatten(program, model->microstep, (Code){0}), checks = {0};
    code_walk(flat, guess_note, program);
    code_when(&checks, program->settled, program->invariants);
    program->invariants = checks;
    int most = code_fits_d_step(flat) ? MOST_MICROSTEPS : MOST_STACKED_MICROSTEPS;
    Variable *count = model_add_variable(model, "microsteps", ROLE_SCRATCH, 0, most);
    Stmt *loop = stmt_open(STMT_LOOP);
    code_set(&program->settle, count, 0);
    code_leave_when(&loop->body, model->stable, loop);
    if (!expr_always(program->settled, 1)) {
        Variable *guessed = model_add_variable(model, "guessed", ROLE_SCRATCH, 0, 1);
        Expr *due =
            expr_binary(EXPR_LESS_EQUAL, expr_integer(MICROSTEPS_TO_PAUSE), expr_variable(count));
        code_set(&program->settle, program->flattener->guessed = guessed, 0);
        code_leave_when(&loop->body, expr_and(expr_variable(guessed), due), loop);
    }
    fault_when(program, &loop->body, expr_is(expr_variable(count), most),
               model_add_fault(model, LURCH_LIVELOCK, model->at, "the step does not end"));
    code_assign(&loop->body, count, expr_plus(expr_variable(count), 1));
    code_call(&loop->body,
              model_add_procedure(model, "microstep", (Location){0}, model->microstep));
    code_close(&program->settle, loop);
}

static void monitor_build(Program *program) {
    program->fairness = fairness_make(program->task);
    if (!program->fairness.lapped)
        return;
    Code flat = whole_flatten(program, program->fairness.code, (Code){0});
    temporaries_clear(program, &flat, ROLE_SCRATCH);
    code_set(&program->monitor, program->fairness.lapped, 0);
    code_when(&program->monitor, step_is_complete(program), flat);
    program->shares_ending = true;
    if (program->task->observer)
        program->choice = whole_flatten(program, program->task->observer->choice, (Code){0});
}

static Code step_flatten(Program *program, Code body, Location at) {
    bool shared = program->shares_ending;
    program->flattener->at = at;
    Code flat = whole_flatten(program, body, shared ? (Code){0} : program->invariants);
    temporaries_clear(program, &flat, shared ? ROLE_SCRATCH : ROLE_STEP);
    return flat;
}

static void steps_build(Program *program) {
    Model *model = program->model;
    const Fairness *fairness = &program->fairness;
    if (!program->task->started)
        program->start = step_flatten(program, model->start, model->at);
    program->moves = NEW_ARRAY(Code, model->moves.count);
    EACH (move, model->moves) {
        program->moves[move_at] = step_flatten(program, move.body, move.at);
        if (fairness->mover)
            code_set(&program->moves[move_at], fairness->mover, fairness->mover_of_move[move_at]);
    }
    if (!program->shares_ending)
        return;
    Code resets = {0}, ending = whole_flatten(program, program->settle, program->invariants);
    code_when(&program->ending, expr_not(expr_variable(program->flattener->ended)), ending);
    temporaries_clear(program, &program->ending, ROLE_SCRATCH);
    EACH (variable, model->variables)
        if (variable->role == ROLE_STEP)
            code_reset(&resets, variable);
    Code clearing = whole_flatten(program, resets, (Code){0});
    temporaries_clear(program, &clearing, ROLE_SCRATCH);
    code_when(&program->clearing, program->settled, clearing);
    if (!fairness->lapped) {
        code_append(&program->ending, program->clearing);
        program->clearing = (Code){0};
    }
}

static void deadlock_build(Program *program) {
    Model *model = program->model;
    const Task *task = program->task;
    Flattener *flattener = program->flattener;
    Expr *must_move = flatten_expr(flattener, task->checks.must_move);
    code_fault_when(&program->stuck, expr_and(program_is_running(program), must_move),
                    model_add_fault(model, LURCH_DEADLOCK, (Location){0}, "no move is left"));
    program->first_probe_variable = model->variables.count;
    if (!task->may_idle)
        return;
    Exprs changing = {0}, idle = {0};
    EACH (move, model->moves)
        if (task->surely_changes[move_at])
            PUSH(changing, move.guard);
        else
            PUSH(idle, move.guard);
    Expr *only_idle = expr_and(expr_not(expr_any(changing)), expr_any(idle));
    program->probe_guard = expr_and(program_is_running(program),
                                    expr_and(flatten_expr(flattener, only_idle), must_move));
    Stmt *whole = flattener->whole = stmt_open(STMT_BLOCK);
    probe_flatten(
        flattener, &whole->body, program->settle,
        model_add_fault(model, LURCH_DEADLOCK, (Location){0}, "no move changes anything"));
    code_close(&program->probe, whole);
    if (!program->shares_ending) {
        Code check = whole_flatten(program, program->invariants, (Code){0});
        code_when(&program->probe, program_is_running(program), check);
    }
    temporaries_clear(program, &program->probe, program->shares_ending ? ROLE_SCRATCH : ROLE_STEP);
}

/* The monitor reads these flags after the microsteps, so they must live for the whole step. */
static void flags_prolong(const Slice *slice) {
    if (slice->self_sent)
        slice->self_sent->role = ROLE_STEP;
    if (slice->fired)
        slice->fired->role = ROLE_STEP;
}

static void recovery_refuse(const Model *model) {
    EACH (claim, model->claims)
        if (claim.kind == LURCH_CLAIM_RECOVERABLE)
            fail_at(claim.at,
                    "Promela cannot express `recoverable`, since SPIN judges one run at a "
                    "time; leave this setting out, or use --to smv");
}

Program program_make(Model *model) {
    recovery_refuse(model);
    Program program = {.model = model,
                       .task = task_make(model, "Promela", &SPIN_LOGIC),
                       .settled = expr_integer(1)};
    program.first_own_variable = model->variables.count;
    program.flattener = flattener_new(program.task);
    flags_prolong(&program.task->slice);
    invariants_build(&program);
    if (!expr_always(model->stable, 1))
        settle_build(&program);
    monitor_build(&program);
    steps_build(&program);
    deadlock_build(&program);
    return program;
}
