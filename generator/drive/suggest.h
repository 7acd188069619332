/* The requirements that `lurch init` suggests. */
#ifndef DRIVE_SUGGEST_H
#define DRIVE_SUGGEST_H

#include "model/model.h"

typedef struct {
    const char *sentence; /* what the line means */
    const char *line;     /* of a settings file */
} Suggestion;

typedef LIST(Suggestion) Suggestions;

/* At most a dozen. `model` must be the one that was lowered last. */
Suggestions suggestions_make(const Model *model);

#endif
