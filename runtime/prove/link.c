#include "prove/link.h"

#include "prove/survey.h"

void lurch_graph_extend(Graph *graph, const Chunk *chunk, const int *places) {
    if (chunk->first < graph->nodes.count) {
        graph->edges.count = chunk->first < 0 ? 0 : graph->nodes.items[chunk->first].first_edge;
        graph->nodes.count = MAX(chunk->first, 0);
    }
    ENSURE_ROOM(graph->edges, graph->edges.count + chunk->successors.count);
    int at = 0;
    EACH (expansion, chunk->expansions) {
        Node node = {graph->edges.count, expansion->flags & NODE_OPEN};
        for (; at < expansion->end; at++) {
            const Successor *successor = &chunk->successors.items[at];
            int target = successor->target, label = successor->move;
            if (target == ABSENT || (places && (target = places[target] - 1) < 0)) {
                node.open = true;
                continue;
            }
            if (chunk->moments.count)
                label = lurch_graph_label(graph, label, lurch_chunk_moments(chunk, successor));
            graph->edges.items[graph->edges.count++] = (Edge){target, label, successor->flags};
            graph->any_flags |= successor->flags;
        }
        if (chunk->first >= 0)
            PUSH(graph->nodes, node);
    }
    EACH (step, chunk->faulty)
        PUSH(graph->faulty, *step);
}

void lurch_graph_close(Graph *graph, int size) {
    while (graph->nodes.count <= size)
        PUSH(graph->nodes, (Node){graph->edges.count, true});
}

typedef struct {
    Graph *graph;
    const Space *space;
    Window limits;
    int *places; /* at first, only whether each node is chosen */
    int chosen;
    int linked; /* the nodes before this one have their edges */
    bool halted;
} Linker;

static void node_choose(Linker *linker, int node) {
    for (; node >= 0 && !linker->places[node]; node = linker->space->parents.items[node]) {
        linker->places[node] = true;
        linker->chosen++;
    }
}

static void goals_choose(Linker *linker, const LurchRun *coverage) {
    const LurchModel *model = linker->graph->model;
    EACH (goal, model->index->goals)
        for (int node = 0; coverage->reached[*goal] && node < lurch_space_size(linker->space);
             node++)
            if (model->holds(lurch_cursor_load(linker->graph->cursor, node), *goal)) {
                node_choose(linker, node);
                break;
            }
}

/* A chart that sends to itself for ever does so by TAKE moves alone. Returns whether all fit. */
static bool suspects_choose(Linker *linker, const bool *suspects) {
    const Space *space = linker->space;
    unsigned sending = space->edge_flags & EDGE_SELF_SENT ? NODE_TAKES : 0;
    for (int node = 0; (suspects || sending) && node < space->expanded; node++) {
        if ((uint64_t)linker->chosen * (SURVEY_NODE_BYTES + 4 * sizeof(Edge)) >
            linker->limits.bytes)
            return false;
        if ((suspects && suspects[node]) || space->flags.items[node] & sending)
            node_choose(linker, node);
    }
    return true;
}

static bool link_must_stop(void *context) {
    const Linker *linker = context;
    return linker->limits.must_stop(linker->limits.context);
}

static bool link_commit(void *context, const Chunk *chunk) {
    Linker *linker = context;
    Graph *graph = linker->graph;
    lurch_graph_extend(graph, chunk, linker->places);
    linker->linked = chunk->first + chunk->expansions.count;
    linker->halted = link_must_stop(linker) || graph->edges.count > MOST_EDGES ||
                     lurch_graph_bytes(graph) + (uint64_t)linker->chosen * SURVEY_NODE_BYTES >
                         linker->limits.bytes;
    return !linker->halted;
}

/* The first node that is not expanded may have been in part, and so be some node's parent. */
bool lurch_graph_link(Graph *graph, const Space *space, const bool *suspects,
                      const LurchRun *coverage, Expander *expander, Window window) {
    Linker linker = {graph, space, window, NEW(int, lurch_space_size(space)), .linked = -1};
    EACH (node, space->faulty)
        node_choose(&linker, *node);
    goals_choose(&linker, coverage);
    bool whole = suspects_choose(&linker, suspects);
    int *numbers = NEW(int, linker.chosen), count = 0, end = 0;
    for (int node = 0; count < linker.chosen; node++)
        if (linker.places[node]) {
            numbers[count] = node;
            linker.places[node] = ++count;
            end += node <= space->expanded;
        }
    graph->numbers = numbers;
    while (linker.linked < end && !linker.halted)
        linker.halted |=
            !lurch_expand(expander, (Window){linker.linked, linker.linked < 0 ? 0 : end, numbers,
                                             false, UINT64_MAX, window.node_effort, link_must_stop,
                                             link_commit, &linker, NULL});
    lurch_graph_close(graph, count);
    lurch_release(linker.places);
    return whole && linker.linked == end;
}
