/* Finds broken obligations, in the product of the graph and the automaton. One is broken if a run
 * can stop in a pair that accepts, or if there is a fair component: one that has every mark, and
 * serves every actor that it owes.
 *
 * A component that fails a strong actor may still hold a fair one, among the pairs where that actor
 * is not able. So, as Emerson and Lei do, it drops the others and looks again. The lap is then
 * built by going to the nearest edge that meets each need in turn. */
#include "prove/product.h"
#include "prove/survey.h"

enum { NODES_FOR_THREADS = 1 << 12 };

typedef struct {
    Survey *survey;
    const LurchModel *model;
    const LurchObligation *about;
    Product product;
    bool *inside; /* for each pair: it may yet be in a fair component */
    bool *stops;  /* and: a run that stops there breaks the obligation */
    Components components;

    /* Of the component or the lap in hand. */
    bool *served, *owed; /* for each actor; it is owed if it is able somewhere */
    uint32_t marks;
} CycleSearch;

static View view_of(const CycleSearch *search) {
    return (View){&search->product.graph, search->inside, 0};
}

static const bool *able_at(CycleSearch *search, int pair) {
    Survey *survey = search->survey;
    lurch_monitor_able(&survey->monitor,
                       lurch_survey_load(survey, search->product.pairs.items[pair].node));
    return survey->monitor.able;
}

static void tally_begin(CycleSearch *search) {
    search->marks = 0;
    for (int actor = 0; actor < search->model->actors.count; actor++) {
        search->served[actor] = search->model->actors.items[actor].fairness == LURCH_UNFAIR;
        search->owed[actor] = false;
    }
}

static void tally_pair(CycleSearch *search, int pair) {
    const bool *able = able_at(search, pair);
    for (int actor = 0; actor < search->model->actors.count; actor++) {
        search->served[actor] |=
            !able[actor] && search->model->actors.items[actor].fairness == LURCH_WEAK;
        search->owed[actor] |= able[actor];
    }
}

static const Passage *passage_of(const CycleSearch *search, const Edge *edge) {
    return &search->product.passages.items[edge - search->product.graph.edges.items];
}

static void tally_edge(CycleSearch *search, const Edge *edge) {
    const Graph *graph = &search->product.graph;
    Path moments = lurch_edge_moments(graph, edge);
    search->marks |= passage_of(search, edge)->marks;
    if (!(edge->flags & EDGE_IDLE))
        search->served[search->model->moves.items[lurch_edge_move(graph, edge)].actor] = true;
    EACH (moment, moments)
        if (moment->choice == LURCH_SERVED)
            search->served[moment->value] = true;
}

static bool is_failed(const CycleSearch *search, int actor) {
    return search->owed[actor] && !search->served[actor];
}

static bool stays(const CycleSearch *search, int pair, const Edge *edge) {
    return search->components.of[edge->target] == search->components.of[pair];
}

/* Drops the pairs that cannot be in a fair part of the component. Returns whether that leaves a
 * part to look at again. Loading a state is dear, and most components lack a mark, so edges come
 * first. */
static bool component_sift(CycleSearch *search, int component) {
    int actors = search->model->actors.count;
    bool hopeless, fails = false;
    tally_begin(search);
    EACH_MEMBER (pair, search->components, component)
        EACH_EDGE (edge, &search->product.graph, *pair)
            if (stays(search, *pair, edge))
                tally_edge(search, edge);
    hopeless = search->marks != search->about->marks;
    EACH_MEMBER (pair, search->components, component)
        if (!hopeless && memchr(search->served, false, actors))
            tally_pair(search, *pair);
    for (int actor = 0; actor < actors && !hopeless; actor++) {
        fails |= is_failed(search, actor);
        hopeless =
            is_failed(search, actor) && search->model->actors.items[actor].fairness == LURCH_WEAK;
    }
    EACH_MEMBER (pair, search->components, component) {
        const bool *able = fails && !hopeless ? able_at(search, *pair) : NULL;
        search->inside[*pair] = !hopeless;
        for (int actor = 0; able && actor < actors; actor++)
            search->inside[*pair] &= !(able[actor] && is_failed(search, actor));
    }
    return fails && !hopeless;
}

/* Leaves `inside` with just the pairs of fair components. */
static void fair_find(CycleSearch *search) {
    for (bool again = true; again && !lurch_survey_must_stop(search->survey);) {
        lurch_components_release(search->components);
        search->components = lurch_graph_components(view_of(search));
        again = false;
        for (int component = 0; component < search->components.count; component++)
            again |= component_sift(search, component);
    }
}

static void stops_find(CycleSearch *search) {
    Survey *survey = search->survey;
    for (int number = 0; number < search->product.pairs.count; number++) {
        Pair pair = search->product.pairs.items[number];
        search->stops[number] = pair.state == search->about->sink ||
                                (search->model->holds(lurch_graph_state(survey->graph, pair.node),
                                                      search->about->stops[pair.state]) &&
                                 lurch_monitor_halts(&survey->monitor, search->about,
                                                     lurch_survey_load(survey, pair.node)));
    }
}

static CycleSearch search_begin(Survey *survey, int obligation) {
    const LurchModel *model = survey->model;
    CycleSearch search = {survey, model, &model->obligations.items[obligation],
                          .product =
                              lurch_product_of(survey->view, obligation, false, survey->bytes)};
    int count = search.product.pairs.count;
    survey->end.too_large |= search.product.too_large;
    search.inside = memset(NEW(bool, count), true, count);
    search.stops = NEW(bool, count);
    search.served = NEW(bool, model->actors.count);
    search.owed = NEW(bool, model->actors.count);
    return search;
}

static void search_end(CycleSearch *search) {
    lurch_product_release(search->product);
    lurch_components_release(search->components);
    lurch_release(search->inside);
    lurch_release(search->stops);
    lurch_release(search->served);
    lurch_release(search->owed);
}

/* ---- Laps. */

/* The actors that the lap has failed so far, and the marks that it lacks. */
static int needs_count(const CycleSearch *search) {
    int count = __builtin_popcount(search->about->marks & ~search->marks);
    for (int actor = 0; actor < search->model->actors.count; actor++)
        count += is_failed(search, actor);
    return count;
}

/* Whether taking the edge would give a mark that the lap lacks, or serve an actor that it fails. */
static bool meets_a_need(CycleSearch *search, const Edge *edge) {
    CycleSearch after = *search;
    int actors = search->model->actors.count;
    after.served = memcpy(NEW(bool, actors), search->served, actors);
    after.owed = NEW(bool, actors);
    tally_edge(&after, edge);
    tally_pair(&after, edge->target);
    lurch_release(after.owed);
    after.owed = search->owed;
    bool meets = needs_count(&after) < needs_count(search);
    lurch_release(after.served);
    return meets;
}

/* Extends the lap from `at` through the nearest edge that meets a need, or if there is no need,
 * that leads home. Returns where it then is. */
static int lap_extend(CycleSearch *search, Numbers *lap, int at, int home) {
    const Graph *graph = &search->product.graph;
    Route *routes = lurch_routes_new(graph), best = {NO_ROUTE, -1, -1};
    bool needy = needs_count(search) > 0;
    int first = lap->count;
    routes[at].cost = 0;
    lurch_routes_spread(routes, view_of(search));
    EACH_MEMBER (pair, search->components, search->components.of[at])
        EACH_EDGE (edge, graph, *pair) {
            uint64_t cost = routes[*pair].cost + lurch_edge_cost(graph, edge);
            if (cost < best.cost && stays(search, *pair, edge) &&
                (needy ? meets_a_need(search, edge) : edge->target == home))
                best = (Route){cost, *pair, (int)(edge - graph->edges.items)};
        }
    lurch_routes_follow(routes, best.from, lap);
    PUSH(*lap, best.edge);
    lurch_release(routes);
    for (int i = first; i < lap->count; i++) {
        tally_edge(search, &graph->edges.items[lap->items[i]]);
        tally_pair(search, graph->edges.items[lap->items[i]].target);
    }
    return graph->edges.items[best.edge].target;
}

/* The way home may come to owe a strong actor, and then the lap goes round once more. */
static Numbers lap_find(CycleSearch *search, int home) {
    Numbers lap = {0};
    tally_begin(search);
    tally_pair(search, home);
    for (int at = home;
         (needs_count(search) || at != home) && !lurch_survey_must_stop(search->survey);)
        at = lap_extend(search, &lap, at, home);
    return lap;
}

/* ---- Findings. */

static Numbers origins_of(const Product *product, Numbers edges) {
    EACH (edge, edges)
        *edge = product->passages.items[*edge].origin;
    return edges;
}

static Cause cause_at(const CycleSearch *search, int pair) {
    int node = search->product.pairs.items[pair].node;
    return lurch_cause_of_fault(search->model, search->about->fault,
                                lurch_graph_state(search->survey->graph, node));
}

static void report_nearest(CycleSearch *search, const Product *whole, const Route *routes,
                           bool ignored) {
    Survey *survey = search->survey;
    int best = -1;
    for (int pair = 0; pair < whole->pairs.count; pair++)
        if ((search->stops[pair] || search->inside[pair]) &&
            routes[pair].cost < (best < 0 ? NO_ROUTE : routes[best].cost) &&
            (cause_at(search, pair).ignore >= 0) == ignored)
            best = pair;
    if (best < 0)
        return;
    bool stops = search->stops[best];
    Numbers prefix = {0}, lap = stops ? prefix : lap_find(search, best);
    if (survey->end.stopped)
        return;
    lurch_routes_follow(routes, best, &prefix);
    survey->path.count = 0;
    lurch_survey_go_on(survey, origins_of(whole, prefix));
    if (!stops)
        PUSH(survey->path, (Pick){PICK_LAP, 0});
    lurch_survey_go_on(survey, origins_of(&search->product, lap));
    lurch_survey_offer(survey, cause_at(search, best), survey->scope.complete && stops);
}

static void report(CycleSearch *search, int obligation) {
    Survey *survey = search->survey;
    Product whole = lurch_product_of(survey->view, obligation, true, UINT64_MAX);
    Route *routes = lurch_routes_from_start((View){.graph = &whole.graph});
    report_nearest(search, &whole, routes, false);
    if (survey->model->ignores.count > 0)
        report_nearest(search, &whole, routes, true);
    lurch_release(routes);
    lurch_product_release(whole);
}

static bool some_run_is_accepted(CycleSearch *search) {
    int count = search->product.pairs.count;
    if (search->product.too_large)
        return false;
    stops_find(search);
    fair_find(search);
    return !search->survey->end.stopped &&
           (memchr(search->stops, true, count) || memchr(search->inside, true, count));
}

static void search_obligation(Survey *survey, int obligation) {
    CycleSearch search = search_begin(survey, obligation);
    if (some_run_is_accepted(&search))
        report(&search, obligation);
    search_end(&search);
}

void lurch_survey_premises(Survey *survey) {
    const LurchModel *model = survey->model;
    for (int premise = 0; premise < model->premises; premise++) {
        CycleSearch search = search_begin(survey, model->obligations.count + premise);
        bool is_met = some_run_is_accepted(&search);
        for (int claim = 0; is_met && claim < model->claims.count; claim++)
            if (model->claims.items[claim].fault == search.about->fault)
                PUSH(survey->end.premised, claim);
        search_end(&search);
    }
}

typedef struct {
    const Survey *survey;
    uint64_t bytes; /* for each thread */
    bool *due;      /* for each obligation: it may yet give a finding */
} Sieve;

static void obligation_sieve(Loop *loop, int thread, uint64_t obligation, uint64_t end) {
    (void)thread, (void)end;
    const Sieve *sieve = loop->context;
    if (!sieve->due[obligation])
        return;
    Survey own = *sieve->survey;
    Graph graph = *own.graph;
    Cursor cursor = {0};
    lurch_cursor_open(&cursor, &graph.cursor->store);
    graph.cursor = &cursor;
    own.graph = own.view.graph = &graph;
    own.state = NEW_STATE(own.model);
    own.bytes = sieve->bytes;
    lurch_monitor_init(&own.monitor, own.model);
    CycleSearch search = search_begin(&own, (int)obligation);
    sieve->due[obligation] = some_run_is_accepted(&search) || own.end.too_large || own.end.stopped;
    search_end(&search);
    lurch_cursor_release(cursor);
    lurch_release(own.state);
}

/* Most obligations hold. Threads share the memory to show that side by side, and any others then
 * have all of it in turn, so the result is the same on one thread. */
void lurch_survey_cycles(Survey *survey) {
    const LurchModel *model = survey->model;
    uint64_t count = model->obligations.count, threads = MIN(survey->jobs, count);
    bool *due = NEW(bool, count);
    EACH (about, model->obligations)
        due[about - model->obligations.items] =
            model->ignores.count ||
            lurch_survey_wants(survey, lurch_cause_of_fault(model, about->fault, NULL));
    if (threads > 1 && lurch_graph_size(survey->graph) >= NODES_FOR_THREADS)
        lurch_loop_run(&(Loop){obligation_sieve, &(Sieve){survey, survey->bytes / threads, due},
                               .end = count, .grain = 1},
                       threads);
    for (int obligation = 0; obligation < model->obligations.count; obligation++)
        if (due[obligation] && !lurch_survey_must_stop(survey))
            search_obligation(survey, obligation);
    lurch_release(due);
}

bool lurch_survey_may_cycle(Survey *survey, int obligation, NodesTest *test, void *context) {
    CycleSearch search = search_begin(survey, obligation);
    Numbers nodes = {0};
    bool may = search.product.too_large;
    if (!may)
        fair_find(&search);
    for (int component = 0; !may && component < search.components.count; component++) {
        nodes.count = 0;
        EACH_MEMBER (pair, search.components, component)
            if (search.inside[*pair])
                PUSH(nodes, search.product.pairs.items[*pair].node);
        may = nodes.count && test(nodes, context);
    }
    lurch_release(nodes.items);
    search_end(&search);
    return may || survey->end.stopped;
}
