#include "parallel/ranks.h"

#include "lurch_exchange.h"
#include "parallel/message.h"
#include "support/clock.h"

#include <signal.h>

static LurchRank own;
static uint64_t threads_under[LURCH_MOST_CHILDREN]; /* as each child last reported */

bool lurch_ranks_join(void) {
    own = lurch_exchange_open(lurch_interrupted);
    for (int child = 0; child < own.children; child++)
        threads_under[child] = 1;
    return own.rank == 0;
}

/* An empty message tells a rank that no more orders will come. */
void lurch_ranks_leave(void) {
    if (own.rank)
        lurch_exchange_receive(LURCH_PARENT, NULL, 0);
    for (int child = 0; child < own.children; child++)
        lurch_exchange_send(child, NULL, 0);
    lurch_exchange_close();
}

bool lurch_ranks_wanted(void) {
    return lurch_exchange_peek(LURCH_PARENT) > 0;
}

int lurch_ranks_count(void) {
    return MAX(1, own.ranks);
}

static void message_send(int link, Message *message) {
    lurch_exchange_send(link, message->items, message->count);
    lurch_release(message->items);
}

static Message message_receive(int link) {
    int size = lurch_exchange_peek(link);
    Message message = {NEW(char, (size_t)size), .capacity = size};
    lurch_exchange_receive(link, message.items, size);
    return message;
}

/* Each machine has a clock of its own, so the time now goes along with the deadline. */
static void order_send(int child, Order order) {
    const Findings *known = order.plan.known;
    Message message = {0};
    double now = lurch_now();
    PUT(&message, &order, 1);
    PUT(&message, &now, 1);
    PUT(&message, &known->by_step, 1);
    PUT(&message, &known->runs_away, 1);
    PUT(&message, known->named, known->model->states.count);
    EACH (finding, known->all)
        PUT(&message, &finding->cause, 1);
    message_send(child, &message);
}

Order lurch_ranks_take_order(Findings *known) {
    Message message = message_receive(LURCH_PARENT);
    Order order;
    double sent;
    TAKE(&message, &order, 1);
    TAKE(&message, &sent, 1);
    TAKE(&message, &known->by_step, 1);
    TAKE(&message, &known->runs_away, 1);
    TAKE(&message, known->named, known->model->states.count);
    for (Cause cause; message.count < message.capacity;) {
        TAKE(&message, &cause, 1);
        lurch_findings_add(known, cause, (Path){0}, false);
    }
    lurch_release(message.items);
    order.plan.known = known;
    if (order.plan.deadline > 0)
        order.plan.deadline += lurch_now() - sent;
    return order;
}

static uint64_t with_threads_under(uint64_t threads) {
    for (int child = 0; child < own.children; child++)
        threads += threads_under[child];
    return threads;
}

/* A part is a run of numbers, since the kinds of path take turns by number and differ in cost. */
void lurch_ranks_delegate(Order *order, uint64_t threads) {
    uint64_t all = with_threads_under(threads);
    for (int child = 0; child < own.children; all -= threads_under[child++]) {
        uint64_t under = threads_under[child];
        Order part = *order;
        part.count = order->count / all * under + (order->count % all * under + all / 2) / all;
        order->count -= part.count;
        part.first += order->count;
        order_send(child, part);
    }
}

/* An interruption travels with the results too, so that a part cut short never passes for whole. */
void lurch_ranks_collect(Results *results) {
    for (int child = 0; child < own.children; child++) {
        Message message = message_receive(child);
        bool interrupted;
        TAKE(&message, &interrupted, 1);
        TAKE(&message, &threads_under[child], 1);
        lurch_message_take_results(&message, results);
        lurch_release(message.items);
        if (interrupted)
            raise(SIGTERM);
    }
}

void lurch_ranks_report(Results *results, uint64_t threads) {
    Message message = {0};
    bool interrupted = lurch_interrupted();
    uint64_t all = with_threads_under(threads);
    PUT(&message, &interrupted, 1);
    PUT(&message, &all, 1);
    lurch_message_put_results(&message, results);
    message_send(LURCH_PARENT, &message);
}
