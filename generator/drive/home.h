/* Where lurch keeps its own files: liblurch.a, include/, mpi/ and templates/. They lie beside the
 * executable, as in the build folder, or else in ../lib/lurch from it. */
#ifndef DRIVE_HOME_H
#define DRIVE_HOME_H

typedef struct {
    const char *folder, *templates;
} Home;

/* `program` is argv[0]. Exits 3 if the files are in neither place. */
Home home_find(const char *program);

#endif
