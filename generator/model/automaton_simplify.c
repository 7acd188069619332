/* Makes an automaton smaller without changing what it accepts.
 *
 * A run that accepts ends up within one strongly connected component whose edges have every mark.
 * So marks elsewhere mean nothing, and a state that reaches no such component is of no use. Then
 * states are merged by bisimulation: they start as one class, and a class is split for as long as
 * its states differ in their edges to the classes. */
#include "model/automaton.h"

#include "base/map.h"

#include <stdlib.h>
#include <string.h>

/* reaches[a][b] says whether some path leads from a to b, by Warshall's method. */
static bool **closure_of(const Automaton *automaton) {
    int count = automaton->states.count;
    bool **reaches = NEW_ARRAY(bool *, count);
    for (int state = 0; state < count; state++) {
        reaches[state] = NEW_ARRAY(bool, count);
        reaches[state][state] = true;
    }
    EACH (edge, automaton->edges)
        reaches[edge.from][edge.to] = true;
    for (int via = 0; via < count; via++)
        for (int from = 0; from < count; from++)
            for (int to = 0; reaches[from][via] && to < count; to++)
                reaches[from][to] |= reaches[via][to];
    return reaches;
}

static void useless_drop(Automaton *automaton) {
    int count = automaton->states.count, kept = 0;
    bool **reaches = closure_of(automaton), *useful = NEW_ARRAY(bool, count);
    uint32_t *marks = NEW_ARRAY(uint32_t, count); /* in the component of each state */
    EACH (edge, automaton->edges)
        for (int state = 0; state < count; state++)
            if (reaches[state][edge.from] && reaches[edge.to][state])
                marks[state] |= edge.marks & automaton->marks;
    for (int from = 0; from < count; from++)
        for (int to = 0; to < count; to++)
            useful[from] |= reaches[from][to] && marks[to] == automaton->marks;
    EACH (edge, automaton->edges) {
        bool may_accept = reaches[edge.to][edge.from] && marks[edge.from] == automaton->marks;
        edge.marks &= may_accept ? automaton->marks : 0;
        if (useful[edge.to])
            automaton->edges.items[kept++] = edge;
    }
    automaton->edges.count = kept;
}

static const char *edge_spell(LurchEdge edge, const int *classes) {
    return string_format("%d %x %x %x;", classes[edge.to], edge.mask, edge.value, edge.marks);
}

static int spelling_order(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Splits the classes once. Each is numbered as its first state. Returns whether any changed. */
static bool classes_split(const Automaton *automaton, int *classes) {
    int count = automaton->states.count;
    Names *rows = NEW_ARRAY(Names, count);
    Map spelt = {0}, firsts = {0};
    bool changed = false;
    EACH (edge, automaton->edges)
        if (map_add(&spelt, string_format("%d %s", edge.from, edge_spell(edge, classes))))
            PUSH(rows[edge.from], edge_spell(edge, classes));
    for (int state = 0; state < count; state++) {
        if (rows[state].count)
            qsort(rows[state].items, (size_t)rows[state].count, sizeof(char *), spelling_order);
        const char *key = string_format("%d:%s", classes[state], names_join(rows[state], ""));
        if (!map_get(&firsts, key))
            map_put(&firsts, key, &classes[state]);
        int first = (int)((int *)map_get(&firsts, key) - classes);
        changed |= classes[state] != first;
        classes[state] = first;
    }
    return changed;
}

Automaton automaton_simplify(Automaton automaton) {
    int *classes = NEW_ARRAY(int, automaton.states.count);
    int *numbers = NEW_ARRAY(int, automaton.states.count); /* in the result, plus 1 */
    useless_drop(&automaton);
    while (classes_split(&automaton, classes))
        continue;
    Automaton simple = {.marks = automaton.marks, .sink = -1};
    LIST(int) reached = {0};
    PUSH(reached, 0);
    numbers[0] = 1;
    EACH (state, reached) {
        Map spelt = {0};
        PUSH(simple.states, automaton.states.items[state]);
        EACH (edge, automaton.edges) {
            int target = classes[edge.to];
            if (edge.from != state || !map_add(&spelt, edge_spell(edge, classes)))
                continue;
            if (!numbers[target]) {
                PUSH(reached, target);
                numbers[target] = reached.count;
            }
            if (target == state && !edge.mask && edge.marks == automaton.marks)
                simple.sink = state_at;
            PUSH(simple.edges,
                 (LurchEdge){state_at, numbers[target] - 1, edge.mask, edge.value, edge.marks});
        }
    }
    return simple;
}
