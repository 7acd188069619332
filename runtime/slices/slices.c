#include "slices/slices.h"

#include "search/beyond.h"
#include "shrink/shrink.h"
#include "slices/follow.h"
#include "support/clock.h"

/* Budgets, in about the time that they take. Code that compiled at once gets a short try. */
enum { ALL_SLICES_MS = 8000, ONE_SLICE_MS = 4000, QUICK_TRY_MS = 200, SHRINK_MS = 250 };

static uint64_t effort_a_millisecond(const LurchModel *model) {
    return 1 + 1000000 / (124 + model->step_cost / 2 + model->layout.size / 8);
}

/* A slice's steps go on past a broken invariant, which would hide its other requirements. */
typedef struct {
    const LurchModel *model;
    const LurchSlice *slice;
    Runner runner;
    Findings findings;
    Proof proof;
} Attempt;

static Attempt *attempt_make(const LurchSlice *slice, ProofLimits limits) {
    Attempt *attempt = NEW(Attempt, 1);
    *attempt = (Attempt){lurch_lenient_model(lurch_chart_index(slice->model)), .slice = slice};
    lurch_runner_init(&attempt->runner, attempt->model);
    lurch_findings_init(&attempt->findings, attempt->model);
    attempt->proof = lurch_prove_requirements(&attempt->runner, &attempt->findings, limits);
    return attempt;
}

static int place_of_claim(const LurchSlice *slice, int claim) {
    return (int)lurch_place_of(claim, slice->claims.items, slice->claims.count);
}

static const LurchSlice *slice_find(SliceSource source, int claim, double deadline) {
    for (const LurchSlice *const *each = source.list; each && *each; each++)
        if (place_of_claim(*each, claim) >= 0)
            return *each;
    return source.compile ? source.compile(claim, false, deadline) : NULL;
}

/* A proof that the quick try finishes is the same as a longer one would be. */
static Attempt *slice_prove(const LurchSlice *slice, SliceSource source, ProofLimits limits,
                            double deadline) {
    if (source.compile) {
        ProofLimits quick = limits;
        quick.effort = MIN(limits.effort, QUICK_TRY_MS * effort_a_millisecond(slice->model));
        Attempt *attempt = attempt_make(slice, quick);
        const LurchSlice *faster = attempt->proof.end == PROOF_OUT_OF_EFFORT
                                       ? source.compile(slice->claims.items[0], true, deadline)
                                       : NULL;
        if (!faster)
            return attempt;
        slice = faster;
    }
    return attempt_make(slice, limits);
}

/* The claims that lurch adds to test for vacuity are told apart by their faults' messages. */
static const LurchRun *coverage_translate(const Search *search, const Attempt *attempt) {
    const LurchModel *whole = search->model, *part = attempt->model;
    LurchRun *coverage = NEW(LurchRun, 1);
    coverage->entered = attempt->runner.run.entered;
    coverage->reached = memset(NEW(uint8_t, whole->claims.count), true, whole->claims.count);
    for (int own = 0; own < part->claims.count; own++) {
        if (part->claims.items[own].keyword || attempt->runner.run.reached[own])
            continue;
        const LurchFault *fault = &part->faults.items[part->claims.items[own].fault];
        for (int claim = 0; claim < whole->claims.count; claim++) {
            const LurchClaim *about = &whole->claims.items[claim];
            const LurchFault *other = about->keyword ? NULL : &whole->faults.items[about->fault];
            if (other && strcmp(other->message, fault->message) == 0 &&
                place_of_claim(attempt->slice, other->breaks - 1) == fault->breaks - 1)
                coverage->reached[claim] = false;
        }
    }
    return coverage;
}

static Judgement judgement_of(const Search *search, const Attempt *attempt) {
    Judgement judgement = {attempt->proof, coverage_translate(search, attempt), false};
    for (int fault = 0; fault < attempt->model->faults.count; fault++)
        judgement.cut |=
            attempt->model->faults.items[fault].rule == LURCH_CUT && attempt->runner.run.met[fault];
    return judgement;
}

/* An invariant that an `ignore` accepts is there to cut paths short. */
static bool may_pass_invariants(const Findings *findings) {
    EACH (finding, findings->all)
        if (finding->cause.rule == LURCH_INVARIANT && finding->cause.ignore >= 0)
            return false;
    return true;
}

static void path_confirm(Search *search, Attempt *attempt, const Finding *found, int claim) {
    Findings *findings = &search->findings;
    Finding followed = {0};
    if (may_pass_invariants(findings))
        findings->trial.runner.model = lurch_lenient_model(search->model);
    if (!lurch_follow(&findings->trial, &attempt->findings.trial, found->path, claim, &followed))
        return;
    followed.cost = lurch_finding_cost(search->model, followed.cause, followed.path);
    lurch_shrink(&findings->trial, &followed, SHRINK_MS * effort_a_millisecond(search->model));
    if (lurch_findings_offer(findings, followed.cause, followed.path, false, THOROUGH_EFFORT) &&
        followed.cause.rule == RULE_WITNESS)
        search->runner.run.reached[claim] = true;
}

static Sliced claim_judge(Search *search, Attempt *attempt, int claim) {
    int own = place_of_claim(attempt->slice, claim);
    const Finding *found = lurch_findings_about(&attempt->findings, own);
    const LurchClaim *about = &attempt->model->claims.items[own];
    /* Any fault that was met counts, even if the proof kept no path to it. */
    bool is_met = lurch_claim_is_goal(about)
                      ? attempt->runner.run.reached[own]
                      : about->fault >= 0 && attempt->runner.run.met[about->fault];
    if (found)
        path_confirm(search, attempt, found, claim);
    return (Sliced){attempt->slice, own, judgement_of(search, attempt), found || is_met};
}

const Sliced *lurch_slices_prove(Search *search, SliceSource source, Numbers open,
                                 double deadline) {
    Sliced *sliced = NEW(Sliced, search->model->claims.count);
    bool has_budget = deadline == 0 && search->options.mode != MODE_EXHAUST;
    uint64_t milliseconds_left = ALL_SLICES_MS;
    double began = lurch_now();
    for (int next = 0; next < open.count && !lurch_must_stop(deadline); next++) {
        int claim = open.items[next], waiting = 0;
        const LurchSlice *slice = sliced[claim].slice ? NULL : slice_find(source, claim, deadline);
        if (!slice)
            continue;
        for (int later = next + 1; later < open.count; later++)
            waiting +=
                !sliced[open.items[later]].slice && place_of_claim(slice, open.items[later]) < 0;
        /* Each takes at most half of what is left, so that a large one starves no other. */
        uint64_t rate = effort_a_millisecond(slice->model);
        uint64_t share =
            MAX(QUICK_TRY_MS, MIN(ONE_SLICE_MS, milliseconds_left / (waiting ? 2 : 1)));
        ProofLimits limits = {.bytes = search->options.megabytes << 20,
                              .jobs = search->options.jobs,
                              .effort = has_budget ? share * rate : UINT64_MAX,
                              .deadline = deadline > 0 && waiting ? (lurch_now() + deadline) / 2
                                                                  : deadline};
        Attempt *attempt = slice_prove(slice, source, limits, deadline);
        milliseconds_left -= MIN(milliseconds_left, lurch_effort(&attempt->runner) / rate);
        EACH (other, open)
            if (place_of_claim(slice, *other) >= 0)
                sliced[*other] = claim_judge(search, attempt, *other);
    }
    search->seconds += lurch_now() - began;
    lurch_progress("%s", "");
    return sliced;
}
