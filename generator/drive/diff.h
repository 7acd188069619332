/* `lurch diff`. */
#ifndef DRIVE_DIFF_H
#define DRIVE_DIFF_H

#include "drive/home.h"
#include "drive/request.h"

void command_diff(const Request *request, Home home);

#endif
