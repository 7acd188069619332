/* Says why a model does not clump. */
#ifndef RUNTIME_GROWTH_H
#define RUNTIME_GROWTH_H

#include "findings/chart.h"

/* Names the variables that range much further in a long walk than in many short ones, and those
 * that vary at all, widest first. Past the deadline, it names what it has seen so far. */
void lurch_growth_find(const LurchModel *model, double deadline, Strings *growing,
                       Strings *varying);

#endif
