/* The expressions and values that a chart's elements hold. */
#ifndef READ_VALUES_H
#define READ_VALUES_H

#include "read/reader.h"

/* The attribute as an expression, or NULL if it is absent. */
Node *expression_read(Reader *reader, const Element *element, const char *name);
/* The same, but NODE_INVALID if it is absent. */
Node *expression_require(Reader *reader, const Element *element, const char *name);
/* The guard of a <transition>, an <if> or an <elseif>, or NULL. */
Node *condition_read(Reader *reader, const Element *element);
/* A pair such as `event` and `eventexpr`, by its first name. */
Node *pair_read(Reader *reader, const Element *element, const char *name);
/* The value of <data>, <assign> or <content>, from `expr`, `src` or its content; or NULL. */
Node *value_read(Reader *reader, const Element *element);
/* The program of a <script>. */
Node *program_read(Reader *reader, const Element *script);
/* `namelist`, <param> and <content>. */
Payload payload_read(Reader *reader, const Element *element);

#endif
