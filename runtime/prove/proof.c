#include "prove/proof.h"

#include "prove/link.h"
#include "prove/screen.h"
#include "prove/survey.h"
#include "support/clock.h"
#include "support/tiers.h"

enum {
    FIRST_SURVEY = 1 << 10, /* states, under --first; each later one waits for 4 times as many */
    NEWS_EFFORT = 1 << 22,
    POLL_EFFORT = 1 << 12,
    SCREEN_EFFORT = 1 << 10, /* and an eighth of the proof's own */
    SECOND_LOOK_EFFORT = 1 << 17,
    LINK_SHARE = 8 /* one part in so many of the memory is left for a graph that is linked later */
};

struct Prover {
    const LurchModel *model; /* it says what tells states apart, which the runner's need not */
    Runner *runner;
    Findings *findings;
    ProofLimits limits;
    Space space;
    Expander *expander;
    Cursor cursor;
    Graph graph;
    bool keeps_edges;
    uint64_t node_effort; /* after which a node is left for a later turn */
    int64_t next_survey;
    bool surveyed;      /* since it was last advanced */
    double last_moment; /* of the grace that follows the deadline */
    Proof proof;
};

static bool has_cycles_to_find(const LurchModel *model) {
    return model->obligations.count + model->premises > 0;
}

/* Whether a path with the fewest steps is the best in every way, as lurch_finding_cost judges. */
static bool is_uniform(const LurchModel *model) {
    bool inside = false, outside = false;
    EACH (move, model->moves)
        *(move->outside ? &outside : &inside) |= !move->replay_only;
    EACH (choice, model->choices)
        if (choice->guessed)
            return false;
    return !inside || !outside;
}

/* ---- Memory. */

static uint64_t bytes_beside_store(const Prover *prover) {
    uint64_t each = SPACE_NODE_BYTES + SCREEN_NODE_BYTES +
                    (prover->keeps_edges ? SURVEY_NODE_BYTES : 0) +
                    (prover->model->clock ? TICK_NODE_BYTES : 0);
    return each * lurch_space_size(&prover->space) + lurch_graph_bytes(&prover->graph);
}

static uint64_t bytes_taken(const Prover *prover) {
    return bytes_beside_store(prover) + lurch_store_bytes(&prover->space.store, 0, 0);
}

static uint64_t bytes_allowed(const Prover *prover) {
    return prover->limits.bytes - (prover->keeps_edges ? 0 : prover->limits.bytes / LINK_SHARE);
}

static void memory_runs_out(Prover *prover) {
    if (!prover->keeps_edges || has_cycles_to_find(prover->model)) {
        prover->proof.end = PROOF_OUT_OF_MEMORY;
        return;
    }
    prover->keeps_edges = false;
    lurch_graph_clear(&prover->graph);
}

/* ---- Findings. */

static bool grace_is_over(void *context) {
    const Prover *prover = context;
    return prover->last_moment > 0 && lurch_now() > prover->last_moment;
}

/* Without all the edges, a path that needs no guess may have been missed. */
static bool may_be_underrated(const Findings *findings) {
    EACH (finding, findings->all) {
        Cause unguessed = finding->cause;
        unguessed.guessed = false;
        if (lurch_findings_is_error(findings, unguessed) &&
            !lurch_findings_is_error(findings, finding->cause))
            return true;
    }
    return false;
}

/* Returns whether the graph has all that can lead to a finding. */
static bool graph_ready(Prover *prover, const bool *suspects) {
    lurch_cursor_open(&prover->cursor, &prover->space.store);
    if (prover->keeps_edges) {
        lurch_graph_close(&prover->graph, lurch_space_size(&prover->space));
        return true;
    }
    uint64_t bytes = prover->limits.bytes - MIN(bytes_taken(prover), bytes_allowed(prover));
    bool whole = lurch_graph_link(&prover->graph, &prover->space, suspects, &prover->runner->run,
                                  prover->expander,
                                  (Window){.bytes = bytes,
                                           .node_effort = prover->node_effort,
                                           .must_stop = grace_is_over,
                                           .context = prover});
    lurch_cursor_open(&prover->cursor, &prover->space.store);
    return whole;
}

/* The survey has findings of its own, which longer paths from walks cannot crowd out. */
static void survey(Prover *prover) {
    Proof *proof = &prover->proof;
    ProofLimits limits = prover->limits;
    Findings own;
    lurch_findings_init(&own, prover->findings->model);
    limits.effort = SCREEN_EFFORT + proof->effort / 8;
    bool *suspects = lurch_screen(&prover->space, limits);
    prover->last_moment = lurch_must_stop(limits.deadline) ? lurch_now() + GRACE_SECONDS
                          : limits.deadline > 0            ? limits.deadline + GRACE_SECONDS
                                                           : 0;
    bool whole = graph_ready(prover, suspects), uniform = is_uniform(prover->model);
    bool complete = proof->end == PROOF_COMPLETE && whole;
    SurveyScope scope = {complete, uniform || (complete && prover->keeps_edges), suspects != NULL};
    lurch_release(suspects);
    SurveyEnd end = lurch_survey(&prover->graph, &own, scope, limits);
    proof->unsure = end.restless;
    proof->tick = end.tick;
    EACH (claim, end.premised)
        prover->runner->run.reached[*claim] = true;
    EACH (finding, own.all)
        lurch_findings_add(prover->findings, finding->cause, finding->path, finding->shortest);
    bool in_doubt = !whole || (!prover->keeps_edges && may_be_underrated(prover->findings));
    if (end.stopped || (in_doubt && grace_is_over(prover)))
        proof->end = PROOF_STOPPED;
    else if (end.too_large || (in_doubt && proof->end == PROOF_COMPLETE))
        proof->end = PROOF_OUT_OF_MEMORY;
    if (!prover->keeps_edges) {
        lurch_release((int *)prover->graph.numbers);
        lurch_graph_clear(&prover->graph);
    }
}

/* ---- The search. */

static bool time_is_up(void *context) {
    return lurch_must_stop(((const Prover *)context)->limits.deadline);
}

static void counts_add(Runner *sum, const Runner *more) {
    uint8_t *restrict covered = sum->run.entered;
    const uint8_t *restrict newly = more->run.entered;
    for (size_t i = 0, size = LURCH_COVERAGE(sum->model); i < size; i++)
        covered[i] |= newly[i];
    sum->steps += more->steps;
    sum->guesses += more->guesses;
    sum->run.transitions += more->run.transitions;
    sum->run.laps += more->run.laps;
}

static bool is_full(const Prover *prover) {
    return bytes_taken(prover) > bytes_allowed(prover) ||
           MAX(prover->graph.edges.count, prover->graph.faulty.count) > MOST_EDGES;
}

static bool survey_is_due(const Prover *prover) {
    return prover->limits.first && prover->space.expanded >= prover->next_survey;
}

/* A node that was left partial gets twice as long the next time. */
static bool commit(void *context, const Chunk *chunk) {
    Prover *prover = context;
    Proof *proof = &prover->proof;
    counts_add(prover->runner, chunk->runner);
    proof->effort += lurch_effort(chunk->runner) + chunk->expansions.count;
    proof->faulted |= chunk->faulted;
    proof->stalled = chunk->node_flags & NODE_PARTIAL;
    if (lurch_space_record(&prover->space, chunk))
        prover->next_survey = -1;
    if (prover->keeps_edges)
        lurch_graph_extend(&prover->graph, chunk, NULL);
    if (chunk->node_flags & NODE_WIDE)
        proof->end = PROOF_TOO_WIDE;
    else if (chunk->overflows)
        proof->end = PROOF_OUT_OF_MEMORY;
    else if (time_is_up(prover))
        proof->end = PROOF_STOPPED;
    else if (chunk->node_flags & NODE_PARTIAL)
        prover->node_effort += MIN(prover->node_effort, UINT64_MAX - prover->node_effort);
    return !proof->end && proof->effort < prover->limits.effort && !is_full(prover) &&
           !survey_is_due(prover);
}

static void window_expand(Prover *prover) {
    Space *space = &prover->space;
    uint64_t allowed = bytes_allowed(prover), news = prover->proof.effort / NEWS_EFFORT;
    const int *last_moves = lurch_space_last_moves(space);
    Window window = {space->expanded,
                     space->expanded < 0 ? 0 : lurch_space_size(space),
                     .adds = true,
                     allowed - MIN(allowed, bytes_beside_store(prover)),
                     prover->node_effort,
                     time_is_up,
                     commit,
                     prover,
                     prover->keeps_edges ? NULL : last_moves};
    bool has_room = lurch_expand(prover->expander, window);
    if (space->expanded == lurch_space_size(space) && prover->proof.end != PROOF_TOO_WIDE)
        prover->proof.end = PROOF_COMPLETE;
    else if (!prover->proof.end && (!has_room || is_full(prover)))
        memory_runs_out(prover);
    if (prover->proof.effort / NEWS_EFFORT > news)
        lurch_progress("proving: %d states, %d still to visit, %ju MB", lurch_space_size(space),
                       lurch_space_size(space) - space->expanded,
                       (uintmax_t)(bytes_taken(prover) >> 20));
}

Proof lurch_prover_advance(Prover *prover, uint64_t effort) {
    Proof *proof = &prover->proof;
    proof->end = proof->end == PROOF_OUT_OF_EFFORT ? PROOF_UNTRIED : proof->end;
    prover->limits.effort = effort;
    prover->node_effort = MAX(prover->node_effort, effort - MIN(effort, proof->effort));
    for (uint64_t polled = 0; !proof->end && proof->effort < effort;) {
        if (proof->effort >= polled) {
            lurch_tiers_poll();
            polled = proof->effort + POLL_EFFORT;
        }
        window_expand(prover);
        if (proof->end || !survey_is_due(prover))
            continue;
        survey(prover);
        prover->next_survey = MAX(FIRST_SURVEY, 4 * (int64_t)prover->space.expanded);
        if (lurch_findings_any_error(prover->findings)) {
            proof->end = PROOF_STOPPED;
            prover->surveyed = true;
        }
    }
    proof->end = proof->end ? proof->end : PROOF_OUT_OF_EFFORT;
    proof->states = lurch_space_size(&prover->space);
    proof->visited = MAX(prover->space.expanded, 0);
    proof->bytes = bytes_taken(prover);
    return *proof;
}

static Prover *prover_new(const LurchModel *model, Runner *runner, Findings *findings,
                          ProofLimits limits) {
    Prover *prover = NEW(Prover, 1);
    Runner starter;
    *prover = (Prover){model,
                       runner,
                       findings,
                       limits,
                       .graph = {model, .cursor = &prover->cursor},
                       has_cycles_to_find(model) || !is_uniform(model),
                       .next_survey = FIRST_SURVEY};
    lurch_runner_init(&starter, runner->model);
    lurch_space_init(&prover->space, model, &starter);
    prover->expander = lurch_expander_new(&prover->space.store, runner->model, MAX(limits.jobs, 1));
    return prover;
}

Prover *lurch_prover_new(Runner *runner, Findings *findings, ProofLimits limits) {
    return prover_new(runner->model, runner, findings, limits);
}

static Proof prover_end(Prover *prover) {
    if (!prover->surveyed)
        survey(prover);
    Proof proof = prover->proof;
    lurch_expander_release(prover->expander);
    lurch_space_release(&prover->space);
    lurch_graph_clear(&prover->graph);
    lurch_cursor_release(prover->cursor);
    lurch_release(prover);
    return proof;
}

static Proof explore(const LurchModel *model, Runner *runner, Findings *findings,
                     ProofLimits limits) {
    Prover *prover = prover_new(model, runner, findings, limits);
    lurch_prover_advance(prover, limits.effort);
    return prover_end(prover);
}

Proof lurch_prove_requirements(Runner *runner, Findings *findings, ProofLimits limits) {
    return explore(runner->model, runner, findings, limits);
}

/* A state may be no deadlock only because a step still changes unobserved data. With another value
 * of that data, which the proof did not keep apart, it may be one. So in that case a second proof
 * makes all data part of the identity. That cannot finish if the data is a counter, but then
 * nothing is lost, as counting changes it from any value. Doubt remains only if the model is
 * `unobserved_feeds_back`. */
Proof lurch_prover_finish(Prover *prover) {
    Prover ended = *prover;
    const LurchModel *model = ended.model;
    Proof proof = prover_end(prover);
    proof.unsure &= proof.end == PROOF_COMPLETE && model->layout.unobserved < model->layout.step;
    if (!proof.unsure)
        return proof;
    LurchModel whole = *model;
    whole.layout.unobserved = model->layout.step;
    ended.limits.effort = SECOND_LOOK_EFFORT + 2 * proof.effort;
    proof.unsure =
        explore(&whole, ended.runner, ended.findings, ended.limits).end != PROOF_COMPLETE &&
        model->unobserved_feeds_back;
    return proof;
}
