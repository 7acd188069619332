/* The C on the command line, which answers the lowering's questions about names. */
#ifndef DRIVE_HOST_CODE_H
#define DRIVE_HOST_CODE_H

#include "drive/host/unit.h"
#include "model/host.h"

typedef struct {
    HostCode answers; /* first, as the lowering hands it back */
    LIST(Unit) units; /* each source, and each header that no other file includes */
    Names files;      /* all that those read */
    Names flags;      /* the user's */
    const char *home;
    Map names; /* that have been probed */
} UserCode;

/* Whether a file on the command line is C, and no chart. */
bool path_is_c(const char *path);

/* `cflags` has the value of each --cflags, and `home` is lurch's own folder. */
UserCode *user_code_read(Names paths, Names cflags, const char *home);

#endif
