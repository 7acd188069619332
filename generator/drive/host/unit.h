/* One of the user's files, as the compiler sees it.
 *
 * To reach its macros and its static names, lurch compiles text of its own after the file, in the
 * same translation unit. */
#ifndef DRIVE_HOST_UNIT_H
#define DRIVE_HOST_UNIT_H

#include "drive/host/scan.h"
#include "drive/host/tool.h"

typedef struct {
    const char *path;
    Names compiler; /* with all the flags but those for one job */
    Scan scan;
    Digest digest; /* of all that bears on its code: every file that it reads, and the compiler */
} Unit;

/* Runs the preprocessor. Exits 2 with its message if that fails. */
Unit unit_read(const char *path, Names compiler, const char *home);

/* The key for what is made of the unit and this text. */
Digest unit_key(const Unit *unit, const char *flags, const Text *after);
/* Compiles the unit and the text to an object, or with -S to assembly code. */
Outcome unit_compile(const Unit *unit, const char *flags, const Text *after, Text *object);
/* For when that has failed. If the file fails by itself too, this shows that message instead. */
_Noreturn void unit_blame(const Unit *unit, Outcome outcome);
/* All of that, by way of the cache. */
Text unit_object(const Unit *unit, const char *flags, const Text *after);

#endif
