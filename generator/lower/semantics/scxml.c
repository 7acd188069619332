/* The moves of `semantics scxml`. There is one for each input, one for each chart to take an event
 * from its external queue, one to fire the first timer, and the waits. Each of the first three
 * kinds begins a macrostep. */
#include "lower/semantics/moves.h"

#include "analyse/domain.h"
#include "data/host_output.h"
#include "data/pass.h"
#include "lower/events/alarm.h"
#include "lower/events/arrival.h"
#include "lower/events/delivery.h"
#include "lower/events/promise.h"
#include "lower/events/queue.h"
#include "lower/events/race.h"
#include "lower/events/timer.h"
#include "lower/semantics/dispatch.h"
#include "lower/semantics/invoke.h"
#include "lower/semantics/macrostep.h"
#include "lower/structure/configuration.h"
#include "lower/structure/descriptor.h"

/* If the order in which charts start can matter, every order is tried for up to this many
 * charts. */
enum { MOST_ORDERED = 5 };

/* The conditions under which things may overtake each other. */
typedef struct {
    Expr *quiet;     /* every queue is empty, and every chart has started */
    Expr *calm;      /* and no timer is due */
    bool overtaking; /* races are allowed, and there can be something to overtake */
} Traffic;

static Expr *is_starting(const Instance *instance) {
    return instance->phase ? expr_is(expr_variable(instance->phase), PHASE_STARTING)
                           : expr_integer(0);
}

static Expr *can_take(Instance *instance) {
    return expr_or(is_starting(instance), expr_not(queue_is_empty(queue_external(instance))));
}

static bool ends_unstable(Code code) {
    const Stmt *last = code.last;
    return last && last->kind == STMT_ASSIGN && last->variable == chart_unstable()->variable &&
           last->value->low > 0;
}

/* Ends a move or a microstep. */
static void races_end(Code *code, Traffic traffic) {
    TABLE(Procedure *, shared, ONE_PASS);
    Procedure **procedure = ONLY_RECORD(shared);
    if (traffic.overtaking && !*procedure) {
        Code body = {0};
        race_count_clear(&body, expr_and(pass.model->stable, traffic.calm));
        *procedure = model_add_procedure(pass.model, "end races", (Location){0}, body);
    }
    if (!ends_unstable(*code))
        code_call(code, *procedure);
}

/* Marks and counts a race, unless the condition holds. */
static void races_unless(Code *code, Expr *in_turn, const char *what) {
    Code overtake = {0};
    race_overtake(&overtake, what);
    code_when(code, expr_not(in_turn), overtake);
}

static void input_race_check(Code *code, Traffic traffic) {
    TABLE(Procedure *, shared, ONE_PASS);
    Procedure **procedure = ONLY_RECORD(shared);
    /* A trace with `latency` may say `@race` even under `races 0`, but not for an input. */
    bool may_race = traffic.overtaking || (charts.trace && pass.settings->latency);
    if (may_race && !*procedure) {
        Code body = {0};
        races_unless(&body, traffic.calm, "an input overtakes a queued event or a due timer");
        *procedure = model_add_procedure(pass.model, "note any race", (Location){0}, body);
    }
    code_call(code, *procedure);
}

/* Whether the input can have any effect. If not, it would lead from a state to itself, and so its
 * move is disabled. */
static Expr *input_is_noticed(const Input *input) {
    Instance *instance = input->event->recipient;
    TABLE(Expr *, notices_any, ONE_PASS);
    Expr *always =
        MEMOIZED(notices_any, KEY(instance),
                 expr_or(instance_reacts_to_any_event(instance), invocations_forwarding(instance)));
    return expr_or(expr_or(dispatch_may_fire(instance, input->event->name), always),
                   input_matters_to_settings(input));
}

/* In a system, a line of a trace that names no chart goes to every chart that awaits its event. */
static void input_broadcast(Code *code, const Input *input) {
    Event *event = input->event;
    for (int i = event->recipient->number + 1; i < charts.top_count && !input->line->chart; i++) {
        Instance *other = charts.instances.items[i];
        Code deliver = {0};
        if (!chart_awaits(other->chart, event->name))
            continue;
        deliver_to(&deliver, NULL, other, event, payload_contents(event->payload));
        code_when(code, instance_is_alive(other), deliver);
    }
}

static void input_move_add(Input *input, Traffic traffic, Expr *in_time) {
    Event *event = input->event;
    Instance *instance = event->recipient;
    Code body = {0}, take = {0};
    Expr *started = input_is_heard(input);
    input_race_check(&body, traffic);
    const char *payload_end = arrival_lower(&body, input, LURCH_CHOICE_FIELD);
    promise_keep(&body, input);
    if (input->line)
        input_broadcast(&body, input);
    if (string_starts(event->name, "done.invoke."))
        EACH (service, input->services)
            code_set(&take, service->status, INVOCATION_NONE);
    macrostep_take(&take, instance, event);
    code_when(&body, expr_and(instance_is_alive(instance), started), take);
    races_end(&body, traffic);
    Expr *guard = expr_and(input_is_noticed(input), arrival_is_possible(input));
    pass_move(
        (Move){.kind = LURCH_MOVE_INPUT,
               .outside = true,
               .replay_only = input->line != NULL,
               .machine = instance->number,
               .event = event->number,
               .line = input_line(input),
               .payload_end = payload_end,
               .at = event->at,
               .guard = input->line ? expr_integer(0) : expr_and(expr_and(guard, started), in_time),
               .body = body});
}

/* The move by which the chart takes a queued event, or starts after being invoked. */
static void take_move_add(Instance *instance, Traffic traffic) {
    Queue *queue = queue_external(instance);
    Expr *guard = can_take(instance);
    Code start = {0}, take = {0}, body = {0};
    if (instance->phase) {
        code_set(&start, instance->phase, PHASE_RUNNING);
        macrostep_start(&start, instance);
    }
    if (queue->events.count) {
        queue_take(&take, queue, expr_integer(0));
        macrostep_take_any(&take, instance, queue->events);
    }
    code_if(&body, is_starting(instance), start, take);
    races_end(&body, traffic);
    if (!expr_always(guard, 0))
        pass_move((Move){.kind = LURCH_MOVE_TAKE,
                         .machine = instance->number,
                         .event = NONE,
                         .line = string_format("@take %s", instance->name),
                         .at = instance->chart->at,
                         .guard = guard,
                         .body = body});
}

/* A timer's event is handled at once, without passing through the queue. That is empty, or else the
 * timer overtakes what is in it. */
static void timer_deliver(Code *code, Instance *instance, Events timed) {
    Events own = {0};
    Exprs tests = {0};
    EACH (event, timed)
        if (event->recipient == instance) {
            PUSH(own, event);
            PUSH(tests, expr_is(expr_variable(event_variable()), event->number));
        }
    if (!own.count)
        return;
    Code take = {0};
    macrostep_take_any(&take, instance, own);
    Expr *is_own = own.count == timed.count ? expr_integer(1) : expr_any(tests);
    code_when(code, expr_and(is_own, instance_is_alive(instance)), take);
}

/* Under `latency`, a timer for another chart only sends its event on its way. */
static void timer_dispatch(Code *code, Expr *arrived, Events timed) {
    Stmt *by_event =
        stmt_switch(expr_select(arrived, expr_integer(0), expr_variable(event_variable())));
    EACH (event, timed)
        if (pass.settings->latency && event->sender != event->recipient) {
            Code send = {0}, alive = {0};
            deliver_to(&send, event->sender, event->recipient, event,
                       payload_contents(event->payload));
            code_when(&alive, instance_is_alive(event->recipient), send);
            stmt_add_case(by_event, event->number, alive);
        }
    EACH (instance, charts.instances)
        timer_deliver(by_event->cases ? &by_event->otherwise : code, instance, timed);
    if (by_event->cases)
        code_close(code, by_event);
}

/* A timer does not carry a payload that its chart never reads, so that is unknown here. */
static void timer_output(Code *code, Events timed) {
    EACH (event, timed)
        if (event->for_listeners && pass.settings->comparison) {
            Code tell = {0};
            OutputPart parts[] = {{"", .value = value_string(event->name)},
                                  {"data", .value = value_unknown()}};
            host_output_tell(&tell, event->at, "delivers",
                             (OutputParts){parts, event->payload ? 2 : 1, 2});
            code_when(code, expr_is(expr_variable(event_variable()), event->number), tell);
        }
}

static void timer_move_add(Traffic traffic) {
    Queue *timers = queue_of_timers();
    Code body = {0};
    if (!timers->events.count)
        return;
    Expr *in_turn = traffic.quiet;
    if (timers_can_race()) {
        Expr *overtakes = expr_and(race_is_allowed(), expr_not(no_timer_is_due()));
        EACH (instance, charts.instances)
            overtakes = expr_and(overtakes, expr_not(is_starting(instance)));
        races_unless(&body, traffic.quiet, "a due timer overtakes a queued event");
        in_turn = expr_or(in_turn, overtakes);
    }
    Expr *arrived = timer_fire(&body);
    alarms_expire(&body);
    timer_output(&body, timers->events);
    timer_dispatch(&body, arrived, timers->events);
    races_end(&body, traffic);
    timer_move_push(in_turn, body);
}

static bool has_several_senders(const Queue *queue) {
    const Instance *first = NULL;
    EACH (event, queue->events) {
        if (first && event->sender && event->sender != first)
            return true;
        first = first ? first : event->sender;
    }
    return false;
}

/* Whether its first macrostep can be more than entering states and setting data. */
static bool starts_actively(const Instance *instance) {
    const Transition *initial = instance->chart->root->initial;
    Deliveries deliveries = deliveries_all();
    EACH (delivery, deliveries) {
        const Context *context = &delivery.context;
        if (context->instance == instance && !context->transition &&
            context->kind != CONTEXT_EXIT &&
            (!context->state->parent || transition_may_enter(initial, context->state)))
            return true;
    }
    EACH (state, instance->chart->states) {
        bool moves_on = state->kind == STATE_FINAL;
        EACH (transition, state->transitions)
            moves_on |= !transition->events.count;
        if (moves_on && transition_may_enter(initial, state))
            return true;
    }
    return false;
}

/* Whether to try every order of starting. It can matter to a requirement that names happenings. To
 * the charts it can only if several are active at their start, and some queue gets events from more
 * than one. */
static bool start_order_shows(void) {
    int active = 0;
    bool shows = has_several_senders(queue_of_timers());
    for (int i = 0; i < charts.top_count; i++) {
        active += starts_actively(charts.instances.items[i]);
        shows |= has_several_senders(queue_external(charts.instances.items[i]));
    }
    shows &= active >= 2;
    EACH (claim, pass.settings->claims)
        shows |= claim.happenings.count > 0;
    if (shows && charts.top_count > MOST_ORDERED)
        pass_assume("the charts start in the order that they were named");
    return shows && charts.top_count <= MOST_ORDERED;
}

static Expr *next_to_start(Code *code, Expr **waiting, Expr *left) {
    int count = charts.top_count;
    if (!start_order_shows())
        return expr_binary(EXPR_SUBTRACT, expr_integer(count), left);
    Names labels = {0};
    for (int i = 0; i < count; i++)
        PUSH(labels, charts.instances.items[i]->name);
    Variable *next = pass_variable("next", ROLE_SCRATCH, 0, count);
    Choice choice = {
        .kind = LURCH_CHOICE_DETAIL, .name = "start", .text = "start", .labels = labels};
    code_choose(code, next, pass_choice(choice), expr_integer(count))->options = waiting;
    return expr_variable(next);
}

/* The charts of a system all start within the first step, one after another. */
static void system_start(Code *when_stable) {
    int count = charts.top_count;
    Variable *left = pass_variable("charts to start", ROLE_STEP, 0, count);
    Expr **waiting = NEW_ARRAY(Expr *, count);
    for (int i = 0; i < count; i++)
        waiting[i] = expr_not(instance_has_started(charts.instances.items[i]));
    Stmt *by_chart = stmt_switch(next_to_start(when_stable, waiting, expr_variable(left)));
    for (int i = 0; i < count; i++) {
        Code start = {0};
        macrostep_start(&start, charts.instances.items[i]);
        stmt_add_case(by_chart, i, start);
    }
    code_close(when_stable, by_chart);
    code_change_by(when_stable, left, -1);
    code_set(&pass.model->start, left, count);
    pass.model->stable = expr_and(pass.model->stable, expr_is(expr_variable(left), 0));
}

static void microsteps_lower(void) {
    Model *model = pass.model;
    Stmt *by_chart = stmt_switch(chart_unstable());
    model->stable = expr_is(chart_unstable(), 0);
    if (charts.top_count == 1)
        macrostep_start(&model->start, charts.instances.items[0]);
    else
        system_start(&by_chart->otherwise);
    EACH (instance, charts.instances) {
        Code microstep = {0};
        macrostep_continue(&microstep, instance);
        if (microstep.first)
            stmt_add_case(by_chart, instance->number + 1, microstep);
    }
    code_close(&model->microstep, by_chart);
}

static Traffic traffic_find(bool has_inputs) {
    Traffic traffic = {.quiet = expr_integer(1)};
    EACH (instance, charts.instances)
        traffic.quiet = expr_and(traffic.quiet, expr_not(can_take(instance)));
    traffic.calm = expr_and(traffic.quiet, no_timer_is_due());
    traffic.overtaking = settings_races(pass.settings) && !expr_always(traffic.calm, 1) &&
                         (has_inputs || timers_can_race());
    return traffic;
}

static void traffic_describe(Traffic traffic, bool any_input) {
    int races = settings_races(pass.settings);
    if (any_input && traffic.overtaking)
        pass_assume(string_format("up to %d input%s in a row can overtake queued events and due "
                                  "timers (`races N` sets this)",
                                  races, races == 1 ? "" : "s"));
    else if (any_input && !expr_always(traffic.calm, 1))
        pass_assume("inputs arrive only while all queues are empty");
    if (charts.instances.count > 1 && queue_of_timers()->events.count && !pass.settings->latency)
        pass_assume("an event from one chart to another takes no time (`latency MS` sets this)");
}

void scxml_lower(void) {
    Model *model = pass.model;
    Inputs inputs = inputs_all();
    bool any_input = false;
    microsteps_lower();
    Traffic traffic = traffic_find(inputs.count > 0);
    if (model->microstep.first)
        races_end(&model->microstep, traffic);
    model->allows_races = settings_races(pass.settings) || pass.settings->latency;
    /* With no queue, whether inputs are admitted seldom changes, so it is cheapest in each guard.
     */
    Expr *admits = traffic.overtaking ? race_is_allowed() : traffic.calm;
    bool has_queues = !expr_always(traffic.quiet, 1);
    model->admits = has_queues ? admits : expr_integer(1);
    EACH (input, inputs) {
        input_move_add(input, traffic, has_queues ? expr_integer(1) : admits);
        any_input |= !input->line;
    }
    model->finished = expr_integer(1);
    EACH (instance, charts.instances) {
        PUSH(model->machines, (Machine){instance->name});
        take_move_add(instance, traffic);
        if (!instance->invoked_by)
            model->finished = expr_and(model->finished, expr_not(instance_is_alive(instance)));
    }
    timer_move_add(traffic);
    waits_lower(traffic.quiet, any_input);
    /* An alarm that is due can hold the inputs back for an instant. That must not count as a stop.
     */
    if (!expr_always(alarms_pending(), 0))
        model->timer_runs = expr_or(model->timer_runs, expr_and(traffic.quiet, expr_not(admits)));
    promises_end(admits);
    traffic_describe(traffic, any_input);
}
