/* Reads JSON where it lies. A value is a pointer to its first character, in a text that
 * lurch_json_document has passed. NULL is a missing value, and every function takes one. */
#ifndef RUNTIME_JSON_READER_H
#define RUNTIME_JSON_READER_H

#include "support/support.h"

/* The text's one value, or NULL if it is not JSON. */
const char *lurch_json_document(const char *text);

const char *lurch_json_member(const char *object, const char *key);
/* None for what is no array. */
Strings lurch_json_items(const char *array);
/* NULL for what is no string. */
const char *lurch_json_text(const char *value);

#endif
