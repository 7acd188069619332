#ifndef MODEL_DUMP_H
#define MODEL_DUMP_H

#include "model/model.h"

/* The model as text for people to read. A variable is NAME#NUMBER, and a procedure likewise. */
const char *model_dump(const Model *model);

#endif
