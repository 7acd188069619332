/* Finds the forms that the Recommendation forbids or leaves to the platform, but that the reader
 * takes without a note, because their meaning is plain. Only the `standard` setting shows them. The
 * pass runs on the elements once they have their standard names. */
#include "read/reader.h"

#include <string.h>

static const struct {
    const char *element, *children;
} CHILDREN[] = {
    {"scxml", "state parallel final datamodel script"},
    {"state", "onentry onexit transition initial state parallel final history datamodel invoke"},
    {"parallel", "onentry onexit transition state parallel history datamodel invoke"},
    {"final", "onentry onexit donedata"},
    {"datamodel", "data"},
    {"donedata", "content param"},
    {"send", "content param"},
};

static const char SINGLE_CHILDREN[] = "datamodel initial donedata finalize content";

/* In these tables `<x` is a child element, `<` is any content, and other words are attributes. */
typedef struct {
    const char *element, *parts;
} PartRule;

/* Each of these parts is the reader's own addition. */
static const PartRule ADDITIONS[] = {
    {"scxml", "profile exmode"}, {"state", "final"}, {"initial", "id target"},
    {"history", "target"},       {"content", "src"}, {"log", "level"},
    {"assign", "src"},           {"param", "<"},
};

/* An element needs one of these parts. */
static const PartRule NEEDS[] = {
    {"scxml", "version"},
    {"transition", "event cond target"},
    {"initial", "<transition"},
    {"if", "cond"},
    {"elseif", "cond"},
    {"foreach", "array"},
    {"foreach", "item"},
    {"assign", "location"},
    {"param", "name"},
    {"cancel", "sendid sendidexpr"},
    {"send", "event eventexpr <content"},
};

/* An element may have only one of these parts. */
static const PartRule ALTERNATIVES[] = {
    {"state", "initial <initial"}, {"data", "expr src <"},
    {"assign", "expr <"},          {"content", "expr <"},
    {"param", "expr location"},    {"donedata", "<content <param"},
    {"send", "id idlocation"},     {"send", "namelist <content"},
    {"send", "<param <content"},   {"invoke", "id idlocation"},
    {"invoke", "namelist <param"}, {"invoke", "src srcexpr <content"},
};

static const char *part_describe(const char *part) {
    if (*part != '<')
        return string_format("'%s'", part);
    return part[1] ? string_format("%s>", part) : "content";
}

static bool part_is_present(const Element *element, const char *part) {
    if (*part != '<')
        return element_attribute(element, part);
    if (part[1])
        return element_child(element, part + 1);
    return element->children.count || element_has_text(element);
}

/* Describes those of the rule's parts that the element has, or those that it lacks. There are none
 * if the rule is for another element. */
static Names parts_find(const Element *element, PartRule rule, bool present) {
    Names found = {0};
    if (!element_is(element, rule.element))
        return found;
    Names parts = string_words(rule.parts);
    EACH (part, parts)
        if (part_is_present(element, part) == present)
            PUSH(found, part_describe(part));
    return found;
}

static void parts_check(Reader *reader, const Element *element) {
    for (int i = 0; i < COUNT_OF(ADDITIONS); i++) {
        Names added = parts_find(element, ADDITIONS[i], true);
        if (added.count)
            reader_depart(reader, element->at, "<%s> has %s", element->name,
                          names_join(added, " and "));
    }
    for (int i = 0; i < COUNT_OF(NEEDS); i++) {
        Names lacking = parts_find(element, NEEDS[i], false);
        if (lacking.count && !parts_find(element, NEEDS[i], true).count &&
            !element_child(element, "target"))
            reader_depart(reader, element->at, "<%s> has no %s", element->name,
                          names_join(lacking, " or "));
    }
    for (int i = 0; i < COUNT_OF(ALTERNATIVES); i++) {
        Names rivals = parts_find(element, ALTERNATIVES[i], true);
        if (rivals.count > 1)
            reader_depart(reader, element->at, "<%s> has both %s", element->name,
                          names_join(rivals, " and "));
    }
}

static bool has_punctuation(const char *text, const char *allowed) {
    for (; *text; text++)
        if (strchr(" !\"#$%&'()*+,/:;<=>?@[\\]^`{|}~", *text) && !strchr(allowed, *text))
            return true;
    return false;
}

/* What is wrong with the value, or NULL. */
static const char *value_objection(const Element *element, const Attribute *attribute) {
    const char *name = attribute->name, *value = attribute->value;
    bool is_chart = element_is(element, "scxml");
    if (string_equal(name, "id") && (has_punctuation(value, "") || strchr("0123456789.-", *value)))
        return "is not an XML name";
    if (string_equal(name, "id") && element_is(element, "data") && *value == '_')
        return "starts with '_', as only system variables may";
    if (string_equal(name, "event") &&
        has_punctuation(value, element_is(element, "transition") ? " *:," : ":'\""))
        return "is not made of event names";
    if (is_chart && string_equal(name, "version") && !string_equal(value, "1.0"))
        return "is not 1.0";
    if (is_chart && string_equal(name, "datamodel") && !string_among(value, "null ecmascript"))
        return "is left to the platform";
    return NULL;
}

static bool child_is_allowed(const Element *parent, const Element *child) {
    if (element_is(parent, "finalize"))
        return !string_among(child->name, "raise send");
    for (int i = 0; i < COUNT_OF(CHILDREN); i++)
        if (element_is(parent, CHILDREN[i].element))
            return string_among(child->name, CHILDREN[i].children);
    return true;
}

void departures_find(Reader *reader, const Element *element) {
    parts_check(reader, element);
    EACH (attribute, element->attributes) {
        const char *objection = value_objection(element, attribute);
        if (objection)
            reader_depart(reader, attribute->at, "%s=\"%s\" on <%s> %s", attribute->name,
                          attribute->value, element->name, objection);
    }
    Names singles = {0};
    EACH (child, element->children) {
        if (!child->standard || element_is(child, "scxml"))
            continue;
        if (!child_is_allowed(element, child))
            reader_depart(reader, child->at, "<%s> is inside <%s>", child->name, element->name);
        else if (string_among(child->name, SINGLE_CHILDREN) && !names_add(&singles, child->name))
            reader_depart(reader, child->at, "<%s> has a second <%s>", element->name, child->name);
        departures_find(reader, child);
    }
}

/* The null datamodel has only In(), and which datamodel is the default is up to the platform. */
void departures_find_in_scripts(Reader *reader, const Element *root) {
    const char *datamodel = element_value(root, "datamodel");
    if (datamodel && !string_equal(datamodel, "null"))
        return;
    EACH (script, reader->scripts)
        if (script->kind != NODE_IN_STATE) {
            reader_depart(reader, script->at, "'%s' needs a datamodel, and the chart names %s",
                          script->text, datamodel ? "the null one" : "none");
            return;
        }
}
