#include "core/cycle.h"

enum { VISITS = 1 << 12 };

static bool is_progress(const LurchModel *model, int claim) {
    return model->claims.items[claim].kind == LURCH_CLAIM_PROGRESS;
}

bool lurch_claim_met(const LurchModel *model, int claim, const LurchState *state) {
    return model->holds(state, claim, !is_progress(model, claim));
}

bool lurch_claim_asked(const LurchModel *model, int claim, const LurchState *state) {
    return is_progress(model, claim) || model->holds(state, claim, false);
}

void lurch_monitor_init(Monitor *monitor, const LurchModel *model) {
    *monitor = (Monitor){.model = model, .firing = model->index->clock + 1};
    monitor->actors = monitor->firing + 1;
    for (int claim = 0; claim < model->claims.count; claim++)
        if (is_progress(model, claim) || model->claims.items[claim].kind == LURCH_CLAIM_LEADS_TO)
            PUSH(monitor->debts, (Debt){.claim = claim});
    monitor->able = NEW(bool, monitor->actors);
    monitor->served = NEW(int64_t, monitor->actors);
    monitor->visits = NEW(Visit, monitor->debts.count ? VISITS : 0);
}

bool lurch_monitor_able(Monitor *monitor, const LurchState *state) {
    const LurchModel *model = monitor->model;
    memset(monitor->able, 0, monitor->actors * sizeof(bool));
    monitor->able[monitor->firing] = true;
    bool any = monitor->able[model->index->clock] =
        model->deadline(state) >= 0 && !model->finished(state);
    for (int move = -1; (move = lurch_next_move(model, state, move)) >= 0;)
        if (!model->moves.items[move].outside)
            any = monitor->able[model->index->actors[move]] = true;
    return any;
}

/* `progress` is about endless runs, so waiting for the world does not break it, nor does an end. */
bool lurch_monitor_stops(Monitor *monitor, int claim, const LurchState *state) {
    const LurchModel *model = monitor->model;
    if (is_progress(model, claim))
        return lurch_next_move(model, state, -1) < 0 && !lurch_may_rest(model, state);
    return !lurch_monitor_able(monitor, state);
}

void lurch_monitor_see(Monitor *monitor, int move, const Runner *runner) {
    const LurchModel *model = monitor->model;
    const LurchState *state = runner->state;
    if (monitor->debts.count == 0)
        return;
    if (move != START)
        monitor->served[model->index->actors[move]] = monitor->now;
    if (move != START && runner->run.transitions != monitor->transitions)
        monitor->served[monitor->firing] = monitor->now;
    monitor->transitions = runner->run.transitions;
    monitor->now++;
    lurch_monitor_able(monitor, state);
    for (int actor = 0; actor < monitor->actors; actor++)
        if (!monitor->able[actor])
            monitor->served[actor] = monitor->now;
    EACH (debt, monitor->debts) {
        if (move == START)
            *debt = (Debt){debt->claim, false, monitor->now - 1};
        if (lurch_claim_met(model, debt->claim, state))
            *debt = (Debt){debt->claim, false, monitor->now};
        else if (!debt->pending)
            debt->pending = lurch_claim_asked(model, debt->claim, state);
    }
}

bool lurch_monitor_starves(const Monitor *monitor, const Debt *debt, int64_t start) {
    bool fair = debt->pending && debt->last_met < start && start < monitor->now;
    for (int actor = 0; fair && actor < monitor->actors; actor++)
        fair = monitor->served[actor] >= start;
    return fair;
}

/* The earliest visit is kept, since a longer lap serves more actors. */
int64_t lurch_monitor_lap(Monitor *monitor, const Debt *debt, const LurchState *state) {
    uint64_t hash = lurch_mix(lurch_mix(state->hash) + debt->claim);
    Visit *visit = &monitor->visits[hash % VISITS];
    if (visit->hash != hash || visit->time <= debt->last_met)
        *visit = (Visit){hash, monitor->now};
    return lurch_monitor_starves(monitor, debt, visit->time) ? visit->time : -1;
}
