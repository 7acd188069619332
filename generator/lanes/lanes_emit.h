/* The lanes of a checker, as C source. */
#ifndef LANES_LANES_EMIT_H
#define LANES_LANES_EMIT_H

#include "emit/c_checker.h"
#include "lanes/engine.h"

/* Appends them, or else the reason that there are none, to the checker's scalar source. */
void lanes_emit(CSource *source, const Engine *engine, const char *templates);

#endif
