/* Random choices, drawn for each lane on its own. Every outcome is as likely as any other. */
#ifndef LANES_PICK_H
#define LANES_PICK_H

#include "lanes/slicer.h"

/* Narrows the options, which are the values of `conditions`, so that each of `lanes` keeps one if
 * it had any, and no other lane does. Returns all the lanes that had any. */
Wire pick_option(Slicer *slicer, Wire lanes, Wire *options, Expr *const *conditions, int count);

/* A number below `count`, which is at least 1 in those lanes. */
Word pick_below(Slicer *slicer, Wire lanes, Expr *count);

#endif
