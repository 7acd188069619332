#include "prove/product.h"

#include "findings/automaton.h"

enum { PAIR_OVERHEAD = 64 }; /* bytes, for the arrays of a survey */

typedef struct {
    View view;
    int obligation;
    bool whole;
    Product product;
    int *letters;    /* for each node */
    int **numbers;   /* for each state that was reached, and each node: its pair's number plus 1 */
    bool *may_cycle; /* for each state: it has an edge with marks */
    uint64_t bytes;  /* of `numbers` */
    Numbers word;
    Arrivals arrivals;
} Builder;

static int pair_number(Builder *builder, int node, int state) {
    int nodes = lurch_graph_size(builder->view.graph);
    if (!builder->numbers[state]) {
        builder->numbers[state] = NEW(int, nodes);
        builder->bytes += nodes * sizeof(int);
    }
    int *number = &builder->numbers[state][node];
    if (!*number) {
        PUSH(builder->product.pairs, (Pair){node, state});
        *number = builder->product.pairs.count;
    }
    return *number - 1;
}

/* `from` has a node of -1 for a way to start. */
static void edge_follow(Builder *builder, Pair from, const Edge *edge) {
    const Graph *graph = builder->view.graph;
    const LurchObligation *about = &graph->model->obligations.items[builder->obligation];
    /* A breach counts once, where it happens, so no edge leaves the sink. */
    if (!lurch_view_has(builder->view, edge) || (from.node >= 0 && from.state == about->sink))
        return;
    lurch_word_of_step(about, builder->obligation, lurch_edge_moments(graph, edge),
                       edge->flags & EDGE_FIRES, from.node < 0 ? -1 : builder->letters[from.node],
                       builder->letters[edge->target], &builder->word);
    lurch_automaton_run(graph->model, builder->obligation, from.state, builder->word,
                        &builder->arrivals);
    EACH (arrival, builder->arrivals) {
        Edge own = {pair_number(builder, edge->target, arrival->state), edge->label, edge->flags};
        if (!builder->whole &&
            !(builder->may_cycle[from.state] && builder->may_cycle[arrival->state]))
            continue;
        PUSH(builder->product.graph.edges, own);
        PUSH(builder->product.passages,
             (Passage){(int)(edge - graph->edges.items), arrival->marks});
    }
}

static uint64_t bytes_taken(const Builder *builder) {
    return builder->bytes + (uint64_t)builder->product.pairs.count * PAIR_OVERHEAD +
           builder->product.passages.count * (sizeof(Edge) + sizeof(Passage));
}

Product lurch_product_of(View view, int obligation, bool whole, uint64_t bytes) {
    const Graph *graph = view.graph;
    const LurchObligation *about = &graph->model->obligations.items[obligation];
    Builder builder = {view,
                       obligation,
                       whole,
                       .product.graph = {graph->model, .labels = graph->labels},
                       .letters = NEW(int, lurch_graph_size(graph)),
                       NEW(int *, about->states),
                       NEW(bool, about->states)};
    Product *product = &builder.product;
    for (int node = 0; node < lurch_graph_size(graph); node++)
        builder.letters[node] = graph->model->holds(lurch_graph_state(graph, node), about->letter);
    EACH (edge, about->edges)
        builder.may_cycle[edge->from] |= edge->marks != 0;
    for (int start = 0; start < graph->nodes.items[0].first_edge; start++)
        edge_follow(&builder, (Pair){-1, 0}, &graph->edges.items[start]);
    for (int next = 0; next < product->pairs.count && !product->too_large; next++) {
        Pair pair = product->pairs.items[next];
        PUSH(product->graph.nodes, (Node){.first_edge = product->graph.edges.count});
        if (pair.state != about->sink)
            EACH_EDGE (edge, graph, pair.node)
                edge_follow(&builder, pair, edge);
        product->too_large = bytes_taken(&builder) > bytes;
    }
    PUSH(product->graph.nodes, (Node){.first_edge = product->graph.edges.count});
    for (int state = 0; state < about->states; state++)
        lurch_release(builder.numbers[state]);
    lurch_release(builder.numbers);
    lurch_release(builder.letters);
    lurch_release(builder.may_cycle);
    lurch_release(builder.word.items);
    lurch_release(builder.arrivals.items);
    return *product;
}

void lurch_product_release(Product product) {
    lurch_release(product.graph.nodes.items);
    lurch_release(product.graph.edges.items);
    lurch_release(product.pairs.items);
    lurch_release(product.passages.items);
}
