#include "report/report.h"

#include "core/clock.h"

enum { MOST_NAMED = 5 };

/* Anything less would be rounded to a chance that saturates. */
#define LEAST_OPEN_CHANCE (1.1 * SATURATED_CHANCE)

const char *lurch_verdict_name(Verdict verdict) {
    static const char *const names[] = {"open", "saturated", "complete"};
    return names[verdict];
}

static const char *proof_obstacle(const Search *search) {
    if (search->options.mode == MODE_WALK)
        return "--mode exhaust tries for a proof";
    if (search->proof.end == PROOF_TOO_WIDE)
        return "one step has too many outcomes for a proof; narrow the inputs";
    if (search->proof.end == PROOF_OUT_OF_EFFORT)
        return "a proof needs more than the default budget; --mode exhaust has none";
    if (search->proof.end != PROOF_OUT_OF_MEMORY || lurch_interrupted())
        return "the search stopped before a proof was done";
    return search->options.mode == MODE_EXHAUST ? "the states do not fit in --memory"
                                                : "there are too many states for a quick proof; "
                                                  "--mode exhaust goes on until --memory is full";
}

static void add_open_words(Strings *words, const Search *search) {
    PUSH(*words,
         lurch_format(
             "about %.0f states were seen and there may be many more, so a clean run means little",
             search->states));
    if (search->chance < SATURATED_CHANCE)
        PUSH(*words,
             "ordinary paths find little that is new, but deeper or guided search still does");
    else if (search->chance >= 1 && search->total.tally.paths > 0)
        PUSH(*words, "the walks show no sign of running out of new states");
    else if (search->total.tally.paths > 0)
        PUSH(*words, lurch_format("the chance that one more path sees a new state is up to %.2g",
                                  MAX(search->chance, LEAST_OPEN_CHANCE)));
    if (search->growing.count > 0)
        PUSH(*words,
             lurch_format(
                 "still growing: %s; bound that in the chart, or limit the inputs with 'when'",
                 lurch_join(search->growing, MOST_NAMED)));
    else if (search->varying.count > 0)
        PUSH(*words, lurch_format("the states come from combinations of %s; search for longer with "
                                  "--time, or check fewer parts at once",
                                  lurch_join(search->varying, MOST_NAMED)));
}

Strings lurch_verdict_words(const Report *report) {
    const Search *search = report->search;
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
    /* The rule of three: no event in n trials bounds its chance by 3/n, with 95% confidence. */
    if (search->total.tally.plain_paths > 3 && !report->failed)
        PUSH(words,
             lurch_format("the chance of an error on one unguided path of %ju steps is under %.2g "
                          "(95%% confidence)",
                          (uintmax_t)search->plan.depth,
                          3 / (double)search->total.tally.plain_paths));
    PUSH(words, proof_obstacle(search));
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

const char *lurch_why_not_lanes(const Search *search) {
    if (search->options.engine == ENGINE_SCALAR)
        return "--engine asks for scalar walks";
    if (search->options.mode == MODE_EXHAUST || search->options.script)
        return "no random paths were walked";
    return lurch_search_has_lanes(search) ? "the search ended before their turn"
                                          : lurch_lanes_obstacle(search->model);
}
