/* What every format says about a run, as plain text. */
#ifndef CONVERT_WORDS_H
#define CONVERT_WORDS_H

#include "convert/run.h"

const char *words_place(Location at);
const char *words_remark(Remark remark);
const char *words_state(const Run *run, int state);
/* "1 error", "2 errors". */
const char *words_count(double count, const char *noun);
const char *words_level(const RunFinding *finding);
/* What breaking the rule means, in one sentence. */
const char *words_rule(const char *rule);

/* Its label and text, as a settings file has them. */
const char *words_requirement(const RunRequirement *requirement);
/* Its message, after the label of its requirement if there is one. */
const char *words_finding(const Run *run, const RunFinding *finding);
/* Why a requirement is not proved: its reason, or else its first finding's message, or "". */
const char *words_reason(const Run *run, const RunRequirement *requirement);
/* Its status, and then any reason. */
const char *words_status(const Run *run, const RunRequirement *requirement);
/* How many requirements have each status, as in "1 broken, 2 proved". */
const char *words_statuses(const Run *run);

const char *words_time(const RunStep *step);
/* The transitions that a step fired. For a start that fired none, the active states. */
const char *words_movement(const Run *run, const RunStep *step);
/* All of a step but its number, on one line. */
const char *words_step(const Run *run, const RunStep *step);

/* The verdict and its explanation, one sentence a line. */
const char *words_verdict(const Run *run);
/* NULL unless the verdict is weaker than --require asked for. */
const char *words_unmet(const Run *run);

/* What accepted a finding that does not count. */
const char *words_acceptance(const RunFinding *finding);

/* The parts of a run's line in a list of many: its files, "passed" or "FAILED", and its verdict
 * with the counts of its findings and requirements. */
const char *words_charts(const Run *run);
const char *words_outcome(const Run *run);
const char *words_tally(const Run *run);

#endif
