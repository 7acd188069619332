/* Executable content. */
#ifndef READ_ACTIONS_H
#define READ_ACTIONS_H

#include "read/reader.h"

/* The children of an element such as <onentry> or <transition>. */
Block block_read(Reader *reader, const Element *element);
/* Appends the action that the element stands for. */
void action_read(Reader *reader, const Element *element, Block *block);

#endif
