/* The part of the runner that sees a long step to its end, or finds that it has none. */
#include "core/runner.h"

enum { MOST_MICROSTEPS = 100000 };

int lurch_runner_livelock(Runner *runner, int first) {
    runner->lap.count = 0;
    for (int i = first; i < runner->log.notes.count; i++)
        if (runner->log.notes.items[i].note == LURCH_FIRED)
            PUSH(runner->lap, runner->log.notes.items[i].subject);
    lurch_numbers_tidy(&runner->lap);
    return runner->model->faults.count + (runner->lap.count ? 1 + runner->lap.items[0] : 0);
}

/* Whether the step has been in this state before, going by the hashes of its first ones. */
static bool settling_recurs(Runner *runner, const LurchState *state, int count) {
    const LurchLayout *layout = &runner->model->layout;
    uint64_t hash = state->hash, word;
    if (count > QUICK_MICROSTEPS || runner->steady || runner->run.quick_microsteps)
        return false;
    for (size_t at = layout->step; at < layout->scratch; at += sizeof word) {
        word = 0;
        memcpy(&word, (const char *)state + at, MIN(sizeof word, layout->scratch - at));
        hash = lurch_mix(hash + word);
    }
    runner->visited[count - 1] = hash;
    for (int i = 0; i < count - 1; i++)
        if (runner->visited[i] == hash)
            return true;
    return false;
}

/* Brent's method: compare each state with one that is kept, and keep another at each power of 2.
 * A lap that goes round only while the host keeps changing its mind is no livelock. So after one
 * repeat, from which nothing new can follow anyway, the guesses stay as they are. */
bool lurch_settle(LurchRun *run, LurchState *state) {
    Runner *runner = (Runner *)run;
    const LurchModel *model = run->model;
    const LurchLayout *layout = &model->layout;
    struct LurchLog *callers_log = run->log;
    run->log = &runner->log;
    runner->held.count = 0;
    runner->in_settle = true;
    runner->steady = false;
    bool ok = true;
    for (int count = 1, lap_start = 0; ok && !model->stable(state); count++) {
        if ((count & (count - 1)) == 0) {
            memcpy(runner->settling, state, layout->scratch);
            lap_start = runner->log.notes.count = callers_log ? runner->log.notes.count : 0;
        }
        ok = model->microstep(run, state);
        bool repeats = lurch_identical(model, state, runner->settling) &&
                       lurch_same(state, runner->settling, layout->step, layout->scratch);
        if ((repeats || settling_recurs(runner, state, count)) && runner->held.count &&
            !runner->steady) {
            runner->steady = true;
            count = 0;
        } else if (ok && (repeats || count == MOST_MICROSTEPS) && !model->stable(state)) {
            lurch_fault(run, lurch_runner_livelock(runner, lap_start));
            ok = false;
        }
    }
    run->log = callers_log;
    runner->in_settle = false;
    return ok;
}
