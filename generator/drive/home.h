/* Where lurch keeps its own files: liblurch.a, include/, mpi/, standalone/ and templates/. They lie
 * beside the executable, as in the build folder, or else in ../lib/lurch from it. */
#ifndef DRIVE_HOME_H
#define DRIVE_HOME_H

#include "base/text.h"

typedef struct {
    const char *folder, *templates;
} Home;

/* `program` is argv[0]. Exits 3 if the files are in neither place. */
Home home_find(const char *program);
/* The content of one of those files. Exits 3 if it cannot be read. */
Text home_load(const char *path);

/* A standalone checker's source, with each runtime file that it includes put in its place. */
Text home_embed_runtime(Home home, Text source);

#endif
