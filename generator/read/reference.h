/* Which file a chart's `src` or `href` names, and whether the chart may read it. */
#ifndef READ_REFERENCE_H
#define READ_REFERENCE_H

#include "base/diagnostic.h"

typedef struct {
    const char *path;     /* NULL if there is no such local file */
    const char *identity; /* the real path, which is the same for every path to one file */
    const char *fragment; /* what follows `#`, or NULL */
    const char *why_not;  /* set if `path` is not */
    bool guessed;         /* a resource such as `qrc:/a/b.scxml`, found as b.scxml nearby */
    bool remote;          /* it is an address on the network */
} Reference;

/* Resolves `text` against the file of `at`. Fails on a device or a pipe, and on a file outside the
 * allowed folders. */
Reference reference_resolve(const char *text, Location at);

/* Allows the folder and all below it. Fails if it is no folder. */
void reference_allow_folder(const char *path);
/* Allows the tree of a chart that the user named: its folder, or the working directory if the
 * chart is under that. Returns the chart's real path. */
const char *reference_allow_tree(const char *chart_path);
/* Makes the references in a chart lead where they would if it were the file `original`. */
void reference_note_copy(const char *copy, const char *original);
/* Forgets the allowed folders, the copies, and the two lists below. */
void reference_forget_folders(void);

/* The paths that references have led to so far: files that were there, and those that were not. */
Names reference_files_found(void);
Names reference_files_absent(void);

#endif
