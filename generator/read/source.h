/* Text files as people save them: the one loader for charts, scripts, settings and traces. */
#ifndef READ_SOURCE_H
#define READ_SOURCE_H

#include "base/diagnostic.h"

/* The path as messages show it. */
const char *source_name(const char *path);

/* The bytes of a file; "-" is standard input. Fails if it cannot be read or is too large. */
Text source_bytes(const char *path);

/* The bytes as UTF-8 with plain newlines. A byte-order mark comes before `encoding`, which may be
 * NULL for UTF-8. Bytes that are not UTF-8 after all are read as Latin-1, with a note unless
 * `notes` is NULL. Fails on what is no text. */
const Source *source_decode(const char *path, Text bytes, const char *encoding, Remarks *notes);
const Source *source_load(const char *path);

/* The lines that are neither blank nor `#` comments, trimmed, each with the place of its start. */
Remarks source_lines(const Source *source);

/* The place reached from `at` by passing over the text from `start` up to `end`. */
Location location_after(Location at, const char *start, const char *end);

#endif
