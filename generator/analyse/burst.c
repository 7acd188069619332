#include "analyse/burst.h"

enum { USUAL_LAPS = 16, MOST_EVENTS = 4096 };

static int capped(int count) {
    return count < MOST_EVENTS ? count : MOST_EVENTS;
}

static int larger(int a, int b) {
    return a > b ? a : b;
}

static Burst burst_add(Burst a, Burst b, int times) {
    return (Burst){capped(a.raised + b.raised * times), capped(a.sent + b.sent * times),
                   capped(a.armed + b.armed * times)};
}

static Burst burst_either(Burst a, Burst b) {
    return (Burst){larger(a.raised, b.raised), larger(a.sent, b.sent), larger(a.armed, b.armed)};
}

static Burst send_burst(const Send *send) {
    const Node *target = send->target, *delay = send->delay;
    bool internal = target && string_equal(target->constant.string, "#_internal");
    return (Burst){.raised = internal || (target && target->kind != NODE_CONSTANT),
                   .sent = !internal && (!delay || delay->kind != NODE_CONSTANT),
                   .armed = delay != NULL};
}

static int laps_of(const Chart *chart, const Node *array) {
    if (array->kind == NODE_NAME)
        EACH (data, chart->root->data)
            if (string_equal(data.name, array->name) && data.value &&
                data.value->kind == NODE_ARRAY)
                return capped(larger(data.value->items.count, USUAL_LAPS));
    return array->kind == NODE_ARRAY ? capped(array->items.count) : USUAL_LAPS;
}

static Burst block_burst(const Chart *chart, Block block) {
    Burst total = {0};
    EACH (action, block) {
        Burst branches = {.raised = action->kind == ACTION_RAISE};
        EACH (branch, action->branches)
            branches = burst_either(branches, block_burst(chart, branch.body));
        total = burst_add(total, branches, 1);
        if (action->kind == ACTION_SEND)
            total = burst_add(total, send_burst(&action->send), 1);
        if (action->kind == ACTION_FOREACH)
            total =
                burst_add(total, block_burst(chart, action->body), laps_of(chart, action->value));
    }
    return total;
}

/* Any block may end in one error. */
static Burst blocks_burst(const Chart *chart, const Block *blocks, int count) {
    Burst total = {0};
    for (int i = 0; i < count; i++) {
        total = burst_add(total, block_burst(chart, blocks[i]), 1);
        total.raised += blocks[i].count > 0;
    }
    return total;
}

typedef enum { PART_EXIT, PART_TRANSITION, PART_ENTRY } Part;

static Burst own_burst(const Chart *chart, const State *state, Part part) {
    Burst own = {0};
    if (part == PART_EXIT)
        return blocks_burst(chart, state->on_exit.items, state->on_exit.count);
    if (part == PART_TRANSITION) {
        EACH (transition, state->transitions)
            own = burst_either(own, blocks_burst(chart, &transition->body, 1));
        return own;
    }
    own = blocks_burst(chart, state->on_entry.items, state->on_entry.count);
    own.raised += state->invokes.count + (state->kind == STATE_FINAL ? 2 : 0);
    own.sent += state->invokes.count;
    EACH (history, state->histories)
        own = burst_add(own, blocks_burst(chart, &history->initial->body, 1), 1);
    return state->initial ? burst_add(own, blocks_burst(chart, &state->initial->body, 1), 1) : own;
}

static Burst state_burst(const Chart *chart, const State *state, Part part) {
    Burst below = {0};
    EACH (child, state->children) {
        Burst its = state_burst(chart, child, part);
        below = state->kind == STATE_PARALLEL ? burst_add(below, its, 1) : burst_either(below, its);
    }
    return burst_add(below, own_burst(chart, state, part), 1);
}

Burst burst_estimate(const Chart *chart) {
    Burst total = block_burst(chart, chart->script);
    for (Part part = PART_EXIT; part <= PART_ENTRY; part++)
        total = burst_add(total, state_burst(chart, chart->root, part), 1);
    return total;
}
