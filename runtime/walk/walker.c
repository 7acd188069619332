#include "walk/walker.h"

#include "core/clock.h"

enum {
    SLICE = 1 << 14, /* steps between looks at the clock */
    EXPEDITION_DEPTHS = 64,
    LEG_NEWS = 16 /* new errors, and new warnings, that a leg is written down for */
};

static int steer(LurchWalk *walk, int move) {
    Strider *strider = (Strider *)walk;
    Runner *runner = &strider->runner;
    if (strider->leg.burst)
        move = lurch_guide_burst(runner, strider->leg.burst, strider->last_move, move);
    if (runner->run.tape)
        PUSH(runner->tape.made, (Pick){PICK_MOVE, move});
    strider->steps++;
    return strider->last_move = move;
}

/* Takes the leg from the runner's state. False if a fault ended it. */
static bool stride(Strider *strider, Leg leg, double deadline) {
    Runner *runner = &strider->runner;
    LurchWalk *walk = &strider->walk;
    strider->leg = leg;
    strider->steps = 0;
    strider->last_move = START;
    runner->run.random = leg.seed;
    runner->faults.count = 0;
    if (leg.parent < 0 && !lurch_runner_step(runner, START))
        return false;
    if (leg.parent < 0 && walk->sample_limit)
        lurch_walk_sample(walk, lurch_mix(runner->state->hash));
    uint64_t taken = 0;
    walk->state = runner->state;
    do {
        walk->depth = MIN(leg.steps - taken, SLICE);
        runner->model->walk(&runner->run, walk);
        taken += walk->steps;
    } while (walk->steps == SLICE && walk->end == LURCH_WALK_SPENT && !lurch_must_stop(deadline));
    runner->steps += strider->steps = taken;
    return walk->end != LURCH_WALK_FAULTED;
}

static Leg leg_so_far(const Strider *strider) {
    Leg leg = strider->leg;
    leg.steps = strider->steps;
    return leg;
}

/* Takes the path again from its seeds, with a lap of `lap` steps at its end. */
static Path write_down(Walker *walker, int64_t lap) {
    LIST(Leg) legs = {0};
    PUSH(legs, leg_so_far(&walker->strider));
    while (legs.items[legs.count - 1].parent >= 0)
        PUSH(legs, walker->guide.legs.items[legs.items[legs.count - 1].parent]);
    Path *made = &walker->scribe.runner.tape.made, path = {0};
    made->count = 0;
    while (legs.count > 0)
        stride(&walker->scribe, legs.items[--legs.count], 0);
    lurch_release(legs.items);
    int split = made->count;
    while (lap > 0 && split > 0)
        lap -= made->items[--split].choice == PICK_MOVE;
    lurch_path_append(&path, *made, 0, split);
    if (split < made->count)
        PUSH(path, (Pick){PICK_LAP, 0});
    lurch_path_append(&path, *made, split, made->count);
    return path;
}

bool lurch_walker_wants(const Walker *walker, Cause cause) {
    return lurch_findings_want(walker->plan->known, cause, &walker->stuck.active) &&
           lurch_sightings_lack(walker->harvest.sightings, cause);
}

void lurch_walker_sight(Walker *walker, Cause cause, Path path) {
    Sightings *sightings = &walker->harvest.sightings;
    PUSH(*sightings, (Sighting){walker->number, sightings->count, cause, path});
}

static void sight(Walker *walker, Cause cause, int64_t lap) {
    cause.guessed |= walker->strider.runner.guessed;
    if (lurch_walker_wants(walker, cause))
        lurch_walker_sight(walker, cause, write_down(walker, lap));
}

/* The loop lets faults pile up in the runner, from one step to the next. A leg can meet thousands,
 * so those past the first few that are new wait for a later round. */
static void see_faults(Walker *walker) {
    Runner *runner = &walker->strider.runner;
    EACH (fault, runner->faults) {
        Cause cause = lurch_cause_of_fault(runner->model, *fault, runner->state);
        cause.guessed = runner->guessed;
        int *news = cause.rule == LURCH_STALE_TIMER ? &walker->new_warnings : &walker->new_errors;
        if (lurch_rule_ends_path(cause.rule) ||
            (lurch_findings_want(walker->plan->known, cause, NULL) && ++*news <= LEG_NEWS))
            sight(walker, cause, 0);
    }
    runner->faults.count = 0;
}

/* Looks at a state on the way, for an expedition's novelty or else for a cycle. */
static void observe(Walker *walker) {
    const Runner *runner = &walker->strider.runner;
    Monitor *monitor = &walker->monitor;
    if (walker->exploring) {
        lurch_guide_see(&walker->guide, runner, leg_so_far(&walker->strider));
        return;
    }
    lurch_monitor_see(monitor, walker->strider.last_move, runner);
    EACH (debt, monitor->debts) {
        int64_t start = debt->pending ? lurch_monitor_lap(monitor, debt, runner->state) : -1;
        if (debt->pending && lurch_monitor_stops(monitor, debt->claim, runner->state))
            start = monitor->now;
        if (start >= 0)
            sight(walker, lurch_cause_of_claim(runner->model, debt->claim, runner->state),
                  monitor->now - start);
    }
}

static int observe_and_steer(LurchWalk *walk, int move) {
    Walker *walker = (Walker *)walk;
    if (walker->plan->known->by_step)
        see_faults(walker);
    observe(walker);
    return steer(walk, move);
}

void lurch_walk_sample(LurchWalk *walk, uint64_t mixed_hash) {
    Walker *walker = (Walker *)walk;
    lurch_sample_add(&walker->harvest.sample, mixed_hash, walker->owner);
    walk->sample_limit = lurch_sample_limit(&walker->harvest.sample);
}

static void walk_leg(Walker *walker, Leg leg) {
    Strider *strider = &walker->strider;
    Runner *runner = &strider->runner;
    const LurchModel *model = runner->model;
    bool observed =
        walker->exploring || walker->monitor.debts.count > 0 || walker->plan->known->by_step;
    strider->walk.pilot = observed ? observe_and_steer : leg.burst ? steer : NULL;
    strider->walk.sample_limit = lurch_sample_limit(&walker->harvest.sample);
    strider->walk.transition_limit =
        runner->run.transitions + leg.steps * (64 + (uint64_t)model->states.count);
    walker->new_warnings = walker->new_errors = 0;
    bool ok = stride(strider, leg, walker->plan->deadline);
    see_faults(walker);
    if (!ok)
        return;
    if (observed)
        observe(walker);
    Cause cause;
    if (lurch_stuck_test(&walker->stuck, runner->state, LAST_STATE_EFFORT, &cause))
        sight(walker, cause, 0);
}

static uint64_t effort_of(const Walker *walker) {
    return lurch_runner_effort(&walker->strider.runner) +
           lurch_runner_effort(&walker->stuck.runner);
}

static void explore(Walker *walker, uint64_t seed, uint64_t steps) {
    Runner *runner = &walker->strider.runner;
    uint64_t last_step = runner->steps + steps, last_effort = effort_of(walker) + 8 * steps;
    Leg leg = {-1, seed, 0, 0};
    lurch_guide_begin(&walker->guide);
    do {
        leg.steps = MIN(leg.steps, last_step - runner->steps);
        walk_leg(walker, leg);
        walker->harvest.tally.effort += (uint64_t)walker->guide.pitched / 8;
    } while (runner->steps < last_step && effort_of(walker) < last_effort &&
             !lurch_must_stop(walker->plan->deadline) &&
             lurch_guide_set_out(&walker->guide, runner, lurch_random(&seed), &leg));
}

/* Of 256 paths, one is an expedition, 64 run in bursts, 8 are deeper, and the rest are plain. */
void lurch_walker_walk(Walker *walker, const Plan *plan, uint64_t number) {
    Runner *runner = &walker->strider.runner;
    uint64_t effort = effort_of(walker), steps = runner->steps, fired = runner->run.transitions;
    Leg leg = {-1, lurch_mix(lurch_mix(plan->seed) + number), plan->depth, 0};
    walker->exploring = plan->probe_depth ? number % 2 : plan->guided && number % 256 == 61;
    if (plan->probe_depth)
        leg.steps = plan->probe_depth;
    else if (walker->exploring)
        leg.steps *= plan->deepen ? EXPEDITION_DEPTHS : 1;
    else if (plan->guided && number % 4 == 3)
        leg.burst = 1 + (int)(number / 4 % 3);
    else if (plan->deepen && number % 32 == 6)
        leg.steps <<= 1 + number / 32 % 4;
    bool plain = !plan->probe_depth && !walker->exploring && !leg.burst && leg.steps == plan->depth;
    walker->plan = plan;
    walker->number = number;
    walker->owner = plain ? OWNER_FIRST + (uint32_t)(number % INT32_MAX) : OWNER_NONE;
    runner->guessed = false;
    if (walker->exploring)
        explore(walker, leg.seed, leg.steps);
    else
        walk_leg(walker, leg);
    Tally *tally = &walker->harvest.tally;
    tally->paths++;
    tally->plain_paths += plain;
    tally->steps += runner->steps - steps;
    tally->transitions += runner->run.transitions - fired;
    tally->effort += effort_of(walker) - effort + 8 + (uint64_t)runner->model->states.count / 2;
}

Walker *lurch_walker_new(const LurchModel *model) {
    Walker *walker = NEW(Walker, 1);
    lurch_runner_init(&walker->strider.runner, model);
    lurch_runner_init(&walker->scribe.runner, model);
    lurch_stuck_init(&walker->stuck, model);
    lurch_monitor_init(&walker->monitor, model);
    walker->guide.model = model;
    lurch_harvest_init(&walker->harvest, &walker->strider.runner);
    walker->scribe.runner.run.tape = &walker->scribe.runner.tape;
    walker->scribe.walk = (LurchWalk){.transition_limit = UINT64_MAX, .pilot = steer};
    return walker;
}
