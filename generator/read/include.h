/* <xi:include> and <state src>: the reader's own expansion, under its limits and its rules. */
#ifndef READ_INCLUDE_H
#define READ_INCLUDE_H

#include "read/reader.h"

/* Replaces every include below `root` with what it names. One that is missing is skipped. Fails on
 * a cycle. */
void includes_expand(Reader *reader, Element *root);

#endif
