/* Dead states and transitions, traced to their root causes. One dead transition can leave a whole
 * branch of the chart dead, so the states that only it leads to are *folded* into its finding. What
 * is left over is reported by itself, states that nothing targets first.
 *
 * A part is *unproved* if something that the search leaves out could reach it. All that such parts
 * lead to is folded first, into no finding. */
#include "explain/entry.h"

typedef struct {
    const LurchModel *model;
    const LurchRun *coverage;
    bool sampled;   /* the search tried only some of the values or moments that matter */
    bool *unproved; /* for each transition: it is so in some copy of its chart */
    bool *used_ignores;
    bool *explained; /* for each state: it is folded into a finding */
} DeadParts;

static void fold(DeadParts *dead, Numbers *follows, int state) {
    const LurchModel *model = dead->model;
    for (; state >= 0 && !dead->coverage->entered[state] && !dead->explained[state];
         state = model->states.items[state].parent) {
        dead->explained[state] = true;
        PUSH(*follows, state);
        int ignore = lurch_ignore_find(model, LURCH_DEAD_STATE, state, NULL, NULL);
        if (ignore >= 0)
            dead->used_ignores[ignore] = true;
    }
}

static void fold_targets(DeadParts *dead, Numbers *follows, int transition) {
    const int *target = dead->model->transitions.items[transition].targets;
    for (; target && *target >= 0; target++)
        fold(dead, follows, *target);
}

/* Adds every dead state that lies within those listed, or that they lead to. */
static void fold_onward(DeadParts *dead, Numbers *follows) {
    for (int i = 0; i < follows->count; i++) {
        int state = follows->items[i];
        EACH (child, dead->model->index->children[state])
            fold(dead, follows, *child);
        EACH (transition, dead->model->index->exits[state])
            fold_targets(dead, follows, *transition);
    }
}

/* The search shows only that the winner fires and this one does not. So a repair is offered only
 * where the text alone says that the winner is to blame. */
static const char *competitor_hint(const LurchModel *model, const LurchTransition *transition,
                                   const LurchCompetitor *competitor) {
    const LurchTransition *winner = &model->transitions.items[competitor->transition];
    const char *beaten = lurch_format("%s by the transition at line %d, in '%s'",
                                      competitor->preempts ? "preempted" : "hidden",
                                      winner->at.line, lurch_state_name(model, winner->source));
    bool by_order = winner->source == transition->source && !*winner->event == !*transition->event;
    if (competitor->certain)
        return lurch_format("it is %s; %snarrow that one", beaten,
                            by_order ? "reorder them, or " : "");
    if (*transition->condition)
        return lurch_format("it may be %s, or '%s' may be false whenever it is tested", beaten,
                            transition->condition);
    if (*winner->condition)
        return lurch_format("it may be %s; see whether '%s' can ever be false there", beaten,
                            winner->condition);
    return lurch_format("it may be %s", beaten);
}

static bool is_listed(const char *const *names, int count, const char *name) {
    for (int i = 0; i < count; i++)
        if (strcmp(names[i], name) == 0)
            return true;
    return false;
}

/* Whether the coverage shows that the event arrives while the source is active: the source takes
 * it by another transition, or it is an input and the source is seen to wait for events. */
static bool event_arrives(const DeadParts *dead, const LurchTransition *transition) {
    const LurchModel *model = dead->model;
    bool is_input = is_listed(model->inputs.items, model->inputs.count, transition->event);
    EACH (number, model->index->exits[transition->source]) {
        const char *event = model->transitions.items[*number].event;
        if (dead->coverage->fired[*number] &&
            (strcmp(event, transition->event) == 0 ||
             (is_input && is_listed(model->inputs.items, model->inputs.count, event))))
            return true;
    }
    return false;
}

static const char *transition_hint(const DeadParts *dead, const LurchTransition *transition) {
    const LurchModel *model = dead->model;
    const char *event = transition->event, *condition = transition->condition;
    for (const LurchCompetitor *competitor = transition->competitors;
         competitor && competitor->transition >= 0; competitor++)
        if (competitor->certain || dead->coverage->fired[competitor->transition])
            return competitor_hint(model, transition, competitor);
    if (*condition && (!*event || event_arrives(dead, transition)))
        return lurch_format("'%s' never holds when it could fire", condition);
    if (!*event)
        return "the state is always left by another way first";
    bool internal = is_listed(model->internal.items, model->internal.count, event);
    return lurch_format("'%s' never arrives while the state is active%s%s", event,
                        *condition ? lurch_format(" and '%s' holds", condition) : "",
                        internal ? "; it is taken to come only from inside" : "");
}

static Draft dead_transition(DeadParts *dead, int number) {
    const LurchModel *model = dead->model;
    const LurchTransition *transition = &model->transitions.items[number];
    int ignore = lurch_ignore_find(model, LURCH_DEAD_TRANSITION, transition->source, NULL,
                                   transition->event);
    Entry entry = {LURCH_DEAD_TRANSITION, .at = transition->at};
    entry.message = lurch_format(
        "the transition from '%s'%s%s never fires", lurch_state_name(model, transition->source),
        *transition->target ? lurch_format(" to '%s'", transition->target) : "",
        *transition->event ? lurch_format(" on '%s'", transition->event) : "");
    entry.hint = transition_hint(dead, transition);
    PUSH(entry.states, transition->source);
    fold_targets(dead, &entry.follows, number);
    fold_onward(dead, &entry.follows);
    return (Draft){{entry.rule, number, .ignore = ignore}, .entry = entry};
}

/* For a state whose parent, if it has one, is entered. */
static const char *state_hint(const LurchChartState *state, bool targeted) {
    if (state->initial && state->parent < 0)
        return "its chart never starts; an <invoke> starts only if its state is still active when "
               "the step ends, and a top-level <final> ends the chart before that";
    if (state->initial)
        return "it is its parent's initial state, but each way into the parent leads to another";
    return targeted ? "only transitions from states that are never entered lead to it"
                    : "no transition leads to it";
}

static Draft dead_state(DeadParts *dead, int state, bool targeted) {
    const LurchModel *model = dead->model;
    int ignore = lurch_ignore_find(model, LURCH_DEAD_STATE, state, NULL, NULL);
    Entry entry = {LURCH_DEAD_STATE, .at = model->states.items[state].at};
    entry.message = lurch_format("'%s' is never entered", lurch_state_name(model, state));
    entry.hint = state_hint(&model->states.items[state], targeted);
    PUSH(entry.states, state);
    fold(dead, &entry.follows, state);
    fold_onward(dead, &entry.follows);
    entry.follows = (Numbers){entry.follows.items + 1, entry.follows.count - 1, 0};
    return (Draft){{entry.rule, state, .ignore = ignore}, .entry = entry};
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
    for (const LurchCompetitor *competitor = transition->competitors;
         competitor && competitor->transition >= 0; competitor++)
        if (competitor->certain)
            return true;
    return false;
}

/* Folds the state, and those that entering it enters by default. */
static void fold_with_defaults(DeadParts *dead, Numbers *follows, int state) {
    fold(dead, follows, state);
    EACH (child, dead->model->index->children[state])
        if (dead->model->states.items[*child].initial)
            fold_with_defaults(dead, follows, *child);
}

static void fold_unproved(DeadParts *dead) {
    const LurchModel *model = dead->model;
    Numbers spared = {0};
    for (int i = 0; i < model->states.count; i++)
        if (model->states.items[i].unproved)
            fold_with_defaults(dead, &spared, i - model->states.items[i].copy_offset);
    for (int i = 0; i < model->transitions.count; i++) {
        int number = i - model->transitions.items[i].copy_offset;
        const LurchTransition *transition = &model->transitions.items[number];
        if (!model->transitions.items[i].unproved || is_always_hidden(transition))
            continue;
        dead->unproved[number] = true;
        if (dead->coverage->entered[transition->source])
            for (const int *target = transition->targets; target && *target >= 0; target++)
                fold_with_defaults(dead, &spared, *target);
    }
    /* Any of those states may hold the <invoke> of a chart that never started. */
    for (int i = 0; spared.count && i < model->states.count; i++)
        if (model->states.items[i].parent < 0 && model->states.items[i].initial)
            fold(dead, &spared, i);
    fold_onward(dead, &spared);
}

/* A handler is there for what should not happen, and so is all that only it leads to. */
static void add_dead_transitions(DeadParts *dead, Drafts *drafts, bool proved, bool handlers) {
    for (int i = 0; i < dead->model->transitions.count; i++) {
        const LurchTransition *transition = &dead->model->transitions.items[i];
        if (dead->coverage->fired[i] || !dead->coverage->entered[transition->source] ||
            (transition->handles_errors || transition->catches_all) != handlers)
            continue;
        Draft draft = dead_transition(dead, i);
        bool is_dead = proved && !dead->sampled && !dead->unproved[i];
        if (!handlers && (is_dead || is_always_hidden(transition)))
            PUSH(*drafts, draft);
    }
}

void lurch_dead_parts(Drafts *drafts, const Runner *runner, bool proved, bool sampled,
                      bool *used_ignores) {
    const LurchModel *model = runner->model;
    const LurchRun merged = copies_merge(model, &runner->run), *coverage = &merged;
    int count = model->states.count;
    DeadParts dead = {model,        coverage,        sampled, NEW(bool, model->transitions.count),
                      used_ignores, NEW(bool, count)};
    bool *targeted = NEW(bool, count);
    EACH (transition, model->transitions)
        for (const int *target = transition->targets; target && *target >= 0; target++)
            for (int state = *target; state >= 0 && !lurch_within(model, transition->source, state);
                 state = model->states.items[state].parent)
                targeted[state] = true;
    fold_unproved(&dead);
    add_dead_transitions(&dead, drafts, proved, false);
    add_dead_transitions(&dead, drafts, proved, true);
    for (int led_to = 0; proved && led_to <= 1; led_to++)
        for (int i = 0; i < count; i++) {
            int parent = model->states.items[i].parent;
            if (!coverage->entered[i] && !dead.explained[i] && targeted[i] == led_to &&
                !model->states.items[i].copy_offset &&
                !(sampled && (led_to || model->states.items[i].initial)) &&
                (parent < 0 || coverage->entered[parent]))
                PUSH(*drafts, dead_state(&dead, i, led_to));
        }
}
