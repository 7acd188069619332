#include "convert/html_trace.h"

#include "convert/markup.h"
#include "convert/words.h"

#include <string.h>

const char *html_numbers(Numbers numbers) {
    Text text = {0};
    EACH (number, numbers)
        text_print(&text, "%s%d", number_at ? " " : "", number);
    return text_string(&text);
}

static void lap_mark(Text *out, const char *words) {
    markup_print(out, "<tr class=\"lap\"><td colspan=\"3\">%s</td></tr>\n", words);
}

static void step_write(Text *out, const Run *run, const RunStep *step) {
    if (step->starts_lap)
        lap_mark(out, "and then, again and again:");
    markup_print(out,
                 "<tr class=\"step\" data-active=\"%s\" data-fired=\"%s\"><td>%d</td><td>%s</td>"
                 "<td><strong>%s</strong>%s",
                 html_numbers(step->active), html_numbers(step->fired), step->number,
                 words_time(step), step->label, words_movement(run, step));
    EACH (change, step->changed)
        markup_print(out, " <span class=\"change\"><var>%s</var>=<samp>%s</samp></span>",
                     change.name, change.value);
    if (step->effects.count)
        markup_print(out, "<span class=\"effects\">%s</span>", names_join(step->effects, ", "));
    if (step->notes.count)
        markup_print(out, "<small>%s</small>", names_join(step->notes, "; "));
    markup_print(out, "</td></tr>\n");
}

static void steps_write(Text *out, const Run *run, const RunTrace *trace) {
    if (trace->steps.items[0].number)
        markup_print(out,
                     "<p>The trace is shown from step %d. The JSON report has all of it.</p>\n",
                     trace->steps.items[0].number);
    markup_print(out, "<div class=\"steps\"><table>\n<thead><tr><th>Step</th><th>Time</th>"
                      "<th>Event and effect</th></tr></thead><tbody>\n");
    EACH (step, trace->steps)
        step_write(out, run, &step);
    if (trace->lap_start)
        lap_mark(out,
                 string_format("the lap ends here, and starts again at step %d", trace->lap_start));
    markup_print(out, "</tbody></table></div>\n");
}

static const char *shell_quote(const char *word) {
    const char *plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:,@";
    if (*word && !word[strspn(word, plain)])
        return word;
    /* Requirements are full of single quotes, and read better within double ones. */
    if (!strpbrk(word, "\"$`\\!"))
        return string_format("\"%s\"", word);
    Text text = {0};
    for (; *word; word++)
        text_add(&text, *word == '\'' ? "'\\''" : string_slice(word, 1));
    return string_format("'%s'", text_string(&text));
}

static const char *replay_command(const Run *run) {
    Names words = string_words("lurch replay");
    const char *chart = run->model.at.source ? run->model.at.source->path : "CHART";
    PUSH(words, shell_quote(*chart == '-' ? string_format("./%s", chart) : chart));
    EACH (argument, run->model.arguments)
        PUSH(words, shell_quote(argument));
    if (run->strict)
        PUSH(words, "--strict");
    return names_join(words, " ");
}

/* The trace is a here-document, so that one paste into a shell runs it. */
static void replay_write(Text *out, const Run *run, const RunTrace *trace) {
    const char *lines =
        string_format("%s%s", names_join(trace->lines, "\n"), trace->lines.count ? "\n" : "");
    const char *end = "END";
    while (strstr(lines, end))
        end = string_format("%s_", end);
    markup_print(out,
                 "<details class=\"replay\"><summary>Replay this trace</summary>\n"
                 "<p>Run this in the folder where the chart was checked.%s</p>\n"
                 "<pre>%s --trace - &lt;&lt;'%s'\n<samp>%s</samp>%s\n</pre></details>\n",
                 run->lists_arguments
                     ? ""
                     : " This report does not record the check's command line, so add any other "
                       "charts, and any settings that were given as flags.",
                 replay_command(run), end, lines, end);
}

void html_trace_write(Text *out, const Run *run, const RunTrace *trace) {
    if (trace->steps.count)
        steps_write(out, run, trace);
    EACH (remark, trace->remarks)
        markup_print(out, "<p class=\"remark\">%s</p>\n", remark);
    if (trace->steps.count)
        replay_write(out, run, trace);
}
