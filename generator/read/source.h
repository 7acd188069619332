/* Loads text files: charts, scripts, settings and traces. */
#ifndef READ_SOURCE_H
#define READ_SOURCE_H

#include "base/diagnostic.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* The path as messages show it. */
const char *source_name(const char *path);

/* The bytes of a file; "-" is standard input. Fails if it cannot be read or is too large. */
Text source_bytes(const char *path);

/* Converts the bytes to UTF-8, with "\n" for each line end. A byte-order mark overrides `declared`,
 * the encoding that the file names. With neither, the bytes are UTF-8 if they are valid, and
 * otherwise Latin-1, which adds a note unless `notes` is NULL. Fails if the file is not text. */
const Source *source_decode(const char *path, Text bytes, const char *declared, Remarks *notes);
const Source *source_load(const char *path);

/* The lines that are neither blank nor `#` comments, trimmed, each with the place of its start. */
Remarks source_lines(const Source *source);

#endif
