/* An XML element in the command arena, with the true place of its tag and of each attribute. */
#ifndef READ_ELEMENT_H
#define READ_ELEMENT_H

#include "base/diagnostic.h"

typedef struct {
    const char *prefix; /* NULL for none */
    const char *name, *value;
    Location at, value_at;
} Attribute;

typedef struct Element Element;
typedef LIST(Element *) Elements;

struct Element {
    const char *prefix, *space; /* each NULL for none; `space` is the namespace */
    const char *name;
    bool standard; /* set by the dialect pass for the elements of SCXML */
    Location at, text_at;
    LIST(Attribute *) attributes;
    size_t text_before; /* how much of its parent's text comes before it */
    Elements children;
    const char *text; /* all that stands directly in it, joined */
};

/* A standard element that the file does not hold. */
Element *element_new(const char *name, Location at);
bool element_is(const Element *element, const char *standard_name);
/* Its name as written, with the prefix. */
const char *element_name(const Element *element);
bool element_has_text(const Element *element);
/* Its first child with that standard name, or NULL. */
Element *element_child(const Element *element, const char *standard_name);

/* These know only attributes without a prefix. The first two give NULL for one that is absent. */
Attribute *element_attribute(const Element *element, const char *name);
const char *element_value(const Element *element, const char *name);
void element_set(Element *element, const char *name, const char *value, Location at);

#endif
