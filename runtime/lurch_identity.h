/* What makes a finding the same one in another run of the same charts. A checker uses it to compare
 * its findings with a baseline's, and the `lurch` command for SARIF's fingerprints.
 *
 * A finding's identity is its rule and what it is about, in the chart's own names. It leaves out
 * what can change while the fault stays: lines, the paths of files, the level, and the trace with
 * the states that it happens to end in. Two findings can be alike even so.
 *
 * It needs only what every report of format 1 has. A change here needs a new version of the
 * fingerprints. */
#ifndef LURCH_IDENTITY_H
#define LURCH_IDENTITY_H

#include <ctype.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* Like printf, but it returns a new string that nobody needs to free. */
typedef const char *LurchFormat(const char *format, ...);

/* A finding, as a JSON report tells it. */
typedef struct {
    const char *rule, *message;
    const char **states; /* lurch_identity overwrites these */
    int state_count;
    /* Of the first transition that never fired, among its first state's on its line; or "". */
    const char *condition;
} LurchFindingWords;

/* The text with `N` for each line number. A line is given as `line 12`, and in the name of a state
 * with no id as `@12` or `@12:3`. */
static inline const char *lurch_without_lines(LurchFormat *format, const char *text) {
    static const char digits[] = "0123456789";
    const char *done = "";
    for (const char *at = text; *at;) {
        size_t lead = *at == '@' ? 1 : strncmp(at, "line ", 5) == 0 ? 5 : 0;
        at += lead ? lead : 1;
        if (!lead || !isdigit((unsigned char)*at))
            continue;
        done = format("%s%.*sN", done, (int)(at - text), text);
        at += strspn(at, digits);
        if (*at == ':' && isdigit((unsigned char)at[1]))
            at += 1 + strspn(at + 1, digits);
        text = at;
    }
    return format("%s%s", done, text);
}

/* With one space between its words, and none around them. */
static inline const char *lurch_squeezed(LurchFormat *format, const char *text) {
    static const char spaces[] = " \t\n\v\f\r";
    const char *done = "";
    for (size_t length; *(text += strspn(text, spaces)); text += length) {
        length = strcspn(text, spaces);
        done = format("%s%s%.*s", done, *done ? " " : "", (int)length, text);
    }
    return done;
}

static inline int lurch_names_compare(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static inline const char *lurch_identity_of_states(LurchFormat *format, LurchFindingWords finding) {
    const char *all = "";
    for (int i = 0; i < finding.state_count; i++)
        finding.states[i] = lurch_without_lines(format, finding.states[i]);
    if (finding.state_count)
        qsort(finding.states, (size_t)finding.state_count, sizeof(char *), lurch_names_compare);
    for (int i = 0; i < finding.state_count; i++)
        all = format("%s%s%s", all, i ? " " : "", finding.states[i]);
    return all;
}

static inline const char *lurch_identity_subject(LurchFormat *format, LurchFindingWords finding) {
    const char *rule = format(" %s ", finding.rule), *message = finding.message;
    if (strstr(" no-progress leads-to unreached never ltl unrecoverable ", rule)) {
        /* The message ends in the requirement. Its opening says how this trace breaks that. */
        const char *end = message + strspn(message, "abcdefghijklmnopqrstuvwxyz, ");
        return strncmp(end, ": ", 2) == 0 ? end + 2 : message;
    }
    if (strstr(" deadlock sink ", rule))
        return lurch_identity_of_states(format, finding);
    if (strstr(" invariant ", rule))
        return message;
    if (strstr(" livelock queue-overflow ", rule))
        return lurch_without_lines(format, message);
    /* After the misspelt name come the name that is probably meant, and the place of that. */
    const char *rest = strstr(" event-typo ", rule) ? strstr(message, "' is ") : NULL;
    if (rest)
        message = format("%.*s", (int)(rest + 1 - message), message);
    /* Transitions that differ only in their conditions have the same message. */
    const char *condition = strstr(" dead-transition ", rule) ? finding.condition : "";
    return format("%s\n%s\n%s",
                  finding.state_count ? lurch_without_lines(format, finding.states[0]) : "",
                  lurch_without_lines(format, message), lurch_squeezed(format, condition));
}

static inline const char *lurch_identity(LurchFormat *format, LurchFindingWords finding) {
    return format("%s\n%s", finding.rule, lurch_identity_subject(format, finding));
}

#endif
