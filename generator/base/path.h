/* The names of files. */
#ifndef BASE_PATH_H
#define BASE_PATH_H

/* The path up to and including its last slash, or "" if it has none. */
const char *path_folder(const char *path);
/* What follows the last slash. */
const char *path_name(const char *path);

/* The absolute path, with symbolic links resolved. NULL, with errno set, if there is no such
 * file. */
const char *path_resolve(const char *path);
/* The same for a program, which is looked up in $PATH if its name has no slash. */
const char *program_find(const char *name);

#endif
