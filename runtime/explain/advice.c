/* What to do when there is no proof: where the states come from, in the chart's words, and the
 * settings and options that would let a proof finish. */
#include "explain/entry.h"

#include <ctype.h>
#include <math.h>

enum { MOST_NAMED = 5, MEMORY_FACTOR = 4 };

static bool is_of_the_clock(const LurchModel *model, int variable) {
    const LurchClock *clock = model->clock;
    return clock &&
           (variable == clock->left || variable == clock->pending || variable == clock->events);
}

static bool is_of_a_region(const LurchModel *model, int variable) {
    return model->index->held[variable].count > 0;
}

static const char *source_words(const LurchModel *model, int variable) {
    const char *name = model->variables.items[variable].name;
    if (is_of_the_clock(model, variable))
        return variable == model->clock->left ? "the time left on timers" : "the pending timers";
    return is_of_a_region(model, variable) ? lurch_format("the states in '%s'", name) : name;
}

static const char *sources_list(const Search *search) {
    Strings sources = {0};
    bool has_timers = false;
    EACH (spread, search->spreads) {
        bool timers = is_of_the_clock(search->model, spread->variable) &&
                      spread->variable != search->model->clock->left;
        if (!timers || !has_timers)
            PUSH(sources, source_words(search->model, spread->variable));
        has_timers |= timers;
    }
    return lurch_join(sources, MOST_NAMED);
}

Strings lurch_growing_names(const Search *search) {
    Strings growing = {0}, varying = {0};
    EACH (spread, search->spreads)
        PUSH(*(spread->grows ? &growing : &varying),
             search->model->variables.items[spread->variable].name);
    return growing.count ? growing : varying;
}

/* It is the chart's own data, under a name that a setting can spell, and it has whole numbers. */
static bool takes_a_range(const LurchModel *model, const Spread *spread) {
    const LurchVariable *variable = &model->variables.items[spread->variable];
    for (const char *at = variable->name; *at; at++)
        if (isspace((unsigned char)*at))
            return false;
    return variable->offset >= model->layout.visible && variable->type != LURCH_REAL &&
           !is_of_a_region(model, spread->variable) && spread->low <= spread->high;
}

/* Returns whether anything grows. */
static bool growth_advise(Strings *words, const Search *search) {
    Strings names = {0};
    const Spread *bounded = NULL;
    EACH (spread, search->spreads) {
        if (!spread->grows)
            continue;
        PUSH(names, source_words(search->model, spread->variable));
        bounded = bounded || !takes_a_range(search->model, spread) ? bounded : spread;
    }
    if (names.count)
        PUSH(*words, lurch_format("still growing: %s; bound that in the chart, or limit the inputs "
                                  "with 'when'",
                                  lurch_join(names, MOST_NAMED)));
    if (bounded)
        PUSH(*words, lurch_format("for a trace that shows how it grows, try: range %s %.0f..%.0f",
                                  search->model->variables.items[bounded->variable].name,
                                  bounded->low, bounded->high));
    return names.count > 0;
}

/* With a tick of the longest delay, a wait runs to the next deadline. */
static void world_advise(Strings *words, const Search *search) {
    const LurchModel *model = search->model;
    EACH (spread, search->spreads) {
        if (!model->clock || spread->variable != model->clock->left || !model->inputs.count)
            continue;
        double longest = ceil(spread->high / model->time_scale);
        if (longest * model->time_scale > (double)model->clock->tick)
            PUSH(*words,
                 lurch_format(
                     "to let inputs come at fewer moments, which is not exact, try: tick %.0f",
                     longest));
    }
    EACH (choice, model->choices)
        if (choice->kind == LURCH_CHOICE_RACE) {
            PUSH(*words, "if your runtime has no races, try: races 0");
            break;
        }
}

/* The memory for as many states as were seen, with room for more, as a power of two. */
static uintmax_t megabytes_wanted(const Search *search) {
    double each = (double)search->proof.bytes / MAX(search->proof.states, 1);
    return (uintmax_t)exp2(ceil(log2(MAX(MEMORY_FACTOR * each * search->states / 0x1p20, 1))));
}

static const char *proof_obstacle(const Search *search, bool interrupted, bool grows) {
    ProofEnd end = search->proof.end;
    uintmax_t has = search->options.megabytes, wants = megabytes_wanted(search);
    if (search->options.mode == MODE_WALK)
        return "--mode exhaust tries for a proof";
    if (end == PROOF_TOO_WIDE)
        return "one step has too many outcomes for a proof; narrow the inputs";
    if ((end != PROOF_OUT_OF_EFFORT && end != PROOF_OUT_OF_MEMORY) || interrupted)
        return "the search stopped before a proof was done";
    const char *cause = end == PROOF_OUT_OF_MEMORY ? "the states do not fit in --memory"
                                                   : "a proof needs more than the default budget";
    const char *proviso = grows ? "if the growth has an end, " : "";
    if (end == PROOF_OUT_OF_EFFORT && wants <= has)
        return lurch_format("%s; %stry: --mode exhaust", cause, proviso);
    return lurch_format("%s; %stry: --mode exhaust --memory %ju", cause, proviso,
                        MAX(wants, 2 * has));
}

void lurch_proof_advise(Strings *words, const Search *search, bool interrupted) {
    bool grows = growth_advise(words, search);
    if (!grows && search->spreads.count) {
        PUSH(*words, lurch_format("the states come from combinations of %s", sources_list(search)));
        world_advise(words, search);
    }
    PUSH(*words, proof_obstacle(search, interrupted, grows));
}
