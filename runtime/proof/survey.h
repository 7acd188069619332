/* Reads findings off a proof's graph, each with its shortest path: faults, deadlocks, endless
 * sending, traps and fair cycles. All that it finds is real even in a graph that is not complete.
 */
#ifndef RUNTIME_SURVEY_H
#define RUNTIME_SURVEY_H

#include "core/findings.h"
#include "proof/graph.h"

typedef struct {
    View view; /* first without guesses, and then with them */
    const Graph *graph;
    const LurchModel *model;
    Findings *findings;
    bool complete;
    Components components; /* of the whole graph */
    bool *lively;          /* for each of them: something may yet change */
    bool *bottom;          /* and: no step leaves it */
    Route *routes;         /* from the start; see lurch_survey_routes */
    Runner runner;
    LurchState *state;
    Edges edges;
    Path path;
} Survey;

void lurch_survey(const Graph *graph, Findings *findings, bool complete);

/* For the parts of a survey that have files of their own. */

const Route *lurch_survey_routes(Survey *survey);
const LurchState *lurch_survey_load(Survey *survey, int node);
/* Empties survey->path, and takes it to the node by the shortest route. The path is real, and
 * survey->state is where it ends, with the unobserved data that it really has. */
void lurch_survey_go_to(Survey *survey, int node);
/* Takes the path on along survey->edges, and empties that. */
void lurch_survey_go_on(Survey *survey);

void lurch_survey_traps(Survey *survey);
void lurch_survey_cycles(Survey *survey);

#endif
