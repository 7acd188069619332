/* A microstep exits states, runs transitions and enters states. For each of these phases, the
 * estimate counts the <raise> and <send> actions up the tree of states. Counts are added where the
 * parts can all run, as in the regions of a <parallel>, and the largest is taken where only one
 * can, as among the children of a compound state or the branches of an <if>. */
#include "analyse/burst.h"

enum { USUAL_ITERATIONS = 16, MOST_EVENTS = 4096 };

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

static Burst burst_max(Burst a, Burst b) {
    return (Burst){larger(a.raised, b.raised), larger(a.sent, b.sent), larger(a.armed, b.armed)};
}

static Burst send_burst(const Send *send) {
    const Node *target = send->target, *delay = send->delay;
    bool internal = string_equal(node_string(target), "#_internal");
    return (Burst){.raised = internal || (target && target->kind != NODE_CONSTANT),
                   .sent = !internal && (!delay || delay->kind != NODE_CONSTANT),
                   .armed = delay != NULL};
}

static int iterations_of(const Chart *chart, const Node *array) {
    if (array->kind == NODE_NAME)
        EACH (data, chart->root->data)
            if (string_equal(data.name, array->name) && data.value &&
                data.value->kind == NODE_ARRAY)
                return capped(larger(data.value->items.count, USUAL_ITERATIONS));
    return array->kind == NODE_ARRAY ? capped(array->items.count) : USUAL_ITERATIONS;
}

static Burst block_burst(const Chart *chart, Block block);

static Burst action_burst(const Chart *chart, const Action *action) {
    Burst burst = {0};
    switch (action->kind) {
    case ACTION_RAISE: return (Burst){.raised = 1};
    case ACTION_SEND: return send_burst(&action->send);
    case ACTION_IF:
        EACH (branch, action->branches)
            burst = burst_max(burst, block_burst(chart, branch.body));
        break;
    case ACTION_FOREACH:
        return burst_add(burst, block_burst(chart, action->body),
                         iterations_of(chart, action->value));
    case ACTION_CANCEL:
    case ACTION_ASSIGN:
    case ACTION_LOG:
    case ACTION_SCRIPT:
    case ACTION_CUSTOM: break;
    }
    return burst;
}

static Burst block_burst(const Chart *chart, Block block) {
    Burst total = {0};
    EACH (action, block)
        total = burst_add(total, action_burst(chart, action), 1);
    return total;
}

/* Each block may also raise one error event, which ends it. */
static Burst blocks_burst(const Chart *chart, const Block *blocks, int count) {
    Burst total = {0};
    for (int i = 0; i < count; i++) {
        total = burst_add(total, block_burst(chart, blocks[i]), 1);
        total.raised += blocks[i].count > 0;
    }
    return total;
}

typedef enum { PHASE_EXIT, PHASE_TRANSITION, PHASE_ENTRY } Phase;

static Burst own_burst(const Chart *chart, const State *state, Phase phase) {
    Burst own = {0};
    if (phase == PHASE_EXIT)
        return blocks_burst(chart, state->on_exit.items, state->on_exit.count);
    if (phase == PHASE_TRANSITION) {
        EACH (transition, state->transitions)
            own = burst_max(own, blocks_burst(chart, &transition->body, 1));
        return own;
    }
    own = blocks_burst(chart, state->on_entry.items, state->on_entry.count);
    /* An <invoke> may raise an error, and it sends its done event. A <final> raises the done events
     * of its parent and of a <parallel> above that. */
    own.raised += state->invokes.count + (state->kind == STATE_FINAL ? 2 : 0);
    own.sent += state->invokes.count;
    EACH (history, state->histories)
        own = burst_add(own, blocks_burst(chart, &history->initial->body, 1), 1);
    return state->initial ? burst_add(own, blocks_burst(chart, &state->initial->body, 1), 1) : own;
}

static Burst state_burst(const Chart *chart, const State *state, Phase phase) {
    Burst below = {0};
    EACH (child, state->children) {
        Burst its = state_burst(chart, child, phase);
        below = state->kind == STATE_PARALLEL ? burst_add(below, its, 1) : burst_max(below, its);
    }
    return burst_add(below, own_burst(chart, state, phase), 1);
}

Burst burst_estimate(const Chart *chart) {
    Burst total = block_burst(chart, chart->script);
    for (Phase phase = PHASE_EXIT; phase <= PHASE_ENTRY; phase++)
        total = burst_add(total, state_burst(chart, chart->root, phase), 1);
    return total;
}
