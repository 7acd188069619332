/* Builds the tree of states from standard elements, numbering the states in document order. A
 * transition may name a state that comes later, so its targets are left for targets.c. An element
 * in a place where it has no meaning may be control flow, and is listed as skipped. */
#include "read/reader.h"

#include "base/limits.h"
#include "read/spelling.h"
#include "read/vocabulary.h"

#include <string.h>

typedef struct {
    Reader *reader;
    UnresolvedTransitions unresolved;
} Builder;

static State *state_build(Builder *builder, const Element *element, State *parent);

static const char *descriptor_trim(const char *descriptor) {
    size_t length = strlen(descriptor);
    if (length >= 2 && string_equal(descriptor + length - 2, ".*"))
        length -= 2;
    else if (descriptor[length - 1] == '.')
        length--;
    return length ? string_slice(descriptor, length) : "*";
}

static Names descriptors_read(Reader *reader, const Attribute *event) {
    Names descriptors = {0};
    Remarks words = attribute_words(event);
    EACH (word, words)
        if (*word.text)
            PUSH(descriptors, descriptor_trim(word.text));
    if (event && strchr(event->value, ','))
        reader_note(reader, event->value_at, "commas in 'event' are read as spaces");
    return descriptors;
}

/* Whether an attribute with two legal values has the one that is not its default. */
static bool two_valued_read(Reader *reader, const Element *element, const char *name,
                            const char *usual, const char *other) {
    const Attribute *attribute = element_attribute(element, name);
    if (!attribute)
        return false;
    const char *value = attribute->value;
    const char *meant = spelling_nearest(value, (Names){(const char *[]){usual, other}, 2, 2});
    if (!meant)
        reader_skip(reader, attribute->value_at, "%s=\"%s\", which is neither '%s' nor '%s'", name,
                    value, usual, other);
    else if (!string_equal(meant, value))
        reader_note(reader, attribute->value_at, "%s=\"%s\" is read as '%s'", name, value, meant);
    return string_equal(meant, other);
}

static Transition *transition_new(State *source, Location at) {
    Transition *transition = NEW(Transition);
    *transition = (Transition){.at = at, .number = -1, .source = source};
    return transition;
}

/* Appends the actions of a <transition>, or of one of its outcomes. */
static void body_read(Reader *reader, const Element *element, Transition *transition) {
    Element actions = *element;
    actions.children = (Elements){0};
    EACH (child, element->children)
        if (!element_is_outcome(child))
            PUSH(actions.children, child);
    int earlier = reader->custom_actions.count;
    Block block = block_read(reader, &actions);
    for (int i = earlier; i < reader->custom_actions.count; i++)
        reader->custom_actions.items[i].transition = transition;
    EACH (action, block)
        PUSH(transition->body, action);
}

static void transition_keep(Builder *builder, Transition *transition, const Attribute *target) {
    if (builder->unresolved.ordinary.count >= LIMIT_TRANSITIONS)
        fail_at(transition->at, "the chart has more transitions than the limit of %d",
                LIMIT_TRANSITIONS);
    PUSH(builder->unresolved.ordinary, (Unresolved){transition, target});
}

/* Only whether an outcome can happen matters, and not how often. */
static bool is_possible_outcome(const Element *element) {
    const char *chance = element_value(element, "prob");
    return element_is_outcome(element) &&
           (!chance || constant_to_number(constant_string(chance)) != 0);
}

/* Makes a copy of the transition for each `<target id prob>` in it. False if there is none. */
static bool outcomes_build(Builder *builder, const Element *element, const Transition *shared) {
    const Transition *first = NULL;
    EACH (child, element->children) {
        if (!is_possible_outcome(child))
            continue;
        Transition *outcome = NEW(Transition);
        first = first ? first : outcome;
        *outcome = *shared;
        outcome->at = child->at;
        outcome->chance = first;
        outcome->body = (Block){0};
        EACH (action, shared->body)
            PUSH(outcome->body, action);
        body_read(builder->reader, child, outcome);
        const Attribute *target = element_attribute(child, "id");
        target = target ? target : element_attribute(child, "next");
        transition_keep(builder, outcome, target ? target : element_attribute(element, "target"));
    }
    if (first)
        reader_note(builder->reader, first->at,
                    "each <target> of a transition is an outcome that the chart may choose");
    return first;
}

static void transition_build(Builder *builder, const Element *element, State *source) {
    Reader *reader = builder->reader;
    if (source->kind == STATE_FINAL)
        reader_note(reader, element->at, "a transition of <final> is read like any other");
    Transition *transition = transition_new(source, element->at);
    transition->events = descriptors_read(reader, element_attribute(element, "event"));
    transition->condition = condition_read(reader, element);
    transition->internal = two_valued_read(reader, element, "type", "external", "internal");
    transition->has_unread_control = element->has_unread_control;
    body_read(reader, element, transition);
    if (!outcomes_build(builder, element, transition))
        transition_keep(builder, transition, element_attribute(element, "target"));
}

static void unknown_skip(Reader *reader, const Element *element, const Element *parent) {
    const char *name = element_name(element);
    if (element_is_annotation(element)) {
        if (namespace_is_scxml(element->space))
            reader_depart(reader, element->at, "<%s> is not an element of SCXML", name);
        return;
    }
    bool foreign = element->standard || element->prefix;
    const char *hint = foreign ? "" : spelling_hint(name, vocabulary_elements());
    bool may_hold_states = !element->standard && (*hint || element_holds_control(element));
    if (element_is(element, "log") ||
        (element_is(parent, "datamodel") && !element->standard && !may_hold_states)) {
        reader_note(reader, element->at, "<%s> is ignored", name);
        return;
    }
    reader_skip(reader, element->at, "<%s> inside <%s>%s", name, parent->name, hint);
    reader->incomplete |= element_is_state(element) || may_hold_states ||
                          (!element->standard && (element_attribute(element, "target") ||
                                                  element_attribute(element, "event")));
    /* Runtimes ignore a misspelt element too, so what it leaves dead is really dead. */
    if (!*hint)
        unread_element(reader, element);
}

static bool is_conditional(const Element *transition) {
    return element_attribute(transition, "cond") || element_attribute(transition, UNKNOWN_GUARD);
}

/* The transition of an <initial> or a <history>: its first without a guard, or else its first. */
static const Element *default_choose(Reader *reader, const Element *holder) {
    const Element *chosen = NULL;
    EACH (child, holder->children)
        if (element_is(child, "transition") &&
            (!chosen || (is_conditional(chosen) && !is_conditional(child))))
            chosen = child;
    EACH (child, holder->children) {
        if (child == chosen && is_conditional(child))
            reader_skip(reader, child->at, "the guard of the transition of <%s>", holder->name);
        else if (child == chosen && element_attribute(child, "event"))
            reader_note(reader, child->at, "the event of the transition of <%s> is ignored",
                        holder->name);
        else if (!child->standard)
            unknown_skip(reader, child, holder);
        else if (child != chosen && element_holds_control(child))
            reader_skip(reader, child->at, "<%s> inside <%s>, which takes just one transition",
                        element_name(child), holder->name);
    }
    return chosen;
}

static Unresolved default_read(Reader *reader, const Element *holder, State *state) {
    const Element *element = default_choose(reader, holder);
    Unresolved pending = {transition_new(state, element ? element->at : holder->at),
                          element_attribute(element ? element : holder, "target")};
    if (element)
        pending.transition->body = block_read(reader, element);
    return pending;
}

/* Reports an `initial` on a state that is not compound. A <parallel> enters every child anyway, so
 * ignoring it is harmless unless it names a deeper state or has actions. */
static void initial_ignore(Builder *builder, const State *state, const Element *element) {
    const Attribute *attribute = element_attribute(element, "initial");
    const Element *holder = element_child(element, "initial");
    if (!attribute && !holder)
        return;
    Names ids = string_words(attribute ? attribute->value : NULL);
    bool harmless = true;
    for (int i = 0; holder && i < holder->children.count; i++) {
        const Element *transition = holder->children.items[i];
        if (element_value(transition, "target"))
            PUSH(ids, element_value(transition, "target"));
        harmless &= !transition->children.count;
    }
    Map children = {0};
    EACH (child, state->children)
        if (child->id)
            map_put(&children, child->id, child);
    Names words = string_words(names_join(ids, " "));
    EACH (id, words)
        harmless &= !state->children.count || map_get(&children, id);
    Location at = attribute ? attribute->at : holder->at;
    const char *owner = state->children.count ? "a <parallel>" : "a state with no children";
    if (harmless)
        reader_note(builder->reader, at, "the 'initial' of %s is ignored", owner);
    else
        reader_skip(builder->reader, at, "the 'initial' of %s", owner);
}

static void initial_build(Builder *builder, const Element *element, State *state) {
    Attribute *attribute = element_attribute(element, "initial");
    const Element *holder = element_child(element, "initial");
    Unresolved pending = {transition_new(state, attribute ? attribute->at : state->at), attribute};
    if (holder) {
        Unresolved inner = default_read(builder->reader, holder, state);
        bool agree = !attribute || string_equal(attribute->value, element_value(holder, "id")) ||
                     (inner.target && string_equal(attribute->value, inner.target->value));
        if (agree)
            pending = inner;
        else if (inner.target)
            reader_skip(builder->reader, holder->at,
                        "<initial>, which disagrees with the attribute 'initial'");
    }
    state->initial = pending.transition;
    PUSH(builder->unresolved.initials, pending);
}

static void history_build(Builder *builder, const Element *element, State *history) {
    bool deep = two_valued_read(builder->reader, element, "type", "shallow", "deep");
    history->kind = deep ? STATE_DEEP_HISTORY : STATE_SHALLOW_HISTORY;
    Unresolved pending = default_read(builder->reader, element, history);
    history->initial = pending.transition;
    PUSH(builder->unresolved.histories, pending);
}

static void data_build(Reader *reader, const Element *element, State *state) {
    const char *name = element_value(element, "id");
    if (!name) {
        reader_note(reader, element->at, "a <data> with no id is ignored");
        return;
    }
    Data data = {element->at, name, value_read(reader, element)};
    PUSH(state->data, data);
}

static void datamodel_build(Reader *reader, const Element *element, State *state) {
    EACH (child, element->children) {
        if (element_is(child, "data"))
            data_build(reader, child, state);
        else if (element_is(child, "datamodel"))
            datamodel_build(reader, child, state);
        else if (element_is(child, "script") && !state->parent)
            action_read(reader, child, &reader->chart->script);
        else
            unknown_skip(reader, child, element);
    }
}

static void invoke_build(Reader *reader, const Element *element, State *state) {
    Invoke *invoke = NEW(Invoke);
    invoke->at = element->at;
    invoke->type = pair_read(reader, element, "type");
    invoke->source = pair_read(reader, element, "src");
    invoke->id = element_value(element, "id");
    invoke->id_location = expression_read(reader, element, "idlocation");
    invoke->autoforward = two_valued_read(reader, element, "autoforward", "false", "true");
    invoke->payload = payload_read(reader, element);
    EACH (child, element->children) {
        if (!element_is(child, "finalize"))
            continue;
        invoke->has_finalize = true;
        EACH (action, child->children)
            action_read(reader, action, &invoke->finalize);
    }
    PUSH(state->invokes, invoke);
}

static void handler_build(Reader *reader, const Element *element, State *state) {
    Block block = block_read(reader, element);
    bool entry = element_is(element, "onentry");
    if (!state->parent)
        reader_note(reader, element->at, "<%s> of <scxml> runs when the chart %s", element->name,
                    entry ? "starts" : "ends");
    if (entry)
        PUSH(state->on_entry, block);
    else
        PUSH(state->on_exit, block);
}

/* With no states to remember, going to the history is going to its parent. */
static void history_alias(Reader *reader, const Element *history, State *state) {
    reader_note(reader, history->at,
                "a <history> in a state with no children stands for the state");
    if (element_value(history, "id"))
        map_put(&reader->id_aliases, element_value(history, "id"), state);
}

/* False if the child has no meaning in this state. */
static bool child_build(Builder *builder, const Element *child, State *state) {
    Reader *reader = builder->reader;
    bool has_children = state->kind == STATE_COMPOUND || state->kind == STATE_PARALLEL;
    if (element_is_state(child) && has_children) {
        State *built = state_build(builder, child, state);
        PUSH(state->children, built);
    } else if (element_is(child, "history") && has_children) {
        State *built = state_build(builder, child, state);
        PUSH(state->histories, built);
    } else if (element_is(child, "history")) {
        history_alias(reader, child, state);
    } else if (element_is(child, "transition")) {
        transition_build(builder, child, state);
    } else if (element_is(child, "onentry") || element_is(child, "onexit")) {
        handler_build(reader, child, state);
    } else if (element_is(child, "datamodel")) {
        datamodel_build(reader, child, state);
    } else if (element_is(child, "data")) {
        reader_note(reader, child->at, "<data> is read although it is outside <datamodel>");
        data_build(reader, child, state);
    } else if (element_is(child, "invoke") && state->parent) {
        invoke_build(reader, child, state);
    } else if (element_is(child, "donedata") && state->kind == STATE_FINAL) {
        state->done_data = payload_read(reader, child);
    } else if (element_is(child, "script") && !state->parent) {
        action_read(reader, child, &reader->chart->script);
    } else {
        return false;
    }
    return true;
}

static StateKind kind_of(const Element *element) {
    if (element_is(element, "final"))
        return STATE_FINAL;
    EACH (child, element->children)
        if (element_is_state(child))
            return element_is(element, "parallel") ? STATE_PARALLEL : STATE_COMPOUND;
    return STATE_ATOMIC;
}

static State *state_build(Builder *builder, const Element *element, State *parent) {
    Chart *chart = builder->reader->chart;
    if (chart->states.count > LIMIT_STATES)
        fail_at(element->at, "the chart has more states than the limit of %d", LIMIT_STATES);
    State *state = NEW(State);
    *state = (State){.kind = kind_of(element),
                     .at = element->at,
                     .last_line = element->last_line,
                     .id = parent ? element_value(element, "id") : "",
                     .number = chart->states.count,
                     .last = chart->states.count,
                     .parent = parent};
    PUSH(chart->states, state);

    if (element_is(element, "history")) {
        history_build(builder, element, state);
        return state;
    }
    const Element *initial = element_child(element, "initial");
    EACH (child, element->children)
        if (child != initial && !child_build(builder, child, state))
            unknown_skip(builder->reader, child, element);
    state->last = chart->states.count - 1;
    /* An unknown attribute may say which of the children start. */
    EACH (child, state->children)
        child->unproved |= element->has_unread_control;
    if (state->kind == STATE_COMPOUND)
        initial_build(builder, element, state);
    else
        initial_ignore(builder, state, element);
    return state;
}

/* <scxml> is never entered or left, so its handlers move to where the chart starts and ends. */
static void root_handlers_move(Chart *chart) {
    State *root = chart->root;
    EACH (block, root->on_entry)
        EACH (action, block)
            PUSH(chart->script, action);
    EACH (block, root->on_exit)
        EACH (child, root->children)
            if (child->kind == STATE_FINAL)
                PUSH(child->on_exit, block);
    root->on_entry = root->on_exit = (Blocks){0};
}

UnresolvedTransitions states_build(Reader *reader, const Element *root) {
    Builder builder = {.reader = reader};
    reader->chart->late_binding = two_valued_read(reader, root, "binding", "early", "late");
    reader->chart->root = state_build(&builder, root, NULL);
    root_handlers_move(reader->chart);
    return builder.unresolved;
}
