/* The words of a preprocessed file. Nothing here parses C: the compiler is asked what a word means,
 * in probe.h. */
#ifndef DRIVE_HOST_SCAN_H
#define DRIVE_HOST_SCAN_H

#include "base/diagnostic.h"
#include "base/map.h"

typedef struct {
    enum { C_WORD, C_STRING, C_OTHER } kind;
    const char *text; /* of a string, its value, joined with any that follow */
    const char *file;
    int line;
    int depth;     /* in braces */
    bool spaced;   /* white space comes before it */
    bool in_macro; /* it is part of a #define */
} CToken;

typedef struct {
    Names files;         /* that were read */
    Names own_files;     /* those that are not the system's headers or lurch's */
    LIST(CToken) tokens; /* of the latter, and of the macros on the command line */
    Map words;           /* from each word among those to the file that has it first */
    Map system_words;    /* the words of the other files, and the predefined macros */
    int gcc_version;     /* the major one, or 0 for clang */
} Scan;

/* `text` is the output of `cc -E -dD`. */
Scan scan_read(const char *text);

/* The place in `tokens` of a word's first use outside braces and macros, or -1. */
int scan_find_declared(const Scan *scan, const char *word);
/* The declaration around that token, on one line, without `extern` or its semicolon. */
const char *scan_declaration(const Scan *scan, int token);

bool c_word_starts(char byte);
size_t c_word_length(const char *text);

#endif
