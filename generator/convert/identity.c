/* A finding's identity is its rule and what it is about, in the chart's own names. It leaves out
 * what can change while the fault stays: lines, the paths of files, the level, and the trace with
 * the states that it happens to end in. Findings that are alike even so are numbered in the order
 * of their lines.
 *
 * It reads only fields that every report of format 1 has, so a stored report can be compared with a
 * new one. SARIF's fingerprints are hashes of it: a change here needs a new version of those. */
#include "convert/identity.h"

#include "base/map.h"
#include "base/path.h"

#include <ctype.h>
#include <stdlib.h>

static const char DIGITS[] = "0123456789";

/* A line is given as `line 12`, and in the name of a state with no id as `@12` or `@12:3`. */
const char *identity_without_lines(const char *text) {
    Text out = {0};
    while (*text) {
        size_t lead = *text == '@' ? 1 : string_starts(text, "line ") ? strlen("line ") : 0;
        if (!lead || !isdigit((unsigned char)text[lead])) {
            text_append(&out, text++, 1);
            continue;
        }
        text_print(&out, "%.*sN", (int)lead, text);
        text += lead + strspn(text + lead, DIGITS);
        if (*text == ':' && isdigit((unsigned char)text[1]))
            text += 1 + strspn(text + 1, DIGITS);
    }
    return text_string(&out);
}

/* The message ends in the requirement. Its opening says how this trace breaks that. */
static const char *requirement_named(const char *message) {
    const char *end = message + strspn(message, "abcdefghijklmnopqrstuvwxyz, ");
    return string_starts(end, ": ") ? end + strlen(": ") : message;
}

static const char *state_named(const Run *run, int state) {
    const ModelState *about = &run->model.states.items[state];
    return identity_without_lines(state_name_qualified(about->chart, about->id));
}

static int names_compare(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static const char *states_named(const Run *run, Numbers states) {
    Names names = {0};
    EACH (state, states)
        PUSH(names, state_named(run, state));
    if (names.count)
        qsort(names.items, (size_t)names.count, sizeof *names.items, names_compare);
    return names_join(names, " ");
}

/* Transitions that differ only in their conditions have the same message. */
static const char *dead_condition(const Run *run, const RunFinding *finding) {
    EACH (transition, run->model.transitions)
        if (!run->fired[transition_at] && transition.at.line == finding->at.line &&
            finding->states.count && transition.source == finding->states.items[0])
            return string_squeeze(transition.condition);
    return "";
}

static const char *subject_of(const Run *run, const RunFinding *finding) {
    const char *rule = finding->rule, *message = finding->message;
    if (string_among(rule, "no-progress leads-to unreached never ltl unrecoverable"))
        return requirement_named(message);
    if (string_among(rule, "deadlock sink"))
        return states_named(run, finding->states);
    if (string_equal(rule, "invariant"))
        return message;
    if (string_among(rule, "livelock queue-overflow"))
        return identity_without_lines(message);
    /* After the misspelt name come the name that is probably meant, and the place of that. */
    const char *rest = string_equal(rule, "event-typo") ? strstr(message, "' is ") : NULL;
    if (rest)
        message = string_slice(message, (size_t)(rest + 1 - message));
    return string_format("%s\n%s\n%s",
                         finding->states.count ? state_named(run, finding->states.items[0]) : "",
                         identity_without_lines(message),
                         string_equal(rule, "dead-transition") ? dead_condition(run, finding) : "");
}

typedef struct {
    const char *file;
    int line, number;
} Placed;

static int places_compare(const void *a, const void *b) {
    const Placed *left = a, *right = b;
    int by_file = strcmp(left->file, right->file), by_line = left->line - right->line;
    return by_file ? by_file : by_line ? by_line : left->number - right->number;
}

Names identities_of(const Run *run) {
    Names identities = {0};
    Placed *order = NEW_ARRAY(Placed, run->findings.count + 1);
    EACH (finding, run->findings) {
        const char *file = finding.at.source ? path_name(finding.at.source->path) : "";
        order[finding_at] = (Placed){file, finding.at.line, finding_at};
        PUSH(identities, string_format("%s\n%s", finding.rule, subject_of(run, &finding)));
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
