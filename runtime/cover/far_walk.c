/* Each walk has a temper of its own, as in swarm testing: it may leave some inputs out, and may
 * tend to repeat its last move. That takes a counter to its limit, which a uniform walk seldom
 * does. */
#include "cover/far.h"

#include "support/clock.h"
#include "support/tiers.h"

enum { SHORTEST_WALK = 64, WALK_LENGTHS = 8, MOST_RETRIES = 8 };

typedef struct {
    Run *run;
    LurchState *before;
    uint64_t omitted;   /* a bit for each move, modulo 64 */
    uint32_t repeating; /* the chance, in 256ths */
    int last;
} Walker;

static uint32_t draw(Runner *runner, uint32_t count) {
    return lurch_below(lurch_random(&runner->run.random), count);
}

static int move_pick(Walker *walker) {
    Run *run = walker->run;
    Runner *runner = &run->trial.runner;
    if (run->turn != CALM) {
        run->goals->met |= CAVEAT_RACE; /* so that the round with races is not left out */
        bool races = run->goals->allowed & CAVEAT_RACE && draw(runner, 4) == 0;
        return races ? lurch_any_move(runner) : run->turn;
    }
    if (draw(runner, 256) < walker->repeating &&
        lurch_enabled(runner->model, runner->state, walker->last))
        return walker->last;
    int move = lurch_any_move(runner);
    for (int i = 0; i < MOST_RETRIES && move >= 0 && walker->omitted >> move % 64 & 1; i++)
        move = lurch_any_move(runner);
    return walker->last = move;
}

/* A step that may not be taken is undone. */
static bool step_try(Walker *walker, int move) {
    Run *run = walker->run;
    Runner *runner = &run->trial.runner;
    int turn = run->turn, picks = runner->made.count;
    memcpy(walker->before, runner->state, runner->model->layout.size);
    run->met.count = 0;
    if (lurch_run_step(run, move))
        return true;
    memcpy(runner->state, walker->before, runner->model->layout.size);
    runner->made.count = picks;
    run->turn = turn;
    return false;
}

static bool walk_gains(Walker *walker, uint64_t limit) {
    Run *run = walker->run;
    Runner *runner = &run->trial.runner;
    walker->omitted = draw(runner, 2) ? lurch_random(&runner->run.random) : 0;
    walker->repeating = draw(runner, 2) ? 256 - (128 >> draw(runner, 8)) : 0;
    bool gained = false;
    for (int left = SHORTEST_WALK << draw(runner, WALK_LENGTHS), failures = 0;
         left > 0 && failures < MOST_RETRIES && lurch_effort(runner) < limit; left--) {
        int move = run->turn == START ? START : move_pick(walker);
        if (move < 0 && run->turn != START)
            break;
        failures = step_try(walker, move) ? 0 : failures + 1;
        walker->last = failures ? -1 : walker->last;
        gained |= !failures && lurch_goals_any_wanted(run->goals, run->met.items, run->met.count);
        if (gained && run->turn == CALM)
            return true;
    }
    return false;
}

static void walk_begin(Run *run, Paths known) {
    Runner *runner = &run->trial.runner;
    lurch_run_restart(run);
    if (!known.count || draw(runner, 4) == 0)
        return;
    Path prefix = known.items[draw(runner, known.count)];
    prefix.count = (int)draw(runner, prefix.count + 1);
    if (!lurch_run_follow(run, prefix, false))
        lurch_run_restart(run);
}

bool lurch_far_walk(Run *run, Paths known, uint64_t *seed, uint64_t effort) {
    Runner *runner = &run->trial.runner;
    Chooser *scripted = runner->chooser;
    Walker walker = {run, NEW_STATE(runner->model), .last = -1};
    Path path = {0};
    bool found = false;
    uint64_t limit = lurch_effort(runner) + effort;
    for (; !found && lurch_effort(runner) < limit && !lurch_interrupted(); runner->steps++) {
        lurch_tiers_poll();
        runner->run.random = lurch_random(seed);
        walk_begin(run, known);
        runner->chooser = lurch_choose_at_random;
        bool gains = walk_gains(&walker, limit);
        runner->chooser = scripted;
        path.count = 0;
        lurch_path_append(&path, runner->made, 0, gains ? runner->made.count : 0);
        found = gains && lurch_far_shorten(run, path);
    }
    lurch_release(path.items);
    lurch_release(walker.before);
    return found;
}

/* ---- Shortening. */

static bool path_gains(Run *run, Path path) {
    lurch_run_restart(run);
    return lurch_run_follow(run, path, true) &&
           lurch_goals_any_wanted(run->goals, run->met.items, run->met.count);
}

/* Where the path is after so many more moves, from the move at `at`. */
static int moves_skip(Path path, int at, int count) {
    while (at < path.count && (path.items[at].choice != PICK_MOVE || count-- > 0))
        at++;
    return at;
}

typedef struct {
    Run *run;
    Path best, shorter;
    uint64_t limit;
} Shortener;

static bool has_effort(const Shortener *shortener) {
    return lurch_effort(&shortener->run->trial.runner) < shortener->limit;
}

static bool shorter_try(Shortener *shortener) {
    const Path *made = &shortener->run->trial.runner.made;
    bool better = shortener->shorter.count < shortener->best.count &&
                  path_gains(shortener->run, shortener->shorter) &&
                  made->count < shortener->best.count;
    if (better) {
        shortener->best.count = 0;
        lurch_path_append(&shortener->best, *made, 0, made->count);
    }
    shortener->shorter.count = 0;
    return better;
}

/* Tries the path without any use of the move. */
static void move_cut(Shortener *shortener, int move) {
    bool kept = true;
    EACH (pick, shortener->best) {
        kept = pick->choice == PICK_MOVE ? pick->value != move : kept;
        if (kept)
            PUSH(shortener->shorter, *pick);
    }
    shorter_try(shortener);
}

/* Tries it without each run of so many moves. */
static void runs_cut(Shortener *shortener, int length) {
    const Path *best = &shortener->best;
    for (int at = moves_skip(*best, 0, 0); at < best->count && has_effort(shortener);) {
        int end = moves_skip(*best, at, length);
        lurch_path_append(&shortener->shorter, *best, 0, at);
        lurch_path_append(&shortener->shorter, *best, end, best->count);
        at = shorter_try(shortener) ? moves_skip(*best, at, 0) : end;
    }
}

bool lurch_far_shorten(Run *run, Path path) {
    if (!path_gains(run, path))
        return false;
    Runner *runner = &run->trial.runner;
    Shortener shortener = {run, .limit = lurch_effort(runner) + run->goals->a_second / 4};
    lurch_path_append(&shortener.best, runner->made, 0, runner->made.count);
    for (int move = 0; move < runner->model->moves.count && has_effort(&shortener); move++)
        move_cut(&shortener, move);
    for (int length = shortener.best.count / 2; length > 0; length /= 2)
        runs_cut(&shortener, length);
    bool gains = path_gains(run, shortener.best);
    lurch_release(shortener.best.items);
    lurch_release(shortener.shorter.items);
    return gains;
}
