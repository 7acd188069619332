/* The comment at the top of an export, and the user's text in its comments. */
#ifndef EXPORT_HEADING_H
#define EXPORT_HEADING_H

#include "model/model.h"

/* Defines `the_name`, `the_semantics` and `the_notes`, which are calls of `put_note`. */
void heading_define(Text *input, const Model *model);
/* For the user's text, which stands only in comments that end with their line. */
void comment_byte_spell(Text *output, unsigned char byte);

#endif
