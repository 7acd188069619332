#ifndef DRIVE_EXPORT_H
#define DRIVE_EXPORT_H

#include "model/model.h"

/* The model in the language that `--to` names. It may change the model. */
Text export_text(Model *model, const char *format, const char *templates);

#endif
