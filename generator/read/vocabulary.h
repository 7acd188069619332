/* The names of SCXML's elements and attributes, their other spellings, and editors' own names. */
#ifndef READ_VOCABULARY_H
#define READ_VOCABULARY_H

#include "read/xml.h"

typedef struct {
    const char *name; /* NULL if the word is unknown */
    bool draft;       /* it is the spelling of a draft of the standard */
} Term;

/* The standard name for what is written. A draft element with no standard counterpart, such as
 * <var>, keeps its own name. */
Term vocabulary_element(const char *written);
Term vocabulary_attribute(const char *element, const char *written);
Names vocabulary_elements(void);
Names vocabulary_attributes(const char *element);

/* Whether `word` is among the space-separated `words`, ignoring case, `-` and `_`. */
bool vocabulary_among(const char *word, const char *words);

bool namespace_is_scxml(const char *space);
/* Whether it is layout or a comment that an editor saved. `own` says that the element is in the
 * chart's namespace. */
bool element_is_metadata(const Element *element, bool own);
/* The same for an element that stands where no action can, so that its name says enough. */
bool element_is_annotation(const Element *element);
bool element_looks_like_guard(const Element *element);
bool attribute_is_metadata(const Attribute *attribute);
bool attribute_looks_like_guard(const Attribute *attribute);
/* A `<target id prob>`, which is one of the outcomes of its transition. */
bool element_is_outcome(const Element *element);
/* A <state>, <parallel> or <final>. */
bool element_is_state(const Element *element);
/* Whether the element, or one in it, has the name of a state, a transition or an action. */
bool element_holds_control(const Element *element);

#endif
