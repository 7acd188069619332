#ifndef EXPORT_PROMELA_H
#define EXPORT_PROMELA_H

#include "model/model.h"

/* The model for SPIN: one process, in which each step is one atomic sequence. It changes the model.
 * Fails on what Promela cannot express. `templates` is the folder of the m4 templates. */
Text promela_emit(Model *model, const char *templates);

#endif
