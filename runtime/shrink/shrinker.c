#include "shrink/shrinker.h"

#include "support/clock.h"

enum {
    CHECKPOINTS = 64, /* about so many along a path */
    FAILURES = 1 << 13,
    PICKS_AN_EFFORT = 16 /* that are copied and compared in the time of one step */
};

void lurch_shrinker_init(Shrinker *shrinker, Trial *trial, Finding *finding, uint64_t effort) {
    *shrinker =
        (Shrinker){trial, finding, trial->runner.model, .failures = NEW(uint64_t, FAILURES)};
    shrinker->limit = lurch_shrinker_effort(shrinker) + effort;
    trial->omits = lurch_tests_needless(shrinker->model, finding->cause);
}

static void checkpoints_drop_after(Shrinker *shrinker, int place) {
    const Checkpoint *items = shrinker->checkpoints.items;
    while (shrinker->checkpoints.count > 0 && items[shrinker->checkpoints.count - 1].next > place)
        lurch_release(items[--shrinker->checkpoints.count].state);
}

void lurch_shrinker_release(Shrinker *shrinker) {
    shrinker->trial->omits = 0;
    shrinker->trial->stand_in = false;
    checkpoints_drop_after(shrinker, -1);
    lurch_release(shrinker->checkpoints.items);
    lurch_release(shrinker->attempt.items);
    lurch_release(shrinker->failures);
}

uint64_t lurch_shrinker_effort(const Shrinker *shrinker) {
    const Trial *trial = shrinker->trial;
    return lurch_effort(&trial->runner) + lurch_effort(&trial->ahead.runner) + shrinker->overhead;
}

bool lurch_shrinker_has_effort(const Shrinker *shrinker) {
    return lurch_shrinker_effort(shrinker) < shrinker->limit && !lurch_interrupted();
}

/* How many picks the two paths share at their start, in whole steps. */
static int shared_start(Path a, Path b) {
    int same = 0;
    while (same < a.count && same < b.count && a.items[same].choice == b.items[same].choice &&
           a.items[same].value == b.items[same].value)
        same++;
    while (same > 0 && ((same < a.count && a.items[same].choice >= 0) ||
                        (same < b.count && b.items[same].choice >= 0)))
        same--;
    return same;
}

static void checkpoint_add_if_due(Shrinker *shrinker, int next) {
    const Runner *runner = &shrinker->trial->runner;
    int count = shrinker->checkpoints.count, length = shrinker->finding->path.count;
    int last = count ? shrinker->checkpoints.items[count - 1].next : -length;
    if (next - last <= length / CHECKPOINTS || next >= length || !runner->ok ||
        runner->made.count != next)
        return;
    LurchState *state = NEW_STATE(shrinker->model);
    memcpy(state, runner->state, shrinker->model->layout.size);
    PUSH(shrinker->checkpoints, (Checkpoint){next, runner->guessed, state});
}

static int checkpoint_resume(Shrinker *shrinker, const Checkpoint *checkpoint) {
    Trial *trial = shrinker->trial;
    Runner *runner = &trial->runner;
    memcpy(runner->state, checkpoint->state, shrinker->model->layout.size);
    runner->guessed = checkpoint->guessed;
    runner->ok = trial->sound = true;
    runner->made.count = trial->shown.count = 0;
    lurch_path_append(&runner->made, shrinker->attempt, 0, checkpoint->next);
    return checkpoint->next;
}

/* Brings the trial through the attempt's first `shared` picks, or some of them, and returns where
 * it stands. A checkpoint holds nothing of an obligation, so a trial for one starts afresh. */
static int run_shared(Shrinker *shrinker, int shared) {
    Trial *trial = shrinker->trial;
    if (!(trial->omits & TEST_OBLIGATIONS))
        return lurch_trial_begin(trial, shrinker->attempt);
    const Checkpoint *latest = NULL;
    EACH (checkpoint, shrinker->checkpoints)
        latest = checkpoint->next <= shared ? checkpoint : latest;
    int next =
        latest ? checkpoint_resume(shrinker, latest) : lurch_trial_begin(trial, shrinker->attempt);
    while (next < shared && trial->runner.ok) {
        checkpoint_add_if_due(shrinker, next);
        next = lurch_trial_advance(trial, shrinker->attempt, next);
    }
    return next;
}

static uint64_t path_hash(Path path) {
    uint64_t hash = 1;
    EACH (pick, path)
        hash = lurch_mix(hash + ((uint64_t)pick->choice << 40) + (uint64_t)pick->value);
    return hash;
}

static uint64_t *failure_slot(const Shrinker *shrinker, uint64_t hash) {
    return &shrinker->failures[hash % FAILURES];
}

static bool attempt_is_better(Shrinker *shrinker) {
    Finding *finding = shrinker->finding;
    Trial *trial = shrinker->trial;
    Cause cause = finding->cause;
    int next = run_shared(shrinker, shared_start(shrinker->attempt, finding->path));
    if (!lurch_trial_finish(trial, shrinker->attempt, next, &cause, TRIAL_EFFORT))
        return false;
    Path made = trial->runner.made;
    uint64_t cost = lurch_finding_cost(shrinker->model, cause, made);
    if (cost >= finding->cost)
        return false;
    int shared = shared_start(made, finding->path);
    checkpoints_drop_after(shrinker, shared - 1);
    finding->cause = cause;
    finding->cost = cost;
    finding->path.count = shared;
    lurch_path_append(&finding->path, made, shared, made.count);
    return true;
}

/* An attempt may run differently with stand-ins, but only if it meets a move that is disabled. */
bool lurch_shrinker_try(Shrinker *shrinker) {
    Trial *trial = shrinker->trial;
    uint64_t either_way = path_hash(shrinker->attempt), this_way = either_way + 1 + trial->stand_in;
    shrinker->overhead += 1 + shrinker->attempt.count / PICKS_AN_EFFORT;
    if (*failure_slot(shrinker, either_way) == either_way ||
        *failure_slot(shrinker, this_way) == this_way)
        return false;
    trial->met_disabled = false;
    if (attempt_is_better(shrinker))
        return true;
    uint64_t hash = trial->met_disabled ? this_way : either_way;
    *failure_slot(shrinker, hash) = hash;
    return false;
}
