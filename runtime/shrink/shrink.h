/* Makes a finding's path shorter, in the way of delta debugging. It leaves out all but the last few
 * steps, then loops, and then runs of steps of falling length, first of all the moves and then of
 * one group at a time. When that gains little, it searches for shortcuts. It keeps each shorter
 * path on which a trial still shows the same cause. */
#ifndef RUNTIME_SHRINK_H
#define RUNTIME_SHRINK_H

#include "findings/findings.h"

/* Stops when nothing more can go, or after about `effort`. */
void lurch_shrink(Trial *trial, Finding *finding, uint64_t effort);

#endif
