/* Algorithms on a proof's graph: strongly connected components by Tarjan's method, with a stack of
 * its own since paths are long, and cheapest routes by Dijkstra's. */
#include "prove/graph.h"

void lurch_graph_load(const Graph *graph, int node, LurchState *state) {
    graph->model->restore(memcpy(state, lurch_graph_state(graph, node), graph->model->layout.step),
                          true);
}

uint64_t lurch_graph_bytes(const Graph *graph) {
    return graph->nodes.count * sizeof(Node) + graph->edges.count * sizeof(Edge) +
           graph->faulty.count * sizeof(FaultyStep);
}

void lurch_graph_clear(Graph *graph) {
    lurch_release(graph->nodes.items);
    lurch_release(graph->edges.items);
    lurch_release(graph->faulty.items);
    *graph = (Graph){graph->model, graph->cursor, .labels = graph->labels};
}

int lurch_graph_label(Graph *graph, int move, Path moments) {
    enum { BUCKETS = 1 << 12 };
    Labels *labels = &graph->labels;
    uint64_t hash = move;
    if (moments.count == 0)
        return move;
    EACH (moment, moments)
        hash = lurch_mix(lurch_mix(hash + moment->choice) + moment->value);
    labels->buckets = labels->buckets ? labels->buckets : NEW(Numbers, BUCKETS);
    Numbers *bucket = &labels->buckets[hash % BUCKETS];
    EACH (place, *bucket)
        if (labels->all.items[*place].move == move &&
            lurch_paths_equal(labels->all.items[*place].moments, moments))
            return graph->model->moves.count + *place;
    Label label = {.move = move};
    lurch_path_append(&label.moments, moments, 0, moments.count);
    PUSH(*bucket, labels->all.count);
    PUSH(labels->all, label);
    return graph->model->moves.count + labels->all.count - 1;
}

typedef struct {
    int node, next_edge, index;
} Frame;

typedef struct {
    View view;
    Components found;
    int *low; /* 0 before a node is visited */
    int visited, placed;
    LIST(Frame) frames;
    Numbers waiting;
} Tarjan;

static void tarjan_enter(Tarjan *tarjan, int node) {
    tarjan->low[node] = ++tarjan->visited;
    PUSH(tarjan->frames,
         (Frame){node, tarjan->view.graph->nodes.items[node].first_edge, tarjan->visited});
    PUSH(tarjan->waiting, node);
}

static void tarjan_close(Tarjan *tarjan, int root) {
    Components *found = &tarjan->found;
    for (int node = -1; node != root;) {
        node = found->members[tarjan->placed++] = tarjan->waiting.items[--tarjan->waiting.count];
        found->of[node] = found->count;
        tarjan->low[node] = INT32_MAX;
    }
    found->first[++found->count] = tarjan->placed;
}

/* An edge to a new node is looked at again once that node is done. */
static void tarjan_advance(Tarjan *tarjan) {
    const Graph *graph = tarjan->view.graph;
    Frame *frame = &tarjan->frames.items[tarjan->frames.count - 1];
    for (; frame->next_edge < graph->nodes.items[frame->node + 1].first_edge; frame->next_edge++) {
        const Edge *edge = &graph->edges.items[frame->next_edge];
        if (!lurch_view_has(tarjan->view, edge))
            continue;
        if (!tarjan->low[edge->target]) {
            tarjan_enter(tarjan, edge->target);
            return;
        }
        tarjan->low[frame->node] = MIN(tarjan->low[frame->node], tarjan->low[edge->target]);
    }
    if (tarjan->low[frame->node] == frame->index)
        tarjan_close(tarjan, frame->node);
    tarjan->frames.count--;
}

Components lurch_graph_components(View view) {
    int count = lurch_graph_size(view.graph);
    Tarjan tarjan = {
        view, {0, NEW(int, count), NEW(int, count), NEW(int, count + 1)}, .low = NEW(int, count)};
    memset(tarjan.found.of, -1, count * sizeof(int));
    for (int node = 0; node < count; node++) {
        if (!tarjan.low[node] && (!view.inside || view.inside[node]))
            tarjan_enter(&tarjan, node);
        while (tarjan.frames.count > 0)
            tarjan_advance(&tarjan);
    }
    lurch_release(tarjan.low);
    lurch_release(tarjan.frames.items);
    lurch_release(tarjan.waiting.items);
    return tarjan.found;
}

void lurch_components_release(Components components) {
    lurch_release(components.of);
    lurch_release(components.members);
    lurch_release(components.first);
}

Route *lurch_routes_new(const Graph *graph) {
    return memset(NEW(Route, lurch_graph_size(graph)), -1, lurch_graph_size(graph) * sizeof(Route));
}

typedef struct {
    uint64_t cost;
    int node;
} Entry;
typedef LIST(Entry) Heap;

static void heap_push(Heap *heap, Entry entry) {
    PUSH(*heap, entry);
    int at = heap->count - 1;
    for (; at > 0 && heap->items[(at - 1) / 2].cost > entry.cost; at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = entry;
}

static Entry heap_pop(Heap *heap) {
    Entry top = heap->items[0], last = heap->items[--heap->count];
    int at = 0;
    for (int child = 1; child < heap->count; at = child, child = 2 * at + 1) {
        child += child + 1 < heap->count && heap->items[child + 1].cost < heap->items[child].cost;
        if (heap->items[child].cost >= last.cost)
            break;
        heap->items[at] = heap->items[child];
    }
    heap->items[at] = last;
    return top;
}

void lurch_routes_spread(Route *routes, View view) {
    const Graph *graph = view.graph;
    Heap heap = {0};
    for (int node = 0; node < lurch_graph_size(graph); node++)
        if (routes[node].cost != NO_ROUTE)
            heap_push(&heap, (Entry){routes[node].cost, node});
    while (heap.count > 0) {
        Entry entry = heap_pop(&heap);
        if (entry.cost > routes[entry.node].cost)
            continue;
        EACH_EDGE (edge, graph, entry.node) {
            uint64_t cost = entry.cost + lurch_edge_cost(graph, edge);
            if (lurch_view_has(view, edge) && cost < routes[edge->target].cost) {
                routes[edge->target] = (Route){cost, entry.node, (int)(edge - graph->edges.items)};
                heap_push(&heap, (Entry){cost, edge->target});
            }
        }
    }
    lurch_release(heap.items);
}

Route *lurch_routes_from_start(View view) {
    const Graph *graph = view.graph;
    Route *routes = lurch_routes_new(graph);
    for (int i = graph->nodes.items[0].first_edge - 1; i >= 0; i--)
        if (lurch_view_has(view, &graph->edges.items[i]))
            routes[graph->edges.items[i].target] = (Route){0, -1, i};
    lurch_routes_spread(routes, view);
    return routes;
}

void lurch_routes_follow(const Route *routes, int node, Numbers *edges) {
    int first = edges->count;
    for (; node >= 0; node = routes[node].from)
        if (routes[node].edge >= 0)
            PUSH(*edges, routes[node].edge);
    for (int last = edges->count - 1; first < last; first++, last--) {
        int swapped = edges->items[first];
        edges->items[first] = edges->items[last];
        edges->items[last] = swapped;
    }
}
