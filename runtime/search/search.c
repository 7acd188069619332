#include "search/search.h"

#include "lanes/worker.h"
#include "search/beyond.h"
#include "shrink/shrink.h"
#include "support/clock.h"
#include "support/tiers.h"

#include <math.h>

enum {
    FIRST_ROUND = 8, /* paths */
    ROUNDS = 24,     /* of full size, in a budget */
    PROBE_PATHS = 4,
    LANES_SHARE = 15, /* of the effort, for each part that scalar walks get, if asked for */
    BATCHES_A_SECOND = 500,
    LARGEST_BATCH = 16,  /* times BATCH_PATHS */
    STEPS_A_PAYLOAD = 7, /* a given one is then missed once in a thousand times */
    FAR_TO_GO = 4,       /* times as far as the search has come */
    BUDGET_SECONDS = 4,  /* by default, for the walks */
    TOTAL_SECONDS = 8,   /* and for those and a proof together */
    GROWTH_SECONDS = 1,  /* past --time, to say why the verdict is open */
    QUICK_PROOFS = 32,   /* in the effort of a second */
    BRIEF_PROOFS = 256,  /* the same, where a proof can only shorten the trace to an error */
    HOPELESS = 2,        /* times its budget, that a proof would seem to need */
    CLUMP_REVISITS = 16  /* steps for each state seen, at which a proof looks likely to end */
};

#define FIRST_PROBE (UINT64_C(1) << 63) /* the number of its first path */

/* The effort that takes about a second. It is worked out from the model, so it is repeatable. */
static uint64_t effort_a_second(const Search *search) {
    const LurchModel *model = search->model;
    int watched = model->obligations.count;
    uint64_t nanoseconds = 24 + model->step_cost / 2 + model->moves.count / 40 +
                           (watched ? 20 * watched + model->machines + model->moves.count : 0);
    return 1000000000 / nanoseconds;
}

Search *lurch_search_new(const LurchModel *model, Options options) {
    Search *search = NEW(Search, 1);
    search->model = model;
    search->options = options;
    search->chance = 1;
    search->pool = lurch_pool_new(options.jobs);
    lurch_findings_init(&search->findings, model);
    lurch_runner_init(&search->runner, model);
    lurch_results_init(&search->total, &search->runner);
    uint64_t size =
        (uint64_t)model->states.count + model->transitions.count + model->layout.unobserved;
    search->budget = MIN(BUDGET_SECONDS * effort_a_second(search), 2000000 * size);
    search->plan = (Plan){options.seed, options.depth, options.strategy == STRATEGY_AUTO,
                          .deepen = !options.depth, .known = &search->findings};
    uint64_t usual_depth = MIN(MAX(1000, 8 * (uint64_t)model->transitions.count), 10000);
    search->plan.depth = options.depth ? options.depth : usual_depth;
    search->probe_depth = 64 * usual_depth;
    search->proof_allowance = 1.0 / QUICK_PROOFS;
    return search;
}

static bool found_enough(const Search *search) {
    return search->options.first && lurch_findings_any_error(&search->findings);
}

static Results *walk_round(Search *search, Plan plan, uint64_t first, uint64_t count) {
    lurch_tiers_poll();
    return lurch_pool_walk(&search->pool,
                           (Order){plan, first, count, search->total.sample.halvings});
}

/* Adds a round's results to the total, and puts its suspects to a trial. */
static void take_in(Search *search, Results *round) {
    lurch_results_merge(&search->total, round);
    EACH (suspect, search->total.suspects) {
        if (!found_enough(search))
            lurch_findings_offer(&search->findings, suspect->cause, suspect->path, false,
                                 TRIAL_EFFORT);
        lurch_release(suspect->path.items);
    }
    search->total.suspects.count = 0;
}

/* Under --first, the first round goes path by path, since any one of them may end the search. */
static void walk_paths(Search *search, uint64_t first, uint64_t count) {
    uint64_t each = search->options.first && first == 0 ? 1 : count;
    for (uint64_t done = 0; done < count && !found_enough(search); done += each)
        take_in(search, walk_round(search, search->plan, first + done, each));
}

static void walk_batches(Search *search, uint64_t count, uint64_t paths_in_each) {
    Plan plan = search->plan;
    plan.batch_paths = paths_in_each;
    Results *round = walk_round(search, plan, search->batches, count);
    round->counts.effort = 1 + round->counts.effort / (1000000000 / effort_a_second(search));
    search->batches += count;
    lurch_counts_add(&search->in_lanes, round->counts);
    take_in(search, round);
}

/* Lanes stand idle as a batch runs out, so where paths are cheap it gets more of them. */
static uint64_t batch_size(const Search *search) {
    const Counts *lanes = &search->in_lanes;
    uint64_t fitting =
        effort_a_second(search) / BATCHES_A_SECOND * lanes->paths / (1 + lanes->effort);
    return MIN(MAX(fitting / BATCH_PATHS, 1), LARGEST_BATCH) * BATCH_PATHS;
}

/* The lanes catch up with their share of the effort, or of the paths that the options allow. */
static void walk_in_lanes(Search *search) {
    const Counts *lanes = &search->in_lanes;
    uint64_t share = search->options.engine == ENGINE_LANES ? LANES_SHARE : 1;
    uint64_t due = share * (search->total.counts.effort - lanes->effort);
    uint64_t size = batch_size(search);
    uint64_t each = 1 + lanes->effort * size / MAX(lanes->paths, 1);
    uint64_t count = !search->batches ? 1 : (due - MIN(due, lanes->effort)) / each;
    uint64_t left =
        search->options.paths ? search->options.paths - search->total.counts.paths : UINT64_MAX;
    if (count && left)
        walk_batches(search, MAX(1, MIN(count, left / size)), MIN(left, size));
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
    Results *round =
        walk_round(search, plan, FIRST_PROBE + PROBE_PATHS * search->probes++, PROBE_PATHS);
    bool nothing = !lurch_sample_has_news(&search->total.sample, &round->sample) &&
                   (counts || round->suspects.count == 0);
    if (counts) {
        take_in(search, round);
    } else {
        search->total.counts.effort += round->counts.effort;
        lurch_results_clear(round);
    }
    search->probe_depth *= nothing ? 1 : 2;
    return nothing && !lurch_must_stop(plan.deadline);
}

static void add_curve_point(Search *search) {
    const Counts *counts = &search->total.counts;
    PUSH(search->curve, (CurvePoint){counts->paths, counts->steps, search->states, search->chance});
}

bool lurch_search_tried_payloads(const Search *search) {
    const LurchModel *model = search->model;
    double offers = (double)search->total.counts.steps / MAX(model->inputs.count, 1);
    return offers >= STEPS_A_PAYLOAD * model->most_payloads *
                         (model->most_payloads > 1 ? MAX(search->states, 1) : 0);
}

static void judge_round(Search *search) {
    search->chance = lurch_sample_chance(&search->total.sample, search->total.counts.plain_paths);
    if (search->chance >= SATURATED_CHANCE ||
        lurch_sample_states(&search->total.sample) != search->states)
        search->verdict = VERDICT_OPEN;
    if (search->verdict == VERDICT_OPEN && search->chance < SATURATED_CHANCE &&
        lurch_search_tried_payloads(search) && !found_enough(search) && probe_finds_nothing(search))
        search->verdict = VERDICT_SATURATED;
    search->states = lurch_sample_states(&search->total.sample);
    add_curve_point(search);
    if (search->total.counts.effort > search->budget / ROUNDS)
        lurch_progress("walking: %ju paths, about %.0f states, %d findings",
                       (uintmax_t)search->total.counts.paths, search->states,
                       search->findings.all.count);
}

/* A proof's step also packs a state and looks it up. */
static double proof_effort_a_second(const Search *search) {
    return 1e9 / (1e9 / (double)effort_a_second(search) + search->model->layout.size / 64.0);
}

/* These two are what has been spent of the default budget, going by effort. */
static double walk_seconds(const Search *search) {
    return (double)search->total.counts.effort / (double)effort_a_second(search);
}

static double proof_seconds(const Search *search) {
    return (double)search->proof.effort / proof_effort_a_second(search);
}

/* Rounds double, up to a fixed effort. Returns 0 when the budget is spent. */
static uint64_t next_round_size(const Search *search, uint64_t walked) {
    const Options *options = &search->options;
    uint64_t each = 1 + search->total.counts.effort / MAX(walked, 1);
    uint64_t size = MAX(FIRST_ROUND, MIN(walked, search->budget / ROUNDS / each));
    size = MAX(size, walked / 8);
    uint64_t left = options->paths - search->total.counts.paths;
    if (options->paths)
        return MIN(size, search->with_lanes ? left - left / 2 : left);
    bool spent = search->total.counts.effort >= search->budget ||
                 walk_seconds(search) + proof_seconds(search) >= TOTAL_SECONDS;
    return options->seconds == 0 && spent ? 0 : size;
}

static void proof_end(Search *search) {
    search->proof = lurch_prover_finish(search->prover);
    search->prover = NULL;
    if (search->proof.end == PROOF_COMPLETE)
        search->verdict = VERDICT_COMPLETE;
}

static void proof_advance(Search *search, uint64_t effort) {
    search->proof = lurch_prover_advance(search->prover, effort);
    if (search->proof.end != PROOF_OUT_OF_EFFORT)
        proof_end(search);
}

/* How long the proof may run for each second of walks. The more the walks meet the same states, the
 * likelier it is to finish. It also meets a rare fault sooner if that lies near the start,
 * which counts for more under --first. */
static double proof_share(const Search *search) {
    double revisits =
        (double)(search->total.counts.steps - search->in_lanes.steps) / MAX(search->states, 1);
    return revisits > CLUMP_REVISITS ? 4 : revisits > (search->options.first ? 1.25 : 4) ? 1 : 0.25;
}

/* The seconds that the proof may take in all. Where the walks go over old ground, they include
 * what those have not yet spent. */
static double proof_budget(const Search *search) {
    if (search->options.seconds > 0)
        return INFINITY;
    double spare = proof_share(search) > 1 ? TOTAL_SECONDS - walk_seconds(search) : 0;
    return MAX(spare, BUDGET_SECONDS);
}

/* How many times as far as it has come the proof must go, to see as many states as the walks. */
static double proof_shortfall(const Search *search) {
    return search->states / MAX(search->proof.states, 1);
}

/* Its time counts only once it has had some, since one wide node at the start may mislead. */
static bool proof_is_hopeless(const Search *search) {
    double shortfall = proof_shortfall(search), taken = proof_seconds(search);
    return shortfall * (double)search->proof.bytes > (double)(search->options.megabytes << 20) ||
           (taken > BUDGET_SECONDS / 8.0 && shortfall * taken > HOPELESS * proof_budget(search));
}

/* Whether the states that it has yet to visit would fill the memory, if each led to as many new
 * ones as those before did. Such steps cost far more than their effort says. */
static bool proof_explodes(const Search *search) {
    const Proof *proof = &search->proof;
    return proof->visited > 0 && (double)proof->bytes * proof->states / proof->visited >
                                     (double)(search->options.megabytes << 20);
}

/* The proof takes a turn after each round of walks. Most charts are small, and are proved in the
 * first. After the last it gets the rest of its budget, unless it seems to have no end. A node that
 * a turn cannot finish starts afresh in the next, which therefore waits until it is much longer.
 * A proof that explodes waits until the walks show signs of an end. */
static void proof_take_turn(Search *search, uint64_t round_effort, bool last) {
    double share = proof_share(search), most = proof_budget(search);
    double round = (double)round_effort / (double)effort_a_second(search);
    search->proof_allowance += share * round;
    if (last && (share >= 1 || search->options.paths))
        search->proof_allowance = most;
    if (found_enough(search))
        search->proof_allowance = fmax(0, 1.0 / BRIEF_PROOFS - round);
    double seconds = MIN(search->proof_allowance, most);
    if (search->proof.stalled && seconds < MIN(most, FAR_TO_GO * proof_seconds(search)))
        return;
    if (share <= 1 && !search->options.first && !search->options.paths && proof_explodes(search))
        return;
    double effort = seconds * proof_effort_a_second(search);
    proof_advance(search, effort < 0x1p63 ? (uint64_t)effort : UINT64_MAX);
    if (search->prover &&
        (seconds >= most || (!search->options.first && proof_is_hopeless(search))))
        proof_end(search);
}

static bool is_over(const Search *search) {
    return search->verdict == VERDICT_COMPLETE || found_enough(search) ||
           lurch_must_stop(search->plan.deadline);
}

/* Lanes join a search that has outlasted their head start, and has far to go. */
static bool lanes_are_due(const Search *search) {
    const Options *options = &search->options;
    const LurchLanePlan *lanes = search->model->lanes;
    if (options->engine != ENGINE_AUTO || !lanes || lanes->obstacle)
        return options->engine == ENGINE_LANES;
    double seconds = lanes->head_start_ms / 1000.0;
    return (double)search->total.counts.effort > seconds * (double)effort_a_second(search) &&
           (options->seconds == 0 || options->seconds > FAR_TO_GO * seconds) &&
           (options->paths == 0 || options->paths > FAR_TO_GO * search->total.counts.paths);
}

/* Some obstacles to lanes are found only as they are built, so it asks again after the wait. */
static void lanes_join(Search *search) {
    if (search->with_lanes || is_over(search) || !lanes_are_due(search))
        return;
    lurch_tiers_await_lanes(search->plan.deadline);
    search->with_lanes = search->model->lanes->code && lanes_are_due(search);
    search->lanes_were_late = !search->with_lanes && lanes_are_due(search);
}

static void walk_and_prove(Search *search) {
    lanes_join(search);
    for (uint64_t walked = 0, size; !is_over(search) && (size = next_round_size(search, walked));
         walked += size) {
        uint64_t effort = search->total.counts.effort;
        walk_paths(search, walked, size);
        lanes_join(search);
        if (search->with_lanes && !is_over(search))
            walk_in_lanes(search);
        judge_round(search);
        bool last = search->verdict == VERDICT_SATURATED || !next_round_size(search, walked + size);
        if (search->prover && (walked == 0 || !is_over(search)))
            proof_take_turn(search, search->total.counts.effort - effort, last);
        /* The walks have not saturated a model in which a proof saw much that they did not. */
        if (search->verdict == VERDICT_SATURATED && search->proof.states > 2 * search->states)
            search->verdict = VERDICT_OPEN;
        else if (search->verdict == VERDICT_SATURATED && search->options.mode == MODE_AUTO)
            break;
    }
}

static ProofLimits proof_limits(const Search *search) {
    const Options *options = &search->options;
    return (ProofLimits){options->megabytes << 20, 0, search->plan.deadline, options->first,
                         options->jobs};
}

static void conclude(Search *search) {
    search->seconds = lurch_now() - search->began;
    search->total.counts.steps += search->runner.steps;
    search->total.counts.transitions += search->runner.run.transitions;
    bool complete = search->verdict == VERDICT_COMPLETE;
    search->states = complete ? search->proof.states : MAX(search->states, search->proof.states);
    search->chance = complete ? 0 : search->chance;
    if (search->proof.end != PROOF_UNTRIED)
        add_curve_point(search);
    if (search->verdict == VERDICT_OPEN && !found_enough(search))
        search->spreads = lurch_spreads_find(
            search->model, search->options.seconds > 0 ? lurch_now() + GROWTH_SECONDS : 0);
    int shown = 0;
    EACH (finding, search->findings.all)
        shown += finding->cause.ignore < 0;
    EACH (finding, search->findings.all)
        if (!finding->shortest && finding->cause.ignore < 0)
            lurch_shrink(&search->findings.trial, finding, effort_a_second(search) / MAX(shown, 1));
    lurch_search_list_cuts(search);
    ProofLimits limits = proof_limits(search);
    limits.effort = effort_a_second(search) / QUICK_PROOFS + 4 * search->proof.effort;
    lurch_look_beyond(search, limits);
}

void lurch_search(Search *search) {
    search->began = lurch_now();
    search->plan.deadline =
        search->options.seconds > 0 ? search->began + search->options.seconds : 0;
    if (search->options.mode != MODE_WALK)
        search->prover = lurch_prover_new(&search->runner, &search->findings, proof_limits(search));
    if (search->options.mode == MODE_EXHAUST)
        proof_advance(search, UINT64_MAX);
    else
        walk_and_prove(search);
    if (search->prover)
        proof_end(search);
    conclude(search);
    lurch_progress("%s", "");
}

/* An error ends its path even where a setting accepts it. */
void lurch_search_list_cuts(Search *search) {
    const LurchModel *model = search->model;
    EACH (fault, model->faults)
        if (fault->rule == LURCH_CUT && search->runner.run.met[fault - model->faults.items])
            PUSH(search->cuts, (LurchRemark){fault->at, fault->message});
    EACH (finding, search->findings.all) {
        if (finding->cause.ignore < 0 || !lurch_rule_hides_others(finding->cause.rule))
            continue;
        const LurchFault *fault = &model->faults.items[finding->cause.subject];
        PUSH(search->cuts,
             (LurchRemark){fault->at, lurch_format("it ended at an error that is ignored: %s",
                                                   fault->message)});
    }
}

bool lurch_search_is_whole(const Search *search) {
    const LurchModel *model = search->model;
    return !search->cuts.count && !model->guessed.count && !model->skipped.count && !model->sampled;
}

bool lurch_search_exact(const Search *search) {
    return search->verdict == VERDICT_COMPLETE && lurch_search_is_whole(search) &&
           !search->proof.unsure && !search->proof.tick.finer;
}
