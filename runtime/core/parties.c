#include "core/parties.h"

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

const int *lurch_parties(const LurchModel *model) {
    size_t count = 0;
    Waiter *waiters = NEW(Waiter, model->transitions.count);
    EACH (transition, model->transitions)
        waiters[count++] = (Waiter){transition->event, region_of(model, transition->source)};
    qsort(waiters, count, sizeof *waiters, compare_waiters);
    int *parties = NEW(int, model->moves.count);
    for (int move = 0; move < model->moves.count; move++) {
        Waiter key = {model->moves.items[move].line, -1};
        const Waiter *waiter = bsearch(&key, waiters, count, sizeof key, compare_events);
        parties[move] =
            waiter && waiter->region >= 0 ? -1 - waiter->region : lurch_actor(model, move);
    }
    lurch_release(waiters);
    return parties;
}
