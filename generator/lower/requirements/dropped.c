/* A dropped region changes nothing that the slice reads, but it still shares the clock and the
 * count of races. This makes up for that in three ways, each of which can only add faults:
 *
 * - A dropped timer may fire at the very moment that a kept one is due, and so let an input in
 *   ahead of that one. The slice gets a move for such a *tie*.
 * - A dropped region's inputs may use up the races. So the world owes an input only where that
 *   needs no race.
 * - For the same reasons, a way back for `recoverable` may rely on neither a tie nor a race. So a
 *   move can end both for good, and the requirement must hold after that too. */
#include "lower/requirements/dropped.h"

#include "data/pass.h"
#include "lower/events/race.h"
#include "lower/events/timer.h"

static bool has_move(LurchMoveKind kind) {
    EACH (move, pass.model->moves)
        if (move.kind == kind)
            return true;
    return false;
}

static Expr *queues_are_empty(void) {
    Expr *empty = expr_integer(1);
    EACH (move, pass.model->moves)
        if (move.kind == LURCH_MOVE_TAKE)
            empty = expr_and(empty, expr_not(move.guard));
    return empty;
}

/* Returns the condition that races and ties are still allowed. */
static Expr *luck_make_optional(Expr *quiet, Expr *calm) {
    Variable *ended = pass_variable("races ended", ROLE_HIDDEN, 0, 1);
    Expr *allowed = expr_is(expr_variable(ended), 0);
    EACH (move, pass.model->moves)
        if (move.kind == LURCH_MOVE_INPUT || move.kind == LURCH_MOVE_TIMER)
            pass.model->moves.items[move_at].guard = expr_and(
                move.guard, expr_or(allowed, move.kind == LURCH_MOVE_INPUT ? calm : quiet));
    Code body = {0};
    code_set(&body, ended, 1);
    pass_move((Move){.kind = LURCH_MOVE_TRANSITION,
                     .machine = NONE,
                     .event = NONE,
                     .line = "@end races",
                     .guard = allowed,
                     .body = body});
    return allowed;
}

/* The runtime takes the last move of this kind for the one that fires a timer. */
static void tie_move_add(Expr *allowed) {
    Model *model = pass.model;
    int number = 0;
    while (model->moves.items[number].kind != LURCH_MOVE_TIMER)
        number++;
    Move timer = model->moves.items[number], *tie = &model->moves.items[number];
    Expr *left = time_left(expr_integer(0));
    tie->line = "@tie";
    tie->guard = expr_and(expr_and(timer.guard, allowed), expr_not(expr_is(left, 0)));
    tie->body = (Code){0};
    race_mark(&tie->body, "a dropped timer is due at the same moment");
    time_pass(&tie->body, left);
    pass_move(timer);
}

void dropped_parts_allow_for(void) {
    const Settings *settings = pass.settings;
    if (!settings->is_slice)
        return;
    Expr *quiet = queues_are_empty(), *calm = expr_and(quiet, no_timer_is_due());
    Expr *allowed = expr_integer(1);
    EACH (promise, pass.model->promises)
        pass.model->promises.items[promise_at].pending = expr_and(promise.pending, calm);
    if (settings->claims.items[0].kind == LURCH_CLAIM_RECOVERABLE)
        allowed = luck_make_optional(quiet, calm);
    if (settings->drops_timers && has_move(LURCH_MOVE_TIMER) && has_move(LURCH_MOVE_INPUT))
        tie_move_add(allowed);
}
