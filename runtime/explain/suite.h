/* The checker's side of `lurch tests`. */
#ifndef RUNTIME_SUITE_H
#define RUNTIME_SUITE_H

#include "cover/cover.h"

/* Writes the tests as JSON, mostly in the model's numbers, which generator/suite reads. */
void lurch_suite_write(const Suite *suite, FILE *out);

#endif
