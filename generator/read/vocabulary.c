#include "read/vocabulary.h"

#include "read/spelling.h"

#include <string.h>

/* Each element, with the attributes that the reader uses. Some of those are from drafts and
 * dialects. */
static const struct {
    const char *name, *attributes;
} ELEMENTS[] = {
    {"scxml", "initial name version datamodel binding profile exmode"},
    {"state", "id initial final src"},
    {"parallel", "id initial src"},
    {"final", "id"},
    {"initial", "id target"},
    {"history", "id type target"},
    {"transition", "event cond target type"},
    {"onentry", ""},
    {"onexit", ""},
    {"datamodel", ""},
    {"data", "id src expr"},
    {"donedata", ""},
    {"content", "expr src"},
    {"param", "name expr location"},
    {"invoke", "type typeexpr src srcexpr id idlocation namelist autoforward"},
    {"finalize", ""},
    {"raise", "event eventexpr namelist"},
    {"if", "cond"},
    {"elseif", "cond"},
    {"else", ""},
    {"foreach", "array item index"},
    {"log", "label expr level"},
    {"assign", "location name expr src"},
    {"script", "src"},
    {"send",
     "event eventexpr target targetexpr type typeexpr id idlocation delay delayexpr namelist"},
    {"cancel", "sendid sendidexpr"},
    {"var", "name expr"},
    {"target", "next id prob"},
    {"exit", "expr namelist"},
};

static const struct {
    const char *element, *written;
    Term term;
} ATTRIBUTE_SPELLINGS[] = {
    {"scxml", "initialstate", {"initial", true}},
    {"scxml", "init", {"initial", false}},
    {"scxml", "id", {"name", false}},
    {"state", "initialstate", {"initial", true}},
    {"state", "init", {"initial", false}},
    {"state", "name", {"id", false}},
    {"parallel", "name", {"id", false}},
    {"final", "name", {"id", false}},
    {"history", "name", {"id", false}},
    {"transition", "next", {"target", true}},
    {"transition", "condition", {"cond", false}},
    {"transition", "events", {"event", false}},
    {"if", "condition", {"cond", false}},
    {"elseif", "condition", {"cond", false}},
    {"data", "name", {"id", true}},
    {"var", "id", {"name", true}},
    {"param", "id", {"name", false}},
    {"raise", "name", {"event", true}},
    {"send", "sendid", {"id", true}},
    {"send", "targettype", {"type", true}},
    {"invoke", "targettype", {"type", true}},
    {"cancel", "id", {"sendid", false}},
};

static const struct {
    const char *written;
    Term term;
} ELEMENT_SPELLINGS[] = {
    {"elif", {"elseif", false}},
    {"elsif", {"elseif", false}},
    {"onenter", {"onentry", false}},
    {"event", {"raise", true}},
};

static const char EDITOR_ELEMENTS[] = "editorinfo metadata editordata layoutinfo";
static const char EDITOR_PREFIXES[] = "qt viz editor gui layout sodipodi inkscape rdf";
/* Parts of the names of the namespaces that hold only layout and documentation. */
static const char *const EDITOR_SPACES[] = {"scxml-ext",  "visual-scxml",       "inkscape.org",
                                            "sodipodi",   "XMLSchema-instance", "w3.org/XML/",
                                            "rdf-syntax", "purl.org/dc/",       "ldltools/dsl4sc"};
static const char COMMENT_ELEMENTS[] =
    "comment comments note description desc documentation doc annotation layout geometry";
static const char DRAWING_ATTRIBUTES[] =
    "x y w h width height left top color colour fill style geometry position label title name id "
    "comment description desc doc note uuid schemalocation";
static const char GUARD_ATTRIBUTES[] =
    "guard guards when if unless test cond condition conditions condexpr predicate constraint";
static const char GUARD_ELEMENTS[] =
    "guard guards when unless cond condition conditions precondition predicate constraint";
static const char CONTROL_ELEMENTS[] = "state parallel final history initial transition onentry "
                                       "onexit invoke raise send cancel assign "
                                       "script include";

/* The entry of the space-separated `words` that spelling_alike matches with `word`, or NULL. */
static const char *word_find(const char *word, const char *words) {
    while (*words) {
        char entry[32];
        size_t length = 0;
        for (; words[length] && words[length] != ' '; length++)
            entry[length] = words[length];
        entry[length] = '\0';
        if (spelling_alike(word, entry))
            return words;
        words += length + (words[length] == ' ');
    }
    return NULL;
}

bool vocabulary_among(const char *word, const char *words) {
    return word && word_find(word, words);
}

Term vocabulary_element(const char *written) {
    for (int i = 0; i < COUNT_OF(ELEMENTS); i++)
        if (spelling_alike(written, ELEMENTS[i].name))
            return (Term){ELEMENTS[i].name, false};
    for (int i = 0; i < COUNT_OF(ELEMENT_SPELLINGS); i++)
        if (spelling_alike(written, ELEMENT_SPELLINGS[i].written))
            return ELEMENT_SPELLINGS[i].term;
    return (Term){0};
}

static const char *attributes_of(const char *element) {
    for (int i = 0; i < COUNT_OF(ELEMENTS); i++)
        if (string_equal(element, ELEMENTS[i].name))
            return ELEMENTS[i].attributes;
    return "";
}

Term vocabulary_attribute(const char *element, const char *written) {
    const char *entry = word_find(written, attributes_of(element));
    if (entry)
        return (Term){string_slice(entry, strcspn(entry, " ")), false};
    for (int i = 0; i < COUNT_OF(ATTRIBUTE_SPELLINGS); i++)
        if (string_equal(element, ATTRIBUTE_SPELLINGS[i].element) &&
            spelling_alike(written, ATTRIBUTE_SPELLINGS[i].written))
            return ATTRIBUTE_SPELLINGS[i].term;
    return (Term){0};
}

Names vocabulary_elements(void) {
    Names names = {0};
    for (int i = 0; i < COUNT_OF(ELEMENTS); i++)
        PUSH(names, ELEMENTS[i].name);
    return names;
}

Names vocabulary_attributes(const char *element) {
    return string_words(attributes_of(element));
}

bool namespace_is_scxml(const char *space) {
    const char *last = space && strstr(space, "w3.org/") ? strrchr(space, '/') : NULL;
    return last && (spelling_alike(last, "/scxml") || strstr(space, "/scxml/"));
}

static bool namespace_is_editors(const char *space) {
    for (int i = 0; space && i < COUNT_OF(EDITOR_SPACES); i++)
        if (strstr(space, EDITOR_SPACES[i]))
            return true;
    return false;
}

bool element_is_metadata(const Element *element, bool own) {
    if (vocabulary_among(element->name, EDITOR_ELEMENTS))
        return true;
    if (own)
        return vocabulary_among(element->name, COMMENT_ELEMENTS);
    return element->space ? namespace_is_editors(element->space)
                          : vocabulary_among(element->prefix, EDITOR_PREFIXES);
}

bool element_is_annotation(const Element *element) {
    return !element->standard && !element_holds_control(element) &&
           (vocabulary_among(element->name, COMMENT_ELEMENTS) ||
            vocabulary_among(element->name, DRAWING_ATTRIBUTES) ||
            vocabulary_among(element->prefix, EDITOR_PREFIXES));
}

bool attribute_is_metadata(const Attribute *attribute) {
    return vocabulary_among(attribute->name, DRAWING_ATTRIBUTES) ||
           vocabulary_among(attribute->name, COMMENT_ELEMENTS) ||
           vocabulary_among(attribute->prefix, EDITOR_PREFIXES) ||
           namespace_is_editors(attribute->space);
}

bool element_looks_like_guard(const Element *element) {
    return vocabulary_among(element->name, GUARD_ELEMENTS) && !element_holds_control(element);
}

bool attribute_looks_like_guard(const Attribute *attribute) {
    return vocabulary_among(attribute->name, GUARD_ATTRIBUTES);
}

bool element_is_outcome(const Element *element) {
    return element_is(element, "target") &&
           (element_attribute(element, "id") || element_attribute(element, "prob"));
}

bool element_is_state(const Element *element) {
    return element_is(element, "state") || element_is(element, "parallel") ||
           element_is(element, "final");
}

bool element_holds_control(const Element *element) {
    if (vocabulary_among(element->name, CONTROL_ELEMENTS))
        return true;
    EACH (child, element->children)
        if (element_holds_control(child))
            return true;
    return false;
}
