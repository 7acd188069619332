/* `lurch init`: a first settings file. Every line is a comment, so it changes no result. */
#ifndef DRIVE_STARTER_H
#define DRIVE_STARTER_H

#include "model/model.h"

/* Fails if there is anything at `path`, which may be "-". */
void starter_require_absent(const char *path);

/* `model` must be the one that was lowered last. Never replaces a file. */
void starter_write(const Model *model, const char *path);

#endif
