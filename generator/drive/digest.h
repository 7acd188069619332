/* A 128-bit FNV-1a hash. It tells files apart, and is no defence against forgery. */
#ifndef DRIVE_DIGEST_H
#define DRIVE_DIGEST_H

#include <stddef.h>

enum { DIGEST_DIGITS = 32 };

typedef struct {
    __extension__ unsigned __int128 value;
} Digest;

Digest digest_new(void);
/* Adds the length too, so that the borders between parts count. */
void digest_add(Digest *digest, const void *bytes, size_t length);
void digest_add_string(Digest *digest, const char *string);
const char *digest_hex(Digest digest);

#endif
