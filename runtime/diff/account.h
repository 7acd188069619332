/* What a comparison found, as plain results in the charts' own names. */
#ifndef RUNTIME_DIFF_ACCOUNT_H
#define RUNTIME_DIFF_ACCOUNT_H

#include "diff/lockstep.h"

/* What one chart did in a step. */
typedef struct {
    Strings active, outputs; /* its atomic states afterwards; what the host saw */
    LIST(LurchPlace) fired;
    bool finished, settled;
} SideStep;

typedef struct {
    const char *label; /* its line in a trace; NULL for the start */
    double milliseconds;
    Strings choices; /* the `@guess` and `@choose` lines of either chart */
    SideStep sides[2];
} ShownStep;

typedef struct {
    const char *kind, *message;
    LurchPlace at;
    LIST(ShownStep) steps; /* the start is the first */
    Strings traces[2];     /* for `lurch replay` on each chart */
    Strings assumed;
    bool shortest;
} Difference;

typedef struct {
    const LurchPair *pair;
    const Difference *difference; /* or NULL */
    bool complete, exact, interrupted;
    Strings summary; /* the verdict, in sentences */
    Strings gaps;    /* why it is not exact, even if it is complete */
    uint64_t states, paths, steps;
    int depth; /* as in Product */
} Account;

/* Takes the path again, which ends in a difference. */
Difference *lurch_difference_explain(Lockstep *lockstep, JointPath path);
/* What the comparison so far has guessed or left out. */
Strings lurch_gaps_list(const Lockstep *lockstep);

void lurch_account_text(const Account *account, FILE *out);
void lurch_account_json(const Account *account, FILE *out);

#endif
