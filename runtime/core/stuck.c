#include "core/stuck.h"

enum { IDLE, ALWAYS_SENT, SOMETIMES_SENT };
enum { PATIENCE = 64 }; /* steps in which no machine feeds itself */
enum { EFFORT_A_MOVE = 4 };

void lurch_stuck_init(Stuck *stuck, const LurchModel *model) {
    *stuck = (Stuck){.from = lurch_allocate(model->layout.size), .seen.model = model};
    stuck->senders = NEW(uint8_t, model->machines.count);
    lurch_runner_init(&stuck->runner, model);
}

bool lurch_may_rest(const LurchModel *model, const LurchState *state) {
    for (int claim = 0; claim < model->claims.count; claim++)
        if (model->claims.items[claim].kind == LURCH_CLAIM_END && model->holds(state, claim, false))
            return true;
    return model->finished(state);
}

/* Whether every step from `state` changes nothing that shows. It stores where they lead. */
static bool only_idles(Stuck *stuck, const LurchState *state, uint64_t limit, bool *guessed) {
    Runner *runner = &stuck->runner;
    const LurchModel *model = runner->model;
    for (int move = -1; (move = lurch_next_move(model, state, move)) >= 0;)
        for (runner->tape.fanned = 0; lurch_runner_fan(runner, state, move);) {
            if (!runner->ok || runner->run.acted || lurch_runner_effort(runner) > limit ||
                !lurch_same(state, runner->state, model->layout.visible, model->layout.step))
                return false;
            *guessed |= runner->guessed;
            lurch_store_add(&stuck->seen, runner->state);
        }
    return !runner->capped && !model->finished(state);
}

bool lurch_deadlocked(Stuck *stuck, const LurchState *state, uint64_t effort) {
    Runner *runner = &stuck->runner;
    if (lurch_may_rest(runner->model, state))
        return false;
    effort = MAX(effort, EFFORT_A_MOVE * (uint64_t)runner->model->moves.count);
    uint64_t limit = lurch_runner_effort(runner) + effort, fired = runner->run.transitions;
    runner->capped = false;
    bool guessed = false, dead = only_idles(stuck, state, limit, &guessed);
    for (int next = 0; dead && next < stuck->seen.count; next++) {
        lurch_store_load(&stuck->seen, next, stuck->from);
        dead = only_idles(stuck, stuck->from, limit, &guessed);
    }
    lurch_store_release(&stuck->seen);
    stuck->fires = runner->run.transitions > fired;
    runner->guessed = guessed;
    return dead;
}

int lurch_drain_move(const Runner *runner, int last) {
    const LurchModel *model = runner->model;
    int first = -1, timer = model->index->timer;
    EACH (take, model->index->takes)
        if (lurch_enabled(model, runner->state, *take)) {
            if (*take > last && last != timer)
                return *take;
            first = first < 0 ? *take : first;
        }
    bool due = first < 0 && lurch_enabled(model, runner->state, timer) &&
               model->deadline(runner->state) == 0;
    return due ? timer : first;
}

/* A machine feeds itself if it sent to itself in each of its steps, or if no other moved. */
static bool feeds_itself(const Stuck *stuck) {
    int movers = 0;
    for (int machine = 0; machine < stuck->runner.model->machines.count; machine++) {
        if (stuck->senders[machine] == ALWAYS_SENT)
            return true;
        movers += stuck->senders[machine] != IDLE;
    }
    return movers == 1;
}

/* Brent's method again, as in lurch_settle. */
int lurch_sends_for_ever(Stuck *stuck, const LurchState *state) {
    Runner *runner = &stuck->runner;
    const LurchModel *model = runner->model;
    uint64_t limit = lurch_runner_effort(runner) + DRAIN_EFFORT;
    memcpy(runner->state, state, model->layout.size);
    lurch_runner_script(runner, (Path){0}, 0);
    runner->guessed = false;
    runner->run.log = &runner->log;
    int fault = -1, kept_move = -1;
    for (int count = 1, move = -1; (move = lurch_drain_move(runner, move)) >= 0; count++) {
        bool keep = (count & (count - 1)) == 0;
        if ((count > 1 && move == kept_move &&
             lurch_identical(model, runner->state, stuck->from)) ||
            (keep && lurch_runner_effort(runner) > limit)) {
            fault = feeds_itself(stuck) ? lurch_runner_livelock(runner, 0) : -1;
            break;
        }
        if (keep && count > PATIENCE && !feeds_itself(stuck))
            break;
        if (keep) {
            memcpy(stuck->from, runner->state, model->layout.size);
            memset(stuck->senders, IDLE, model->machines.count);
            kept_move = move;
            runner->log.notes.count = runner->tape.made.count = 0;
        }
        if (!lurch_runner_step(runner, move))
            break;
        int machine = model->moves.items[move].machine;
        if (machine >= 0 && stuck->senders[machine] != SOMETIMES_SENT)
            stuck->senders[machine] = runner->run.self_sent ? ALWAYS_SENT : SOMETIMES_SENT;
    }
    runner->run.log = NULL;
    return fault;
}

bool lurch_stuck_test(Stuck *stuck, const LurchState *state, uint64_t effort, Cause *cause) {
    const LurchModel *model = stuck->runner.model;
    int fault = model->index->takes.count ? lurch_sends_for_ever(stuck, state) : -1;
    if (fault >= 0)
        *cause = lurch_cause_of_fault(model, fault, NULL);
    else if (lurch_deadlocked(stuck, state, effort))
        *cause = lurch_cause_of_deadlock(model, state, &stuck->active);
    else
        return false;
    cause->guessed = stuck->runner.guessed;
    return true;
}
