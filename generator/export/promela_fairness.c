/* This is the usual counter for weak fairness. It waits for each duty in turn, such as that an
 * actor moves or is unable to, and the run is fair if the counter keeps going round.
 *
 * Strong fairness takes a guess. While the counter waits for an actor that is not able, the run may
 * *retire* that actor, which says that it will never be able again. The counter passes over a
 * retired actor, and the path is cut if the guess turns out wrong. */
#include "export/promela_fairness.h"

typedef struct {
    Task *task;
    Fairness fairness;
    Variable *turn; /* the duty that the counter is waiting for */
} Counter;

static Expr *is_turn(const Counter *counter, int duty) {
    return expr_is(expr_variable(counter->turn), duty);
}

static void turn_pass(const Counter *counter, Code *code, int duty, Expr *done) {
    Code pass = {0};
    code_set(&pass, counter->turn, duty + 1);
    code_when(code, expr_and(is_turn(counter, duty), done), pass);
}

static void lap_close(const Counter *counter, Code *code, int last_duty, Expr *done) {
    Variable *lapped = counter->fairness.lapped;
    code_assign(code, lapped, expr_and(is_turn(counter, last_duty), done));
    code_assign(code, counter->turn,
                expr_select(expr_variable(lapped), expr_integer(0), expr_variable(counter->turn)));
}

/* ---- With no observer, or on a run that watches nothing. */

static Expr *has_moved(const Counter *counter, int mover) {
    return expr_is(expr_variable(counter->fairness.mover), mover);
}

/* Records, for each chart, whether its last step sent to itself. */
static Code self_sends_build(const Counter *counter) {
    Model *model = counter->task->model;
    Variable *self_sent = counter->task->slice.self_sent;
    Code code = {0};
    EACH (move, model->moves) {
        if (!self_sent || move.kind != LURCH_MOVE_TAKE)
            continue;
        const char *name = string_format("%s fed itself", model->machines.items[move.machine].name);
        Variable *last_sent =
            model_add_variable(model, name, ROLE_HIDDEN, 0, model->machines.count > 1);
        Code note = {0};
        code_assign(&note, last_sent, expr_variable(self_sent));
        code_when(&code, has_moved(counter, counter->fairness.mover_of_move[move_at]), note);
        checks_add_self_send(&counter->task->checks, model, move_at, expr_variable(last_sent));
    }
    return code;
}

/* Each actor has a turn, and then a transition must fire. */
static Code actors_count(const Counter *counter) {
    const Checks *checks = &counter->task->checks;
    const Slice *slice = &counter->task->slice;
    EACH (actor, checks->actors)
        EACH (move, actor.moves)
            counter->fairness.mover_of_move[move] = actor_at + 1;
    Code code = self_sends_build(counter);
    EACH (actor, checks->actors)
        turn_pass(counter, &code, actor_at,
                  expr_or(has_moved(counter, actor_at + 1), expr_not(actor.able)));
    lap_close(counter, &code, checks->actors.count,
              slice->fired ? expr_variable(slice->fired) : expr_integer(!slice->cycles_matter));
    return code;
}

/* ---- On a run that watches an obligation. */

/* Returns whether the actor is retired. */
static Expr *retirement_offer(const Counter *counter, Code *code, int number, const Duty *duty) {
    Model *model = counter->task->model;
    Variable *flag =
        model_add_variable(model, string_format("retired %s", duty->name), ROLE_HIDDEN, 0, 1);
    Expr *retired = expr_variable(flag);
    Expr *has_no_need = expr_or(expr_or(retired, duty->done), duty->if_able);
    Code guess = {0};
    code_choose_freely(&guess, model, flag, "whether it is never able again", 2);
    code_when(code, expr_and(is_turn(counter, number), expr_not(has_no_need)), guess);
    code_fault_when(code, expr_and(retired, duty->if_able),
                    model_add_fault(model, LURCH_CUT, (Location){0}, "it is able after all"));
    return retired;
}

static Code duties_count(const Counter *counter, const Observer *observer) {
    Code code = {0};
    EACH (duty, observer->duties) {
        Expr *excused =
            duty.if_able ? retirement_offer(counter, &code, duty_at, &duty) : expr_integer(0);
        turn_pass(counter, &code, duty_at, expr_or(duty.done, excused));
    }
    lap_close(counter, &code, observer->duties.count, expr_integer(1));
    return code;
}

Fairness fairness_make(Task *task) {
    Model *model = task->model;
    const Observer *observer = task->observer;
    Counter counter = {.task = task};
    Fairness *fairness = &counter.fairness;
    bool counts_actors = task->checks.obligations.count || task->slice.self_sent;
    if (!counts_actors && !observer)
        return *fairness;
    int actors = task->checks.actors.count, duties = observer ? observer->duties.count : 0;
    if (counts_actors) {
        fairness->mover = model_add_variable(model, "mover", ROLE_STEP, 0, actors);
        fairness->mover_of_move = NEW_ARRAY(int, model->moves.count);
    }
    counter.turn =
        model_add_variable(model, "turn", ROLE_HIDDEN, 0, actors > duties ? actors : duties);
    fairness->lapped = model_add_variable(model, "lapped", ROLE_HIDDEN, 0, 1);
    Code unwatched = counts_actors ? actors_count(&counter) : (Code){0};
    if (!observer) {
        fairness->code = unwatched;
        return *fairness;
    }
    code_append(&fairness->code, observer->see);
    code_if(&fairness->code, observer->watches, duties_count(&counter, observer), unwatched);
    code_append(&fairness->code, observer->forget);
    return *fairness;
}
