/* The names of files. */
#ifndef BASE_PATH_H
#define BASE_PATH_H

/* With its last slash, so "" for a bare name. */
const char *path_folder(const char *path);
/* What follows the last slash. */
const char *path_name(const char *path);

/* The absolute path with no link in it, or NULL, with errno, if there is no such file. */
const char *path_resolve(const char *path);
/* The same for a program, which is sought along $PATH if its name has no slash. */
const char *program_find(const char *name);

#endif
