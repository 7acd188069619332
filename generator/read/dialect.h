/* Rewrites the elements of a chart as the standard would have them. */
#ifndef READ_DIALECT_H
#define READ_DIALECT_H

#include "read/reader.h"

/* Marks the standard elements, and drops editors' metadata and empty attributes. Respells names
 * and rewrites draft forms, each with a note. Does not look inside values, such as <content>.
 * Returns the <scxml> element, which is made up if `root` is a bare state. */
Element *dialect_standardise(Reader *reader, Element *root);

#endif
