#include "findings/recovery.h"

#include "findings/cause.h"

bool lurch_cannot_recover(Lookahead *ahead, const LurchState *state, int claim, uint64_t effort) {
    Runner *runner = &ahead->runner;
    const LurchModel *model = runner->model;
    uint64_t limit = lurch_effort(runner) + effort;
    StateSet seen = {.model = model};
    bool lost = !model->holds(state, model->may_rest) && !model->holds(state, claim);
    runner->capped = false;
    if (lost)
        lurch_set_add(&seen, state);
    for (int next = 0; lost && next < seen.count; next++) {
        model->restore(memcpy(ahead->from, SET_MEMBER(&seen, next), model->layout.step), true);
        for (int move = -1; lost && (move = lurch_next_move(model, ahead->from, move)) >= 0;)
            for (runner->outcomes = 0; lost && lurch_next_outcome(runner, ahead->from, move);) {
                lost = lurch_step_was_sound(runner) && !model->holds(runner->state, claim) &&
                       lurch_effort(runner) <= limit;
                if (lost)
                    lurch_set_add(&seen, runner->state);
            }
    }
    runner->outcomes = 0;
    lurch_set_release(&seen);
    return lost && !runner->capped;
}
