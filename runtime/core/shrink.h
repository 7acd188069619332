/* Makes a path shorter by trying it with parts left out. */
#ifndef RUNTIME_SHRINK_H
#define RUNTIME_SHRINK_H

#include "core/findings.h"

/* Stops when nothing more can go, or after about `effort`. */
void lurch_shrink(Trial *trial, Finding *finding, uint64_t effort);

#endif
