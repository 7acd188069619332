/* Whole files. Each function that returns false leaves the reason in errno. */
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include "base/text.h"

#include <sys/types.h>

/* Each appends the rest of the file to `text`. */
bool file_load(const char *path, Text *text);
bool descriptor_load(int descriptor, Text *text);

bool file_store(const char *path, const char *bytes, size_t length, mode_t mode);

/* Opens /dev/null on each standard stream that is closed, so that no file which is opened later
 * gets its descriptor. It is opened in the wrong direction, so using the stream still fails. */
void standard_streams_hold(void);

/* Whether both paths lead to one regular file that exists. */
bool file_is_same(const char *a, const char *b);

#endif
