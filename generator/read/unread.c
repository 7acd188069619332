/* An element or an attribute that lurch does not understand, in a state or a transition, may be
 * control flow: a dialect's own transition or guard, for instance. It is skipped. Runs that go
 * through it are then missing from the search, so this pass works out what they could reach. They
 * could fire any transition, since they may change any data, and they could enter any state whose
 * id is among the words of what was skipped. */
#include "read/reader.h"

#include <string.h>

/* An id may be a whole value, or a part of one, as in `a,b` or `goto('a.b')`. */
static void text_words_add(Names *words, const char *text) {
    static const char SEPARATORS[] = " \t\n,;()[]{}<>'\"#=!?&|/";
    PUSH(*words, string_squeeze(text));
    for (const char *word = text; *(word += strspn(word, SEPARATORS));) {
        size_t length = strcspn(word, SEPARATORS);
        PUSH(*words, string_slice(word, length));
        word += length;
    }
    Names identifiers = node_opaque(text, (Location){0})->names;
    EACH (identifier, identifiers)
        PUSH(*words, identifier);
}

void unread_attribute(Reader *reader, Element *element, const Attribute *attribute) {
    reader->chart->has_unread_control = element->has_unread_control = true;
    text_words_add(&reader->unread_words, attribute->value);
}

void unread_element(Reader *reader, const Element *element) {
    reader->chart->has_unread_control = true;
    text_words_add(&reader->unread_words, element->text);
    EACH (attribute, element->attributes)
        text_words_add(&reader->unread_words, attribute->value);
    EACH (child, element->children)
        unread_element(reader, child);
}

/* Whether the chart is in the state, or on its way there, when the action runs. To name such a
 * state is to describe what happens anyway. */
static bool is_own_state(const Chart *chart, CustomAction action, const State *state) {
    const Transition *transition = action.transition;
    if (!transition) {
        const State *owner = state_at_location(chart, action.element->at);
        return state == owner || state_inside(owner, state);
    }
    EACH (target, transition->targets)
        if (state == target || state == transition->source)
            return true;
    return false;
}

/* Whether a value or the text of this part of the action is the id of some other state. */
static bool names_another_state(const Chart *chart, CustomAction action, const Element *part) {
    Names values = {0};
    PUSH(values, part->text);
    EACH (attribute, part->attributes)
        PUSH(values, attribute->value);
    EACH (value, values) {
        const State *state = map_get(&chart->state_by_id, string_squeeze(value));
        if (state && !is_own_state(chart, action, state))
            return true;
    }
    EACH (child, part->children)
        if (names_another_state(chart, action, child))
            return true;
    return false;
}

/* A custom action that names no other state is taken to be an action of the host, and no more. */
static void custom_action_examine(Reader *reader, CustomAction action) {
    if (!names_another_state(reader->chart, action, action.element))
        return;
    reader_skip(reader, action.element->at, "<%s>, which names a state, and may lead to it",
                element_name(action.element));
    unread_element(reader, action.element);
}

void unread_resolve(Reader *reader) {
    Chart *chart = reader->chart;
    EACH (action, reader->custom_actions)
        custom_action_examine(reader, action);
    EACH (word, reader->unread_words) {
        State *state = map_get(&chart->state_by_id, word);
        state = state ? state : map_get(&reader->id_aliases, word);
        if (state)
            state->unproved = true;
    }
    EACH (state, chart->states)
        state->unproved |= reader->lacks_include;
    chart->has_unread_control |= reader->lacks_include;
}
