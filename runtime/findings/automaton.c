/* Marks are joined over all the ways between two states, although one pass takes only one way. That
 * is right for a word that repeats, since each pass may take another. */
#include "findings/automaton.h"

static void arrive(Arrivals *arrivals, int first, Arrival arrival) {
    for (int i = first; i < arrivals->count; i++)
        if (arrivals->items[i].state == arrival.state) {
            arrivals->items[i].marks |= arrival.marks;
            return;
        }
    PUSH(*arrivals, arrival);
}

void lurch_automaton_run(const LurchModel *model, int obligation, int from, Numbers word,
                         Arrivals *arrivals) {
    const LurchEdge *edges = model->obligations.items[obligation].edges.items;
    const int *first_edges = model->index->first_edges[obligation];
    arrivals->count = 0;
    PUSH(*arrivals, (Arrival){from, 0});
    EACH (letter, word) {
        int before = arrivals->count;
        for (int i = 0; i < before; i++) {
            Arrival at = arrivals->items[i];
            for (int edge = first_edges[at.state]; edge < first_edges[at.state + 1]; edge++)
                if ((*letter & edges[edge].mask) == edges[edge].value)
                    arrive(arrivals, before,
                           (Arrival){edges[edge].to, at.marks | edges[edge].marks});
        }
        arrivals->count -= before;
        memmove(arrivals->items, arrivals->items + before, arrivals->count * sizeof(Arrival));
    }
}

/* ways[a * count + b] is 0 if no number of passes leads from a to b, and otherwise WAY and their
 * marks. Warshall's method closes it. The word is accepted if a state that can be reached has a way
 * back to itself with every mark. */
bool lurch_automaton_accepts(const LurchModel *model, int obligation, const uint8_t *in,
                             Numbers word) {
    static const uint32_t WAY = 1U << 31;
    const LurchObligation *about = &model->obligations.items[obligation];
    size_t count = about->states;
    uint32_t *ways = NEW(uint32_t, count * count);
    Arrivals arrivals = {0};
    bool accepts = false;
    for (size_t from = 0; from < count; from++) {
        lurch_automaton_run(model, obligation, (int)from, word, &arrivals);
        EACH (arrival, arrivals)
            ways[from * count + arrival->state] = WAY | arrival->marks;
    }
    for (size_t via = 0; via < count; via++)
        for (size_t from = 0; from < count; from++)
            for (size_t to = 0; ways[from * count + via] && to < count; to++)
                if (ways[via * count + to])
                    ways[from * count + to] |=
                        ways[from * count + via] | ways[via * count + via] | ways[via * count + to];
    for (size_t from = 0; from < count; from++)
        for (size_t to = 0; in[from] && to < count; to++)
            accepts |= ways[from * count + to] && ways[to * count + to] == (WAY | about->marks);
    lurch_release(ways);
    lurch_release(arrivals.items);
    return accepts;
}
