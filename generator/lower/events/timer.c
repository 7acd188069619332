/* The model has no clock, which would make every state new. It keeps the pending timers in the
 * order that they will fire, each with the time left to it, and time passes by subtracting from
 * them all. It passes either up to the first deadline, or by a whole number of ticks that stops
 * short of it, so that an input can arrive in between. */
#include "lower/events/timer.h"

#include "data/pass.h"
#include "lower/events/queue.h"

#include <math.h>

/* The default tick divides the longest delay into at most MOST_TICKS steps. If some delay has a
 * fraction, a millisecond is FINE_SCALE units of time. */
enum { MOST_TICKS = 24, FINE_SCALE = 1000 };
static const int64_t LONGEST_DELAY = (int64_t)1 << 50;

typedef struct {
    bool fine;       /* some delay is no whole number of milliseconds */
    int64_t divisor; /* the greatest that all the delays have in common */
    int64_t shortest, longest;
} Delays;

static Delays *delays(void) {
    TABLE(Delays, known, UNTIL_RESTART);
    return ONLY_RECORD(known);
}

static int time_scale(void) {
    return delays()->fine ? FINE_SCALE : 1;
}

static int64_t common_divisor(int64_t a, int64_t b) {
    return b ? common_divisor(b, a % b) : a;
}

void delay_note_multiples(int64_t unit, int64_t longest) {
    Delays *known = delays(), before = *known;
    known->divisor = common_divisor(known->divisor, unit);
    known->shortest = known->shortest && known->shortest < unit ? known->shortest : unit;
    known->longest = known->longest > longest ? known->longest : longest;
    pass.learned |= known->divisor != before.divisor || known->shortest != before.shortest ||
                    known->longest != before.longest;
}

int64_t delay_in_units(double milliseconds) {
    if (fabs(milliseconds - round(milliseconds)) > 1e-6 && !delays()->fine) {
        *delays() = (Delays){0};
        pass_learn(&delays()->fine);
    }
    int64_t units = (int64_t)fmin(round(milliseconds * time_scale()), (double)LONGEST_DELAY);
    if (units <= 0)
        return 0;
    delay_note_multiples(units, units);
    return units;
}

void delays_span(int64_t *shortest, int64_t *longest) {
    *shortest = delays()->shortest;
    *longest = delays()->longest;
}

static Queue *timers(void) {
    Queue *queue = queue_of_timers();
    if (queue->length && !queue->due)
        queue->due = pass_variable("timers due", ROLE_HIDDEN, 0, 0);
    if (queue->due) {
        queue->due->length = queue->capacity;
        queue->due->high = delays()->longest;
    }
    return queue;
}

static Expr *time_left(Expr *index) {
    Queue *queue = timers();
    return expr_element(queue->due, expr_within(index, 0, queue->capacity - 1));
}

/* A procedure, with the variables that pass its argument and its result. */
typedef struct {
    Variable *argument, *result;
    Procedure *procedure;
} Routine;

/* Opens a loop from the last timer down to the first. */
static Stmt *timers_loop(Code *code, Variable *counter) {
    Stmt *loop = stmt_open(STMT_LOOP);
    code_assign(code, counter, queue_length(timers()));
    code_leave_when(&loop->body, expr_is(expr_variable(counter), 0), loop);
    return loop;
}

static Variable *counter_new(void) {
    return pass_variable("timer", ROLE_SCRATCH, 0, timers()->capacity);
}

/* Takes a delay, inserts a clear entry after the timers that are due no later, and gives its
 * index. */
static const Routine *room_routine(void) {
    TABLE(Routine, table, ONE_PASS);
    Routine *routine = ONLY_RECORD(table);
    Queue *queue = timers();
    if (routine->procedure)
        return routine;
    Code code = {0};
    routine->argument = pass_variable("delay", ROLE_SCRATCH, 0, delays()->longest);
    routine->result = counter_new();
    Expr *delay = expr_variable(routine->argument), *at = expr_variable(routine->result);
    Stmt *loop = timers_loop(&code, routine->result);
    code_leave_when(&loop->body, expr_binary(EXPR_LESS_EQUAL, time_left(expr_plus(at, -1)), delay),
                    loop);
    queue_move(&loop->body, queue, at, expr_plus(at, -1));
    code_assign(&loop->body, routine->result, expr_plus(at, -1));
    code_close(&code, loop);
    queue_clear(&code, queue, at);
    code_assign_element(&code, queue->due, expr_within(at, 0, queue->capacity - 1), delay);
    code_assign(&code, queue->length, expr_plus(queue_length(queue), 1));
    routine->procedure = model_add_procedure(pass.model, "add timer", (Location){0}, code);
    return routine;
}

/* Takes the index of a timer, and removes it. */
static const Routine *removal_routine(void) {
    TABLE(Routine, table, ONE_PASS);
    Routine *routine = ONLY_RECORD(table);
    if (!routine->procedure) {
        Code code = {0};
        routine->argument = counter_new();
        queue_remove(&code, timers(), expr_variable(routine->argument));
        routine->procedure = model_add_procedure(pass.model, "remove timer", (Location){0}, code);
    }
    return routine;
}

/* Runs `body` for each pending timer whose event is one of these, with its index in `counter`. */
static void timers_visit(Code *code, Events events, Variable *counter, Code body) {
    Exprs tests = {0};
    Expr *at = expr_variable(counter);
    EACH (event, events)
        PUSH(tests, expr_is(queue_entry(timers(), at), event->number));
    Stmt *loop = timers_loop(code, counter);
    code_assign(&loop->body, counter, expr_plus(at, -1));
    code_when(&loop->body, expr_any(tests), body);
    code_close(code, loop);
}

/* These three give the events that timers can have: all of a chart's, those with one id, and those
 * that one <send> makes with this event's name. */
static Events *timers_of(const Instance *instance) {
    TABLE(Events, groups, UNTIL_RESTART);
    return RECORD(groups, KEY(instance));
}

static Events *timers_with_id(const Instance *instance, const char *send_id) {
    TABLE(Events, groups, UNTIL_RESTART);
    return RECORD(groups, TEXT_KEY(send_id, instance));
}

static Events *timers_like(const Action *send, const Event *event) {
    TABLE(Events, groups, UNTIL_RESTART);
    return RECORD(groups, TEXT_KEY(event->name, event->sender, send));
}

/* It is a fault to arm a timer that is still pending. With `idlocation` the two timers should have
 * different ids, but lurch has only one for each <send>, so the path is cut as well. */
static void stale_check(const Scope *scope, const Action *send, const Event *event) {
    Code stale = {0};
    Fault fault = {.rule = LURCH_STALE_TIMER,
                   .at = send->at,
                   .message = string_format("the timer for '%s' is armed again while it is pending",
                                            event->name),
                   .hint = "give the <send> an id, and <cancel> it when its state is left",
                   .state = scope->state,
                   .event = event->name};
    code_fault(&stale, pass_fault(fault));
    if (send->send.id_location)
        code_fault(&stale, pass_cut(send->at, "two pending timers have ids from one idlocation"));
    timers_visit(scope->code, *timers_like(send, event), counter_new(), stale);
}

void timer_arm(const Scope *scope, const Action *send, Event *event, Values row, Expr *delay) {
    pass.model->timer_at = send->at;
    queue_admit(queue_of_timers(), event);
    events_learn(timers_like(send, event), event);
    events_learn(timers_of(event->sender), event);
    if (event->send_id)
        events_learn(timers_with_id(event->sender, event->send_id), event);
    Queue *queue = timers();
    const Routine *room = room_routine();
    stale_check(scope, send, event);
    code_fault_when(scope->code, expr_is(queue_length(queue), queue->capacity),
                    pass_cut(send->at, string_format("more than %d timers are pending; `queue N` "
                                                     "allows more",
                                                     queue->capacity)));
    code_assign(scope->code, room->argument, delay);
    code_call(scope->code, room->procedure);
    queue_write(scope->code, queue, expr_variable(room->result), event, row);
}

static Procedure *cancel_build(Events group, const char *name) {
    const Routine *removal = removal_routine();
    Code body = {0}, remove = {0};
    code_call(&remove, removal->procedure);
    timers_visit(&body, group, removal->argument, remove);
    return model_add_procedure(pass.model, string_format("cancel %s", name), group.items[0]->at,
                               body);
}

static void group_cancel(Code *code, const Events *group, const char *name) {
    TABLE(Procedure *, procedures, ONE_PASS);
    if (group->count)
        code_call(code, MEMOIZED(procedures, KEY(group), cancel_build(*group, name)));
}

void timers_cancel(Code *code, Instance *instance, const char *send_id) {
    group_cancel(code, timers_with_id(instance, send_id), send_id);
}

void timers_cancel_all(Code *code, Instance *instance) {
    group_cancel(code, timers_of(instance), instance->name);
}

static void time_pass(Code *code, Expr *amount) {
    Queue *queue = timers();
    Variable *counter = counter_new();
    Expr *at = expr_within(expr_variable(counter), 0, queue->capacity - 1);
    amount = value_snapshot(code, value_number(amount)).number;
    Stmt *loop = timers_loop(code, counter);
    code_assign(&loop->body, counter, expr_plus(expr_variable(counter), -1));
    code_assign_element(&loop->body, queue->due, at,
                        expr_binary(EXPR_SUBTRACT, time_left(at), amount));
    code_close(code, loop);
}

void timer_fire(Code *code) {
    time_pass(code, time_left(expr_integer(0)));
    queue_take(code, timers());
}

Expr *no_timer_is_due(void) {
    Queue *queue = timers();
    if (!queue->length)
        return expr_integer(1);
    return expr_or(queue_is_empty(queue), expr_not(expr_is(time_left(expr_integer(0)), 0)));
}

static int64_t tick_choose(void) {
    const Delays *known = delays();
    if (pass.settings->tick)
        return pass.settings->tick * time_scale();
    int64_t multiples = known->longest / known->divisor;
    return known->divisor * ((multiples + MOST_TICKS - 1) / MOST_TICKS);
}

static Expr *wait_choose(Code *code, Expr *count) {
    Variable *chosen = pass_variable("wait", ROLE_SCRATCH, 0, count->high);
    code_choose(code, chosen,
                pass_choice((Choice){.kind = LURCH_CHOICE_TIME, .name = "wait", .text = "wait"}),
                expr_within(count, 1, count->high));
    return expr_variable(chosen);
}

static void wait_add(LurchMoveKind kind, const char *line, Expr *guard, Code body) {
    pass_move((Move){.kind = kind,
                     .replay_only = kind == LURCH_MOVE_PASS,
                     .machine = NONE,
                     .event = NONE,
                     .line = line,
                     .guard = guard,
                     .body = body});
}

/* Adds the move that waits for some ticks, short of the next deadline. If the default tick is
 * coarser than the delays, the wait may also end just before the deadline, since that is where
 * races are. */
static void short_wait_add(Expr *left) {
    int64_t tick = tick_choose(), divisor = delays()->divisor;
    bool coarse = !pass.settings->tick && tick > divisor;
    Expr *guard = expr_binary(EXPR_LESS, expr_integer(coarse ? divisor : tick), left);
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
            expr_select(expr_binary(EXPR_LESS, chosen, ticks), amount, expr_plus(left, -divisor));
    time_pass(&code, amount);
    wait_add(LURCH_MOVE_WAIT, "@wait", guard, code);
}

void waits_lower(bool for_inputs) {
    Queue *queue = timers();
    pass.model->time_scale = time_scale();
    pass.model->deadline = expr_integer(-1);
    if (!queue->length || !delays()->longest)
        return;
    Expr *left = time_left(expr_integer(0));
    pass.model->deadline = expr_select(queue_is_empty(queue), expr_integer(-1), left);
    if (for_inputs)
        short_wait_add(left);
    Code code = {0};
    time_pass(&code, wait_choose(&code, left));
    wait_add(LURCH_MOVE_PASS, "@pass", expr_integer(0), code);
}
