/* Reads findings off a proof's graph, each with its shortest path: faults, deadlocks, endless
 * sending, traps and fair cycles. All that it finds is real, even in an unfinished graph. */
#ifndef RUNTIME_SURVEY_H
#define RUNTIME_SURVEY_H

#include "findings/findings.h"
#include "prove/graph.h"
#include "prove/proof.h"

/* What a survey needs for each node of its graph, and for each state if there is a tick to judge.
 */
enum { SURVEY_NODE_BYTES = 56, TICK_NODE_BYTES = 32 };
enum { GRACE_SECONDS = 1 }; /* in which to report what a proof had reached when it was stopped */

typedef struct {
    bool complete;  /* every reachable state is in the store */
    bool shortest;  /* the graph holds a shortest path to each of its nodes */
    bool may_stick; /* it may hold a deadlock, a trap, or a state with no way back */
} SurveyScope;

/* What lies ahead of a strongly connected component. */
typedef struct {
    bool lively;  /* something visible may yet change */
    bool bottom;  /* no step leaves it */
    bool settles; /* every run from it comes to a deadlock */
    bool guesses; /* some step from here on does */
} Outlook;

typedef struct {
    bool restless;    /* some part of the graph seems to run on by unobserved data alone */
    bool stopped;     /* it ran out of time, so there may be more to find */
    bool too_large;   /* or out of memory */
    TickVerdict tick; /* for a complete graph */
    Numbers premised; /* and the claims whose premise some run meets */
} SurveyEnd;

typedef struct {
    View view; /* first without guesses, and then with them */
    const Graph *graph;
    const LurchModel *model;
    Findings *findings;
    SurveyScope scope;
    uint64_t jobs;
    SurveyEnd end;
    double deadline, last_moment; /* of the search, and of the grace that follows it */
    uint64_t bytes;               /* that a product may take */
    Components components;        /* of the whole graph */
    Outlook *outlooks;            /* for each of them */
    Route *routes;                /* from the start; see lurch_survey_routes */
    Runner runner;
    Lookahead ahead;
    Monitor monitor;
    LurchState *state;
    Numbers active;
    Path path;
} Survey;

/* Past the deadline, or after an interruption, it goes on for only a moment. */
SurveyEnd lurch_survey(const Graph *graph, Findings *findings, SurveyScope scope,
                       ProofLimits limits);

/* For the parts of a survey that have files of their own. */

bool lurch_survey_must_stop(Survey *survey);
const Route *lurch_survey_routes(Survey *survey);
const LurchState *lurch_survey_load(Survey *survey, int node);
/* Whether the system may stop at the node. */
bool lurch_survey_rests(const Survey *survey, int node);
/* Empties survey->path, and takes it to the node by the shortest route. The path is real, and
 * survey->state is where it ends, with the unobserved data that it really has. */
void lurch_survey_go_to(Survey *survey, int node);
/* The same by other routes from the start. */
void lurch_survey_go_by(Survey *survey, const Route *routes, int node);
/* Takes the path on along the edges with these numbers, and releases the list. */
void lurch_survey_go_on(Survey *survey, Numbers edges);
/* Whether this pass can add anything about the cause. */
bool lurch_survey_wants(const Survey *survey, Cause cause);
/* Offers the path for a cause that the graph shows beyond doubt. Rather than lose an error that a
 * trial does not confirm, the checker fails. */
void lurch_survey_offer(Survey *survey, Cause cause, bool shortest);

void lurch_survey_traps(Survey *survey);
/* Whether the chart's state has a way out, without which it is no trap. */
bool lurch_can_be_left(const LurchModel *model, int state);
/* Marks as entered the source of each transition in the runner's notes, and its ancestors. */
void lurch_sources_mark(Runner *runner);

void lurch_survey_cycles(Survey *survey);
void lurch_survey_premises(Survey *survey);
void lurch_survey_goals(Survey *survey);
/* Whether a complete graph covers every moment of real time at which an input could arrive. */
TickVerdict lurch_judge_tick(Survey *survey);

/* Whether a fair cycle of survey->view may break the obligation, in a component whose nodes pass
 * the test. */
typedef bool NodesTest(Numbers nodes, void *context);
bool lurch_survey_may_cycle(Survey *survey, int obligation, NodesTest *test, void *context);

#endif
