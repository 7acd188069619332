#include "report/dead.h"

typedef struct {
    const LurchModel *model;
    const LurchRun *coverage;
    bool *used_ignores;
    bool *explained;
} Autopsy;

static void fold(Autopsy *autopsy, Numbers *follows, int state) {
    const LurchModel *model = autopsy->model;
    for (; state >= 0 && !autopsy->coverage->entered[state] && !autopsy->explained[state];
         state = model->states.items[state].parent) {
        autopsy->explained[state] = true;
        PUSH(*follows, state);
        int ignore = lurch_ignore_find(model, LURCH_DEAD_STATE, state, NULL, NULL);
        if (ignore >= 0)
            autopsy->used_ignores[ignore] = true;
    }
}

static void fold_targets(Autopsy *autopsy, Numbers *follows, int transition) {
    const int *target = autopsy->model->transitions.items[transition].targets;
    for (; target && *target >= 0; target++)
        fold(autopsy, follows, *target);
}

/* Adds every dead state that lies within those listed, or that they lead to. */
static void fold_onward(Autopsy *autopsy, Numbers *follows) {
    for (int i = 0; i < follows->count; i++) {
        int state = follows->items[i];
        EACH (child, autopsy->model->index->children[state])
            fold(autopsy, follows, *child);
        EACH (transition, autopsy->model->index->exits[state])
            fold_targets(autopsy, follows, *transition);
    }
}

static const char *transition_hint(const Autopsy *autopsy, const LurchTransition *transition) {
    for (const LurchRival *rival = transition->rivals; rival && rival->transition >= 0; rival++) {
        if (!autopsy->coverage->fired[rival->transition])
            continue;
        const LurchTransition *winner = &autopsy->model->transitions.items[rival->transition];
        return lurch_format(
            "%s %s by the transition at line %d, in '%s'; reorder them, or narrow that one",
            rival->certain ? "it is" : "it may be", rival->preempts ? "preempted" : "hidden",
            winner->at.line, lurch_state_name(autopsy->model, winner->source));
    }
    if (*transition->condition)
        return lurch_format("'%s' never holds when it could fire", transition->condition);
    return *transition->event
               ? lurch_format("'%s' never arrives while the state is active", transition->event)
               : "the state is always left by another way first";
}

static Entry dead_transition(Autopsy *autopsy, int number) {
    const LurchModel *model = autopsy->model;
    const LurchTransition *transition = &model->transitions.items[number];
    Entry entry = {{LURCH_DEAD_TRANSITION, number, .ignore = -1}, .at = transition->at};
    entry.cause.ignore = lurch_ignore_find(model, LURCH_DEAD_TRANSITION, transition->source, NULL,
                                           transition->event);
    entry.message = lurch_format(
        "the transition from '%s'%s%s never fires", lurch_state_name(model, transition->source),
        *transition->target ? lurch_format(" to '%s'", transition->target) : "",
        *transition->event ? lurch_format(" on '%s'", transition->event) : "");
    entry.hint = transition_hint(autopsy, transition);
    PUSH(entry.states, transition->source);
    fold_targets(autopsy, &entry.follows, number);
    fold_onward(autopsy, &entry.follows);
    return entry;
}

static Entry dead_state(Autopsy *autopsy, int state, bool targeted) {
    const LurchModel *model = autopsy->model;
    Entry entry = {{LURCH_DEAD_STATE, state, .ignore = -1}, .at = model->states.items[state].at};
    entry.cause.ignore = lurch_ignore_find(model, LURCH_DEAD_STATE, state, NULL, NULL);
    entry.message = lurch_format("'%s' is never entered", lurch_state_name(model, state));
    entry.hint = targeted ? "only transitions from states that are never entered lead to it"
                          : "no transition leads to it";
    PUSH(entry.states, state);
    fold(autopsy, &entry.follows, state);
    fold_onward(autopsy, &entry.follows);
    entry.follows = (Numbers){entry.follows.items + 1, entry.follows.count - 1, 0};
    return entry;
}

/* A part of a chart that runs several times is alive if it is in any of them. */
static LurchRun copies_merge(const LurchModel *model, const LurchRun *run) {
    LurchRun merged = {.entered = NEW(uint8_t, model->states.count),
                       .fired = NEW(uint8_t, model->transitions.count)};
    for (int i = 0; i < model->states.count; i++)
        merged.entered[i - model->states.items[i].copy_offset] |= run->entered[i];
    for (int i = 0; i < model->transitions.count; i++)
        merged.fired[i - model->transitions.items[i].copy_offset] |= run->fired[i];
    return merged;
}

/* Then it cannot fire even in a case that the search missed. */
static bool is_always_hidden(const LurchTransition *transition) {
    for (const LurchRival *rival = transition->rivals; rival && rival->transition >= 0; rival++)
        if (rival->certain)
            return true;
    return false;
}

/* A handler is there for what should not happen, and so is all that only it leads to. */
static void add_dead_transitions(Autopsy *autopsy, Entries *entries, bool proved, bool handlers) {
    for (int i = 0; i < autopsy->model->transitions.count; i++) {
        const LurchTransition *transition = &autopsy->model->transitions.items[i];
        if (autopsy->coverage->fired[i] || !autopsy->coverage->entered[transition->source] ||
            (transition->handles_errors || transition->catches_all) != handlers)
            continue;
        Entry entry = dead_transition(autopsy, i);
        if (!handlers && ((proved && !autopsy->model->sampled) || is_always_hidden(transition)))
            PUSH(*entries, entry);
    }
}

void lurch_dead_parts(Entries *entries, const LurchRun *run, bool proved, bool *used_ignores) {
    const LurchModel *model = run->model;
    const LurchRun merged = copies_merge(model, run), *coverage = &merged;
    int count = model->states.count;
    Autopsy autopsy = {model, coverage, used_ignores, NEW(bool, count)};
    bool *targeted = NEW(bool, count);
    EACH (transition, model->transitions)
        for (const int *target = transition->targets; target && *target >= 0; target++)
            targeted[*target] |= !lurch_within(model, transition->source, *target);
    add_dead_transitions(&autopsy, entries, proved, false);
    add_dead_transitions(&autopsy, entries, proved, true);
    for (int led_to = 0; proved && led_to <= 1; led_to++)
        for (int i = 0; i < count; i++) {
            int parent = model->states.items[i].parent;
            if (!coverage->entered[i] && !autopsy.explained[i] && targeted[i] == led_to &&
                !model->states.items[i].copy_offset &&
                !(model->sampled && (led_to || model->states.items[i].initial)) &&
                (parent < 0 || coverage->entered[parent]))
                PUSH(*entries, dead_state(&autopsy, i, led_to));
        }
}
