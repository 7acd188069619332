/* An XML file as a tree of elements in the command arena, with the location of each tag and
 * attribute. */
#ifndef READ_XML_H
#define READ_XML_H

#include "base/diagnostic.h"

typedef struct {
    const char *prefix, *space; /* each NULL for none; `space` is the namespace */
    const char *name, *value;
    Location at, value_at;
} Attribute;

typedef struct Element Element;
typedef LIST(Element *) Elements;

struct Element {
    const char *prefix, *space; /* each NULL for none; `space` is the namespace */
    const char *name;
    bool standard;           /* set by the dialect pass for the elements of SCXML */
    bool has_unread_control; /* set by that pass too: a part of it was skipped as unknown */
    Location at, text_at;
    int last_line; /* of its end tag, or 0 if that is not known */
    LIST(Attribute *) attributes;
    size_t text_before; /* how many bytes of its parent's text come before it */
    Elements children;
    const char *text; /* all the text directly inside it, concatenated */
};

/* Makes an SCXML element that is not in the file. */
Element *element_new(const char *name, Location at);
bool element_is(const Element *element, const char *standard_name);
/* Its name as written, with the prefix. */
const char *element_name(const Element *element);
bool element_has_text(const Element *element);
/* Its first child with that standard name, or NULL. */
Element *element_child(const Element *element, const char *standard_name);

/* These three see only attributes without a prefix. The first two return NULL for an absent one. */
Attribute *element_attribute(const Element *element, const char *name);
const char *element_value(const Element *element, const char *name);
void element_set(Element *element, const char *name, const char *value, Location at);

/* Splits a value at white space and commas, and gives each word its location. A leading comma gives
 * an empty first word. NULL has no words. */
Remarks attribute_words(const Attribute *attribute);

/* Loads a file in the encoding that it declares. */
const Source *xml_load(const char *path, Remarks *notes);
/* The root element. Reads no other file. Fails on malformed XML, and past a limit. */
Element *xml_parse(const Source *source, Remarks *notes);

#endif
