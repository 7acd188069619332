#include "search.h"

#include "core/shrink.h"
#include "lanes/scout.h"
#include "lurch_lanes.h"
#include "walk/growth.h"
#include "walk/ranks.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    FIRST_ROUND = 8, /* paths */
    ROUNDS = 24,     /* of full size, in a budget */
    PROBE_PATHS = 4,
    LANES_SHARE = 15,      /* of the effort, for each part that scalar walks get, if asked for */
    FAR_TO_GO = 4,         /* times as far as the search has come */
    QUICK_BYTES = 4 << 20, /* for the first try at a proof */
    CLUMP_REVISITS = 16    /* steps for each state seen, at which a proof looks worth trying */
};

/* The effort that takes about a second. It is worked out from the model, so it is repeatable. */
static uint64_t effort_a_second(const Search *search) {
    const LurchModel *model = search->model;
    int watched = search->findings.trial.monitor.debts.count;
    uint64_t nanoseconds =
        24 + model->step_cost / 2 + model->moves.count / 40 +
        (watched ? 20 * watched + model->machines.count + model->moves.count : 0);
    return 1000000000 / nanoseconds;
}

void lurch_search_init(Search *search, const LurchModel *model, Options options) {
    *search = (Search){model, options, .sample = NEW(Sample, 1), .chance = 1};
    lurch_findings_init(&search->findings, model);
    lurch_runner_init(&search->runner, model);
    search->walkers = NEW(Walker *, options.jobs);
    uint64_t size =
        (uint64_t)model->states.count + model->transitions.count + model->layout.unobserved;
    search->budget = MIN(4 * effort_a_second(search), 2000000 * size);
    search->plan = (Plan){options.seed, options.depth, options.strategy == STRATEGY_AUTO,
                          .deepen = !options.depth, .known = &search->findings};
    uint64_t usual_depth = MIN(MAX(1000, 8 * (uint64_t)model->transitions.count), 10000);
    search->plan.depth = options.depth ? options.depth : usual_depth;
    search->probe_depth = 64 * usual_depth;
}

typedef struct {
    const Plan *plan;
    atomic_uint_fast64_t next;
    uint64_t end, chunk;
} Round;

typedef struct {
    Round *round;
    Walker *walker;
    pthread_t thread;
} Job;

static void *work(void *argument) {
    Job *job = argument;
    Round *round = job->round;
    for (uint64_t first; (first = atomic_fetch_add(&round->next, round->chunk)) < round->end;)
        for (uint64_t number = first; number < MIN(first + round->chunk, round->end); number++) {
            if (lurch_must_stop(round->plan->deadline))
                return NULL;
            if (round->plan->batch_paths)
                lurch_scout_batch(job->walker, round->plan, number);
            else
                lurch_walker_walk(job->walker, round->plan, number);
        }
    return NULL;
}

/* If a thread cannot be started, the others simply do its share. */
static void walk_on_threads(Search *search, const Plan *plan, uint64_t first, uint64_t count) {
    int threads =
        (int)MAX(1, MIN(search->options.jobs,
                        count / (plan->probe_depth || plan->batch_paths ? 1 : FIRST_ROUND)));
    Round round = {plan, first, first + count, 1 + count / 256 / threads};
    Job *jobs = NEW(Job, threads);
    int started = 0;
    for (; started < threads; started++) {
        Walker **walker = &search->walkers[started];
        *walker =
            *walker ? *walker : lurch_walker_new(search->model, search->findings.trial.parties);
        (*walker)->sample.halvings = search->sample->halvings;
        jobs[started] = (Job){&round, .walker = *walker};
        if (started > 0 && pthread_create(&jobs[started].thread, NULL, work, &jobs[started]) != 0)
            break;
    }
    work(&jobs[0]);
    while (--started > 0)
        pthread_join(jobs[started].thread, NULL);
    lurch_release(jobs);
}

static void walk_round(Search *search, const Plan *plan, uint64_t first, uint64_t count) {
    Order order = {*plan, first, count, search->sample->halvings};
    lurch_ranks_delegate(&order, search->options.jobs);
    walk_on_threads(search, plan, order.first, order.count);
    lurch_ranks_collect(search->walkers[0]);
}

void lurch_search_assist(Search *search) {
    while (lurch_ranks_wanted()) {
        Order order = lurch_ranks_take_order(&search->findings);
        search->sample->halvings = order.halvings;
        walk_round(search, &order.plan, order.first, order.count);
        lurch_ranks_report(search->walkers, search->options.jobs);
    }
}

static bool found_enough(const Search *search) {
    return search->options.first && lurch_findings_any_error(&search->findings);
}

/* Gathers a round from the walkers, and returns how many sightings it had. Of a round that does
 * not `count`, only the sample is kept. */
static int merge_round(Search *search, Sample *sample, bool counts) {
    Sightings sightings = {0};
    for (uint64_t job = 0; job < search->options.jobs && search->walkers[job]; job++) {
        Walker *walker = search->walkers[job];
        lurch_sample_merge(sample, &walker->sample);
        walker->sample.halvings = 0; /* it is empty, and gets its rate as a round starts */
        EACH (sighting, walker->sightings)
            PUSH(sightings, *sighting);
        uint8_t *coverage = walker->strider.runner.run.entered;
        for (size_t i = 0; i < search->runner.coverage; coverage[i++] = 0)
            search->runner.run.entered[i] |= counts & coverage[i];
        lurch_tally_add(&search->tally,
                        counts ? walker->tally : (Tally){.effort = walker->tally.effort});
        walker->tally = (Tally){0};
        walker->sightings.count = 0;
    }
    lurch_sightings_sift(&sightings);
    EACH (sighting, sightings) {
        if (counts && !found_enough(search))
            lurch_findings_offer(&search->findings, sighting->cause, sighting->path, false);
        lurch_release(sighting->path.items);
    }
    lurch_release(sightings.items);
    return sightings.count;
}

static void walk_batches(Search *search, uint64_t count, uint64_t paths_in_each) {
    Plan plan = search->plan;
    Tally before = search->tally, *tally = &search->tally;
    plan.batch_paths = paths_in_each;
    walk_round(search, &plan, search->batches, count);
    merge_round(search, search->sample, true);
    uint64_t effort = 1 + (tally->effort - before.effort) / (1000000000 / effort_a_second(search));
    tally->effort = before.effort + effort;
    search->batches += count;
    search->in_lanes.paths += tally->paths - before.paths;
    search->in_lanes.steps += tally->steps - before.steps;
    search->in_lanes.effort += effort;
}

/* The lanes catch up with their share of the effort, or of the paths that the options allow. */
static void walk_in_lanes(Search *search) {
    const Tally *lanes = &search->in_lanes;
    uint64_t share = search->options.engine == ENGINE_LANES ? LANES_SHARE : 1;
    uint64_t due = share * (search->tally.effort - lanes->effort);
    uint64_t each = 1 + lanes->effort / MAX(search->batches, 1);
    uint64_t count = !search->batches ? 1 : (due - MIN(due, lanes->effort)) / each;
    uint64_t left =
        search->options.paths ? search->options.paths - search->tally.paths : UINT64_MAX;
    if (count && left)
        walk_batches(search, MAX(1, MIN(count, left / BATCH_PATHS)), MIN(left, BATCH_PATHS));
}

/* Whether walks that are guided, and deeper than any before, find nothing new. Where the options
 * rule such walks out, they bear only on the verdict. */
static bool probe_finds_nothing(Search *search) {
    const Options *options = &search->options;
    bool counts = !options->paths && !options->depth && options->strategy == STRATEGY_AUTO;
    Plan plan = search->plan;
    plan.probe_depth = MAX(search->probe_depth, 4 * options->depth);
    if (plan.probe_depth > search->budget / 32 && search->probes > 0)
        return false;
    Sample *sample =
        counts ? search->sample : memcpy(NEW(Sample, 1), search->sample, sizeof(Sample));
    double before = lurch_sample_states(sample);
    walk_round(search, &plan, (UINT64_C(1) << 63) + PROBE_PATHS * search->probes++, PROBE_PATHS);
    int sightings = merge_round(search, sample, counts);
    bool nothing = lurch_sample_states(sample) == before && (counts || sightings == 0);
    if (!counts)
        lurch_release(sample);
    search->probe_depth *= nothing ? 1 : 2;
    return nothing && !lurch_must_stop(plan.deadline);
}

static void judge_round(Search *search) {
    search->chance = lurch_sample_chance(search->sample, search->tally.plain_paths);
    if (search->chance >= SATURATED_CHANCE || lurch_sample_states(search->sample) != search->states)
        search->verdict = VERDICT_OPEN;
    if (search->verdict == VERDICT_OPEN && search->chance < SATURATED_CHANCE &&
        !found_enough(search) && probe_finds_nothing(search))
        search->verdict = VERDICT_SATURATED;
    search->states = lurch_sample_states(search->sample);
    PUSH(search->curve,
         (CurvePoint){search->tally.paths, search->tally.steps, search->states, search->chance});
    if (search->tally.effort > search->budget / ROUNDS)
        lurch_progress("walking: %ju paths, about %.0f states, %d findings",
                       (uintmax_t)search->tally.paths, search->states, search->findings.all.count);
}

/* Rounds double, up to a fixed effort. Returns 0 when the budget is spent. */
static uint64_t next_round_size(const Search *search, uint64_t walked) {
    const Options *options = &search->options;
    uint64_t each = 1 + search->tally.effort / MAX(walked, 1);
    uint64_t size = MAX(FIRST_ROUND, MIN(walked, search->budget / ROUNDS / each));
    size = MAX(size, walked / 8);
    uint64_t left = options->paths - search->tally.paths;
    if (options->paths)
        return MIN(size, lurch_search_has_lanes(search) ? left - left / 2 : left);
    return options->seconds > 0 || search->tally.effort < search->budget ? size : 0;
}

static void prove(Search *search, uint64_t bytes, uint64_t effort, double share_of_time) {
    double deadline = search->plan.deadline, now = lurch_now();
    ProofLimits limits = {MIN(bytes, search->options.megabytes << 20), effort,
                          deadline > 0 ? now + (deadline - now) * share_of_time : 0,
                          search->options.first};
    search->proof = lurch_prove(&search->runner, &search->findings, limits);
    if (search->proof.end == PROOF_COMPLETE)
        search->verdict = VERDICT_COMPLETE;
}

/* A proof's step also copies a state and looks it up, mostly outside the cache. */
static void prove_in_earnest(Search *search) {
    uint64_t nanoseconds =
        1000000000 / effort_a_second(search) + 100 + search->model->layout.size / 8;
    prove(search, UINT64_MAX, search->options.seconds > 0 ? UINT64_MAX : 4000000000 / nanoseconds,
          0.5);
}

static bool is_over(const Search *search) {
    return search->verdict == VERDICT_COMPLETE || found_enough(search) ||
           lurch_must_stop(search->plan.deadline);
}

/* Whether `lurch check` should now compile the lanes that it left out, and start again. */
static bool outlasts_head_start(const Search *search) {
    const Options *options = &search->options;
    const LurchLanes *lanes = search->model->lanes;
    double seconds = lanes ? lanes->head_start_ms / 1000.0 : 0;
    return seconds > 0 &&
           (double)search->tally.effort > seconds * (double)effort_a_second(search) &&
           (options->seconds == 0 || options->seconds > FAR_TO_GO * seconds) &&
           (options->paths == 0 || options->paths > FAR_TO_GO * search->tally.paths);
}

/* Most charts are small, so a quick try at a proof follows the first round. A try in earnest waits
 * until the walks keep meeting the same states, as memory is wasted on a model that is too big. */
static void walk_and_prove(Search *search) {
    bool may_prove = search->options.mode == MODE_AUTO;
    double room =
        (double)(search->options.megabytes << 20) / (double)lurch_proof_state_bytes(search->model);
    for (uint64_t walked = 0, size; !is_over(search) && (size = next_round_size(search, walked));
         walked += size) {
        if (outlasts_head_start(search)) {
            lurch_progress("%s", "");
            exit(LURCH_EXIT_FOR_LANES);
        }
        walk_round(search, &search->plan, walked, size);
        merge_round(search, search->sample, true);
        if (lurch_search_has_lanes(search) && !is_over(search))
            walk_in_lanes(search);
        judge_round(search);
        if (may_prove && walked == 0 && !lurch_must_stop(search->plan.deadline))
            prove(search, QUICK_BYTES, effort_a_second(search) / 32, 0.25);
        bool last = search->verdict == VERDICT_SATURATED || !next_round_size(search, walked + size);
        double revisits =
            (double)(search->tally.steps - search->in_lanes.steps) / MAX(search->states, 1);
        if (may_prove && !is_over(search) && search->states < room &&
            (revisits > CLUMP_REVISITS || (last && (revisits > 2 || search->options.paths)))) {
            prove_in_earnest(search);
            may_prove = false;
        }
        /* The walks have not saturated a model in which a proof saw much that they did not. */
        if (search->verdict == VERDICT_SATURATED && search->proof.states > 2 * search->states)
            search->verdict = VERDICT_OPEN;
        else if (search->verdict == VERDICT_SATURATED && search->options.mode == MODE_AUTO)
            break;
    }
}

void lurch_search(Search *search) {
    double began = lurch_now();
    search->plan.deadline = search->options.seconds > 0 ? began + search->options.seconds : 0;
    if (search->options.mode == MODE_EXHAUST)
        prove(search, UINT64_MAX, UINT64_MAX, 1);
    else
        walk_and_prove(search);
    search->seconds = lurch_now() - began;
    search->tally.steps += search->runner.steps;
    search->tally.transitions += search->runner.run.transitions;
    bool complete = search->verdict == VERDICT_COMPLETE;
    search->states = complete ? search->proof.states : MAX(search->states, search->proof.states);
    search->chance = complete ? 0 : search->chance;
    if (search->proof.end != PROOF_UNTRIED)
        PUSH(search->curve, (CurvePoint){search->tally.paths, search->tally.steps, search->states,
                                         search->chance});
    if (search->verdict == VERDICT_OPEN)
        lurch_growth_find(search->model, &search->growing, &search->varying);
    EACH (finding, search->findings.all)
        if (!finding->shortest && finding->cause.ignore < 0)
            lurch_shrink(&search->findings.trial, finding,
                         effort_a_second(search) / search->findings.all.count);
    lurch_progress("%s", "");
}

bool lurch_search_has_lanes(const Search *search) {
    const LurchLanes *lanes = search->model->lanes;
    int engine = search->options.engine;
    return lanes && lanes->sweep &&
           (engine == ENGINE_AUTO ? !lanes->obstacle : engine == ENGINE_LANES);
}

bool lurch_search_was_cut(const Search *search) {
    for (int fault = 0; fault < search->model->faults.count; fault++)
        if (search->runner.met[fault] && lurch_fault_rule(search->model, fault) == LURCH_CUT)
            return true;
    return false;
}

bool lurch_search_exact(const Search *search) {
    const LurchModel *model = search->model;
    return search->verdict == VERDICT_COMPLETE && !lurch_search_was_cut(search) &&
           !model->guessed.count && !model->skipped.count && !model->sampled;
}
