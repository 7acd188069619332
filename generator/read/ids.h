/* The ids of states, which a file may leave out or repeat. */
#ifndef READ_IDS_H
#define READ_IDS_H

#include "read/reader.h"

/* Gives every state an id of its own, and fills Chart.state_by_id. */
void ids_assign(Reader *reader);
/* The state that `id` names at that place, or NULL. Of several, it is the one from the same
 * inclusion of the same file; fails if that does not decide. */
State *id_find(const Reader *reader, const char *id, Location at);
/* Fails if several states bear the id. */
void id_require_unique(const Reader *reader, const char *id, Location at);

#endif
