#ifndef DRIVE_HELP_H
#define DRIVE_HELP_H

#include "drive/request.h"

/* For one command, or for COMMAND_NONE an overview. */
const char *help_text(Command command);

#endif
