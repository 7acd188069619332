/* The file that --depfile writes, which tells a build system when to run lurch again. */
#ifndef DRIVE_DEPFILE_H
#define DRIVE_DEPFILE_H

#include "base/text.h"

/* Says that `target` is made from the files `read`, and would be from those `absent` if they came.
 * The ending of `path` chooses the form. Fails on a name that the form cannot hold. */
Text depfile_text(const char *path, const char *target, Names read, Names absent);

#endif
