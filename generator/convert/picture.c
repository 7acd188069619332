#include "convert/picture.h"

#include "base/child.h"
#include "base/file.h"
#include "base/path.h"
#include "base/workspace.h"
#include "convert/markup.h"
#include "emit/drawing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Graphviz takes more than linear time. A part is a state or a transition. Past HURRIED_PARTS it is
 * told to make fewer passes, and past MOST_PARTS it is not run. */
enum { LARGE_PARTS = 100, HURRIED_PARTS = 600, MOST_PARTS = 3000, LAYOUT_SECONDS = 20 };

static Drawing drawing_marked(const Run *run) {
    Drawing drawing = drawing_of_model(&run->model);
    for (int at = 0; at < drawing.states.count; at++)
        drawing.states.items[at].classes = run->entered[at] ? NULL : "unreached";
    for (int at = 0; at < drawing.transitions.count; at++)
        drawing.transitions.items[at].classes = run->fired[at] ? NULL : "unreached";
    return drawing;
}

/* A large chart is laid out from left to right. From top to bottom its labels would stand side by
 * side, and make the drawing very wide. */
static const char *layout_options(int parts) {
    return string_format("-Tsvg%s%s", parts > LARGE_PARTS ? " -Grankdir=LR" : "",
                         parts > HURRIED_PARTS ? " -Gnslimit=2 -Gnslimit1=2 -Gmclimit=0.3" : "");
}

static const char *layout_run(const char *dot, Text graph, const char *options) {
    const char *input = workspace_path("chart.dot"), *output = workspace_path("chart.svg");
    Names command = string_words("/bin/sh -c"), words = string_words(options);
    PUSH(command, string_format("ulimit -c 0; ulimit -t %d; exec \"$0\" \"$@\"", LAYOUT_SECONDS));
    PUSH(command, dot);
    EACH (word, words)
        PUSH(command, word);
    PUSH(command, input);
    Text svg = {0};
    if (file_store(input, graph.bytes, graph.length, 0600)) {
        Outcome outcome = child_run(command, output);
        if (!outcome.start_error && !outcome.signal && !outcome.status)
            (void)file_load(output, &svg);
    }
    workspace_clear();
    return strstr(text_string(&svg), "</svg>") ? strstr(text_string(&svg), "<svg") : NULL;
}

const char *picture_diagram(const Run *run, const char *templates, const char **why_not) {
    const char *chosen = getenv("LURCH_DOT");
    const char *dot = chosen && *chosen ? chosen : "dot";
    int parts = run->model.states.count + run->model.transitions.count;
    *why_not = parts > MOST_PARTS   ? "the chart is too large to draw"
               : !program_find(dot) ? "Graphviz was not found; install it to get a drawing"
                                    : NULL;
    if (*why_not)
        return NULL;
    Drawing drawing = drawing_marked(run);
    const char *svg = layout_run(dot, drawing_emit(&drawing, templates), layout_options(parts));
    *why_not = svg ? NULL : "Graphviz failed on this chart, or took too long";
    return svg;
}

static void outline_state(Text *out, const Run *run, int number) {
    const ModelState *state = &run->model.states.items[number];
    const char *kind = state->parallel ? "parallel" : state->final ? "final" : NULL;
    markup_print(out, "<li data-state=\"%d\" class=\"%s%s\"><span>%s</span>", number,
                 state->atomic ? "atomic" : "parent", run->entered[number] ? "" : " unreached",
                 state->id);
    if (kind)
        markup_print(out, " <small>%s</small>", kind);
    if (!run->entered[number])
        markup_print(out, " <small>not entered</small>");
}

void picture_outline(Text *out, const Run *run) {
    const char *chart = NULL;
    Numbers open = {0};
    markup_print(out, "<ul>\n");
    EACH (state, run->model.states) {
        for (; open.count && open.items[open.count - 1] != state.parent; open.count--)
            markup_print(out, "</ul></li>\n");
        if (state.chart && !string_equal(state.chart, chart))
            markup_print(out, "<li class=\"chart\">%s</li>\n", chart = state.chart);
        outline_state(out, run, state_at);
        markup_print(out, state.atomic ? "</li>\n" : "<ul>\n");
        if (!state.atomic)
            PUSH(open, state_at);
    }
    while (open.count--)
        markup_print(out, "</ul></li>\n");
    markup_print(out, "</ul>\n");
}

enum { PLOT_LEFT = 52, PLOT_TOP = 24, PLOT_WIDTH = 420, PLOT_HEIGHT = 150, PLOT_MARGIN = 40 };

static const char *number_brief(double number) {
    static const char *const units[] = {"", "k", "M", "G", "T"};
    int unit = 0;
    for (; number >= 999.5 && unit + 1 < COUNT_OF(units); unit++)
        number /= 1000;
    return string_format("%.3g%s", number, units[unit]);
}

static void axes_write(Text *out, RunPoint most) {
    int bottom = PLOT_TOP + PLOT_HEIGHT, right = PLOT_LEFT + PLOT_WIDTH;
    markup_print(out, "<path class=\"axis\" d=\"M%d %dV%dH%d\"/>\n", PLOT_LEFT, PLOT_TOP, bottom,
                 right);
    markup_print(out, "<text x=\"%d\" y=\"%d\">states seen</text>\n", PLOT_LEFT, PLOT_TOP - 10);
    markup_print(out, "<text class=\"end\" x=\"%d\" y=\"%d\">%s</text>\n", PLOT_LEFT - 8,
                 PLOT_TOP + 4, number_brief(most.states));
    markup_print(out, "<text class=\"end\" x=\"%d\" y=\"%d\">0</text>\n", PLOT_LEFT - 8,
                 bottom + 12);
    markup_print(out, "<text class=\"end\" x=\"%d\" y=\"%d\">%s steps</text>\n", right, bottom + 18,
                 number_brief(most.steps));
}

void picture_curve(Text *out, const Run *run) {
    RunPoint most = {1, 1};
    EACH (point, run->curve)
        most = (RunPoint){fmax(most.steps, point.steps), fmax(most.states, point.states)};
    markup_print(out,
                 "<svg id=\"curve\" viewBox=\"0 0 %d %d\" role=\"img\" "
                 "aria-label=\"The states seen rise to %.0f in %.0f steps.\">\n",
                 PLOT_LEFT + PLOT_WIDTH + PLOT_MARGIN, PLOT_TOP + PLOT_HEIGHT + PLOT_MARGIN,
                 most.states, most.steps);
    axes_write(out, most);
    Text line = {0};
    text_print(&line, "%d,%d", PLOT_LEFT, PLOT_TOP + PLOT_HEIGHT);
    EACH (point, run->curve) {
        double x = PLOT_LEFT + PLOT_WIDTH * point.steps / most.steps;
        double y = PLOT_TOP + PLOT_HEIGHT * (1 - point.states / most.states);
        text_print(&line, " %.1f,%.1f", x, y);
        markup_print(out,
                     "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3\">"
                     "<title>%.0f states after %.0f steps</title></circle>\n",
                     x, y, point.states, point.steps);
    }
    markup_print(out, "<polyline points=\"%s\"/>\n</svg>\n", text_string(&line));
}
