/* How a generated checker calls the user's C. runtime/host/ has the other side. */
#ifndef LURCH_HOST_MODEL_H
#define LURCH_HOST_MODEL_H

#include "lurch.h"
#include "lurch_host_link.h"

/* A place in a chart or a setting that uses the C. */
typedef struct {
    int entry, fault;
    bool writes; /* it may change the static data */
    const char *name;
} LurchHostSite;

/* The code from `offset` on, up to the next row's, comes from this place. */
typedef struct {
    uint32_t offset;
    LurchPlace at;
} LurchHostLine;

typedef struct {
    const char *image;
    uint32_t image_size;
    uint32_t link, data, end; /* offsets in the loaded image; the last is where the data ends */
    uint32_t in_state, size;  /* of the static data */
    const uint64_t *keys;     /* of the state's hash, one for each int32_t of the data */
    int choice, cuts[LURCH_HOST_CUTS];
    bool sanitized;
    const LurchHostSite *sites;
    LURCH_TABLE(LurchHostLine) lines;
} LurchHost;

/* What the C did wrong. There is one record for each cause. */
typedef struct {
    uint64_t cause; /* a hash, which is the same on every thread and rank, and is never 0 */
    const char *message;
    LurchPlace at; /* in the C, if that is known */
} LurchHostFailure;

/* A state of a model with C has this just before its enabled moves. It starts as zeros. */
typedef struct {
    uint64_t stamp; /* a thread that holds the same stamp holds this state's static data */
    double result;  /* of the last call */
    const LurchHostFailure *failure;
    int64_t pending; /* 1 more than the fault that a setting's call met in this step, or 0 */
} LurchHostNotes;

#define LURCH_HOST_NOTES(model, state)                                                             \
    ((const LurchHostNotes *)((const char *)(state) + (model)->layout.enabled) - 1)

/* False if a fault ended the path. */
bool lurch_host_call(LurchRun *run, LurchState *state, LurchHostNotes *notes, const LurchHost *host,
                     int site, const double *arguments);
/* A setting's call, which changes nothing but the notes. If it fails it gives 0. */
double lurch_host_peek(const LurchState *state, const LurchHostNotes *notes, const LurchHost *host,
                       int site, const double *arguments);
/* Ends a step in which a setting's call failed, and returns false. */
bool lurch_host_abandon(LurchRun *run, const LurchHostNotes *notes);

/* For lurch_host_sanitizers.h. `detail` says more than `kind`, and `at` may be empty. */
void lurch_host_sanitizer_reports(const char *tool, const char *kind, const char *detail,
                                  LurchPlace at);

#define HOST_CALL(site, arguments)                                                                 \
    lurch_host_call(run, &state->head, &state->host, &model_host, site, arguments)
#define HOST_PEEK(site, arguments)                                                                 \
    lurch_host_peek(&state->head, &state->host, &model_host, site, arguments)
#define ARGUMENTS(...) ((const double[]){__VA_ARGS__})

#endif
