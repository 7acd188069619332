/* A JSON report gives a finding a place, a message and a list of states. The list starts with the
 * finding's own state, if it has one, and goes on with those that were merely active. So the
 * subject is worked out from all three, which also serves for reports of earlier releases. */
#include "convert/subject.h"

#include "convert/words.h"

#include <string.h>

static bool message_quotes(const RunFinding *finding, const char *opening, const char *name) {
    return strstr(finding->message, string_format("%s'%s'", opening, name)) != NULL;
}

static bool text_calls(const char *text, const char *function, const char *name) {
    return strstr(text, string_format("%s('%s')", function, name)) ||
           strstr(text, string_format("%s(\"%s\")", function, name));
}

static bool text_names(const char *text, const char *state) {
    return strstr(text, state) &&
           (text_calls(text, "In", state) || text_calls(text, "Entered", state) ||
            text_calls(text, "Left", state));
}

Subject subject_of_requirement(const Run *run, const char *text) {
    Subject subject = {0};
    EACH (state, run->model.states)
        if (text_names(text, words_state(run, state_at)) || text_names(text, state.id))
            PUSH(subject.states, state_at);
    return subject;
}

static bool in_one_file(Location a, Location b) {
    return a.source && b.source && string_equal(a.source->path, b.source->path);
}

/* A typo's message starts with the suspect event. Where one name is only sent and another only
 * awaited, either may be the misspelt one, and it goes on to call the second "the reverse". */
static bool awaits_typo(const RunFinding *finding, const ModelTransition *transition, bool is_at) {
    Names descriptors = string_words(transition->event);
    EACH (descriptor, descriptors) {
        const char *wildcard = strstr(descriptor, ".*");
        const char *event =
            wildcard ? string_slice(descriptor, (size_t)(wildcard - descriptor)) : descriptor;
        const char *reverse =
            string_format("'%s' (line %d) the reverse", event, transition->at.line);
        if ((is_at && string_starts(finding->message, string_format("'%s'", event))) ||
            (in_one_file(transition->at, finding->at) && strstr(finding->message, reverse)))
            return true;
    }
    return false;
}

/* The message tells apart the transitions that share a line. */
static bool is_own_transition(const Run *run, const RunFinding *finding, int number) {
    const ModelTransition *transition = &run->model.transitions.items[number];
    bool is_at = transition->source == finding->states.items[0] &&
                 transition->at.line == finding->at.line &&
                 in_one_file(transition->at, finding->at);
    if (string_equal(finding->rule, "event-typo"))
        return awaits_typo(finding, transition, is_at);
    return string_equal(finding->rule, "dead-transition") && is_at && !run->fired[number] &&
           (!*transition->event || message_quotes(finding, " on ", transition->event)) &&
           (!*transition->target || message_quotes(finding, " to ", transition->target));
}

Subject subject_of_finding(const Run *run, const RunFinding *finding) {
    const char *in_settings = "invariant never ltl unrecoverable no-progress leads-to unreached "
                              "vacuous";
    if (string_among(finding->rule, in_settings))
        return subject_of_requirement(
            run, finding->requirement == NONE ? finding->message
                                              : run->requirements.items[finding->requirement].text);
    Subject subject = {0};
    if (!finding->states.count)
        return subject;
    /* A finding's own state encloses its place, so that cannot start later in the same file. */
    Location first = run->model.states.items[finding->states.items[0]].at;
    if (in_one_file(first, finding->at) && first.line > finding->at.line)
        return subject;
    bool lists_states = string_among(finding->rule, "deadlock sink livelock");
    EACH (state, finding->states)
        if (!state_at || (lists_states && message_quotes(finding, "", words_state(run, state))))
            PUSH(subject.states, state);
    for (int number = 0; number < run->model.transitions.count; number++)
        if (is_own_transition(run, finding, number))
            PUSH(subject.transitions, number);
    return subject;
}
