#include "lanes/worker.h"

#include "lanes/batch.h"
#include "support/clock.h"

enum {
    CLOCK_TICKS = 1024,  /* between looks at the clock */
    SHALLOW = 500,       /* steps, below which every path's last state is tested */
    UNSETTLED_TRIES = 2, /* in a batch, as each runs it again */
    WORK_A_NANOSECOND = 7
};

typedef struct LaneWorker {
    Batch batch, scribe;
    struct LurchRecorder recorder;
    PathSet outgrown;        /* the paths of this batch that have outgrown their planes */
    uint64_t outgrown_ticks; /* up to the last one that did */
    Trial trial;
    LurchState *state;
    Walker *walker;
    int unsettled_tries;
    uint64_t extracted;
} LaneWorker;

static LaneWorker *worker_new(Walker *walker) {
    const LurchModel *model = walker->walk.runner.model;
    LaneWorker *worker = NEW(LaneWorker, 1);
    lurch_batch_init(&worker->batch, model);
    lurch_batch_init(&worker->scribe, model);
    lurch_trial_init(&worker->trial, model);
    worker->state = NEW_STATE(model);
    worker->walker = walker;
    return worker;
}

static Path path_copy(Path path, int length) {
    Path copy = {0};
    lurch_path_append(&copy, path, 0, length);
    return copy;
}

static Path write_down(LaneWorker *worker, int lane) {
    worker->recorder.wanted.count = 0;
    lurch_batch_mark(&worker->batch, lane, &worker->recorder.wanted);
    lurch_batch_begin(&worker->scribe, worker->batch.plan, &worker->recorder);
    while (worker->scribe.ticks < worker->batch.ticks)
        lurch_batch_run(&worker->scribe, worker->batch.ticks);
    return path_copy(worker->recorder.paths[lane], worker->recorder.paths[lane].count);
}

static void suspect(LaneWorker *worker, int lane, Cause cause) {
    cause.guessed |= lurch_has_lane(&worker->batch.core->planes[LURCH_PLANE_GUESSED], lane);
    if (lurch_walker_wants(worker->walker, cause))
        lurch_walker_suspect(worker->walker, cause, write_down(worker, lane));
}

static const LurchState *extract(LaneWorker *worker, int lane) {
    worker->extracted++;
    lurch_batch_extract(&worker->batch, lane, worker->state);
    return worker->state;
}

/* The state bears only on whether a setting ignores the fault. */
static void see_faults(LaneWorker *worker) {
    const LurchModel *model = worker->batch.model;
    for (int fault = 0; fault < model->faults.count; fault++) {
        const LurchPlane *lanes =
            &worker->batch.core->planes[model->lanes->code->first_fault + fault];
        EACH_LANE (lane, lanes) {
            const LurchState *state = model->ignores.count ? extract(worker, lane) : NULL;
            worker->walker->walk.runner.run.met[fault] = 1;
            suspect(worker, lane, lurch_cause_of_fault(model, fault, state));
        }
    }
}

/* Only the scalar code can tell a livelock from a long step. */
static void see_unsettled(LaneWorker *worker, int lane) {
    Path path = write_down(worker, lane);
    lurch_trial_shows(&worker->trial, path, &(Cause){.rule = LURCH_CUT, .subject = -1},
                      TRIAL_EFFORT);
    lurch_release(path.items);
    EACH (shown, worker->trial.shown)
        if (shown->cause.rule == LURCH_LIVELOCK)
            suspect(worker, lane, shown->cause);
}

LURCH_INLINE void see_ends(LaneWorker *worker) {
    const Batch *batch = &worker->batch;
    const LurchPlane *planes = batch->core->planes;
    LurchPlane suspects = batch->ended;
    bool has_queues = worker->walker->walk.ahead.queues > 0;
    if (!has_queues) {
        batch->core->lanes->may_rest(batch->core);
        suspects &= ~planes[LURCH_PLANE_MASK];
    }
    Walker *walker = worker->walker;
    EACH_LANE (lane, &suspects) {
        const LurchState *state = extract(worker, lane);
        int stuck = lurch_stuck(&walker->walk.ahead, state, QUICK_EFFORT);
        if (stuck != STUCK_NOT)
            suspect(worker, lane,
                    lurch_cause_of_stuck(&walker->walk.ahead, stuck, state, &walker->active));
    }
}

LURCH_VECTORS static void see_tick(LaneWorker *worker) {
    const LurchPlane *planes = worker->batch.core->planes;
    if (LURCH_ANY(planes[LURCH_PLANE_FAULTED]))
        see_faults(worker);
    if (LURCH_ANY(planes[LURCH_PLANE_UNSETTLED]) && worker->unsettled_tries++ < UNSETTLED_TRIES)
        see_unsettled(worker, lurch_next_lane(&planes[LURCH_PLANE_UNSETTLED], -1));
    if (LURCH_ANY(worker->batch.ended))
        see_ends(worker);
    if (LURCH_ANY(planes[LURCH_PLANE_OUTGROWN])) {
        EACH_LANE (lane, &planes[LURCH_PLANE_OUTGROWN])
            lurch_batch_mark(&worker->batch, lane, &worker->outgrown);
        worker->outgrown_ticks = worker->batch.ticks;
    }
}

/* Takes the trial's path on at random, to the batch's depth. */
static void trial_continue(LaneWorker *worker, uint64_t steps, uint64_t seed) {
    Runner *runner = &worker->trial.runner;
    Counts *counts = &worker->walker->results.counts;
    uint64_t transitions = runner->run.transitions;
    Chooser *chooser = runner->chooser;
    runner->chooser = lurch_choose_at_random;
    runner->run.random = seed;
    for (int move;
         steps < worker->batch.plan.depth && runner->ok && (move = lurch_any_move(runner)) >= 0;
         steps++, counts->steps++)
        lurch_trial_step(&worker->trial, move);
    runner->chooser = chooser;
    counts->transitions += runner->run.transitions - transitions;
    if (runner->ok)
        lurch_trial_end(&worker->trial, QUICK_EFFORT);
}

/* The scalar code takes the lane's path again, and walks the rest of it. */
static void hand_over(LaneWorker *worker, int lane) {
    Trial *trial = &worker->trial;
    Walker *walker = worker->walker;
    uint64_t steps = trial->runner.steps;
    lurch_trial_shows(trial, worker->recorder.paths[lane],
                      &(Cause){.rule = LURCH_CUT, .subject = -1}, QUICK_EFFORT);
    trial_continue(
        worker, trial->runner.steps - steps,
        lurch_mix(worker->batch.plan.seed + worker->scribe.ticks * LURCH_LANES + (uint64_t)lane));
    walker->active.count = 0;
    EACH (state, trial->active)
        PUSH(walker->active, *state);
    EACH (shown, trial->shown)
        if (lurch_walker_wants(walker, shown->cause))
            lurch_walker_suspect(walker, shown->cause,
                                 path_copy(trial->runner.made, shown->length));
}

/* One more run of the batch writes down all the paths that outgrew their planes. */
static void see_outgrown(LaneWorker *worker) {
    Batch *scribe = &worker->scribe;
    Results *results = &worker->walker->results;
    uint8_t *covered = worker->trial.runner.run.entered;
    memset(covered, 0, results->coverage_size);
    worker->recorder.wanted.count = 0;
    EACH (lanes, worker->outgrown)
        PUSH(worker->recorder.wanted, *lanes);
    lurch_batch_begin(scribe, worker->batch.plan, &worker->recorder);
    while (scribe->ticks < worker->outgrown_ticks &&
           lurch_batch_run(scribe, worker->outgrown_ticks))
        EACH_LANE (lane, &scribe->core->planes[LURCH_PLANE_OUTGROWN])
            if (!lurch_must_stop(worker->walker->plan->deadline))
                hand_over(worker, lane);
    for (size_t at = 0; at < results->coverage_size; at++)
        results->coverage[at] |= covered[at];
    results->counts.effort += scribe->core->work / WORK_A_NANOSECOND;
}

static uint64_t scalar_effort(const LaneWorker *worker) {
    return lurch_effort(&worker->walker->walk.ahead.runner) + lurch_effort(&worker->trial.runner) +
           lurch_effort(&worker->trial.ahead.runner);
}

/* One batch in 32 is deeper. A long path that was still changing as it ended is not worth a test.
 */
static BatchPlan batch_plan(const Walker *walker, uint64_t number) {
    const Plan *plan = walker->plan;
    BatchPlan batch = {~PATH_SEED(plan->seed, number), plan->batch_paths, plan->depth,
                       .exact = !plan->deepen};
    if (plan->deepen && number % 32 == 30)
        batch.depth <<= 1 + number / 32 % 4;
    batch.skips_busy_ends = !walker->walk.ahead.queues && batch.depth >= SHALLOW;
    return batch;
}

void lurch_lanes_walk(Walker *walker, const Plan *plan, uint64_t number) {
    LaneWorker *worker = walker->lanes = walker->lanes ? walker->lanes : worker_new(walker);
    Batch *batch = &worker->batch;
    const LurchModel *model = batch->model;
    uint64_t testing = scalar_effort(worker);
    walker->plan = plan;
    walker->number = number;
    worker->unsettled_tries = 0;
    worker->extracted = worker->outgrown_ticks = 0;
    worker->outgrown.count = 0;
    lurch_batch_begin(batch, batch_plan(walker, number), NULL);
    while ((batch->ticks % CLOCK_TICKS || !lurch_must_stop(plan->deadline)) &&
           lurch_batch_run(batch, (batch->ticks / CLOCK_TICKS + 1) * CLOCK_TICKS))
        see_tick(worker);
    lurch_batch_end(batch);
    if (worker->outgrown_ticks)
        see_outgrown(worker);
    EACH (witness, model->lanes->code->witnesses)
        walker->results.coverage[witness->place] |= LURCH_ANY(batch->core->planes[witness->plane]);
    testing = scalar_effort(worker) - testing;
    Counts *counts = &walker->results.counts;
    counts->paths += batch->paths;
    counts->steps += batch->steps;
    counts->transitions += batch->core->transitions;
    counts->effort += batch->core->work / WORK_A_NANOSECOND +
                      worker->extracted * (50 + 4 * (uint64_t)model->layout.step) +
                      testing * (12 + (uint64_t)model->step_cost / 4);
}
