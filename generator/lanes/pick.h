/* Random choices, drawn for each lane on its own. Every outcome is as likely as any other. */
#ifndef LANES_PICK_H
#define LANES_PICK_H

#include "lanes/blast.h"

/* Picks an option in each of `lanes`. On entry, options[i] is the lanes where conditions[i] holds,
 * and on return it is the lanes that picked i. Returns the lanes that had any option, whether or
 * not they are among `lanes`, and narrows `lanes` to those that picked one. With `may_pass`, a few
 * lanes that have several options pick none, which saves drawing again. */
Wire pick_option(Blaster *blaster, Wire *lanes, Wire *options, Expr *const *conditions, int count,
                 bool may_pass);

/* A number from 0 to below `count` in each of `lanes`, where `count` must be at least 1. */
Word pick_below(Blaster *blaster, Wire lanes, Expr *count);

#endif
