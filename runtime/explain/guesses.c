/* Finds the guesses that a path needs. A chart that leans on its host may guess hundreds of values
 * on the way to a fault that depends on two of them.
 *
 * Each guess in turn is first left out, so that it takes its usual value. If the same steps still
 * show the finding, a trace can do without it. The finding may rely on that usual value, though, so
 * the guess is then given the opposite one. Only if the finding survives that too is the guess
 * *idle*. Opposite values are kept for the later tests, so that of two guesses of which either
 * would do, one is needed. A guess that is not a plain yes or no is always needed. */
#include "explain/entry.h"
#include "support/clock.h"

typedef struct {
    Trial *trial;
    const Finding *finding;
    uint64_t limit; /* of the trial's effort */
} Pruner;

static uint64_t effort_of(const Trial *trial) {
    return lurch_effort(&trial->runner) + lurch_effort(&trial->ahead.runner);
}

static bool shows_the_same(const Pruner *pruner, Path path) {
    Trial *trial = pruner->trial;
    Cause wanted = pruner->finding->cause, cause = wanted;
    const LurchModel *model = trial->runner.model;
    trial->met_disabled = false;
    return effort_of(trial) < pruner->limit && !lurch_interrupted() &&
           lurch_trial_shows(trial, path, &cause, TRIAL_EFFORT) && !trial->met_disabled &&
           cause.subject == wanted.subject && cause.guessed == wanted.guessed &&
           lurch_finding_cost(model, cause, trial->runner.made) ==
               lurch_finding_cost(model, cause, pruner->finding->path);
}

/* Replaces the path by the attempt, as that really ran, if it shows the finding too. */
static bool attempt_keep(const Pruner *pruner, Path *path, Path attempt) {
    bool shows = shows_the_same(pruner, attempt);
    Path made = pruner->trial->runner.made;
    if (shows) {
        path->count = 0;
        lurch_path_append(path, made, 0, made.count);
    }
    lurch_release(attempt.items);
    return shows;
}

static bool is_yes_or_no(const LurchModel *model, Pick pick) {
    return pick.choice >= 0 && model->choices.items[pick.choice].kind == LURCH_CHOICE_GUESS &&
           (pick.value == 0 || pick.value == 1) &&
           strcmp(VALUE_TEXT(model, pick), pick.value ? "true" : "false") == 0;
}

static bool is_usual(const LurchModel *model, Path path, int choice) {
    EACH (pick, path)
        if (pick->choice == choice && pick->value != model->choices.items[choice].usual)
            return false;
    return true;
}

static Numbers guesses_in(const LurchModel *model, Path path) {
    Numbers guesses = {0};
    EACH (pick, path)
        if (is_yes_or_no(model, *pick))
            lurch_numbers_include(&guesses, pick->choice);
    return guesses;
}

static Path without(Path path, int choice) {
    Path rest = {0};
    EACH (pick, path)
        if (pick->choice != choice)
            PUSH(rest, *pick);
    return rest;
}

static Path with_opposite(Path path, int choice) {
    Path changed = {0};
    EACH (pick, path)
        PUSH(changed, (Pick){pick->choice, pick->choice == choice ? !pick->value : pick->value});
    return changed;
}

/* Gives the guess its opposite value, and then likewise each guess that only comes up because of
 * that. `listed` marks the guesses that have come up. Nothing changes unless all goes well. */
static bool oppose(const Pruner *pruner, Path *path, int guess, bool *listed) {
    const LurchModel *model = pruner->trial->runner.model;
    Path attempt = {0};
    Numbers waiting = {0};
    PUSH(waiting, guess);
    lurch_path_append(&attempt, *path, 0, path->count);
    bool shows = true;
    for (int next = 0; shows && next < waiting.count; next++) {
        shows = attempt_keep(pruner, &attempt, with_opposite(attempt, waiting.items[next]));
        EACH (pick, attempt)
            if (is_yes_or_no(model, *pick) && !listed[pick->choice]) {
                listed[pick->choice] = true;
                PUSH(waiting, pick->choice);
            }
    }
    for (int i = 1; !shows && i < waiting.count; i++)
        listed[waiting.items[i]] = false;
    lurch_release(waiting.items);
    lurch_release(shows ? path->items : attempt.items);
    *path = shows ? attempt : *path;
    return shows;
}

Pruned lurch_guesses_prune(Findings *findings, const Finding *finding) {
    enum { EFFORT_IN_ALL = 1 << 23 };
    const LurchModel *model = findings->model;
    Trial *trial = &findings->trial;
    Numbers guesses = guesses_in(model, finding->path);
    if (guesses.count == 0 || finding->cause.rule == LURCH_TRAP)
        return (Pruned){finding->path, NULL};
    Pruner pruner = {trial, finding, effort_of(trial) + EFFORT_IN_ALL / findings->all.count};
    Path path = {0}, opposed = {0};
    lurch_path_append(&path, finding->path, 0, finding->path.count);
    trial->omits = lurch_tests_needless(model, finding->cause);
    EACH (guess, guesses)
        if (!is_usual(model, path, *guess))
            attempt_keep(&pruner, &path, without(path, *guess));
    bool *idle = NEW(bool, model->choices.count), *listed = NEW(bool, model->choices.count);
    lurch_path_append(&opposed, path, 0, path.count);
    guesses = guesses_in(model, path);
    EACH (guess, guesses)
        listed[*guess] = true;
    EACH (guess, guesses)
        idle[*guess] = is_usual(model, path, *guess) && oppose(&pruner, &opposed, *guess, listed);
    trial->omits = 0;
    lurch_release(opposed.items);
    return (Pruned){path, idle};
}
