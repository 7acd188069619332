/* A state that has children becomes a Graphviz cluster. States come in document order, so those in
 * a cluster are the run of places after its own, and one pass can open and close them all. An edge
 * cannot end at a cluster, so it ends at an unseen node inside, and is clipped at the border. */
#include "emit/drawing.h"

#include "emit/m4.h"

#include <string.h>

enum { LONGEST_LABEL = 60 };

typedef struct {
    const Drawing *drawing;
    int *last; /* for each state, the last place among itself and its descendants */
    Text states, edges;
    Numbers open; /* the clusters that are being written */
} Painter;

Drawing drawing_of_model(const Model *model) {
    Drawing drawing = {.name = model->name};
    EACH (state, model->states)
        PUSH(drawing.states, (DrawnState){.id = state.id,
                                          .chart = state.chart,
                                          .parent = state.parent,
                                          .parallel = state.parallel,
                                          .final = state.final,
                                          .initial = state.initial});
    EACH (transition, model->transitions)
        PUSH(drawing.transitions, (DrawnTransition){.source = transition.source,
                                                    .targets = transition.targets,
                                                    .event = transition.event,
                                                    .condition = transition.condition,
                                                    .line = transition.at.line});
    return drawing;
}

/* The user's text stands only in quoted strings, where Graphviz also reads entities. */
static void byte_spell(Text *output, unsigned char byte) {
    if (byte == '"' || byte == '\\')
        text_print(output, "\\%c", byte);
    else if (byte == '&')
        text_print(output, "&amp;");
    else
        text_print(output, "%c", byte < ' ' || byte == 0x7f ? ' ' : byte);
}

/* Cuts a long text between two characters. */
static const char *label_fit(const char *text) {
    text = string_squeeze(text ? text : "");
    size_t length = LONGEST_LABEL;
    if (strlen(text) <= length)
        return text;
    while (length && byte_continues_character(text[length]))
        length--;
    return string_format("%s...", string_slice(text, length));
}

static const char *classes_add(const char *classes) {
    return classes && *classes ? string_format(" %s", classes) : "";
}

static bool is_cluster(const Painter *painter, int state) {
    return state != NONE && painter->last[state] > state;
}

static bool is_inside(const Painter *painter, int inner, int outer) {
    return outer <= inner && inner <= painter->last[outer];
}

/* An edge can end at the border of a cluster only if its other end is outside. */
static const char *border_of(const Painter *painter, int state, int other) {
    bool clips = is_cluster(painter, state) && !is_inside(painter, other, state);
    return clips ? string_format("%d", state) : "";
}

static void state_paint(Painter *painter, int place, int depth) {
    const DrawnState *states = painter->drawing->states.items, *state = &states[place];
    bool is_region = state->parent != NONE && states[state->parent].parallel;
    const char *indent = indentation(depth), *label = label_fit(state->id);
    if (state->initial && !is_region)
        m4_call(&painter->states, "put_initial", "cdc", indent, place,
                border_of(painter, place, NONE));
    if (!is_cluster(painter, place)) {
        m4_call(&painter->states, "put_state", "cdttbb", indent, place, label,
                classes_add(state->classes), state->final, is_region);
        return;
    }
    m4_call(&painter->states, "put_cluster", "cdttbb", indent, place, label,
            classes_add(state->classes), state->parallel, is_region);
    PUSH(painter->open, place);
}

static void states_paint(Painter *painter) {
    Numbers *open = &painter->open;
    const char *chart = NULL;
    EACH (state, painter->drawing->states) {
        if (state.parent == NONE && !string_equal(state.chart, chart)) {
            if (chart)
                m4_call(&painter->states, "put_end", "c", indentation(1));
            if ((chart = state.chart))
                m4_call(&painter->states, "put_chart", "dt", state_at, label_fit(chart));
        }
        int depth = chart ? 2 : 1;
        state_paint(painter, state_at, depth + open->count);
        while (open->count && painter->last[open->items[open->count - 1]] == state_at)
            m4_call(&painter->states, "put_end", "c", indentation(depth + --open->count));
    }
    if (chart)
        m4_call(&painter->states, "put_end", "c", indentation(1));
}

static const char *transition_label(const DrawnTransition *transition) {
    const char *event = label_fit(transition->event), *condition = label_fit(transition->condition);
    return *condition ? string_format("%s%s[%s]", event, *event ? " " : "", condition) : event;
}

static void edge_paint(Painter *painter, int place, int fork, int target) {
    const DrawnTransition *transition = &painter->drawing->transitions.items[place];
    int source = transition->source;
    const char *id = fork ? string_format("%d-%d", place, fork + 1) : string_format("%d", place);
    m4_call(&painter->edges, "put_edge", "cddcctdtb", id, source, target,
            border_of(painter, source, target), border_of(painter, target, source),
            transition_label(transition), transition->line, classes_add(transition->classes),
            transition->targets.count == 0);
}

Text drawing_emit(const Drawing *drawing, const char *templates) {
    Painter painter = {.drawing = drawing, .last = NEW_ARRAY(int, drawing->states.count)};
    for (int place = drawing->states.count - 1; place >= 0; place--) {
        int parent = drawing->states.items[place].parent, *last = painter.last;
        last[place] = last[place] ? last[place] : place;
        if (parent != NONE && !last[parent])
            last[parent] = last[place];
    }
    states_paint(&painter);
    EACH (transition, drawing->transitions) {
        EACH (target, transition.targets)
            edge_paint(&painter, transition_at, target_at, target);
        if (!transition.targets.count)
            edge_paint(&painter, transition_at, 0, transition.source);
    }
    Text input = {0};
    m4_define(&input, "name", m4_encode(label_fit(drawing->name)));
    m4_define_calls(&input, "states", &painter.states);
    m4_define_calls(&input, "edges", &painter.edges);
    return m4_run(&input, templates, string_words("dot"), byte_spell);
}
