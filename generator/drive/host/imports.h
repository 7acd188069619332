/* What the user's C may need from outside its own files. */
#ifndef DRIVE_HOST_IMPORTS_H
#define DRIVE_HOST_IMPORTS_H

#include "drive/host/code.h"

/* Exits 2 unless each of these is a part of C's library that gives the same result every time. It
 * names all the others, with a stand-in for each that the user's C declares. */
void imports_check(const UserCode *code, Names imports);

#endif
