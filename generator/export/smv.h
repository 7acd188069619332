#ifndef EXPORT_SMV_H
#define EXPORT_SMV_H

#include "model/model.h"

/* The model for NuSMV. It changes the model, and fails on what SMV cannot express. `templates` is
 * the folder of the m4 templates. */
Text smv_emit(Model *model, const char *templates);

#endif
