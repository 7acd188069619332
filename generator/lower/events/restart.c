/* A parent that starts its child again whenever the child ends keeps its own queue busy, just as if
 * it sent to itself. The runtime reports a livelock when the queues never empty and some chart has
 * MARK_SELF_SEND in each of its steps. So the child gets that mark for what it does at most once in
 * a run, since only a restart can repeat that. A child that answers its parent for ever within one
 * run takes steps without the mark, and is no livelock.
 *
 * A step always has the mark if it ends the child, or if it starts the child and sends to the
 * parent. Where there is no third chart, so has any step that starts the child, or that enters a
 * top-level state which one run cannot enter twice. With a third chart those have none, or else two
 * charts that answer each other for ever would be a livelock just because one of them restarts a
 * watchdog on each lap. */
#include "lower/events/restart.h"

#include "analyse/domain.h"
#include "data/pass.h"
#include "lower/events/event.h"
#include "lower/structure/configuration.h"

static bool is_alone_with_parent(const Instance *instance) {
    return instance->invoked_by && charts.instances.count == 2;
}

/* By State.number, the top-level states that one run may enter twice. A cycle through such a state
 * needs a transition that leads back across it in document order. */
static bool *recurring_find(const Chart *chart) {
    const State *root = chart->root;
    bool *recurs = NEW_ARRAY(bool, chart->states.count);
    EACH (transition, chart->transitions) {
        if (transition_domain(transition) != root)
            continue;
        const State *target = child_toward(root, transition->targets.items[0]);
        int first = state_is_history(target) ? 0 : target->number;
        int last = transition->source == root ? root->last : transition->source->number;
        for (int number = first; number <= last; number++)
            recurs[number] = true;
    }
    return recurs;
}

static bool may_recur(const Chart *chart, const State *state) {
    TABLE(bool *, by_chart, UNTIL_RESTART);
    return MEMOIZED(by_chart, KEY(chart), recurring_find(chart))[state->number];
}

void restart_mark_start(Code *code, const Instance *instance) {
    if (is_alone_with_parent(instance))
        code_mark(code, MARK_SELF_SEND, 0);
}

void restart_mark_entry(Code *code, const Instance *instance, const State *state) {
    if (!instance->invoked_by || state->parent != instance->chart->root)
        return;
    if (state->kind == STATE_FINAL ||
        (is_alone_with_parent(instance) && !may_recur(instance->chart, state)))
        code_mark(code, MARK_SELF_SEND, 0);
}

void restart_mark_answer(Code *code, const Instance *instance) {
    if (!instance->invoked_by || is_alone_with_parent(instance))
        return;
    Code mark = {0};
    code_mark(&mark, MARK_SELF_SEND, 0);
    code_when(code, expr_is(expr_variable(event_variable()), 0), mark);
}
