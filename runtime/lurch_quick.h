/* TinyCC reads this before a generated checker. It stands in for what only gcc and clang have. */
#ifndef LURCH_QUICK_H
#define LURCH_QUICK_H

/* Only lurch_mix needs the wide type, and only the stride needs that. The loader has a stride of
 * its own, which is optimised. */
#define __int128 long
#define __extension__
#define LURCH_STRIDE_H
#define model_stride NULL
#include "lurch_library.h"

int lurch_lowest_bit(uint64_t word);
int strcmp(const char *a, const char *b);
void *memcpy(void *to, const void *from, size_t size);
void *memset(void *to, int byte, size_t size);

#define __builtin_ctzll lurch_lowest_bit
#define __builtin_strcmp strcmp
#define __builtin_memcpy memcpy
#define __builtin_memset memset
#define __builtin_inf() ((double)__inf__)
#define __builtin_nan(payload) ((double)__nan__)
#define __builtin_unreachable() ((void)0)

#endif
