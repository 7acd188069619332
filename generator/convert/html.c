#include "convert/formats.h"

#include "base/file.h"
#include "convert/html_index.h"
#include "convert/html_trace.h"
#include "convert/markup.h"
#include "convert/picture.h"
#include "convert/subject.h"
#include "convert/words.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

/* Joins the files that `names` lists into one element. */
static void assets_write(Text *out, const char *element, const char *templates, const char *names) {
    Names files = string_words(names);
    markup_print(out, "<%s>\n", element);
    EACH (name, files) {
        const char *path = string_format("%s/%s", templates, name);
        if (!file_load(path, out))
            fail_tool("cannot read '%s', which is part of lurch: %s", path, strerror(errno));
    }
    markup_print(out, "</%s>\n", element);
}

static const char *sentence(const char *words) {
    return *words ? string_format("%c%s.", toupper((unsigned char)*words), words + 1) : "";
}

static bool is_proved(const Run *run) {
    return run->exact && !requirements_count(run, STATUS_OPEN) &&
           !requirements_count(run, STATUS_BROKEN);
}

static bool lacks_requirements(const Run *run) {
    return run->lists_requirements && !run->requirements.count;
}

static const char *outcome_without_errors(const Run *run) {
    if (run->replay)
        return "No error in this trace";
    if (run->accepted.count)
        return is_proved(run) ? "No new error" : "No new error found";
    if (is_proved(run))
        return lacks_requirements(run) ? "Proved free of general errors" : "Proved free of errors";
    return run->exact ? "No error found, but not every requirement is proved"
           : string_equal(run->verdict, "complete")  ? "No error in the part that could be modelled"
           : string_equal(run->verdict, "saturated") ? "No error found in a thorough search"
                                                     : "No error found in a partial search";
}

static const char *headline(const Run *run) {
    int errors = errors_count(run), warnings = run->findings.count - errors;
    Names provisos = {0};
    if (warnings)
        PUSH(provisos, words_count(warnings, "warning"));
    if (run->accepted.count)
        PUSH(provisos, words_count(run->accepted.count, "accepted finding"));
    if (!errors && !run->replay && lacks_requirements(run))
        PUSH(provisos, "no requirement given");
    return string_format("%s%s%s",
                         errors ? string_format("%s found", words_count(errors, "error"))
                                : outcome_without_errors(run),
                         provisos.count ? ", with " : "", names_join(provisos, " and "));
}

static const char *header_class(const Run *run) {
    if (run_status(run))
        return "bad";
    bool is_clean = !run->findings.count && !run->accepted.count && !lacks_requirements(run);
    return is_proved(run) && is_clean ? "good" : "unsure";
}

static void tally_write(Text *out, const Run *run) {
    if (run->requirements.count)
        markup_print(out, "<p>Requirements: <strong>%s</strong>.</p>\n", words_statuses(run));
    else if (run->lists_requirements)
        markup_print(out, "<p><strong>No requirement was given.</strong> lurch looked only for "
                          "faults that any chart can have, such as deadlocks. "
                          "<code>lurch init</code> suggests some requirements.</p>\n");
}

static void header_write(Text *out, const Run *run) {
    markup_print(out, "<header class=\"%s\">\n<h1><span>%s</span> %s</h1>\n<p>", header_class(run),
                 run->model.name, headline(run));
    if (run->interrupted)
        markup_print(out, "<strong>The search was interrupted.</strong> ");
    if (words_unmet(run))
        markup_print(out, "<strong>%s</strong> ", sentence(words_unmet(run)));
    if (run->strict && run->findings.count > errors_count(run))
        markup_print(out, "<strong>Under --strict, warnings fail the run.</strong> ");
    if (run->replay)
        markup_print(out, "%s", sentence(words_verdict(run)));
    else
        markup_print(out, "The verdict is <strong>%s</strong>.", run->verdict);
    EACH (words, run->summary)
        markup_print(out, " %s", sentence(words));
    markup_print(out, "</p>\n");
    tally_write(out, run);
    if (is_proved(run) && !run->lists_accepted)
        markup_print(out, "<p>This report does not record whether an <code>ignore</code> setting "
                          "accepted any finding.</p>\n");
    markup_print(out, "</header>\n");
}

/* Leaves the element open. `kind` and `number` make its address. */
static void finding_begin(Text *out, const char *mood, const char *kind, int number,
                          Subject subject, bool open) {
    markup_print(out,
                 "<details class=\"finding %s\" id=\"%s-%d\" data-states=\"%s\" "
                 "data-transitions=\"%s\"%s>\n",
                 mood, kind, number, html_numbers(subject.states),
                 html_numbers(subject.transitions), open ? " open" : "");
}

static void finding_write(Text *out, const Run *run, const RunFinding *finding, int number) {
    finding_begin(out, words_level(finding), "finding", number, subject_of_finding(run, finding),
                  number == 1);
    markup_print(out, "<summary><b>%s: %s</b> %s</summary>\n<p>%s<br><code>%s</code></p>\n",
                 words_level(finding), finding->rule, words_finding(run, finding),
                 words_rule(finding->rule), words_place(finding->at));
    html_trace_write(out, run, &finding->trace);
    markup_print(out, "</details>\n");
}

static void findings_write(Text *out, const Run *run) {
    if (!run->findings.count)
        return;
    markup_print(out, "<section id=\"findings\">\n<h2>Findings</h2>\n");
    EACH (finding, run->findings)
        finding_write(out, run, &finding, finding_at + 1);
    markup_print(out, "</section>\n");
}

/* To the stepper, a witness is one more finding. */
static void witnesses_write(Text *out, const Run *run) {
    Text list = {0};
    EACH (requirement, run->requirements) {
        if (!requirement.witness.steps.count)
            continue;
        finding_begin(&list, "proved", "witness", requirement_at + 1,
                      subject_of_requirement(run, requirement.text), false);
        markup_print(&list, "<summary><b>reached</b> %s</summary>\n",
                     words_requirement(&requirement));
        html_trace_write(&list, run, &requirement.witness);
        markup_print(&list, "</details>\n");
    }
    if (list.length)
        text_print(out, "<section id=\"witnesses\">\n<h2>Witnesses</h2>\n%s</section>\n",
                   text_string(&list));
}

static void slice_write(Text *out, const RunSlice *slice, bool proved) {
    markup_print(out, "<details class=\"slice\"><summary>%s a slice of %s%s</summary>\n",
                 proved ? "proved on" : "tried on", slice->complete ? "" : "over ",
                 words_count(slice->states, "state"));
    markup_print(out, "<div>Regions kept: %s</div>\n",
                 slice->regions.count ? names_join(slice->regions, ", ") : "none");
    if (slice->data.count)
        markup_print(out, "<div>Data kept: %s</div>\n", names_join(slice->data, ", "));
    if (slice->timers.count)
        markup_print(out, "<div>Timers kept: %s</div>\n", names_join(slice->timers, ", "));
    if (slice->tick > 0)
        markup_print(out, "<div>Tick: %s ms</div>\n", string_format("%.10g", slice->tick));
    markup_print(out, "</details>");
}

static void requirement_write(Text *out, const Run *run, const RunRequirement *requirement,
                              int number) {
    const char *status = STATUS_NAMES[requirement->status];
    /* The message of a finding that breaks it only repeats its text. */
    bool repeats = requirement->status == STATUS_BROKEN && !requirement->reason;
    const char *reason = repeats ? "" : words_reason(run, requirement);
    markup_print(out, "<tr class=\"%s\"><td>%s</td><td title=\"%s\">%s<small>%s</small>", status,
                 requirement->label ? requirement->label : "", words_place(requirement->at),
                 requirement->text, reason);
    if (requirement->slice)
        slice_write(out, requirement->slice, requirement->status == STATUS_PROVED);
    markup_print(out, "</td><td><b>%s</b>", status);
    EACH (finding, requirement->findings)
        markup_print(out, " <a href=\"#finding-%d\">finding %d</a>", finding + 1, finding + 1);
    if (requirement->witness.steps.count)
        markup_print(out, " <a href=\"#witness-%d\">witness</a>", number);
    markup_print(out, "</td></tr>\n");
}

static void requirements_write(Text *out, const Run *run) {
    if (!run->requirements.count)
        return;
    markup_print(out, "<section id=\"requirements\">\n<h2>Requirements</h2>\n<div><table>\n"
                      "<thead><tr><th>Label</th><th>Requirement</th><th>Status</th></tr></thead>"
                      "<tbody>\n");
    EACH (requirement, run->requirements)
        requirement_write(out, run, &requirement, requirement_at + 1);
    markup_print(out, "</tbody></table></div>\n</section>\n");
}

static void list_write(Text *out, const char *title, Names items) {
    enum { MOST_IN_VIEW = 8 };
    if (!items.count)
        return;
    markup_print(out, "<details%s><summary>%s (%d)</summary><ul>\n",
                 items.count <= MOST_IN_VIEW ? " open" : "", title, items.count);
    EACH (item, items)
        markup_print(out, "<li>%s</li>\n", item);
    markup_print(out, "</ul></details>\n");
}

static void remarks_write(Text *out, const char *title, Remarks remarks) {
    Names items = {0};
    EACH (remark, remarks)
        PUSH(items, words_remark(remark));
    list_write(out, title, items);
}

static void accepted_write(Text *out, const Run *run) {
    if (!run->accepted.count)
        return;
    markup_print(out, "<section id=\"accepted\">\n<h2>Accepted</h2>\n");
    Remarks remarks = {0};
    EACH (finding, run->accepted)
        PUSH(remarks, (Remark){finding.at, string_format("%s: %s (%s)", finding.rule,
                                                         finding.message, finding.accepted_by)});
    remarks_write(out, "Found, but not counted", remarks);
    markup_print(out, "</section>\n");
}

static void results_write(Text *out, const Run *run) {
    if (!run->requirements.count && !run->findings.count && !run->accepted.count)
        return;
    markup_print(out, "<div id=\"results\">\n");
    requirements_write(out, run);
    findings_write(out, run);
    witnesses_write(out, run);
    accepted_write(out, run);
    markup_print(out, "</div>\n");
}

static void chart_write(Text *out, const Run *run, const char *templates) {
    const char *why_not, *diagram = picture_diagram(run, templates, &why_not);
    markup_print(out, "<section id=\"chart\">\n<div class=\"bar\"><h2>Chart</h2>"
                      "<span class=\"key active\">active</span>"
                      "<span class=\"key fired\">just fired</span>"
                      "<span class=\"key subject\">this finding</span>"
                      "<span class=\"key unreached\">not reached</span></div>\n");
    if (diagram) {
        markup_print(out, "<div id=\"diagram\" class=\"view\" tabindex=\"0\" role=\"region\" "
                          "aria-label=\"Drawing of the chart\">\n");
        text_append(out, diagram, strlen(diagram));
        markup_print(out, "</div>\n");
    } else {
        markup_print(out, "<p class=\"remark\">This is an outline, as %s.</p>\n", why_not);
    }
    markup_print(out, "<div id=\"outline\" class=\"view\" tabindex=\"0\" role=\"region\" "
                      "aria-label=\"Outline of the chart\">\n");
    picture_outline(out, run);
    markup_print(out, "</div>\n</section>\n");
}

/* A proof stops at the last new state, so its curve rises to the end and would only mislead. */
static void search_write(Text *out, const Run *run) {
    markup_print(out, "<section id=\"search\">\n<h2>Search</h2>\n");
    if (string_equal(run->verdict, "complete")) {
        markup_print(out, "<p>A proof ran to its end at %s, so more search would find no others.",
                     words_count(run->states, "state"));
    } else {
        picture_curve(out, run);
        markup_print(out, "<p>A curve that goes flat means that more search finds few new states.");
    }
    markup_print(out, " The search took %s and %s, in %.3f s", words_count(run->paths, "path"),
                 words_count(run->steps, "step"), run->seconds);
    if (run->seed)
        markup_print(out, ", with seed %s", run->seed);
    markup_print(out, ".</p>\n</section>\n");
}

static const char *transition_words(const Run *run, const ModelTransition *transition) {
    Text text = {0};
    text_print(&text, "%s", words_state(run, transition->source));
    if (*transition->target)
        text_print(&text, " -> %s", transition->target);
    if (*transition->event)
        text_print(&text, " on %s", transition->event);
    if (*transition->condition)
        text_print(&text, " if %s", transition->condition);
    return text_string(&text);
}

static void coverage_write(Text *out, const Run *run) {
    const Model *model = &run->model;
    Remarks states = {0}, transitions = {0};
    EACH (state, model->states)
        if (!run->entered[state_at])
            PUSH(states, (Remark){state.at, words_state(run, state_at)});
    EACH (transition, model->transitions)
        if (!run->fired[transition_at])
            PUSH(transitions, (Remark){transition.at, transition_words(run, &transition)});
    markup_print(out,
                 "<section id=\"coverage\">\n<h2>Coverage</h2>\n"
                 "<p>%d of %d states were entered, and %d of %d transitions fired.</p>\n",
                 model->states.count - states.count, model->states.count,
                 model->transitions.count - transitions.count, model->transitions.count);
    remarks_write(out, "States not entered", states);
    remarks_write(out, "Transitions not fired", transitions);
    markup_print(out, "</section>\n");
}

static void assumptions_write(Text *out, const Run *run) {
    const Model *model = &run->model;
    bool whole = !model->guessed.count && !model->skipped.count && !run->cut.count;
    markup_print(out,
                 "<section id=\"assumed\">\n<h2>What was assumed</h2>\n"
                 "<p>The chart ran with <code>%s</code> semantics.%s%s</p>\n",
                 model->semantics, whole ? " Nothing was guessed, skipped or cut." : "",
                 model->inputs.count ? "" : " No event came from outside.");
    list_write(out, "Events from outside", model->inputs);
    list_write(out, "Assumptions", model->assumptions);
    remarks_write(out, "Guessed", model->guessed);
    remarks_write(out, "Skipped", model->skipped);
    remarks_write(out, "Bounds that cut a path", run->cut);
    markup_print(out, "</section>\n");
}

/* `is_listed` says that the page has a list of charts to go back to. */
static void run_write(Text *out, const Run *run, const char *templates, bool is_listed) {
    markup_print(out, "<main>\n<div class=\"screen\">\n");
    if (is_listed)
        markup_print(out, "<nav><a href=\"#charts\">All charts</a> / %s</nav>\n",
                     words_charts(run));
    header_write(out, run);
    markup_print(out, "<div class=\"panes\">\n");
    results_write(out, run);
    chart_write(out, run, templates);
    markup_print(out, "</div>\n</div>\n<div class=\"facts\">\n");
    if (run->curve.count)
        search_write(out, run);
    coverage_write(out, run);
    assumptions_write(out, run);
    markup_print(out, "</div>\n</main>\n<footer>%s, checked by lurch %s</footer>\n",
                 words_place(run->model.at), run->version);
}

static void batch_pages_write(Text *out, const Batch *batch, const char *templates) {
    html_index_write(out, batch);
    EACH (run, batch->runs) {
        markup_print(out, "<template data-name=\"#chart-%d\">\n", run_at + 1);
        run_write(out, run, templates, true);
        markup_print(out, "</template>\n");
    }
}

Text html_write(const Batch *batch, const char *templates) {
    const Run *run = batch->is_each ? NULL : batch->runs.items[0];
    Text out = {0};
    markup_print(&out,
                 "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                 "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                 "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
                 "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                 "<title>%s: %s</title>\n",
                 run ? run->model.name : "lurch", run ? headline(run) : batch_summary(batch));
    assets_write(&out, "style", templates, "report.css report_chart.css");
    markup_print(&out, "</head>\n<body>\n");
    if (run)
        run_write(&out, run, templates, false);
    else
        batch_pages_write(&out, batch, templates);
    assets_write(&out, "script", templates,
                 "report_index.js report_dom.js report_chart.js report_stepper.js "
                 "report_replay.js report.js");
    markup_print(&out, "</body>\n</html>\n");
    return out;
}
