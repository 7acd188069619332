/* The C source of a slice, which can stand alone or follow a checker's in one file. */
#ifndef EMIT_C_SLICE_H
#define EMIT_C_SLICE_H

#include "emit/c_checker.h"
#include "model/sliced.h"

/* It defines the LurchSlice that c_slice_name names, and its other names end as that does. The
 * model has been pruned, observed and split. */
CSource c_slice_emit(const SlicedModel *sliced, int number, const char *templates);
const char *c_slice_name(int number);

#endif
