/* The model has no clock, which would make every state new. It keeps the pending timers in the
 * order that they will fire, each with the time left to it, and time passes by subtracting from
 * them all. */
#include "lower/events/timer.h"

#include "data/pass.h"
#include "lower/events/race.h"

#include <math.h>

Queue *timers_list(void) {
    Queue *queue = queue_of_timers();
    if (queue->length && !queue->due)
        queue->due = pass_variable("timers due", ROLE_HIDDEN, 0, 0);
    if (queue->length && !queue->route && pass.settings->latency)
        queue->route = pass_variable("timers route", ROLE_HIDDEN, 0, 0);
    if (queue->route) {
        queue->route->length = queue->capacity;
        queue->route->high = charts.instances.count * charts.instances.count;
    }
    if (queue->due) {
        queue->due->length = queue->capacity;
        queue->due->high = delays()->longest;
    }
    return queue;
}

Expr *time_left(Expr *index) {
    Queue *queue = timers_list();
    return expr_element(queue->due, expr_within(index, 0, queue->capacity - 1));
}

/* 0 for a true timer. An event on its way has a number for its sender and its recipient. */
static Expr *route_at(Expr *index) {
    Queue *queue = timers_list();
    return queue->route ? expr_element(queue->route, expr_within(index, 0, queue->capacity - 1))
                        : expr_integer(0);
}

static Expr *rank_at(Expr *index) {
    Expr *rank = expr_integer(RANK_CHART);
    EACH (event, timers_list()->events)
        if (event->rank != RANK_CHART)
            rank = expr_select(expr_is(queue_entry(timers_list(), index), event->number),
                               expr_integer(event->rank), rank);
    return rank;
}

Expr *first_timer_ranks_below(TimerRank rank) {
    return expr_binary(EXPR_LESS, rank_at(expr_integer(0)), expr_integer(rank));
}

/* A procedure, with the variables that pass its argument and its result. */
typedef struct {
    Variable *argument, *rank, *result;
    Procedure *procedure;
} Routine;

/* Opens a loop from the last timer down to the first. */
static Stmt *timers_loop(Code *code, Variable *counter) {
    Stmt *loop = stmt_open(STMT_LOOP);
    code_assign(code, counter, queue_length(timers_list()));
    code_leave_when(&loop->body, expr_is(expr_variable(counter), 0), loop);
    return loop;
}

static Variable *counter_new(void) {
    return pass_variable("timer", ROLE_SCRATCH, 0, timers_list()->capacity);
}

/* Takes a delay and a rank, inserts a clear entry after the timers that are to fire first, and
 * gives its index. */
static const Routine *room_routine(void) {
    TABLE(Routine, table, ONE_PASS);
    Routine *routine = ONLY_RECORD(table);
    Queue *queue = timers_list();
    if (routine->procedure)
        return routine;
    Code code = {0};
    routine->argument = pass_variable("delay", ROLE_SCRATCH, 0, delays()->longest);
    routine->result = counter_new();
    Expr *delay = expr_variable(routine->argument), *at = expr_variable(routine->result);
    Stmt *loop = timers_loop(&code, routine->result);
    Expr *left = time_left(expr_plus(at, -1)), *rank = rank_at(expr_plus(at, -1));
    routine->rank = pass_variable("rank", ROLE_SCRATCH, rank->low, rank->high);
    Expr *outranked = expr_binary(EXPR_LESS, expr_variable(routine->rank), rank);
    code_leave_when(&loop->body,
                    expr_select(outranked, expr_binary(EXPR_LESS, left, delay),
                                expr_binary(EXPR_LESS_EQUAL, left, delay)),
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
        queue_remove(&code, timers_list(), expr_variable(routine->argument));
        routine->procedure = model_add_procedure(pass.model, "remove timer", (Location){0}, code);
    }
    return routine;
}

/* Runs `body` for each entry that passes the test, from the last, with its index in `counter`. */
static void entries_visit(Code *code, Variable *counter, Expr *test, Code body) {
    Stmt *loop = timers_loop(code, counter);
    code_change_by(&loop->body, counter, -1);
    code_when(&loop->body, test, body);
    code_close(code, loop);
}

static Expr *entry_is_among(Expr *index, Events events) {
    Exprs tests = {0};
    EACH (event, events)
        PUSH(tests, expr_is(queue_entry(timers_list(), index), event->number));
    return expr_any(tests);
}

/* The same for each true timer whose event is one of these. */
static void timers_visit(Code *code, Events events, Variable *counter, Code body) {
    Expr *at = expr_variable(counter);
    entries_visit(code, counter, expr_and(entry_is_among(at, events), expr_is(route_at(at), 0)),
                  body);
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

Expr *timer_add(Code *code, Location at, Event *event, Values row, Expr *delay) {
    Queue *queue = timers_list();
    const Routine *room = room_routine();
    if (event->rank == RANK_CHART)
        pass.model->timer_at = at;
    code_fault_when(
        code, expr_is(queue_length(queue), queue->capacity),
        pass_cut(at, string_format("more than %d timers are pending; `queue N` allows more",
                                   queue->capacity)));
    code_assign(code, room->argument, delay);
    code_set(code, room->rank, event->rank);
    code_call(code, room->procedure);
    queue_write(code, queue, expr_variable(room->result), event, row);
    return expr_within(expr_variable(room->result), 0, queue->capacity - 1);
}

void timer_arm(const Scope *scope, const Action *send, Event *event, Values row, Expr *delay) {
    queue_admit(queue_of_timers(), event);
    events_learn(timers_like(send, event), event);
    events_learn(timers_of(event->sender), event);
    if (event->send_id)
        events_learn(timers_with_id(event->sender, event->send_id), event);
    stale_check(scope, send, event);
    timer_add(scope->code, send->at, event, row, delay);
}

/* Chooses how long an event takes, up to `latency`. A long one is tried at coarser steps. */
static Expr *latency_choose(Code *code, Location at, int64_t latency) {
    enum { MOST_LATENCIES = 24 };
    int64_t step = latency / delays_half_divisor() > 2 * MOST_LATENCIES ? latency / MOST_LATENCIES
                                                                        : delays_half_divisor();
    int count = (int)((latency + step - 1) / step) + 1;
    Names labels = {0};
    for (int i = 0; i < count; i++)
        PUSH(labels,
             string_format("%.15g", fmin((double)(i * step), (double)latency) / time_scale()));
    TABLE(int, choices, ONE_PASS);
    Choice choice = {
        .kind = LURCH_CHOICE_DETAIL, .name = "latency", .text = "latency", .labels = labels};
    Variable *chosen = pass_variable("latency", ROLE_SCRATCH, 0, count - 1);
    code_choose(code, chosen, MEMOIZED(choices, KEY(NULL), pass_choice(choice)),
                expr_integer(count));
    pass.model->sampled = true;
    pass_guessed(at, string_format("the latency of an event, tried every %g ms",
                                   (double)step / time_scale()));
    Code slow = {0};
    race_mark(&slow, "an event is slow to reach another chart");
    code_when(code, expr_not(expr_is(expr_variable(chosen), 0)), slow);
    Expr *taken = expr_binary(EXPR_MULTIPLY, expr_variable(chosen), expr_integer(step));
    return expr_select(expr_is(expr_variable(chosen), count - 1), expr_integer(latency), taken);
}

/* To keep their order, an event takes at least as long as those that are still on its route. */
void timer_carry(Code *code, Event *event, Values row, Code at_once) {
    int64_t latency = delay_in_units((double)pass.settings->latency);
    int route = 1 + event->sender->number * charts.instances.count + event->recipient->number;
    queue_admit(queue_of_timers(), event);
    Variable *delay = pass_variable("delay", ROLE_SCRATCH, 0, delays()->longest),
             *counter = counter_new();
    Variable *waits = pass_variable("waits", ROLE_SCRATCH, 0, 1);
    code_assign(code, delay, expr_within(latency_choose(code, event->at, latency), 0, latency));
    code_assign(code, waits, expr_not(expr_is(expr_variable(delay), 0)));
    Code behind = {0}, later = {0};
    Expr *ahead = time_left(expr_variable(counter));
    code_set(&behind, waits, 1);
    code_assign(&behind, delay,
                expr_select(expr_binary(EXPR_LESS, expr_variable(delay), ahead), ahead,
                            expr_variable(delay)));
    entries_visit(code, counter, expr_is(route_at(expr_variable(counter)), route), behind);
    Expr *index = timer_add(&later, event->at, event, row, expr_variable(delay));
    code_assign_element(&later, timers_list()->route, index, expr_integer(route));
    code_if(code, expr_variable(waits), later, at_once);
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

void timer_cancel_first(Code *code, Event *event) {
    const Routine *removal = removal_routine();
    Variable *counter = counter_new();
    Code note = {0};
    code_set(code, removal->argument, 0);
    code_assign(&note, removal->argument, expr_variable(counter));
    timers_visit(code, (Events){&event, 1, 1}, counter, note);
    code_call(code, removal->procedure);
}

void timers_cancel(Code *code, Instance *instance, const char *send_id) {
    group_cancel(code, timers_with_id(instance, send_id), send_id);
}

void timers_cancel_all(Code *code, Instance *instance) {
    group_cancel(code, timers_of(instance), instance->name);
}

void time_pass(Code *code, Expr *amount) {
    Queue *queue = timers_list();
    Variable *counter = counter_new();
    Expr *at = expr_within(expr_variable(counter), 0, queue->capacity - 1);
    amount = value_snapshot(code, value_number(amount)).number;
    Stmt *loop = timers_loop(code, counter);
    code_change_by(&loop->body, counter, -1);
    code_assign_element(&loop->body, queue->due, at,
                        expr_binary(EXPR_SUBTRACT, time_left(at), amount));
    code_close(code, loop);
}

static Events timers_sent_by(const Instance *instance) {
    Events sent = {0}, all = timers_list()->events;
    EACH (event, all)
        if (event->sender == instance)
            PUSH(sent, event);
    return sent;
}

bool timers_can_race(void) {
    int senders = 0;
    EACH (instance, charts.instances)
        senders += timers_sent_by(instance).count > 0;
    return senders > 1 && settings_races(pass.settings) > 0;
}

/* Sets `index` to the first timer, or to another chart's first if that is due as well. */
static void tie_break(Code *code, Variable *index) {
    Variable *counter = counter_new();
    Expr *at = expr_variable(counter);
    Exprs options = {0};
    Names labels = {0};
    Variable *chosen = pass_variable("timer", ROLE_SCRATCH, 0, charts.instances.count + 1);
    Stmt *by_chart = stmt_switch(expr_variable(chosen));
    PUSH(options, expr_integer(1));
    PUSH(labels, "(first)");
    EACH (instance, charts.instances) {
        Events sent = timers_sent_by(instance);
        if (!sent.count)
            continue;
        Variable *first = counter_new();
        Code note = {0}, take = {0};
        code_set(code, first, 0);
        code_assign(&note, first, at);
        entries_visit(code, counter, expr_and(expr_is(time_left(at), 0), entry_is_among(at, sent)),
                      note);
        code_assign(&take, index, expr_variable(first));
        race_mark(&take, "timers of two charts are due together");
        stmt_add_case(by_chart, options.count, take);
        PUSH(options, expr_not(expr_is(expr_variable(first), 0)));
        PUSH(labels, instance->name);
    }
    Choice choice = {
        .kind = LURCH_CHOICE_DETAIL, .name = "timer", .text = "timer", .labels = labels};
    Code choose = {0};
    code_choose(&choose, chosen, pass_choice(choice), expr_integer(options.count))->options =
        options.items;
    code_close(&choose, by_chart);
    code_when(code, expr_join(EXPR_OR, options.items + 1, options.count - 1), choose);
}

Expr *timer_fire(Code *code) {
    Expr *index = expr_integer(0);
    time_pass(code, time_left(index));
    if (timers_can_race()) {
        Variable *chosen = counter_new();
        code_set(code, chosen, 0);
        Code tie = {0};
        tie_break(&tie, chosen);
        code_when(code, expr_is(rank_at(index), RANK_CHART), tie);
        index = expr_variable(chosen);
    }
    Expr *arrived = expr_integer(0);
    if (timers_list()->route) {
        Variable *flag = pass_variable("arrived", ROLE_SCRATCH, 0, 1);
        code_assign(code, flag, expr_not(expr_is(route_at(index), 0)));
        arrived = expr_variable(flag);
    }
    queue_take(code, timers_list(), index);
    return arrived;
}

Expr *no_timer_is_due(void) {
    Queue *queue = timers_list();
    if (!queue->length)
        return expr_integer(1);
    Expr *due =
        expr_and(expr_is(time_left(expr_integer(0)), 0), first_timer_ranks_below(RANK_ANSWER));
    return expr_or(queue_is_empty(queue), expr_not(due));
}
