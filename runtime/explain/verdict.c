/* The verdict in plain words, and the figures behind it. */
#include "explain/entry.h"

/* Anything less would be rounded to a chance that saturates. */
#define LEAST_OPEN_CHANCE (1.1 * SATURATED_CHANCE)

static void add_open_words(Strings *words, const Search *search) {
    PUSH(*words,
         lurch_format(
             "about %.0f states were seen and there may be many more, so a clean run means little",
             search->states));
    if (search->chance < SATURATED_CHANCE && !lurch_search_tried_payloads(search))
        PUSH(*words, lurch_format("an input has %.0f payloads, and the walks tried too few of "
                                  "them; narrow its `input` line",
                                  search->model->most_payloads));
    else if (search->chance < SATURATED_CHANCE)
        PUSH(*words,
             "ordinary paths find little that is new, but deeper or guided search still does");
    else if (search->chance >= 1 && search->total.counts.paths > 0)
        PUSH(*words, "the walks show no sign of running out of new states");
    else if (search->total.counts.paths > 0)
        PUSH(*words, lurch_format("the chance that one more path sees a new state is up to %.2g",
                                  MAX(search->chance, LEAST_OPEN_CHANCE)));
}

static Strings summary_of(const Report *report, const Search *search) {
    Strings words = {0};
    if (search->verdict == VERDICT_COMPLETE) {
        const char *proviso =
            lurch_search_is_whole(search) ? "" : ", given what was guessed, skipped or cut";
        PUSH(words,
             lurch_format("every reachable state was visited (%.0f)%s", search->states, proviso));
        if (search->proof.unsure)
            PUSH(words, "somewhere only data that nothing depends on keeps changing, and not all "
                        "of its values were followed, so a deadlock there is not ruled out; "
                        "give that data a `range`");
        if (search->proof.tick.finer)
            PUSH(words, lurch_format("it is not exact, as an input at a moment between those tried "
                                     "might show more; try: tick %jd",
                                     (intmax_t)search->proof.tick.finer));
        return words;
    }
    if (search->verdict == VERDICT_OPEN) {
        add_open_words(&words, search);
    } else {
        PUSH(words, lurch_format("the model clumps, at about %.0f states, so random search suits "
                                 "it; this is evidence, not proof",
                                 search->states));
        PUSH(words, lurch_format("the chance that one more path sees a new state is under %.2g, "
                                 "and deeper and guided walks saw none",
                                 search->chance));
    }
    /* The rule of three: no error in n paths bounds its chance by 3/n, with 95% confidence. */
    bool has_errors = report->errors || (report->known.count && report->known.items[0].error);
    if (search->total.counts.plain_paths > 3 && !has_errors)
        PUSH(words,
             lurch_format("the chance of an error on one unguided path of %ju steps is under %.2g "
                          "(95%% confidence)",
                          (uintmax_t)search->plan.depth,
                          3 / (double)search->total.counts.plain_paths));
    lurch_proof_advise(&words, search, report->interrupted);
    return words;
}

const char *lurch_lanes_obstacle(const LurchModel *model) {
    const LurchLanePlan *lanes = model->lanes;
    if (!lanes || !lanes->obstacle)
        return "the checker was made without them";
    if (!lanes->at.file || lanes->at.line <= 0)
        return lanes->obstacle;
    return lurch_format("%s (%s:%d)", lanes->obstacle, lanes->at.file, lanes->at.line);
}

static const char *why_not_lanes(const Search *search) {
    if (search->options.engine == ENGINE_SCALAR)
        return "--engine asks for scalar walks";
    if (search->options.mode == MODE_EXHAUST || search->options.script)
        return "no random paths were walked";
    if (search->lanes_were_late)
        return "the search ended while it waited for them to compile";
    const LurchLanePlan *lanes = search->model->lanes;
    return search->with_lanes || (lanes && !lanes->obstacle)
               ? "the search was too short to repay starting them"
               : lurch_lanes_obstacle(search->model);
}

void lurch_verdict_explain(Report *report, const Search *search) {
    static const char *const requirements[] = {[REQUIRE_SATURATED] = "saturated",
                                               [REQUIRE_COMPLETE] = "complete",
                                               [REQUIRE_EXACT] = "exact",
                                               [REQUIRE_NOTHING] = NULL};
    report->verdict = search->verdict;
    report->exact = lurch_search_exact(search);
    report->summary = report->is_replay ? (Strings){0} : summary_of(report, search);
    report->growing = lurch_growing_names(search);
    report->cuts = search->cuts;
    report->curve = search->curve;
    report->entered = search->runner.run.entered;
    report->fired = search->runner.run.fired;
    report->states = search->states;
    report->chance = search->chance;
    report->seconds = search->seconds;
    report->paths = search->total.counts.paths;
    report->plain_paths = search->total.counts.plain_paths;
    report->lane_paths = search->in_lanes.paths;
    report->depth = search->plan.depth;
    report->steps = search->total.counts.steps;
    report->transitions = search->total.counts.transitions;
    report->why_not_lanes = search->batches ? NULL : why_not_lanes(search);
    report->seed = search->options.seed;
    report->jobs = search->options.jobs;
    report->ranks = (uint64_t)lurch_ranks_count();
    report->strict = search->options.strict;
    report->require = requirements[search->options.require];
}
