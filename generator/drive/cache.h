/* Compiled checkers, kept between runs in a folder that only its user can write.
 *
 * An entry is an executable with a checksum after it, and is named by its key. Entries are renamed
 * into place and run through a descriptor, so runs may share the cache without a lock. */
#ifndef DRIVE_CACHE_H
#define DRIVE_CACHE_H

#include "base/text.h"

enum { CACHE_ENTRIES = 1000, CACHE_BYTES = 256 << 20 };

/* Makes the folder if need be. NULL if there is none that is safe to use. Trouble with the
 * cache, here and below, is a warning. */
const char *cache_open(void);

/* An open descriptor of the entry, or -1 if it is absent or damaged. */
int cache_get(const char *folder, const char *key);
/* Stores an entry if it can, and drops those least recently used to keep within the bounds. */
void cache_put(const char *folder, const char *key, const Text *executable);

#endif
