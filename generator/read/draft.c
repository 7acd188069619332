/* Rewrites the forms that drafts of SCXML had, which charts for older runtimes still use. Elements
 * and attributes are rewritten before the states are built. Names in scripts and events are
 * rewritten afterwards, since that depends on what the whole chart declares and sends. */
#include "read/reader.h"

#include "read/vocabulary.h"

#include <string.h>

/* The top-level <final> that <exit/> leads to. */
static const char EXIT_ID[] = "@exit";

typedef struct {
    Reader *reader;
    const Element *first_exit;
} Rewrite;

static bool has_states(const Element *element) {
    EACH (child, element->children)
        if (element_is_state(child))
            return true;
    return false;
}

static void state_rewrite(Reader *reader, Element *state, Element *parent) {
    const Attribute *final = element_attribute(state, "final");
    if (final && vocabulary_among(final->value, "true 1 yes")) {
        reader->draft = true;
        if (has_states(state)) {
            reader_skip(reader, final->at, "final=\"true\" on a state that holds states");
        } else {
            reader_note(reader, final->at, "<state final=\"true\"> is read as <final>");
            state->name = "final";
        }
    }
    Attribute *initial = element_attribute(state, "initial");
    const char *id = element_value(state, "id");
    if (!initial || !id || has_states(state) || !vocabulary_among(initial->value, "true false"))
        return;
    if (vocabulary_among(initial->value, "true") && !element_attribute(parent, "initial")) {
        reader_note(reader, initial->at, "initial=\"true\" makes a state its parent's initial one");
        element_set(parent, "initial", id, initial->value_at);
    } else {
        reader_depart(reader, initial->at, "initial=\"%s\" is ignored", initial->value);
    }
    initial->name = "";
}

/* A <target> names a state with `next`, or holds one, which becomes a sibling of the source. */
static void target_take(Reader *reader, const Element *target, Names *ids, Elements *siblings) {
    if (element_value(target, "next"))
        PUSH(*ids, element_value(target, "next"));
    EACH (state, target->children) {
        if (!element_is_state(state)) {
            reader_skip(reader, state->at, "<%s> inside <target>", element_name(state));
            unread_element(reader, state);
            continue;
        }
        if (!element_value(state, "id"))
            element_set(state, "id", string_format("state@%d:%d", state->at.line, state->at.column),
                        state->at);
        PUSH(*ids, element_value(state, "id"));
        PUSH(*siblings, state);
    }
}

static void transition_rewrite(Rewrite *rewrite, Element *transition, Elements *siblings) {
    const char *written = element_value(transition, "target");
    Names ids = {0};
    Elements kept = {0};
    Location at = transition->at;
    EACH (child, transition->children) {
        if (element_is(child, "target") && !element_is_outcome(child)) {
            reader_note(rewrite->reader, child->at, "<target> is read as the attribute 'target'");
            target_take(rewrite->reader, child, &ids, siblings);
            at = child->at;
        } else if (element_is(child, "exit") && !written && !ids.count) {
            reader_note(rewrite->reader, child->at, "<exit> is read as a transition to a <final>");
            rewrite->first_exit = rewrite->first_exit ? rewrite->first_exit : child;
            PUSH(ids, EXIT_ID);
        } else {
            PUSH(kept, child);
        }
    }
    transition->children = kept;
    if (!ids.count)
        return;
    if (written)
        PUSH(ids, written);
    rewrite->reader->draft = true;
    element_set(transition, "target", names_join(ids, " "), at);
}

static void variable_rewrite(Reader *reader, Element *element, const Element *parent) {
    Attribute *name = element_attribute(element, "name");
    if (!name || element_attribute(element, "location"))
        return;
    if (element_is_state(parent) || vocabulary_among(parent->name, "scxml datamodel")) {
        if (element_is(element, "var")) {
            reader_note(reader, element->at, "<var> is read as <data>");
            element->name = "data";
            name->name = "id";
        }
        return;
    }
    reader_note(reader, element->at, "<%s name> assigns a variable of the whole chart",
                element->name);
    if (element_is(element, "var") && !element_attribute(element, "expr"))
        element_set(element, "expr", "undefined", element->at);
    element->name = "assign";
    name->name = "location";
    PUSH(reader->implied, (Remark){name->value_at, name->value});
}

/* A state inside a <target> becomes a sibling of `parent`. The caller is still walking the children
 * of `grandparent`, so it rewrites that state too. */
static void children_rewrite(Rewrite *rewrite, Element *parent, Element *grandparent) {
    EACH (child, parent->children) {
        if (!child->standard || element_is(child, "scxml"))
            continue;
        if (element_is(child, "state"))
            state_rewrite(rewrite->reader, child, parent);
        else if (element_is(child, "transition"))
            transition_rewrite(rewrite, child, &grandparent->children);
        else if (element_is(child, "var") || element_is(child, "assign"))
            variable_rewrite(rewrite->reader, child, parent);
        children_rewrite(rewrite, child, parent);
    }
}

void draft_rewrite_elements(Reader *reader, Element *root) {
    Rewrite rewrite = {.reader = reader};
    reader->draft |= element_attribute(root, "profile") || element_attribute(root, "exmode");
    children_rewrite(&rewrite, root, root);
    if (!has_states(root) && !reader->incomplete && !element_child(root, "transition"))
        reader_note(reader, root->at, "the chart has no state");
    if (!has_states(root))
        PUSH(root->children, element_new("state", root->at));
    if (rewrite.first_exit) {
        Element *final = element_new("final", rewrite.first_exit->at);
        element_set(final, "id", EXIT_ID, final->at);
        PUSH(root->children, final);
    }
}

typedef struct {
    Reader *reader;
    Map declared; /* by <data> or by a script */
    Map locals;   /* the parameters and variables of functions */
    Map sent;     /* the events that the chart raises or sends */
} NameIndex;

static void declared_add(Node *node, void *locals) {
    if (node->kind == NODE_DECLARE)
        map_add(locals, node->name);
}

static void declarations_record(Node *node, void *context) {
    NameIndex *index = context;
    declared_add(node, &index->declared);
    if (node->kind != NODE_FUNCTION)
        return;
    EACH (parameter, node->names)
        map_add(&index->locals, parameter);
    node_walk(node->a, declared_add, &index->locals);
}

static bool is_undeclared(const NameIndex *index, const Node *node, const char *name) {
    return node->kind == NODE_NAME && string_equal(node->name, name) &&
           !map_get(&index->declared, name);
}

static void name_rewrite(Node *node, void *context) {
    NameIndex *index = context;
    if (node->kind == NODE_MEMBER && is_undeclared(index, node->a, "_data") &&
        node_string(node->b)) {
        reader_note(index->reader, node->at, "'_data.NAME' is read as the variable NAME");
        /* A local variable of the same name would shadow the plain name. */
        if (!map_get(&index->locals, node->b->constant.string))
            *node = (Node){NODE_NAME, node->at, node->text, .name = node->b->constant.string};
    } else if (is_undeclared(index, node, "_eventdata")) {
        reader_note(index->reader, node->at, "'_eventdata' is read as '_event.data'");
        Node *event = NEW(Node);
        *event = (Node){NODE_NAME, node->at, "_event", .name = "_event"};
        *node = (Node){NODE_MEMBER, node->at, node->text, .a = event,
                       .b = node_constant(constant_string("data"), node->at)};
    }
}

static void sent_event_record(Action *action, void *context) {
    const char *event =
        action->kind == ACTION_RAISE ? action->event : node_string(action->send.event);
    if (event)
        map_add(&((NameIndex *)context)->sent, event);
}

static bool can_finish(const State *state) {
    EACH (child, state->children)
        if (child->kind == STATE_FINAL || (state->kind == STATE_PARALLEL && can_finish(child)))
            return true;
    return false;
}

static const char *done_rewrite(NameIndex *index, const char *event, Location at) {
    const char *dot = strrchr(event, '.');
    if (!string_equal(dot, ".done") || map_get(&index->sent, event))
        return event;
    const char *id = string_slice(event, (size_t)(dot - event));
    const State *state = map_get(&index->reader->chart->state_by_id, id);
    if (!state || !can_finish(state))
        return event;
    reader_note(index->reader, at, "the draft event 'ID.done' is read as 'done.state.ID'");
    return string_format("done.state.%s", id);
}

void draft_rewrite_names(Reader *reader) {
    NameIndex index = {.reader = reader};
    Chart *chart = reader->chart;
    EACH (state, chart->states) {
        state_walk(state, sent_event_record, &index);
        EACH (data, state->data)
            map_add(&index.declared, data.name);
    }
    EACH (script, reader->scripts)
        node_walk(script, declarations_record, &index);
    EACH (name, reader->implied)
        if (map_add(&index.declared, name.text) && !strpbrk(name.text, ".[( "))
            PUSH(chart->root->data, (Data){.at = name.at, .name = name.text});
    EACH (script, reader->scripts)
        node_walk(script, name_rewrite, &index);
    EACH (transition, chart->transitions)
        EACH (event, transition->events)
            if (reader->draft)
                transition->events.items[event_at] = done_rewrite(&index, event, transition->at);
}
