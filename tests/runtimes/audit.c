/* A stand-in for the runtime, which audits a generated checker. It walks at random, and after each
 * step requires that the hash, the guards and the invariants, which the step updates piecemeal, are
 * as they would be if worked out afresh. It prints the steps and faults, and a sum of the states.
 */
#include "lurch_library.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PATHS = 50, DEPTH = 200, MICROSTEPS = 2000 };

typedef struct {
    LurchRun run;
    const LurchModel *model;
    LurchState *state, *fresh;
    uint64_t steps, faults, sum;
} Audit;

int64_t lurch_choose_among(LurchRun *run, int choice, const int *options, int64_t count) {
    (void)choice;
    int64_t place = (int64_t)(lurch_random(&run->random) % (uint64_t)count);
    return options ? options[place] : place;
}

void lurch_fault(LurchRun *run, int fault) {
    (void)fault;
    ((Audit *)run)->faults++;
}

bool lurch_settle(LurchRun *run, LurchState *state) {
    const LurchModel *model = ((Audit *)run)->model;
    for (int count = 0; !model->stable(state); count++)
        if (count == MICROSTEPS || !model->microstep(run, state))
            return false;
    return true;
}

void lurch_log_add(LurchRun *run, int note, int64_t subject) {
    (void)run, (void)note, (void)subject;
}

bool lurch_has_pdep;

void lurch_stride_sample(LurchStride *stride, uint64_t mixed_hash) {
    (void)stride, (void)mixed_hash;
}

static void require(const Audit *audit, bool condition, const char *complaint) {
    if (condition)
        return;
    printf("after step %" PRIu64 ": %s\n", audit->steps, complaint);
    exit(1);
}

static void claims_audit(const Audit *audit, const LurchModel *model) {
    for (int claim = 0; claim < model->claims.count; claim++) {
        LurchClaimKind kind = model->claims.items[claim].kind;
        bool holds = model->holds(audit->state, claim);
        require(audit, kind != LURCH_CLAIM_INVARIANT || holds, "a broken invariant was missed");
        require(audit, kind != LURCH_CLAIM_REACHABLE || !holds || audit->run.reached[claim],
                "a reached claim was missed");
    }
}

static void state_audit(Audit *audit, const LurchModel *model) {
    const LurchLayout *layout = &model->layout;
    char *state = (char *)audit->state, *fresh = (char *)audit->fresh;
    memset(fresh, 0xff, layout->size);
    memcpy(fresh + layout->hidden, state + layout->hidden, layout->step - layout->hidden);
    model->restore(audit->fresh, true);
    require(audit, model->stable(audit->state), "the state is not stable");
    require(audit, model->stable(audit->fresh), "a restored state is not stable");
    require(audit, audit->fresh->hash == audit->state->hash, "the hash has drifted");
    size_t enabled = layout->enabled, words = ((size_t)model->moves.count + 63) / 64;
    require(audit, memcmp(fresh + enabled, state + enabled, 8 * words) == 0,
            "a guard was not refreshed");
    claims_audit(audit, model);
    audit->sum = lurch_mix(audit->sum + audit->state->hash);
}

static void path_audit(Audit *audit, const LurchModel *model) {
    LurchStride stride = {
        .state = audit->state, .steps = 1, .transition_limit = UINT64_MAX, .lap_limit = UINT64_MAX};
    stride.faulted = !model->start(&audit->run, audit->state);
    for (int depth = 0; depth < DEPTH && stride.steps == 1 && !stride.faulted; depth++) {
        state_audit(audit, model);
        model->stride(&audit->run, &stride);
        audit->steps += stride.steps;
    }
}

int lurch_main(const LurchModel *model, int argc, char **argv) {
    (void)argc, (void)argv;
    static Audit audit;
    audit.run = (LurchRun){.entered = calloc((size_t)model->states.count + 1, 1),
                           .fired = calloc((size_t)model->transitions.count + 1, 1),
                           .reached = calloc((size_t)model->claims.count + 1, 1)};
    audit.model = model;
    audit.state = calloc(1, model->layout.size);
    audit.fresh = calloc(1, model->layout.size);
    for (int path = 0; path < PATHS; path++)
        path_audit(&audit, model);
    printf("steps %" PRIu64 " faults %" PRIu64 " sum %016" PRIx64 " name %s\n", audit.steps,
           audit.faults, audit.sum, model->name);
    return 0;
}
