/* Real charts depart from the standard in many small ways. This pass rewrites the tree of elements,
 * so that later passes see only standard names. It marks the elements of SCXML, drops editors'
 * metadata and empty attributes, and corrects other spellings with a note. An unknown attribute
 * is listed as skipped if it is on a state or a transition, or may be a guard or a misspelling. The
 * pass does not look inside values, such as <content>. */
#include "read/reader.h"

#include "read/spelling.h"
#include "read/vocabulary.h"

#include <string.h>

static const char NAMESPACE[] = "http://www.w3.org/2005/07/scxml";

/* An unknown attribute on one of these may be control flow. */
static const char STRUCTURE[] =
    "state parallel final history initial transition target onentry onexit";

typedef struct {
    Reader *reader;
    const char *space, *prefix; /* of the root */
    Remarks ignored;            /* attributes that mean nothing to SCXML */
} Dialect;

static bool is_in_chart_namespace(const Dialect *dialect, const Element *element) {
    if (!element->space)
        return !element->prefix || string_equal(element->prefix, dialect->prefix);
    return string_equal(element->space, dialect->space) || namespace_is_scxml(element->space);
}

static void guard_skip(Reader *reader, Element *element, const Attribute *attribute) {
    bool guarded = vocabulary_among(element->name, "transition if elseif");
    reader_skip(reader, attribute->at, "the attribute '%s' of <%s>, which may be a guard%s",
                attribute->name, element->name, guarded ? ": it is taken as a free choice" : "");
    if (guarded)
        element_set(element, UNKNOWN_GUARD, attribute->value, attribute->value_at);
    else if (string_among(element->name, STRUCTURE))
        unread_attribute(reader, element, attribute);
}

static void guard_element_skip(Reader *reader, Element *transition, const Element *guard) {
    const char *name = element_name(guard);
    reader_skip(reader, guard->at,
                "<%s> inside <transition>, which may be a guard: it is taken as a free choice",
                name);
    element_set(transition, UNKNOWN_GUARD, string_format("<%s> at line %d", name, guard->at.line),
                guard->at);
}

static void unknown_attribute_handle(Dialect *dialect, Element *element,
                                     const Attribute *attribute) {
    if (attribute_looks_like_guard(attribute)) {
        guard_skip(dialect->reader, element, attribute);
        return;
    }
    bool is_structure = string_among(element->name, STRUCTURE);
    if (attribute_is_metadata(attribute) || (attribute->prefix && !is_structure)) {
        if (!attribute->prefix)
            reader_depart(dialect->reader, attribute->at, "<%s> has '%s'", element->name,
                          attribute->name);
        return;
    }
    if (strstr(attribute->name, "expr"))
        element_set(element, UNKNOWN_VALUE, attribute->value, attribute->value_at);
    const char *meant = spelling_nearest(attribute->name, vocabulary_attributes(element->name));
    if (meant && !attribute->prefix && !element_attribute(element, meant)) {
        reader_skip(dialect->reader, attribute->at,
                    "the unknown attribute '%s'; did you mean '%s'?", attribute->name, meant);
    } else if (is_structure) {
        reader_skip(dialect->reader, attribute->at,
                    "the attribute '%s%s%s' of <%s>, which may be control flow",
                    attribute->prefix ? attribute->prefix : "", attribute->prefix ? ":" : "",
                    attribute->name, element->name);
        unread_attribute(dialect->reader, element, attribute);
    } else {
        PUSH(dialect->ignored, (Remark){attribute->at, attribute->name});
    }
}

static void attribute_trim(Attribute *attribute) {
    size_t blank = strspn(attribute->value, " \t\n");
    size_t length = strlen(attribute->value + blank);
    while (length && strchr(" \t\n", attribute->value[blank + length - 1]))
        length--;
    attribute->value = string_slice(attribute->value + blank, length);
    attribute->value_at.column += (int)blank;
}

static void attributes_standardise(Dialect *dialect, Element *element) {
    Element written = *element;
    element->attributes.items = NULL;
    element->attributes.count = element->attributes.capacity = 0;
    EACH (attribute, written.attributes) {
        attribute_trim(attribute);
        if (!*attribute->value) {
            if (!attribute->prefix && !string_equal(attribute->name, "label"))
                reader_depart(dialect->reader, attribute->at, "'%s' on <%s> is empty",
                              attribute->name, element->name);
            continue;
        }
        Term term =
            attribute->prefix ? (Term){0} : vocabulary_attribute(element->name, attribute->name);
        bool respelt = term.name && !string_equal(term.name, attribute->name);
        const char *standard_value = respelt ? element_value(&written, term.name) : NULL;
        if (!term.name || (standard_value && *standard_value)) {
            unknown_attribute_handle(dialect, element, attribute);
            continue;
        }
        if (respelt)
            reader_note(dialect->reader, attribute->at, "'%s' on <%s> is read as '%s'",
                        attribute->name, element->name, term.name);
        dialect->reader->draft |= term.draft;
        Attribute *kept = NEW(Attribute);
        *kept = *attribute;
        kept->name = term.name;
        PUSH(element->attributes, kept);
    }
}

static void name_standardise(Dialect *dialect, Element *element) {
    bool commons_var = string_equal(element->name, "var") && element->space &&
                       strstr(element->space, "commons.apache.org");
    Term term = is_in_chart_namespace(dialect, element) || commons_var
                    ? vocabulary_element(element->name)
                    : (Term){0};
    if (!term.name)
        return;
    if (!string_equal(term.name, element->name))
        reader_note(dialect->reader, element->at, "<%s> is read as <%s>", element->name, term.name);
    dialect->reader->draft |= term.draft;
    element->name = term.name;
    element->standard = true;
}

static void element_standardise(Dialect *dialect, Element *element) {
    bool is_value = vocabulary_among(element->name, "content data assign script");
    attributes_standardise(dialect, element);
    Elements kept = {0};
    EACH (child, element->children) {
        bool own = !is_value && is_in_chart_namespace(dialect, child);
        if (element_is_metadata(child, own)) {
            if (own)
                reader_depart(dialect->reader, child->at, "<%s> is not an element of SCXML",
                              element_name(child));
            continue;
        }
        if (element_is(element, "transition") && element_looks_like_guard(child)) {
            guard_element_skip(dialect->reader, element, child);
            continue;
        }
        if (child->prefix && !child->space)
            reader_note(dialect->reader, child->at, "the prefix '%s' is not declared",
                        child->prefix);
        if (!is_value)
            name_standardise(dialect, child);
        if (!is_value && child->standard && !element_is(child, "scxml"))
            element_standardise(dialect, child);
        PUSH(kept, child);
    }
    element->children = kept;
}

static void ignored_attributes_note(const Dialect *dialect) {
    enum { MOST_NAMED = 8 };
    Names names = {0};
    EACH (attribute, dialect->ignored)
        if (names.count < MOST_NAMED)
            names_add(&names, attribute.text);
    if (names.count)
        reader_note(dialect->reader, dialect->ignored.items[0].at,
                    "attributes that SCXML does not have are ignored: %s", names_join(names, ", "));
}

static Element *fragment_wrap(Reader *reader, Element *state) {
    reader_note(reader, state->at, "the root is <%s>, so the file is read as a part of a chart",
                state->name);
    reader->chart->fragment = reader->incomplete = true;
    Element *root = element_new("scxml", state->at);
    PUSH(root->children, state);
    return root;
}

/* The standard allows no transition directly in <scxml>. Any that are there move to a new state,
 * which wraps all the top-level states that are not final. */
static void root_transitions_wrap(Reader *reader, Element *root) {
    Element *first = element_child(root, "transition"), *wrapper = element_new("state", root->at);
    Elements children = root->children;
    if (!first)
        return;
    reader_note(reader, first->at,
                "the transitions of <scxml> belong to a state '@scxml' around "
                "its states");
    element_set(wrapper, "id", "@scxml", root->at);
    root->children = (Elements){0};
    EACH (child, children) {
        bool moves = element_is(child, "transition") || element_is(child, "history") ||
                     (element_is_state(child) && !element_is(child, "final"));
        if (element_is(child, "transition"))
            element_set(child, "type", "internal", child->at);
        if (moves && !wrapper->children.count)
            PUSH(root->children, wrapper);
        Elements *siblings = moves ? &wrapper->children : &root->children;
        PUSH(*siblings, child);
    }
}

Element *dialect_standardise(Reader *reader, Element *root) {
    Dialect dialect = {.reader = reader, .space = root->space, .prefix = root->prefix};
    name_standardise(&dialect, root);
    if (element_is_state(root))
        root = fragment_wrap(reader, root);
    else if (!element_is(root, "scxml"))
        fail_at(root->at, "this is not an SCXML chart: its root is <%s>, not <scxml>",
                element_name(root));
    if (dialect.space && !string_equal(dialect.space, NAMESPACE))
        reader_note(reader, root->at, "the namespace '%s' is read as SCXML's", dialect.space);
    else if (!dialect.space && reader->depth == 0)
        reader_note(reader, root->at, "the chart does not name the SCXML namespace");
    element_standardise(&dialect, root);
    ignored_attributes_note(&dialect);
    departures_find(reader, root);
    draft_rewrite_elements(reader, root);
    root_transitions_wrap(reader, root);
    return root;
}
