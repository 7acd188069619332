/* What becomes of a compiled checker, which `checker` is an open descriptor of. */
#ifndef DRIVE_LAUNCH_H
#define DRIVE_LAUNCH_H

#include "base/text.h"

/* The checker takes this process over, with its signals and its exit status. */
_Noreturn void checker_launch(int checker, Names arguments);
_Noreturn void checker_launch_script(int checker, Names arguments, const Text *script);

void checker_save(int checker, const char *path);

#endif
