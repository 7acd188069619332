#include "lower/events/queue.h"

#include "analyse/burst.h"
#include "data/pass.h"

enum { USUAL_CAPACITY = 16 };

/* The room in a queue to which one microstep can add `burst` events. */
static int queue_capacity(int burst) {
    if (pass.settings->queue)
        return pass.settings->queue;
    return burst > USUAL_CAPACITY ? burst : USUAL_CAPACITY;
}

static Burst burst_of(const Chart *chart) {
    TABLE(Burst, bursts, UNTIL_RESTART);
    return MEMOIZED(bursts, KEY(chart), burst_estimate(chart));
}

/* Gives the queue its variables for this pass, and brings their sizes up to date with what has been
 * learned. */
static Queue *queue_fit(Queue *queue, int capacity) {
    if (capacity != queue->capacity) {
        pass.learned |= queue->events.count > 0;
        queue->capacity = capacity;
    }
    if (queue->pass != pass.number) {
        queue->pass = pass.number;
        queue->length = queue->entries = queue->due = queue->route = NULL;
    }
    if (!queue->events.count)
        return queue;
    if (!queue->length) {
        queue->length = pass_variable(string_format("%s length", queue->name), queue->role, 0, 0);
        queue->entries = pass_variable(queue->name, queue->role, 0, 0);
        queue->entries->holds_events = true;
    }
    queue->length->high = queue->entries->length = capacity;
    queue->entries->high = events_all().count;
    EACH (column, queue->columns)
        column->length = capacity;
    return queue;
}

static Queue *queue_find(const Instance *instance, const char *name, Role role) {
    TABLE(Queue, queues, UNTIL_RESTART);
    Queue *queue = RECORD(queues, TEXT_KEY(name, instance));
    if (queue->pass != pass.number)
        queue->name = instance ? instance_qualify(instance, name) : name;
    queue->role = role;
    return queue;
}

Queue *queue_internal(Instance *instance) {
    return queue_fit(queue_find(instance, "internal queue", ROLE_STEP),
                     queue_capacity(burst_of(instance->chart).raised));
}

Queue *queue_external(Instance *instance) {
    Queue *queue = queue_find(instance, "queue", ROLE_HIDDEN);
    int burst = 0;
    if (queue->pass == pass.number)
        return queue_fit(queue, queue->capacity);
    EACH (sender, charts.instances)
        burst += burst_of(sender->chart).sent;
    return queue_fit(queue, queue_capacity(burst));
}

/* All charts share one list, which keeps their timers in one order. */
Queue *queue_of_timers(void) {
    Queue *queue = queue_find(NULL, "timers", ROLE_HIDDEN);
    int capacity = 0;
    if (queue->pass == pass.number)
        return queue_fit(queue, queue->capacity);
    EACH (instance, charts.instances)
        if (burst_of(instance->chart).armed || pass.settings->latency)
            capacity += queue_capacity(burst_of(instance->chart).armed);
    EACH (claim, pass.settings->claims)
        capacity += claim.limit.text != NULL;
    EACH (reply, pass.settings->replies)
        capacity += reply.limit.text ? settings_most_owed(pass.settings) : 0;
    return queue_fit(queue, capacity ? capacity : USUAL_CAPACITY);
}

Expr *queue_length(Queue *queue) {
    return queue->length ? expr_variable(queue->length) : expr_integer(0);
}

Expr *queue_is_empty(Queue *queue) {
    return expr_is(queue_length(queue), 0);
}

static Expr *in_bounds(const Queue *queue, Expr *index) {
    return expr_within(index, 0, queue->capacity - 1);
}

Expr *queue_entry(Queue *queue, Expr *index) {
    return expr_element(queue->entries, in_bounds(queue, index));
}

Expr *queue_holds(Queue *queue, const Event *event) {
    Exprs tests = {0};
    EACH (admitted, queue->events)
        for (int i = 0; admitted == event && i < queue->capacity; i++)
            PUSH(tests, expr_is(queue_entry(queue, expr_integer(i)), event->number));
    return expr_any(tests);
}

void queue_admit(Queue *queue, Event *event) {
    events_learn(&queue->events, event);
    queue_fit(queue, queue->capacity);
}

static Slot *column_find(Queue *queue, int place) {
    while (queue->columns.count <= place) {
        Slot *column = slot_new((Slot){.key = string_format("%s data", queue->name),
                                       .role = queue->role,
                                       .length = queue->capacity});
        PUSH(queue->columns, column);
        pass.learned = true;
    }
    return queue->columns.items[place];
}

void queue_write(Code *code, Queue *queue, Expr *index, Event *event, Values row) {
    index = in_bounds(queue, index);
    code_assign_element(code, queue->entries, index, expr_integer(event->number));
    EACH (value, row)
        if (payload_carries(event->payload->slots.items[value_at]))
            slot_store(code, column_find(queue, value_at), index, value);
}

void queue_append(Code *code, Queue *queue, Event *event, Values row, int overflow) {
    queue_admit(queue, event);
    Expr *length = queue_length(queue);
    code_fault_when(code, expr_is(length, queue->capacity), overflow);
    queue_write(code, queue, length, event, row);
    code_assign(code, queue->length, expr_plus(length, 1));
}

void queue_move(Code *code, Queue *queue, Expr *to, Expr *from) {
    to = in_bounds(queue, to);
    from = in_bounds(queue, from);
    Variable *arrays[] = {queue->entries, queue->due, queue->route};
    for (int i = 0; i < COUNT_OF(arrays) && arrays[i]; i++)
        code_assign_element(code, arrays[i], to, expr_element(arrays[i], from));
    EACH (column, queue->columns)
        slot_move(code, column, to, from);
}

void queue_clear(Code *code, Queue *queue, Expr *index) {
    Variable *arrays[] = {queue->entries, queue->due, queue->route};
    if (!queue->length)
        return;
    index = index ? in_bounds(queue, index) : NULL;
    for (int i = 0; i < COUNT_OF(arrays) && arrays[i]; i++)
        if (index)
            code_assign_element(code, arrays[i], index, expr_integer(0));
        else
            code_reset(code, arrays[i]);
    EACH (column, queue->columns)
        slot_reset(code, column, index);
    if (!index)
        code_reset(code, queue->length);
}

void queue_remove(Code *code, Queue *queue, Expr *index) {
    Variable *counter = pass_variable("i", ROLE_SCRATCH, 0, queue->capacity);
    Expr *at = expr_variable(counter), *length = queue_length(queue);
    Stmt *loop = stmt_open(STMT_LOOP);
    code_assign(code, queue->length, expr_plus(length, -1));
    code_assign(code, counter, index);
    code_leave_when(&loop->body, expr_binary(EXPR_LESS_EQUAL, length, at), loop);
    queue_move(&loop->body, queue, at, expr_plus(at, 1));
    code_assign(&loop->body, counter, expr_plus(at, 1));
    code_close(code, loop);
    queue_clear(code, queue, length);
}

static Code payload_unpack(Queue *queue, const PayloadSlots *payload, Expr *index) {
    Code code = {0};
    EACH (slot, payload->slots) {
        if (!payload_carries(slot))
            continue;
        Value carried = slot_load(column_find(queue, slot_at), in_bounds(queue, index));
        slot_store(&code, slot, NULL,
                   carried.type.unknown ? carried
                                        : value_make(carried.tag, carried.number, slot->type));
    }
    return code;
}

void queue_take(Code *code, Queue *queue, Expr *index) {
    Variable *current = event_variable();
    Stmt *by_event = stmt_switch(expr_variable(current));
    code_assign(code, current, queue_entry(queue, index));
    EACH (event, queue->events)
        if (event->payload)
            stmt_add_case(by_event, event->number, payload_unpack(queue, event->payload, index));
    code_close(code, by_event);
    queue_remove(code, queue, index);
}
