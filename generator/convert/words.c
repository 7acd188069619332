#include "convert/words.h"

const char *words_place(Location at) {
    if (!at.source)
        return "lurch";
    return at.line ? string_format("%s:%d", at.source->path, at.line) : at.source->path;
}

const char *words_remark(Remark remark) {
    return string_format("%s: %s", words_place(remark.at), remark.text);
}

const char *words_state(const Run *run, int state) {
    const ModelState *about = &run->model.states.items[state];
    return state_name_qualified(about->chart, about->id);
}

const char *words_count(double count, const char *noun) {
    return string_format("%.0f %s%s", count, noun, count == 1 ? "" : "s");
}

const char *words_level(const RunFinding *finding) {
    return finding->error ? "error" : "warning";
}

const char *words_rule(const char *rule) {
    static const struct {
        const char *rule, *meaning;
    } rules[] = {
        {"invariant", "An invariant is false in a state that the chart can reach."},
        {"range", "A variable leaves the range that the settings give it."},
        {"never", "Something happens that a 'never' requirement forbids."},
        {"ltl", "The formula of an 'ltl' requirement is false on some fair run."},
        {"unrecoverable",
         "The chart can get to a state from which no run meets a 'recoverable' requirement."},
        {"no-progress", "A fair run can go on for ever, or halt, without making progress."},
        {"leads-to", "Something happens, and what should follow it may come late or never."},
        {"unreached", "No run was found that meets a 'reachable' requirement."},
        {"deadlock", "The chart has not finished, and no input or timer can change it again."},
        {"livelock", "The chart stays busy for ever, and never becomes stable."},
        {"unhandled-error", "An error event is raised, and no transition takes it."},
        {"queue-overflow", "The charts overfill an event queue by themselves."},
        {"host-fault", "The user's C fails an assertion, crashes, exits or never returns."},
        {"sink", "The chart stops in states that have no way out, which may be intended."},
        {"stale-timer", "A timer is armed again while the earlier one is still pending."},
        {"trap", "A state with transitions out can become impossible to leave."},
        {"dead-state", "A state is never entered."},
        {"dead-transition", "A transition never fires."},
        {"event-typo", "An event that is only sent, or only awaited, is nearly another's name."},
        {"syntax", "Some text is not valid in the chart's datamodel."},
        {"unknown-field",
         "The chart reads a field that the event's 'input' setting does not list."},
        {"nonstandard", "The Recommendation forbids this form, or leaves it to the platform."},
        {"vacuous", "A requirement holds only because it never applies, or cannot see a state."},
        {"unused-ignore", "An 'ignore' setting matches no finding."}};
    for (int at = 0; at < COUNT_OF(rules); at++)
        if (string_equal(rules[at].rule, rule))
            return rules[at].meaning;
    return "A rule that this release of lurch does not know.";
}

static const char *label_prepend(const char *label, const char *text) {
    return label ? string_format("[%s] %s", label, text) : text;
}

const char *words_requirement(const RunRequirement *requirement) {
    return label_prepend(requirement->label, requirement->text);
}

const char *words_finding(const Run *run, const RunFinding *finding) {
    return label_prepend(finding_label(run, finding), finding->message);
}

const char *words_reason(const Run *run, const RunRequirement *requirement) {
    if (requirement->reason)
        return requirement->reason;
    Numbers findings = requirement->findings;
    return findings.count ? run->findings.items[findings.items[0]].message : "";
}

const char *words_status(const Run *run, const RunRequirement *requirement) {
    const char *reason = words_reason(run, requirement);
    return string_format("%s%s%s", STATUS_NAMES[requirement->status], *reason ? ": " : "", reason);
}

const char *words_statuses(const Run *run) {
    Names parts = {0};
    for (RunStatus status = 0; status < STATUS_COUNT; status++)
        if (requirements_count(run, status))
            PUSH(parts,
                 string_format("%d %s", requirements_count(run, status), STATUS_NAMES[status]));
    return names_join(parts, ", ");
}

const char *words_time(const RunStep *step) {
    return string_format("%.10g s", step->milliseconds / 1000);
}

const char *words_movement(const Run *run, const RunStep *step) {
    Names parts = {0};
    EACH (number, step->fired) {
        const ModelTransition *transition = &run->model.transitions.items[number];
        const char *source = words_state(run, transition->source);
        PUSH(parts, *transition->target
                        ? string_format("%s -> %s", source, transition->target)
                        : string_format("%s, line %d", source, transition->at.line));
    }
    if (!step->number && !step->fired.count)
        EACH (state, step->active)
            PUSH(parts, words_state(run, state));
    return names_join(parts, ", ");
}

const char *words_step(const Run *run, const RunStep *step) {
    const char *movement = words_movement(run, step);
    Text text = {0};
    text_print(&text, "%s%s at %s%s%s", step->starts_lap ? "and then, again and again: " : "",
               step->label, words_time(step), *movement ? ": " : "", movement);
    EACH (change, step->changed)
        text_print(&text, "%s%s=%s", change_at ? ", " : "; ", change.name, change.value);
    if (step->effects.count)
        text_print(&text, "; %s", names_join(step->effects, ", "));
    if (step->notes.count)
        text_print(&text, " (%s)", names_join(step->notes, "; "));
    return text_string(&text);
}

const char *words_verdict(const Run *run) {
    if (run->replay)
        return "one trace was replayed, and nothing was searched";
    return string_format("%s%s%s", run->verdict, run->summary.count ? ": " : "",
                         names_join(run->summary, "\n"));
}

const char *words_unmet(const Run *run) {
    if (!run_is_unmet(run))
        return NULL;
    return string_format("the verdict, %s%s, is weaker than --require %s", run->verdict,
                         string_equal(run->verdict, "complete") ? " but not exact" : "",
                         run->required);
}

const char *words_acceptance(const RunFinding *finding) {
    return finding->in_baseline ? "accepted by the baseline"
                                : string_format("accepted by '%s'", finding->accepted_by);
}

const char *words_charts(const Run *run) {
    Names files = {0};
    PUSH(files, run->model.at.source ? run->model.at.source->path : run->model.name);
    for (int at = 0; at < run->model.arguments.count && *run->model.arguments.items[at] != '-';
         at++)
        PUSH(files, run->model.arguments.items[at]);
    return names_join(files, "+");
}

const char *words_outcome(const Run *run) {
    return run_status(run) ? "FAILED" : "passed";
}

const char *words_tally(const Run *run) {
    int errors = errors_count(run), warnings = run->findings.count - errors;
    Names parts = {0};
    PUSH(parts, run->interrupted ? "interrupted" : run->exact ? "exact" : run->verdict);
    if (run_is_unmet(run))
        PUSH(parts, string_format("weaker than --require %s", run->required));
    if (errors)
        PUSH(parts, words_count(errors, "error"));
    if (warnings)
        PUSH(parts, words_count(warnings, "warning"));
    if (run->accepted.count)
        PUSH(parts, string_format("%d accepted", run->accepted.count));
    return string_format("%s%s%s", names_join(parts, ", "),
                         run->requirements.count ? "; requirements: " : "", words_statuses(run));
}
