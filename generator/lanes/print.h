/* A circuit's function, as calls of the macros in templates/lanes.m4. */
#ifndef LANES_PRINT_H
#define LANES_PRINT_H

#include "lanes/circuit.h"

/* Appends it to Circuit.functions, and adds to Circuit.size. `comment` is the user's text. */
void function_end(Circuit *circuit, const char *name, const char *comment);

#endif
