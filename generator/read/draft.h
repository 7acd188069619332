/* The forms that drafts of SCXML had, and that charts for older runtimes still use. */
#ifndef READ_DRAFT_H
#define READ_DRAFT_H

#include "read/reader.h"

/* `final="true"`, `initial="true"`, <target>, <exit/>, <var> and `<assign name>`. */
void draft_rewrite_elements(Reader *reader, Element *root);
/* Once the states are built: `_data.x`, `_eventdata`, implied variables and `ID.done`. */
void draft_rewrite_names(Reader *reader);

#endif
