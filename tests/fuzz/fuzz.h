/* What a fuzz target needs. A target is one file, NAME_fuzz.c, with seeds in seeds/NAME or in
 * the folders that fuzz.mk names. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include "script/script.h"

/* Defined by each target. It may end in fail_at; any other way of stopping is a bug. */
void fuzz_one(const char *bytes, size_t length);

/* Writes the bytes to a file in the working directory, and returns its path. */
const char *fuzz_file(const char *bytes, size_t length);

/* Aborts unless the tree, which may be NULL, keeps the promises of script.h. */
void fuzz_check_tree(Node *root);

#endif
