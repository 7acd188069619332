#include "lanes/scout.h"

#include "core/clock.h"
#include "lanes/batch.h"

enum {
    CLOCK_TICKS = 1024,  /* between looks at the clock */
    SHALLOW = 500,       /* steps, below which every path's last state is tested */
    UNSETTLED_TRIES = 2, /* in a batch, as each runs it again */
    WORK_A_NANOSECOND = 7
};

typedef struct Scout {
    Batch batch, scribe;
    Trial trial;
    LurchState *state;
    Walker *walker;
    int unsettled_tries;
    uint64_t extracted;
} Scout;

static Scout *scout_new(Walker *walker) {
    const LurchModel *model = walker->strider.runner.model;
    Scout *scout = NEW(Scout, 1);
    lurch_batch_init(&scout->batch, model);
    lurch_batch_init(&scout->scribe, model);
    lurch_trial_init(&scout->trial, model);
    scout->state = lurch_allocate(model->layout.size);
    scout->walker = walker;
    return scout;
}

static Path write_down(Scout *scout, int lane) {
    struct LurchDiary diary = {.lane = lane};
    lurch_batch_begin(&scout->scribe, scout->batch.voyage, &diary);
    while (scout->scribe.ticks < scout->batch.ticks)
        lurch_batch_tick(&scout->scribe);
    return diary.path;
}

static void sight(Scout *scout, int lane, Cause cause) {
    cause.guessed |= lurch_has_lane(&scout->batch.core->planes[LURCH_PLANE_GUESSED], lane);
    if (lurch_walker_wants(scout->walker, cause))
        lurch_walker_sight(scout->walker, cause, write_down(scout, lane));
}

static const LurchState *extract(Scout *scout, int lane) {
    scout->extracted++;
    lurch_batch_extract(&scout->batch, lane, scout->state);
    return scout->state;
}

/* The state bears only on whether a setting ignores the fault. */
static void see_faults(Scout *scout) {
    const LurchModel *model = scout->batch.model;
    for (int fault = 0; fault < model->faults.count; fault++) {
        const LurchPlane *lanes =
            &scout->batch.core->planes[model->lanes->code->first_fault + fault];
        for (int lane = -1; (lane = lurch_next_lane(lanes, lane)) >= 0;) {
            const LurchState *state = model->ignores.count ? extract(scout, lane) : NULL;
            scout->walker->strider.runner.met[fault] = 1;
            sight(scout, lane, lurch_cause_of_fault(model, fault, state));
        }
    }
}

/* Only the scalar code can tell a livelock from a long step. */
static void see_unsettled(Scout *scout, int lane) {
    Path path = write_down(scout, lane);
    lurch_trial_shows(&scout->trial, path, &(Cause){.rule = LURCH_CUT, .subject = -1});
    lurch_release(path.items);
    EACH (shown, scout->trial.shown)
        if (shown->cause.rule == LURCH_LIVELOCK)
            sight(scout, lane, shown->cause);
}

/* A long path that was still changing as it ended is not worth a test. */
static void see_ends(Scout *scout) {
    const Batch *batch = &scout->batch;
    const LurchPlane *planes = batch->core->planes;
    LurchPlane suspects = batch->ended;
    bool has_queues = batch->model->index->takes.count > 0;
    if (!has_queues && batch->voyage.depth >= SHALLOW)
        suspects &= batch->still | ~planes[LURCH_PLANE_ABLE];
    if (!has_queues && LURCH_ANY(suspects)) {
        batch->core->lanes->may_rest(batch->core);
        suspects &= ~planes[LURCH_PLANE_MASK];
    }
    Cause cause;
    for (int lane = -1; (lane = lurch_next_lane(&suspects, lane)) >= 0;)
        if (lurch_stuck_test(&scout->walker->stuck, extract(scout, lane), LAST_STATE_EFFORT,
                             &cause))
            sight(scout, lane, cause);
}

static void see_tick(Scout *scout) {
    const LurchPlane *planes = scout->batch.core->planes;
    if (LURCH_ANY(planes[LURCH_PLANE_FAULTED]))
        see_faults(scout);
    if (LURCH_ANY(planes[LURCH_PLANE_UNSETTLED]) && scout->unsettled_tries++ < UNSETTLED_TRIES)
        see_unsettled(scout, lurch_next_lane(&planes[LURCH_PLANE_UNSETTLED], -1));
    if (LURCH_ANY(scout->batch.ended))
        see_ends(scout);
}

/* One batch in 32 is deeper. */
static Voyage voyage_of(const Plan *plan, uint64_t number) {
    Voyage voyage = {~lurch_mix(lurch_mix(plan->seed) + number), plan->batch_paths, plan->depth,
                     .exact = !plan->deepen};
    if (plan->deepen && number % 32 == 30)
        voyage.depth <<= 1 + number / 32 % 4;
    return voyage;
}

void lurch_scout_batch(Walker *walker, const Plan *plan, uint64_t number) {
    Scout *scout = walker->scout = walker->scout ? walker->scout : scout_new(walker);
    Batch *batch = &scout->batch;
    const LurchModel *model = batch->model;
    uint64_t testing = lurch_runner_effort(&walker->stuck.runner);
    walker->plan = plan;
    walker->number = number;
    scout->unsettled_tries = 0;
    scout->extracted = 0;
    lurch_batch_begin(batch, voyage_of(plan, number), NULL);
    while ((batch->ticks % CLOCK_TICKS || !lurch_must_stop(plan->deadline)) &&
           lurch_batch_tick(batch))
        see_tick(scout);
    lurch_batch_abandon(batch);
    EACH (witness, model->lanes->code->witnesses)
        walker->harvest.coverage[witness->place] |= LURCH_ANY(batch->core->planes[witness->plane]);
    testing = lurch_runner_effort(&walker->stuck.runner) - testing;
    Tally *tally = &walker->harvest.tally;
    tally->paths += batch->paths;
    tally->steps += batch->steps;
    tally->transitions += batch->core->transitions;
    tally->effort += batch->core->work / WORK_A_NANOSECOND +
                     scout->extracted * (50 + 4 * (uint64_t)model->layout.step) +
                     testing * (12 + (uint64_t)model->step_cost / 4);
}
