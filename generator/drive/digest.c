#include "drive/digest.h"

#include "base/text.h"

#include <inttypes.h>
#include <string.h>

Digest digest_new(void) {
    Digest digest = {0x6c62272e07bb0142};
    digest.value = digest.value << 64 | 0x62b821756295c58d;
    return digest;
}

static Digest digest_extend(Digest digest, const unsigned char *bytes, size_t length) {
    for (size_t at = 0; at < length; at++) {
        digest.value ^= bytes[at];
        digest.value = (digest.value << 88) + digest.value * 0x13b;
    }
    return digest;
}

void digest_add(Digest *digest, const void *bytes, size_t length) {
    *digest = digest_extend(*digest, bytes, length);
    *digest = digest_extend(*digest, (const unsigned char *)&length, sizeof length);
}

void digest_add_string(Digest *digest, const char *string) {
    digest_add(digest, string, strlen(string));
}

const char *digest_hex(Digest digest) {
    return string_format("%016" PRIx64 "%016" PRIx64, (uint64_t)(digest.value >> 64),
                         (uint64_t)digest.value);
}
