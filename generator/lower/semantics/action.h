/* Executable content: <assign>, <if>, <foreach>, <raise> and the rest. */
#ifndef LOWER_SEMANTICS_ACTION_H
#define LOWER_SEMANTICS_ACTION_H

#include "lower/structure/instance.h"

/* Lowers one block. An error skips the rest of it. */
void block_lower(const Scope *scope, Block block);
void blocks_lower(Code *code, const Context *context, Blocks blocks);

/* The actions of a block, inside a try block that the caller has opened. */
void actions_lower(Scope *scope, Block block);
/* Makes unknown whatever the block assigns. It is for a block that runs at times that lurch cannot
 * tell. */
void block_make_unknown(const Scope *scope, Block block);

#endif
