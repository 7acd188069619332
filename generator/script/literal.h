/* Numbers, strings, templates and regular expressions as scripts spell them. */
#ifndef SCRIPT_LITERAL_H
#define SCRIPT_LITERAL_H

#include "script/script.h"

/* Each starts at the literal's first character and steps over it. The value is undefined where
 * lurch cannot hold it or is not sure of it. False means that the literal does not end. */
Constant literal_scan_number(const char **text, Language language);
bool literal_scan_string(const char **text, Language language, Constant *value);
/* One piece: from "`" or "}" up to "`" or "${". */
bool literal_scan_template(const char **text, Constant *value);
bool literal_scan_regex(const char **text);

/* Whether a piece of a template ends in "${". */
bool literal_opens_substitution(const char *piece);

#endif
