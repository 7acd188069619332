/* The part of a file that an include asks for. */
#ifndef READ_XPOINTER_H
#define READ_XPOINTER_H

#include "read/xml.h"

/* The element that the pointer selects, or NULL. A NULL pointer selects the root. So does one for
 * all of the root's children, which renames the root <scxml>. */
Element *xpointer_select(Element *root, const char *pointer);

#endif
