#include "walk/walker.h"

#include "findings/recovery.h"
#include "support/clock.h"

enum {
    CLOCK_STEPS = 1 << 14,  /* between looks at the clock */
    SEGMENT_LAPS = 1 << 26, /* of the chart's loops, after which a segment ends early */
    RECOVERY_EFFORT = 500,  /* to see that the end of a path has no way back */
    NOVELTY_DEPTHS = 64,    /* a novelty search may take this many times the usual depth */
    PATIENT_PATHS = 32,     /* once a livelock is known, only one in so many finishes a long step */
    HASTY_MICROSTEPS = 16,  /* after which the other paths give it up */
    SEGMENT_NEWS = 16       /* new errors, and new warnings, that a segment is written down for */
};

static Walker *walker_of(LurchStride *stride) {
    return (Walker *)((char *)stride - offsetof(Walker, stride));
}

static void segment_begin(Runner *runner, Segment segment) {
    runner->run.random = segment.seed;
    if (segment.parent < 0)
        lurch_step(runner, START);
}

static void segment_retake(Runner *scribe, Segment segment) {
    segment_begin(scribe, segment);
    for (int last = START; segment.steps > 0; segment.steps--) {
        int move = lurch_any_move(scribe);
        last = segment.burst ? lurch_guide_burst(scribe, segment.burst, last, move) : move;
        lurch_step(scribe, last);
    }
}

static Segment segment_so_far(const Walker *walker) {
    Segment segment = walker->segment;
    segment.steps = walker->walk.steps;
    return segment;
}

/* Takes the path again from its seeds, with a lap of `lap` steps at its end. */
static Path write_down(Walker *walker, int64_t lap) {
    LIST(Segment) segments = {0};
    PUSH(segments, segment_so_far(walker));
    for (int parent = walker->segment.parent; parent >= 0;
         parent = walker->guide.segments.items[parent].parent)
        PUSH(segments, walker->guide.segments.items[parent]);
    while (segments.count > 0)
        segment_retake(&walker->scribe, segments.items[--segments.count]);
    lurch_release(segments.items);
    Path made = walker->scribe.made, path = {0};
    int split = made.count;
    while (lap > 0 && split > 0)
        lap -= made.items[--split].choice == PICK_MOVE;
    lurch_path_append(&path, made, 0, split);
    if (split < made.count)
        PUSH(path, (Pick){PICK_LAP, 0});
    lurch_path_append(&path, made, split, made.count);
    return path;
}

bool lurch_walker_wants(const Walker *walker, Cause cause) {
    return lurch_findings_want(walker->plan->known, cause, &walker->active) &&
           lurch_suspects_lack(walker->results.suspects, cause);
}

void lurch_walker_suspect(Walker *walker, Cause cause, Path path) {
    Suspects *suspects = &walker->results.suspects;
    PUSH(*suspects, (Suspect){walker->number, suspects->count, cause, path});
}

/* A segment can meet thousands of faults that it goes on from. Those past the first few that are
 * new wait for a later round. */
static bool can_wait(Walker *walker, Cause cause) {
    int *news = cause.rule == LURCH_STALE_TIMER ? &walker->new_warnings : &walker->new_errors;
    return !lurch_rule_ends_path(cause.rule) &&
           (!lurch_findings_want(walker->plan->known, cause, NULL) || ++*news > SEGMENT_NEWS);
}

static void found(Walk *walk, Check check, int subject, int64_t lap) {
    Walker *walker = (Walker *)walk;
    const Runner *runner = &walk->runner;
    if (check == FOUND_FAULT && subject >= runner->model->faults.count && runner->patience)
        return;
    Cause cause = check == FOUND_STUCK
                      ? lurch_cause_of_stuck(&walk->ahead, subject, runner->state, &walker->active)
                      : lurch_cause_of_fault(runner->model, subject, runner->state);
    cause.guessed |= runner->guessed;
    if ((check == FOUND_CYCLE || !can_wait(walker, cause)) && lurch_walker_wants(walker, cause))
        lurch_walker_suspect(walker, cause, write_down(walker, lap));
}

void lurch_stride_sample(LurchStride *stride, uint64_t mixed_hash) {
    Walker *walker = walker_of(stride);
    lurch_sample_add(&walker->results.sample, mixed_hash, walker->owner);
    stride->sample_limit = lurch_sample_limit(&walker->results.sample);
}

static int steer_in_bursts(LurchStride *stride, int move) {
    Walker *walker = walker_of(stride);
    return lurch_guide_burst(&walker->walk.runner, walker->segment.burst, stride->last_move, move);
}

static int look_for_novelty(LurchStride *stride, int move) {
    Walker *walker = walker_of(stride);
    lurch_guide_see(&walker->guide, &walker->walk.runner, walker->segment);
    walker->segment.steps++;
    return move;
}

/* Steers nowhere, so that the cycle check learns of the move. */
static int take_as_picked(LurchStride *stride, int move) {
    (void)stride;
    return move;
}

static void stop_if_spent(Walker *walker) {
    Walk *walk = &walker->walk;
    bool clock_is_due = walk->steps > 0 && walk->steps % CLOCK_STEPS == 0;
    if (walk->runner.run.transitions >= walker->stride.transition_limit ||
        walk->runner.run.laps >= walker->stride.lap_limit ||
        (clock_is_due && lurch_must_stop(walker->plan->deadline)))
        walk->depth = walk->steps;
}

/* Takes one step if the core has to see each state, and otherwise as many as it can. */
static void stride(Walk *walk) {
    Walker *walker = (Walker *)walk;
    Runner *runner = &walk->runner;
    bool watched = !walk->defers_faults || !walk->skips_cycles;
    walker->stride.steps = watched ? 1 : MIN(walk->depth - walk->steps, CLOCK_STEPS);
    uint64_t transitions = runner->run.transitions;
    runner->moments.count = 0;
    runner->model->stride(&runner->run, &walker->stride);
    runner->fired = runner->run.transitions != transitions;
    runner->ok = !walker->stride.faulted;
    runner->steps += walker->stride.steps;
    walk->steps += walker->stride.steps;
    walk->move = walker->stride.last_move;
    stop_if_spent(walker);
}

/* A goal's flag says only that some path has met it. So while it lacks a witness, the flag is moved
 * aside before each segment. */
static void goals_begin(Walker *walker) {
    Runner *runner = &walker->walk.runner;
    walker->goals.count = 0;
    EACH (claim, runner->model->index->goals)
        if (lurch_walker_wants(walker, lurch_cause_of_witness(*claim))) {
            PUSH(walker->goals, (Pick){*claim, runner->run.reached[*claim]});
            runner->run.reached[*claim] = false;
        }
}

/* Offers the segment as a witness to what it met, and tests whether its end has a way back. */
static void goals_end(Walker *walker) {
    Runner *runner = &walker->walk.runner;
    const LurchModel *model = runner->model;
    EACH (goal, walker->goals) {
        Cause cause = lurch_cause_of_witness(goal->choice);
        cause.guessed = runner->guessed;
        if (runner->run.reached[goal->choice] && lurch_walker_wants(walker, cause))
            lurch_walker_suspect(walker, cause, write_down(walker, 0));
        runner->run.reached[goal->choice] |= goal->value;
    }
    EACH (claim, model->index->recoverables)
        if (runner->ok && !walker->seeks_novelty &&
            lurch_cannot_recover(&walker->walk.ahead, runner->state, *claim, RECOVERY_EFFORT))
            found(&walker->walk, FOUND_FAULT, model->claims.items[*claim].fault, 0);
}

static void segment_walk(Walker *walker, Segment segment) {
    Walk *walk = &walker->walk;
    Runner *runner = &walk->runner;
    uint64_t most_transitions = segment.steps * (64 + (uint64_t)runner->model->states.count);
    walker->stride = (LurchStride){.state = runner->state,
                                   .transition_limit = runner->run.transitions + most_transitions,
                                   .lap_limit = runner->run.laps + SEGMENT_LAPS,
                                   .sample_limit = lurch_sample_limit(&walker->results.sample),
                                   .steer = walker->seeks_novelty ? look_for_novelty
                                            : segment.burst       ? steer_in_bursts
                                            : walk->skips_cycles  ? NULL
                                                                  : take_as_picked,
                                   .last_move = START};
    walker->segment = (Segment){segment.parent, segment.seed, 0, segment.burst};
    walker->new_warnings = walker->new_errors = 0;
    walk->depth = segment.steps;
    walk->steps = 0;
    walk->move = START;
    goals_begin(walker);
    segment_begin(runner, segment);
    if (segment.parent < 0 && runner->ok)
        lurch_stride_sample(&walker->stride, lurch_mix(runner->state->hash));
    stop_if_spent(walker);
    lurch_walk_on(walk);
    goals_end(walker);
}

static uint64_t effort_of(const Walker *walker) {
    return lurch_effort(&walker->walk.runner) + lurch_effort(&walker->walk.ahead.runner);
}

static void novelty_search(Walker *walker, uint64_t seed, uint64_t steps) {
    Runner *runner = &walker->walk.runner;
    uint64_t last_step = runner->steps + steps, last_effort = effort_of(walker) + 8 * steps;
    Segment segment = {-1, seed, 0, 0};
    lurch_guide_begin(&walker->guide);
    do {
        segment.steps = MIN(segment.steps, last_step - runner->steps);
        segment_walk(walker, segment);
        if (runner->ok)
            lurch_guide_see(&walker->guide, runner, segment_so_far(walker));
        walker->results.counts.effort += (uint64_t)walker->guide.in_use / 8;
    } while (runner->steps < last_step && effort_of(walker) < last_effort &&
             !lurch_must_stop(walker->plan->deadline) &&
             lurch_guide_restart(&walker->guide, runner, lurch_random(&seed), &segment));
}

/* Of 256 paths, one is a novelty search, 64 run in bursts, 8 are deeper, and the rest are plain. */
void lurch_walker_walk(Walker *walker, const Plan *plan, uint64_t number) {
    Runner *runner = &walker->walk.runner;
    uint64_t effort = effort_of(walker), steps = runner->steps, fired = runner->run.transitions;
    Segment whole = {-1, PATH_SEED(plan->seed, number), plan->depth, 0};
    bool novelty = plan->probe_depth ? number % 2 : plan->guided && number % 256 == 61;
    if (plan->probe_depth)
        whole.steps = plan->probe_depth;
    else if (novelty)
        whole.steps *= plan->deepen ? NOVELTY_DEPTHS : 1;
    else if (plan->guided && number % 4 == 3)
        whole.burst = 1 + (int)(number / 4 % 3);
    else if (plan->deepen && number % 32 == 6)
        whole.steps <<= 1 + number / 32 % 4;
    /* A step that never ends costs as much as thousands of others, each time that it is met. */
    bool hasty =
        plan->known->runs_away && plan->guided && !plan->probe_depth && number % PATIENT_PATHS != 0;
    bool plain =
        !plan->probe_depth && !novelty && !hasty && !whole.burst && whole.steps == plan->depth;
    runner->patience = hasty ? HASTY_MICROSTEPS : 0;
    walker->plan = plan;
    walker->number = number;
    walker->owner = plain ? OWNER_FIRST + (uint32_t)(number % INT32_MAX) : OWNER_NONE;
    walker->seeks_novelty = novelty;
    walker->walk.defers_faults = !plan->known->by_step;
    walker->walk.skips_cycles = novelty || runner->model->obligations.count == 0;
    if (novelty)
        novelty_search(walker, whole.seed, whole.steps);
    else
        segment_walk(walker, whole);
    Counts *counts = &walker->results.counts;
    counts->paths++;
    counts->plain_paths += plain;
    counts->steps += runner->steps - steps;
    counts->transitions += runner->run.transitions - fired;
    counts->effort += effort_of(walker) - effort + 8 + (uint64_t)runner->model->states.count / 2;
}

Walker *lurch_walker_new(const LurchModel *model) {
    Walker *walker = NEW(Walker, 1);
    walker->walk = (Walk){.found = found, .stride = stride};
    lurch_runner_init(&walker->walk.runner, model);
    lurch_lookahead_init(&walker->walk.ahead, model);
    lurch_monitor_init(&walker->walk.monitor, model);
    lurch_runner_init(&walker->scribe, model);
    walker->scribe.chooser = lurch_choose_at_random;
    walker->guide.model = model;
    lurch_results_init(&walker->results, &walker->walk.runner);
    return walker;
}
