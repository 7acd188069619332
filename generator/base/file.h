/* Whole files. Each function that returns false leaves the reason in errno. */
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include "base/text.h"

#include <sys/types.h>

/* Each appends the rest of the file to `text`. */
bool file_load(const char *path, Text *text);
bool descriptor_load(int descriptor, Text *text);

bool file_store(const char *path, const char *bytes, size_t length, mode_t mode);

/* Makes sure that no file which is opened later takes the place of a closed standard stream. Using
 * that stream still fails. */
void standard_streams_hold(void);

/* Whether both paths lead to one regular file that exists. */
bool file_is_same(const char *a, const char *b);

#endif
