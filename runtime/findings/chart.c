#include "findings/chart.h"

typedef struct {
    const char *event;
    int region;
} Waiter;

static int compare_events(const void *a, const void *b) {
    return strcmp(((const Waiter *)a)->event, ((const Waiter *)b)->event);
}

static int compare_waiters(const void *a, const void *b) {
    int order = compare_events(a, b);
    return order ? order : ((const Waiter *)a)->region - ((const Waiter *)b)->region;
}

static int region_of(const LurchModel *model, int state) {
    for (int parent; state >= 0 && (parent = model->states.items[state].parent) >= 0;
         state = parent)
        if (model->states.items[parent].parallel)
            return state;
    return -1;
}

static int *groups_find(const LurchModel *model) {
    size_t count = 0;
    Waiter *waiters = NEW(Waiter, model->transitions.count);
    EACH (transition, model->transitions)
        waiters[count++] = (Waiter){transition->event, region_of(model, transition->source)};
    qsort(waiters, count, sizeof *waiters, compare_waiters);
    int *groups = NEW(int, model->moves.count);
    for (int move = 0; move < model->moves.count; move++) {
        Waiter key = {model->moves.items[move].line, -1};
        const Waiter *waiter = bsearch(&key, waiters, count, sizeof key, compare_events);
        groups[move] =
            waiter && waiter->region >= 0 ? -1 - waiter->region : model->moves.items[move].actor;
    }
    lurch_release(waiters);
    return groups;
}

static void moves_index(Index *index, const LurchModel *model) {
    index->timer = index->pass = -1;
    for (int move = 0; move < model->moves.count; move++) {
        LurchMoveKind kind = model->moves.items[move].kind;
        index->timer = kind == LURCH_MOVE_TIMER ? move : index->timer;
        index->pass = kind == LURCH_MOVE_PASS ? move : index->pass;
    }
    index->groups = groups_find(model);
}

static void states_index(Index *index, const LurchModel *model) {
    index->children = NEW(Numbers, model->states.count);
    index->exits = NEW(Numbers, model->states.count);
    index->held = NEW(StatesByValue, model->variables.count);
    for (int i = 0; i < model->states.count; i++) {
        const LurchChartState *state = &model->states.items[i];
        if (state->parent >= 0)
            PUSH(index->children[state->parent], i);
        if (state->variable < 0)
            continue;
        while (index->held[state->variable].count <= state->value)
            PUSH(index->held[state->variable], (Numbers){0});
        PUSH(index->held[state->variable].items[state->value], i);
    }
    for (int i = 0; i < model->transitions.count; i++)
        PUSH(index->exits[model->transitions.items[i].source], i);
}

static void claims_index(Index *index, const LurchModel *model) {
    int automata = model->obligations.count + model->premises;
    index->first_edges = NEW(int *, automata);
    for (int i = 0; i < automata; i++) {
        const LurchObligation *about = &model->obligations.items[i];
        int *first = index->first_edges[i] = NEW(int, about->states + 1);
        EACH (edge, about->edges)
            first[edge->from + 1]++;
        for (int state = 0; state < about->states; state++)
            first[state + 1] += first[state];
    }
    for (int i = 0; i < model->claims.count; i++)
        if (lurch_claim_is_goal(&model->claims.items[i]))
            PUSH(index->goals, i);
        else if (model->claims.items[i].kind == LURCH_CLAIM_RECOVERABLE)
            PUSH(index->recoverables, i);
}

LurchModel *lurch_chart_index(const LurchModel *model) {
    Index *index = NEW(Index, 1);
    moves_index(index, model);
    states_index(index, model);
    claims_index(index, model);
    LurchModel *copy = memcpy(NEW(LurchModel, 1), model, sizeof *model);
    copy->index = index;
    copy->sends_for_ever = lurch_sends_for_ever;
    return copy;
}

bool lurch_within(const LurchModel *model, int inner, int outer) {
    while (inner > outer)
        inner = model->states.items[inner].parent;
    return inner == outer;
}

double lurch_value(const LurchModel *model, const LurchState *state, int variable, int element) {
    const void *at = (const char *)state + model->variables.items[variable].offset;
    switch (model->variables.items[variable].type) {
    case LURCH_U8: return ((const uint8_t *)at)[element];
    case LURCH_I8: return ((const int8_t *)at)[element];
    case LURCH_I16: return ((const int16_t *)at)[element];
    case LURCH_I32: return ((const int32_t *)at)[element];
    case LURCH_I64: return (double)((const int64_t *)at)[element];
    case LURCH_REAL: break;
    }
    return ((const double *)at)[element];
}

bool lurch_active(const LurchModel *model, const LurchState *state, int chart_state) {
    const LurchChartState *about = &model->states.items[chart_state];
    return about->variable >= 0 && lurch_value(model, state, about->variable, 0) == about->value;
}

void lurch_active_states(const LurchModel *model, const LurchState *state, Numbers *active) {
    active->count = 0;
    for (int variable = 0; variable < model->variables.count; variable++) {
        StatesByValue held = model->index->held[variable];
        int value = held.count ? (int)lurch_value(model, state, variable, 0) : -1;
        if (value >= 0 && value < held.count)
            EACH (chart_state, held.items[value])
                PUSH(*active, *chart_state);
    }
    lurch_numbers_tidy(active);
}

Numbers lurch_active_atoms(const LurchModel *model, const LurchState *state) {
    Numbers active = {0}, atoms = {0};
    lurch_active_states(model, state, &active);
    EACH (chart_state, active)
        if (model->states.items[*chart_state].atomic)
            PUSH(atoms, *chart_state);
    lurch_release(active.items);
    return atoms;
}

bool lurch_leaves_runs_out(const LurchModel *model) {
    bool unproved = model->sampled;
    EACH (state, model->states)
        unproved |= state->unproved;
    EACH (transition, model->transitions)
        unproved |= transition->unproved;
    return unproved;
}

void lurch_times_clear(const LurchModel *model, LurchState *state) {
    static const int sizes[] = {[LURCH_U8] = 1,  [LURCH_I8] = 1,  [LURCH_I16] = 2,
                                [LURCH_I32] = 4, [LURCH_I64] = 8, [LURCH_REAL] = 8};
    const LurchVariable *left = &model->variables.items[model->clock->left];
    memset((char *)state + left->offset, 0, (size_t)left->length * sizes[left->type]);
}
