/* Findings that are alike are numbered in the order of their lines. A baseline changes no number,
 * and those that an `ignore` accepts come last. */
#include "convert/identity.h"

#include "base/map.h"
#include "base/path.h"
#include "convert/words.h"
#include "lurch_identity.h"

const char *identity_without_lines(const char *text) {
    return lurch_without_lines(string_format, text);
}

static const char *dead_condition(const Run *run, const RunFinding *finding) {
    EACH (transition, run->model.transitions)
        if (!run->fired[transition_at] && transition.at.line == finding->at.line &&
            finding->states.count && transition.source == finding->states.items[0])
            return transition.condition;
    return "";
}

static const char *identity_of(const Run *run, const RunFinding *finding) {
    Names states = {0};
    EACH (state, finding->states)
        PUSH(states, words_state(run, state));
    return lurch_identity(string_format,
                          (LurchFindingWords){finding->rule, finding->message, states.items,
                                              states.count, dead_condition(run, finding)});
}

typedef struct {
    bool ignored;
    const char *file;
    int line, number;
} Placed;

static int places_compare(const void *a, const void *b) {
    const Placed *left = a, *right = b;
    if (left->ignored != right->ignored)
        return left->ignored - right->ignored;
    int by_file = strcmp(left->file, right->file), by_line = left->line - right->line;
    return by_file ? by_file : by_line ? by_line : left->number - right->number;
}

Names identities_of(const Run *run) {
    Names identities = {0};
    RunFindings all = findings_and_accepted(run);
    Placed *order = NEW_ARRAY(Placed, all.count + 1);
    EACH (finding, all) {
        const char *file = finding.at.source ? path_name(finding.at.source->path) : "";
        order[finding_at] = (Placed){finding.accepted_by && !finding.in_baseline, file,
                                     finding.at.line, finding_at};
        PUSH(identities, identity_of(run, &finding));
    }
    qsort(order, (size_t)identities.count, sizeof *order, places_compare);
    Map counts = {0};
    for (int i = 0; i < identities.count; i++) {
        const char **identity = &identities.items[order[i].number];
        int *count = map_get_or_new(&counts, *identity, sizeof *count);
        *identity = string_format("%s\n%d", *identity, ++*count);
    }
    return identities;
}
