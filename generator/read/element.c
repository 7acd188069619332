#include "read/element.h"

#include <string.h>

Element *element_new(const char *name, Location at) {
    Element *element = NEW(Element);
    *element = (Element){.name = name, .standard = true, .at = at, .text_at = at, .text = ""};
    return element;
}

bool element_is(const Element *element, const char *standard_name) {
    return element->standard && string_equal(element->name, standard_name);
}

const char *element_name(const Element *element) {
    return element->prefix ? string_format("%s:%s", element->prefix, element->name) : element->name;
}

bool element_has_text(const Element *element) {
    return element->text[strspn(element->text, " \t\r\n")] != '\0';
}

Element *element_child(const Element *element, const char *standard_name) {
    EACH (child, element->children)
        if (element_is(child, standard_name))
            return child;
    return NULL;
}

Attribute *element_attribute(const Element *element, const char *name) {
    EACH (attribute, element->attributes)
        if (!attribute->prefix && string_equal(attribute->name, name))
            return attribute;
    return NULL;
}

const char *element_value(const Element *element, const char *name) {
    const Attribute *attribute = element_attribute(element, name);
    return attribute ? attribute->value : NULL;
}

void element_set(Element *element, const char *name, const char *value, Location at) {
    Attribute *attribute = element_attribute(element, name);
    if (!attribute) {
        attribute = NEW(Attribute);
        PUSH(element->attributes, attribute);
    }
    *attribute = (Attribute){.name = name, .value = value, .at = at, .value_at = at};
}
