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

/* Whether one of its values, or its text, is the id of a state that the transition does not join.
 */
static bool names_another_state(const Chart *chart, const Element *element,
                                const Transition *transition) {
    Names values = {0};
    PUSH(values, element->text);
    EACH (attribute, element->attributes)
        PUSH(values, attribute->value);
    EACH (value, values) {
        const State *state = map_get(&chart->state_by_id, string_squeeze(value));
        bool joined = state == transition->source && transition->targets.count;
        EACH (target, transition->targets)
            joined |= state == target;
        if (state && !joined)
            return true;
    }
    return false;
}

/* Any other custom action of a transition is taken to be an action of the host, and no more. */
static void custom_action_examine(Reader *reader, CustomAction action) {
    if (!names_another_state(reader->chart, action.element, action.transition))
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
