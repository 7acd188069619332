/* Where lurch keeps its own files: liblurch.a, include/, mpi/ and templates/. They lie beside the
 * executable, as in the build folder, or else in ../lib/lurch from it. */
#ifndef DRIVE_HOME_H
#define DRIVE_HOME_H

/* `program` is argv[0]. Exits 3 if the files are in neither place. */
const char *home_find(const char *program);

#endif
