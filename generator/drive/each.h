/* `lurch check --each`: many charts, each checked by itself. */
#ifndef DRIVE_EACH_H
#define DRIVE_EACH_H

#include "drive/home.h"
#include "drive/request.h"

/* `check` is called in a new process for each chart, and becomes its checker. */
_Noreturn void command_each(const Request *request, Home home,
                            void (*check)(const Request *request, Home home));

#endif
