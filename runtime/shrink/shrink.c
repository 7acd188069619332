#include "shrink/shrink.h"

#include "shrink/shortcut.h"
#include "support/tiers.h"

enum {
    ANY_GROUP = INT32_MAX,
    LEAST_SHORTCUT = 128 /* a search for one gets at least one part in so many of the effort */
};

/* Leaves out whatever lies between two visits to one state. */
static void drop_loops(Shrinker *shrinker) {
    Trial *trial = shrinker->trial;
    Path path = shrinker->finding->path;
    StateSet seen = {.model = shrinker->model};
    /* `after` numbers, from 1, the state that comes before each move. `last_visit` gives, for each
     * such number, the last place in the path at which that state is reached. */
    int *after = NEW(int, path.count), *last_visit = NEW(int, path.count + 1);
    for (int next = lurch_trial_begin(trial, path); trial->runner.ok && next < path.count;
         next = lurch_trial_advance(trial, path, next)) {
        after[next] = 1 + lurch_set_add(&seen, trial->runner.state);
        last_visit[after[next]] = next;
        if (path.items[next].choice == PICK_LAP)
            break;
    }
    shrinker->attempt.count = 0;
    for (int i = 0; i < path.count; i++) {
        i = after[i] ? last_visit[after[i]] : i;
        PUSH(shrinker->attempt, path.items[i]);
    }
    if (shrinker->attempt.count < path.count)
        lurch_shrinker_try(shrinker);
    lurch_set_release(&seen);
    lurch_release(after);
    lurch_release(last_visit);
}

/* Lists the places in the path of the group's steps. */
static void steps_find(const Shrinker *shrinker, int group, Numbers *steps) {
    Path path = shrinker->finding->path;
    const int *groups = shrinker->model->index->groups;
    steps->count = 0;
    for (int i = 0; i < path.count; i++)
        if (path.items[i].choice == PICK_MOVE &&
            (group == ANY_GROUP || groups[path.items[i].value] == group))
            PUSH(*steps, i);
}

/* Tries the path without those of the steps from `first` up to `end`. */
static bool try_without(Shrinker *shrinker, Numbers steps, int first, int end) {
    Path path = shrinker->finding->path;
    int next = 0;
    shrinker->attempt.count = 0;
    for (int i = MAX(first, 0); i < MIN(end, steps.count); i++) {
        lurch_path_append(&shrinker->attempt, path, next, steps.items[i]);
        next = steps.items[i] + 1;
        while (next < path.count && path.items[next].choice >= 0)
            next++;
    }
    lurch_path_append(&shrinker->attempt, path, next, path.count);
    return lurch_shrinker_try(shrinker);
}

/* A long walk often meets a fault by its last few steps alone, and such attempts cost little. */
static void keep_tail(Shrinker *shrinker) {
    Numbers steps = {0};
    steps_find(shrinker, ANY_GROUP, &steps);
    for (int kept = 1; kept <= steps.count / 4 && lurch_shrinker_has_effort(shrinker); kept *= 2)
        if (try_without(shrinker, steps, 0, steps.count - kept))
            break;
    lurch_release(steps.items);
}

/* Tries without each run of `size` of the group's steps, from the end of the path back. */
static void drop_runs(Shrinker *shrinker, int group, int size) {
    Numbers steps = {0};
    steps_find(shrinker, group, &steps);
    for (int end = size < 2 * steps.count ? steps.count : 0;
         end > 0 && lurch_shrinker_has_effort(shrinker);)
        if (try_without(shrinker, steps, end - size, end)) {
            steps_find(shrinker, group, &steps);
            end = MIN(end - size, steps.count);
        } else {
            end -= MAX(size / 2, 1);
        }
    lurch_release(steps.items);
}

static int compare_groups(const void *a, const void *b) {
    return ORDER(*(const int *)a, *(const int *)b);
}

/* Drops runs of falling size, of all the moves and then of each group that has enough steps. */
static void drop_all_runs(Shrinker *shrinker) {
    Numbers groups = {0}; /* that of each step */
    EACH (pick, shrinker->finding->path)
        if (pick->choice == PICK_MOVE)
            PUSH(groups, shrinker->model->index->groups[pick->value]);
    SORT(groups, compare_groups);
    for (int size = groups.count; size > 0 && lurch_shrinker_has_effort(shrinker);
         size = size > 8 ? size * 2 / 3 : size - 1) {
        lurch_tiers_poll();
        drop_runs(shrinker, ANY_GROUP, size);
        for (int first = 0, end = 0; first < groups.count; first = end) {
            while (end < groups.count && groups.items[end] == groups.items[first])
                end++;
            if (size < 2 * (end - first) && end - first < groups.count &&
                lurch_shrinker_has_effort(shrinker))
                drop_runs(shrinker, groups.items[first], size);
        }
    }
    lurch_release(groups.items);
}

/* It goes on until a round with stand-ins and a round without have both gained nothing. Shortcuts
 * begin once leaving out gains little. The first search for one costs no more than the work so far,
 * or else next to nothing, and each that succeeds earns a larger one. */
void lurch_shrink(Trial *trial, Finding *finding, uint64_t effort) {
    Shrinker shrinker;
    lurch_shrinker_init(&shrinker, trial, finding, effort);
    uint64_t began = lurch_shrinker_effort(&shrinker);
    bool seeks_shortcuts = true;
    keep_tail(&shrinker);
    drop_loops(&shrinker);
    for (int idle = 0; idle < 2 && lurch_shrinker_has_effort(&shrinker);) {
        uint64_t cost = finding->cost;
        int length = finding->path.count;
        drop_all_runs(&shrinker);
        if (finding->cost < cost)
            drop_loops(&shrinker);
        uint64_t spent = lurch_shrinker_effort(&shrinker) - began;
        if (seeks_shortcuts && finding->path.count >= length - length / 8 && spent < effort)
            seeks_shortcuts =
                lurch_shortcut(&shrinker, MIN(MAX(spent, effort / LEAST_SHORTCUT), effort - spent));
        idle = finding->cost < cost ? 0 : idle + 1;
        trial->stand_in = !trial->stand_in;
    }
    lurch_shrinker_release(&shrinker);
}
