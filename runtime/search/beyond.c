#include "search/beyond.h"

#include "shrink/shrink.h"

/* A model whose steps go on past a broken invariant, after which the state is still sound. */
typedef struct {
    LurchModel model; /* first, as a runner hands it back */
    const LurchModel *strict;
} Lenient;

static const LurchModel *strict_of(const LurchRun *run) {
    return ((const Lenient *)((const Runner *)run)->model)->strict;
}

static bool lenient_start(LurchRun *run, LurchState *state) {
    return strict_of(run)->start(run, state) || lurch_step_was_sound((Runner *)run);
}

static bool lenient_step(LurchRun *run, LurchState *state, int move) {
    return strict_of(run)->step(run, state, move) || lurch_step_was_sound((Runner *)run);
}

const LurchModel *lurch_lenient_model(const LurchModel *strict) {
    Lenient *lenient = NEW(Lenient, 1);
    *lenient = (Lenient){*strict, strict};
    lenient->model.start = lenient_start;
    lenient->model.step = lenient_step;
    return &lenient->model;
}

/* An invariant that an `ignore` accepts is there to cut paths short. */
static bool hides_another(const Search *search) {
    const LurchModel *model = search->model;
    bool hides = false, undecided = false;
    EACH (finding, search->findings.all) {
        if (finding->cause.rule == LURCH_INVARIANT && finding->cause.ignore >= 0)
            return false;
        hides |= finding->cause.rule == LURCH_INVARIANT;
    }
    for (int claim = 0; claim < model->claims.count; claim++)
        undecided |= lurch_claim_is_requirement(&model->claims.items[claim]) &&
                     !lurch_findings_about(&search->findings, claim);
    return hides && undecided;
}

void lurch_look_beyond(Search *search, ProofLimits limits) {
    search->judgement = (Judgement){search->proof, &search->runner.run, search->cuts.count > 0};
    if (search->verdict != VERDICT_COMPLETE || search->options.first || !hides_another(search))
        return;
    const LurchModel *lenient = lurch_lenient_model(search->model);
    Runner *runner = NEW(Runner, 1);
    Findings found;
    lurch_runner_init(runner, lenient);
    lurch_findings_init(&found, lenient);
    Judgement judgement = {lurch_prove_requirements(runner, &found, limits), &runner->run, false};
    EACH (fault, search->model->faults)
        judgement.cut |=
            fault->rule == LURCH_CUT && runner->run.met[fault - search->model->faults.items];
    EACH (finding, found.all) {
        int claim = lurch_cause_claim(search->model, finding->cause);
        if (claim < 0 || lurch_findings_about(&search->findings, claim))
            continue;
        if (!finding->shortest)
            lurch_shrink(&found.trial, finding, limits.effort / found.all.count);
        lurch_findings_add(&search->findings, finding->cause, finding->path, true);
    }
    for (int claim = 0; claim < search->model->claims.count; claim++)
        search->runner.run.reached[claim] |= runner->run.reached[claim];
    search->findings.trial.runner.model = lenient; /* so that those paths can be told */
    search->judgement = judgement;
}
