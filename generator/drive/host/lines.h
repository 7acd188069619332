/* Which line of the user's C each part of an image's code comes from. */
#ifndef DRIVE_HOST_LINES_H
#define DRIVE_HOST_LINES_H

#include "drive/host/code.h"

/* Fills image->lines, in the order of their offsets. There is always one at least. */
void lines_find(HostImage *image, const UserCode *code);

#endif
