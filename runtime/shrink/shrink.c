#include "shrink/shrink.h"

#include "support/clock.h"
#include "support/tiers.h"

enum { ANY_GROUP = INT32_MAX };

typedef struct {
    Trial *trial;
    Finding *finding;
    const LurchModel *model;
    Path attempt;
    uint64_t limit;
} Shrinker;

static uint64_t effort_of(const Trial *trial) {
    return lurch_effort(&trial->runner) + lurch_effort(&trial->ahead.runner);
}

static bool has_effort(const Shrinker *shrinker) {
    return effort_of(shrinker->trial) < shrinker->limit && !lurch_interrupted();
}

/* Keeps the attempt, as it really ran, if it shows the same cause more cheaply. */
static bool try_attempt(Shrinker *shrinker) {
    Finding *finding = shrinker->finding;
    Cause cause = finding->cause;
    shrinker->trial->runner.steps += 1 + shrinker->attempt.count / 8;
    if (!lurch_trial_shows(shrinker->trial, shrinker->attempt, &cause, TRIAL_EFFORT))
        return false;
    Path made = shrinker->trial->runner.made;
    uint64_t cost = lurch_finding_cost(shrinker->model, cause, made);
    if (cost >= finding->cost)
        return false;
    finding->cause = cause;
    finding->cost = cost;
    finding->path.count = 0;
    lurch_path_append(&finding->path, made, 0, made.count);
    return true;
}

/* Leaves out whatever lies between two visits to one state. */
static void drop_loops(Shrinker *shrinker) {
    Runner *runner = &shrinker->trial->runner;
    Path path = shrinker->finding->path;
    StateSet seen = {.model = shrinker->model};
    /* `after` numbers, from 1, the state that comes before each move. `last_visit` gives, for each
     * such number, the last place in the path at which that state is reached. */
    int *after = NEW(int, path.count), *last_visit = NEW(int, path.count + 1);
    int next = 0;
    for (int move = START;; move = (int)path.items[next++].value) {
        next = lurch_trial_script(shrinker->trial, path, next);
        if (!lurch_step(runner, move) || next >= path.count)
            break;
        after[next] = 1 + lurch_set_add(&seen, runner->state);
        last_visit[after[next]] = next;
        if (path.items[next].choice == PICK_LAP)
            break;
    }
    shrinker->attempt.count = 0;
    for (int i = 0; i < path.count; i++) {
        i = after[i] ? last_visit[after[i]] : i;
        PUSH(shrinker->attempt, path.items[i]);
    }
    try_attempt(shrinker);
    lurch_set_release(&seen);
    lurch_release(after);
    lurch_release(last_visit);
}

/* Copies the path without the group's steps from `first` to `end`, and returns how many it had. */
static int leave_out(Shrinker *shrinker, int group, int first, int end) {
    int steps = 0;
    bool dropping = false;
    shrinker->attempt.count = 0;
    EACH (pick, shrinker->finding->path) {
        if (pick->choice < 0) {
            bool counts =
                pick->choice == PICK_MOVE &&
                (group == ANY_GROUP || shrinker->model->index->groups[pick->value] == group);
            dropping = counts && steps >= first && steps < end;
            steps += counts;
        }
        if (!dropping)
            PUSH(shrinker->attempt, *pick);
    }
    return steps;
}

/* Tries without each run of `size` steps, from the end of the path back. */
static void drop_runs(Shrinker *shrinker, int group, int size) {
    int steps = leave_out(shrinker, group, 0, 0);
    if (size >= 2 * steps && size > 1)
        return;
    for (int end = steps; end > 0 && has_effort(shrinker);) {
        leave_out(shrinker, group, end - size, end);
        end -= try_attempt(shrinker) ? size : MAX(size / 2, 1);
    }
}

void lurch_shrink(Trial *trial, Finding *finding, uint64_t effort) {
    Shrinker shrinker = {trial, finding, trial->runner.model, .limit = effort_of(trial) + effort};
    Numbers groups = {0};
    EACH (pick, finding->path)
        if (pick->choice == PICK_MOVE)
            PUSH(groups, shrinker.model->index->groups[pick->value]);
    lurch_numbers_tidy(&groups);
    /* It goes on until a round with stand-ins and a round without have both gained nothing. */
    for (int idle = 0; idle < 2; trial->stand_in = !trial->stand_in) {
        uint64_t cost = finding->cost;
        drop_loops(&shrinker);
        for (int size = finding->path.count; size > 0 && has_effort(&shrinker);
             size = size > 8 ? size * 2 / 3 : size - 1) {
            lurch_tiers_poll();
            drop_runs(&shrinker, ANY_GROUP, size);
            for (int i = 0; groups.count > 1 && i < groups.count && has_effort(&shrinker); i++)
                drop_runs(&shrinker, groups.items[i], size);
        }
        idle = finding->cost < cost ? 0 : idle + 1;
    }
    trial->stand_in = false;
    lurch_release(shrinker.attempt.items);
    lurch_release(groups.items);
}
