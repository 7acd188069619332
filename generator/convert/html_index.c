#include "convert/html_index.h"

#include "convert/markup.h"
#include "convert/words.h"

static bool is_clean(const Run *run) {
    return run->exact && !run->findings.count && !run->accepted.count &&
           !requirements_count(run, STATUS_OPEN);
}

static void run_write(Text *out, const Run *run, int number) {
    markup_print(out, "<tr class=\"%s\"><td><b>%s</b></td><td><a href=\"#chart-%d\">%s</a>",
                 run_status(run) ? "error"
                 : is_clean(run) ? "proved"
                                 : "open",
                 words_outcome(run), number, words_charts(run));
    EACH (finding, run->findings)
        markup_print(out, "<small><a href=\"#chart-%d/finding-%d\">%s: %s</a> %s</small>", number,
                     finding_at + 1, words_level(&finding), finding.rule,
                     words_finding(run, &finding));
    markup_print(out, "</td><td>%s</td></tr>\n", words_tally(run));
}

static void unchecked_write(Text *out, const Unchecked *entry) {
    markup_print(out,
                 "<tr class=\"%s\"><td><b>not checked</b></td><td>%s<small>%s</small></td>"
                 "<td>%s</td></tr>\n",
                 entry->accepted ? "open" : "error", entry->chart,
                 words_remark((Remark){entry->at, entry->message}),
                 entry->accepted ? "the baseline accepts that" : "");
}

/* What fails the check comes first. */
void html_index_write(Text *out, const Batch *batch) {
    bool all_clean = !batch->unchecked.count;
    EACH (run, batch->runs)
        all_clean &= is_clean(run);
    markup_print(out,
                 "<main id=\"index\">\n<header class=\"%s\"><h1>%s</h1>\n"
                 "<p>Each chart was checked by itself.</p></header>\n<section><table>\n<thead><tr>"
                 "<th>Outcome</th><th>Chart</th><th>Verdict</th></tr></thead><tbody>\n",
                 batch_status(batch) ? "bad"
                 : all_clean         ? "good"
                                     : "unsure",
                 batch_summary(batch));
    for (int failing = 1; failing >= 0; failing--) {
        EACH (entry, batch->unchecked)
            if (entry.accepted != failing)
                unchecked_write(out, &entry);
        EACH (run, batch->runs)
            if ((run_status(run) != 0) == failing)
                run_write(out, run, run_at + 1);
    }
    markup_print(out, "</tbody></table></section>\n</main>\n");
}
