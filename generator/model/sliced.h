/* The model of a slice (see slice/slice.h), with what a report says of it. */
#ifndef MODEL_SLICED_H
#define MODEL_SLICED_H

#include "model/model.h"

typedef struct {
    Model *model;
    Numbers claims; /* the whole model's numbers for its first claims, which it is to decide */
    Names regions, data, timers; /* that it kept */
} SlicedModel;

#endif
