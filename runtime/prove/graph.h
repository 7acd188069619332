/* A graph of stable states that a proof has visited: all of them, or those that a survey needs. */
#ifndef RUNTIME_GRAPH_H
#define RUNTIME_GRAPH_H

#include "findings/trial.h"
#include "prove/store.h"

enum {
    EDGE_CHANGES = 1, /* the active states or observed data, or it acts on the host */
    EDGE_GUESSED = 2,
    EDGE_NOT_TAKE = 4,
    EDGE_SELF_SENT = 8,
    EDGE_FIRES = 16, /* a transition */
    EDGE_IDLE = 32   /* its move may do nothing, and did nothing */
};

enum { MOST_EDGES = 1 << 29 };

typedef struct {
    int target;
    signed label : 26; /* its move, or past the moves, its place in Graph.labels */
    unsigned flags : 6;
} Edge;

/* A move, with what Runner.moments held after it. */
typedef struct {
    int move;
    Path moments;
} Label;

typedef struct {
    LIST(Label) all;
    Numbers *buckets; /* by a hash of each */
} Labels;

typedef struct {
    int first_edge;
    bool open; /* it is not expanded, or some step from it leaves the graph or ends the path */
} Node;

/* A step that met a fault. The step of a START has no node. */
typedef struct {
    int node, move, fault;
    Cause cause;
} FaultyStep;

typedef struct {
    const LurchModel *model;
    Cursor *cursor;     /* for one thread */
    const int *numbers; /* in the store, for each node; NULL if they are the same */
    LIST(Node) nodes;   /* and one more that ends the edges */
    LIST(Edge) edges;   /* those before the first node's are the ways to start */
    Labels labels;
    LIST(FaultyStep) faulty;
    unsigned any_flags; /* that some edge has */
} Graph;

static inline int lurch_graph_size(const Graph *graph) {
    return graph->nodes.count - 1;
}

/* What its nodes, edges and faulty steps take. */
uint64_t lurch_graph_bytes(const Graph *graph);
/* Releases those, and leaves it with none. */
void lurch_graph_clear(Graph *graph);

/* The label for a step by the move, which is added if it is new. */
int lurch_graph_label(Graph *graph, int move, Path moments);

static inline int lurch_edge_move(const Graph *graph, const Edge *edge) {
    int place = edge->label - graph->model->moves.count;
    return place < 0 ? edge->label : graph->labels.all.items[place].move;
}

static inline Path lurch_edge_moments(const Graph *graph, const Edge *edge) {
    int place = edge->label - graph->model->moves.count;
    return place < 0 ? (Path){0} : graph->labels.all.items[place].moments;
}

static inline uint64_t lurch_edge_cost(const Graph *graph, const Edge *edge) {
    return lurch_move_cost(graph->model, lurch_edge_move(graph, edge));
}

/* The stable part of the node's state, without its hash. It lasts until the next is asked for. */
static inline const LurchState *lurch_graph_state(const Graph *graph, int node) {
    return lurch_cursor_load(graph->cursor, graph->numbers ? graph->numbers[node] : node);
}

/* Makes `state` a whole copy of the node's. */
void lurch_graph_load(const Graph *graph, int node, LurchState *state);

#define EACH_EDGE(edge, graph, node)                                                               \
    for (const Edge *(edge) = (graph)->edges.items + (graph)->nodes.items[node].first_edge;        \
         (edge) < (graph)->edges.items + (graph)->nodes.items[(node) + 1].first_edge; (edge)++)

/* The part of a graph with only the nodes marked `inside`, if that is given, and with no edge that
 * has a `barred` flag. */
typedef struct {
    const Graph *graph;
    const bool *inside;
    unsigned barred;
} View;

static inline bool lurch_view_has(View view, const Edge *edge) {
    return !(edge->flags & view.barred) && (!view.inside || view.inside[edge->target]);
}

/* Strongly connected components. Each comes after all those that it can reach. */
typedef struct {
    int count;
    int *of;      /* for each node; -1 outside the view */
    int *members; /* those of component c are from first[c] to first[c + 1] */
    int *first;
} Components;

#define EACH_MEMBER(node, components, number)                                                      \
    for (const int *(node) = (components).members + (components).first[number];                    \
         (node) < (components).members + (components).first[(number) + 1]; (node)++)

Components lurch_graph_components(View view);
void lurch_components_release(Components components);

/* The cheapest way to a node. `from` is -1 where a route begins, and `edge` is then the way to
 * start, or else -1. */
typedef struct {
    uint64_t cost;
    int from, edge;
} Route;

#define NO_ROUTE UINT64_MAX

/* One for each node, all NO_ROUTE. */
Route *lurch_routes_new(const Graph *graph);
/* Extends the routes that have a cost to all that they can reach. */
void lurch_routes_spread(Route *routes, View view);
Route *lurch_routes_from_start(View view);
/* Appends the numbers of the edges on the route to `node`. */
void lurch_routes_follow(const Route *routes, int node, Numbers *edges);

#endif
