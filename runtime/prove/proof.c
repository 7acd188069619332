#include "prove/proof.h"

#include "prove/survey.h"
#include "support/clock.h"
#include "support/tiers.h"

/* For each state: its slots in the store, its node, and the arrays of a survey. */
enum { STATE_OVERHEAD = 96, MOST_ITEMS = 1 << 29, FIRST_SURVEY = 1 << 10, NEWS_EFFORT = 1 << 22 };

enum { LIMITS_EFFORT = 1 << 16, RECENT_EDGES = 32, SECOND_LOOK_EFFORT = 1 << 17 };

typedef struct {
    Graph graph;
    Runner *runner;
    LurchState *from;
    ProofLimits limits;
    uint64_t next_news; /* the effort at which to show progress */
    uint64_t next_look; /* and at which to look at the limits again, within one state */
    int expanded;
    uint32_t unhashed; /* where the part of the identity begins that the hash leaves out */
    int first_edge;    /* of the move being expanded */
    Proof proof;
} Prover;

uint64_t lurch_proof_state_bytes(const LurchModel *model) {
    return LURCH_STABLE_SIZE(model) + STATE_OVERHEAD;
}

static bool within_limits(Prover *prover) {
    const Graph *graph = &prover->graph;
    uint64_t effort = lurch_effort(prover->runner);
    uint64_t bytes = graph->store.count * lurch_proof_state_bytes(graph->model) +
                     graph->edges.count * sizeof(Edge) +
                     sizeof(FaultyStep) * 2 * graph->faulty.count;
    lurch_tiers_poll();
    prover->next_look = effort + LIMITS_EFFORT;
    if (bytes > prover->limits.bytes || MAX(graph->edges.count, graph->faulty.count) > MOST_ITEMS)
        prover->proof.end = PROOF_OUT_OF_MEMORY;
    else if (effort > prover->limits.effort)
        prover->proof.end = PROOF_OUT_OF_EFFORT;
    else if (lurch_must_stop(prover->limits.deadline))
        prover->proof.end = PROOF_STOPPED;
    if (effort >= prover->next_news) {
        lurch_progress("proving: %d states", graph->store.count);
        prover->next_news += NEWS_EFFORT;
    }
    return prover->proof.end == PROOF_UNTRIED;
}

static void add_edge(Prover *prover, int move) {
    Graph *graph = &prover->graph;
    const Runner *runner = prover->runner;
    const LurchLayout *layout = &graph->model->layout;
    bool take = move != START && graph->model->moves.items[move].kind == LURCH_MOVE_TAKE;
    bool changes = runner->run.acted ||
                   !SAME_BYTES(prover->from, runner->state, layout->visible, layout->unobserved);
    bool idle = move != START && graph->model->moves.items[move].may_idle && !runner->fired &&
                runner->state->hash == prover->from->hash;
    unsigned flags = (idle ? EDGE_IDLE : 0) | (changes ? EDGE_CHANGES : 0) |
                     (runner->guessed ? EDGE_GUESSED : 0) | (take ? 0 : EDGE_NOT_TAKE) |
                     (runner->fired ? EDGE_FIRES : 0) |
                     (take && runner->run.self_sent ? EDGE_SELF_SENT : 0);
    graph->any_flags |= flags;
    for (uint32_t at = prover->unhashed; at < layout->unobserved; at++)
        runner->state->hash = lurch_mix(runner->state->hash + ((const uint8_t *)runner->state)[at]);
    Edge edge = {lurch_set_add(&graph->store, runner->state),
                 runner->moments.count ? lurch_graph_label(graph, move, runner->moments) : move,
                 flags};
    /* Many outcomes of one move are often alike, as when only the order of outputs differs. */
    for (int back = 1; back < MIN(runner->outcomes, RECENT_EDGES) &&
                       back <= graph->edges.count - prover->first_edge;
         back++) {
        const Edge *known = &graph->edges.items[graph->edges.count - back];
        if (known->target == edge.target && known->label == edge.label &&
            known->flags == edge.flags)
            return;
    }
    PUSH(graph->edges, edge);
}

/* Returns whether every outcome of the move became an edge. */
static bool expand_move(Prover *prover, int node, int move) {
    Runner *runner = prover->runner;
    bool closed = true;
    prover->first_edge = prover->graph.edges.count;
    for (runner->outcomes = 0; lurch_next_outcome(runner, prover->from, move);) {
        EACH (fault, runner->faults) {
            Cause cause = lurch_cause_of_fault(runner->model, *fault, runner->state);
            cause.guessed = runner->guessed;
            if (cause.rule != LURCH_CUT)
                PUSH(prover->graph.faulty, (FaultyStep){node, move, cause});
            prover->proof.faulted |=
                !runner->ok && cause.rule != LURCH_CUT && lurch_rule_ends_path(cause.rule);
        }
        if (runner->ok)
            add_edge(prover, move);
        closed &= runner->ok;
        if ((runner->outcomes % 256 == 0 || lurch_effort(runner) > prover->next_look) &&
            !within_limits(prover))
            return false;
    }
    if (runner->capped)
        prover->proof.end = PROOF_TOO_WIDE;
    return closed && !runner->capped;
}

static void expand_until(Prover *prover, int states) {
    Graph *graph = &prover->graph;
    const LurchModel *model = graph->model;
    graph->nodes.count = prover->expanded;
    while (prover->expanded < MIN(graph->store.count, states) && within_limits(prover)) {
        lurch_graph_load(graph, prover->expanded, prover->from);
        Node node = {graph->edges.count, false, model->holds(prover->from, model->may_rest)};
        for (int move = -1; (move = lurch_next_move(model, prover->from, move)) >= 0;)
            node.open |= prover->proof.end || !expand_move(prover, prover->expanded, move);
        PUSH(graph->nodes, node);
        prover->expanded++;
    }
    if (prover->expanded == graph->store.count && prover->proof.end == PROOF_UNTRIED)
        prover->proof.end = PROOF_COMPLETE;
    while (graph->nodes.count <= graph->store.count)
        PUSH(graph->nodes, (Node){graph->edges.count, true, false});
}

/* The survey has findings of its own, which longer paths from walks cannot crowd out. */
static void survey_into(Findings *findings, Prover *prover) {
    Findings own;
    lurch_findings_init(&own, findings->model);
    SurveyEnd end =
        lurch_survey(&prover->graph, &own, prover->proof.end == PROOF_COMPLETE, prover->limits);
    prover->proof.unsure = end.restless;
    prover->proof.tick = end.tick;
    EACH (claim, end.premised)
        prover->runner->run.reached[*claim] = true;
    if (end.stopped || end.too_large)
        prover->proof.end = end.stopped ? PROOF_STOPPED : PROOF_OUT_OF_MEMORY;
    EACH (finding, own.all)
        lurch_findings_add(findings, finding->cause, finding->path, finding->shortest);
}

/* The model says what a state's identity is, which may be more than it is for the runner's. */
static Proof explore(const LurchModel *model, Runner *runner, Findings *findings,
                     ProofLimits limits) {
    Prover prover = {{model, .store.model = model},
                     runner,
                     NEW_STATE(model),
                     .limits = limits,
                     .unhashed = runner->model->layout.unobserved};
    uint64_t spent = lurch_effort(runner);
    prover.next_news = spent + NEWS_EFFORT;
    prover.next_look = spent + LIMITS_EFFORT;
    prover.limits.effort += MIN(spent, UINT64_MAX - limits.effort);
    runner->capped = false;
    expand_move(&prover, -1, START);
    int64_t states = limits.first ? FIRST_SURVEY : INT32_MAX;
    do {
        expand_until(&prover, (int)MIN(states, INT32_MAX));
        survey_into(findings, &prover);
        if (limits.first && prover.proof.end == PROOF_UNTRIED && lurch_findings_any_error(findings))
            prover.proof.end = PROOF_STOPPED;
        states *= 4;
    } while (prover.proof.end == PROOF_UNTRIED);
    prover.proof.states = prover.graph.store.count;
    lurch_set_release(&prover.graph.store);
    lurch_release(prover.graph.nodes.items);
    lurch_release(prover.graph.edges.items);
    lurch_release(prover.graph.faulty.items);
    return prover.proof;
}

Proof lurch_prove_requirements(Runner *runner, Findings *findings, ProofLimits limits) {
    return explore(runner->model, runner, findings, limits);
}

/* A state may be no deadlock only because a step still changes unobserved data. With another value
 * of that data, which the proof did not keep apart, it may be one. So in that case a second proof
 * makes all data part of the identity. That cannot finish if the data is a counter, but then
 * nothing is lost, as counting changes it from any value. Doubt remains only if the model is
 * `unobserved_feeds_back`. */
Proof lurch_prove(Runner *runner, Findings *findings, ProofLimits limits) {
    const LurchModel *model = runner->model;
    uint64_t before = lurch_effort(runner);
    Proof proof = explore(model, runner, findings, limits);
    proof.unsure &= proof.end == PROOF_COMPLETE && model->layout.unobserved < model->layout.step;
    if (!proof.unsure)
        return proof;
    LurchModel whole = *model;
    whole.layout.unobserved = model->layout.step;
    limits.effort = SECOND_LOOK_EFFORT + 2 * (lurch_effort(runner) - before);
    proof.unsure = explore(&whole, runner, findings, limits).end != PROOF_COMPLETE &&
                   model->unobserved_feeds_back;
    return proof;
}
