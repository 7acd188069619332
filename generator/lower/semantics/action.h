/* Executable content. */
#ifndef LOWER_SEMANTICS_ACTION_H
#define LOWER_SEMANTICS_ACTION_H

#include "lower/structure/instance.h"

/* Lowers one block, which an error abandons. */
void block_lower(const Scope *scope, Block block);
void blocks_lower(Code *code, const Context *context, Blocks blocks);

/* The actions of a block, inside an attempt that the caller has opened. */
void actions_lower(Scope *scope, Block block);
/* Makes unknown whatever the block assigns, for one that runs where lurch does not follow it. */
void block_make_unknown(const Scope *scope, Block block);

#endif
