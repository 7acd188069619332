/* The moves that let time pass without reaching a deadline, so that an input can arrive in between.
 * A search tries whole numbers of ticks, and a replay any time. docs/time.md gives the default
 * tick, and runtime/prove/survey_time.c decides whether it was fine enough. */
#include "lower/events/timer.h"

#include "data/pass.h"
#include "lower/events/alarm.h"
#include "lower/events/promise.h"

/* If the longest delay is more than this many times the delays' divisor, the default tick is
 * coarser than that divisor. A setting that measures time is worth more states. */
static int most_ticks(void) {
    return expr_always(alarms_pending(), 0) ? 24 : 96;
}

static bool delays_are_spread(void) {
    return delays()->longest / delays()->divisor > most_ticks();
}

static int64_t coarse_tick(void) {
    int64_t multiples = delays()->longest / delays()->divisor;
    return delays()->divisor * ((multiples + most_ticks() - 1) / most_ticks());
}

/* Whether some `reply` has a time, and none is over twice the divisor. */
static bool replies_are_brief(void) {
    int64_t longest = 0;
    EACH (reply, pass.settings->replies)
        if (reply.limit.text && delay_in_units(reply.limit.milliseconds) > longest)
            longest = delay_in_units(reply.limit.milliseconds);
    return longest > 0 && longest <= 2 * delays()->divisor;
}

/* Two timers need a tick of at most a third of the divisor, to leave a moment on each side of each.
 * One needs only that time can pass before it fires. A `reply` can have four pending. */
static int divisor_parts(void) {
    bool is_cheap = delays()->longest / delays()->divisor <= most_ticks() / 2;
    if (is_cheap && replies_are_brief())
        return 10;
    return timers_list()->events.count > 1 && is_cheap ? 4 : 2;
}

static int64_t tick_choose(void) {
    if (pass.settings->tick)
        return pass.settings->tick * time_scale();
    return delays_are_spread() ? coarse_tick()
                               : (delays()->divisor + divisor_parts() - 1) / divisor_parts();
}

static Expr *wait_choose(Code *code, Expr *count) {
    Variable *chosen = pass_variable("wait", ROLE_SCRATCH, 0, count->high);
    code_choose(code, chosen,
                pass_choice((Choice){.kind = LURCH_CHOICE_TIME, .name = "wait", .text = "wait"}),
                expr_within(count, 1, count->high));
    return expr_variable(chosen);
}

static void wait_add(LurchMoveKind kind, const char *line, Expr *guard, Code body) {
    Code code = {0};
    alarms_note_time(&code);
    code_append(&code, body);
    pass_move((Move){.kind = kind,
                     .replay_only = kind == LURCH_MOVE_PASS,
                     .machine = NONE,
                     .event = NONE,
                     .line = line,
                     .guard = guard,
                     .body = code});
}

/* Adds the move that waits for some ticks, short of the next deadline. If the default tick is
 * coarser than the delays, the wait may also end just before the deadline, since that is where
 * races are. */
static void short_wait_add(Expr *quiet, Expr *left) {
    int64_t tick = tick_choose(), margin = delays_half_divisor();
    bool coarse = !pass.settings->tick && delays_are_spread();
    int64_t least = coarse ? margin : tick;
    Expr *guard = expr_binary(EXPR_LESS, expr_integer(least), left);
    pass.model->clock = (Clock){timers_list()->due,
                                timers_list()->length,
                                timers_list()->entries,
                                delays()->divisor,
                                tick,
                                .waits_fit = least < delays()->shortest};
    pass_assume(string_format("an input can arrive after each deadline, and every %g ms between "
                              "them%s (`tick MS` sets this)",
                              (double)tick / time_scale(), coarse ? ", and just before each" : ""));
    if (expr_always(guard, 0))
        return;
    Code code = {0};
    Expr *ticks = expr_binary(EXPR_DIVIDE, expr_plus(left, -1), expr_integer(tick));
    Expr *chosen = wait_choose(&code, expr_plus(ticks, coarse));
    Expr *amount = expr_binary(EXPR_MULTIPLY, expr_plus(chosen, 1), expr_integer(tick));
    if (coarse)
        amount =
            expr_select(expr_binary(EXPR_LESS, chosen, ticks), amount, expr_plus(left, -margin));
    time_pass(&code, amount);
    wait_add(LURCH_MOVE_WAIT, "@wait", expr_and(quiet, guard), code);
}

/* While an answer is due, only what is due at that same instant can fire before it. */
void timer_move_push(Expr *in_turn, Code body) {
    Expr *takes_no_time =
        expr_and(expr_is(time_left(expr_integer(0)), 0), first_timer_ranks_below(RANK_DEADLINE));
    Expr *guard = expr_and(in_turn, expr_not(queue_is_empty(timers_list())));
    wait_add(LURCH_MOVE_TIMER, "@timer",
             expr_and(guard, expr_or(expr_not(answer_is_due()), takes_no_time)), body);
}

void waits_lower(Expr *quiet, bool for_inputs) {
    Queue *queue = timers_list();
    pass.model->time_scale = time_scale();
    pass.model->deadline = expr_integer(-1);
    pass.model->timer_runs =
        expr_not(expr_binary(EXPR_EQUAL, queue_length(queue), alarms_pending()));
    alarms_promise_time(pass.model->timer_runs);
    if (!queue->length)
        return;
    Expr *left = time_left(expr_integer(0));
    pass.model->deadline = expr_select(queue_is_empty(queue), expr_integer(-1), left);
    if (!delays()->longest)
        return;
    if (pass.settings->comparison) { /* which chooses the waits for both its charts */
        pass.model->clock =
            (Clock){queue->due, queue->length, queue->entries, .divisor = delays()->divisor};
        for_inputs = false;
    }
    if (for_inputs)
        short_wait_add(expr_and(quiet, expr_not(answer_is_due())), left);
    if (charts.trace || pass.settings->comparison) {
        Code code = {0};
        if (!expr_always(answer_is_due(), 0))
            code_fault_when(
                &code, answer_is_due(),
                pass_cut((Location){0}, "the trace lets the deadline of a `reply` pass"));
        time_pass(&code, wait_choose(&code, left));
        wait_add(LURCH_MOVE_PASS, "@pass", expr_integer(0), code);
    }
    if (for_inputs && !pass.settings->tick && !delays_are_spread() &&
        delays()->divisor % divisor_parts())
        delays_refine();
}
