/* Where the static data lies in an image.
 *
 * It is one range, which ends at a page's end, and after it comes a *moat* that cannot be touched.
 * So a write past an array either stays in the state or crashes, the same on every thread. */
#ifndef DRIVE_HOST_LAYOUT_H
#define DRIVE_HOST_LAYOUT_H

#include "drive/host/elf.h"
#include "model/host.h"

/* The assembly code of the moat, and of this much padding before the data. It is linked last. */
Text layout_source(uint64_t padding);
/* The padding that moves the data of this image, which has none, up to the moat. */
uint64_t layout_padding(const Elf *elf);

/* Sets the image's offsets. Exits 2 if the data cannot be part of a state. */
void layout_find(HostImage *image, const Elf *elf);

#endif
