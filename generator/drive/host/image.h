/* An *image* is the user's C as a shared object: the units, their entries, and the glue. A checker
 * holds its bytes, and each thread loads a copy (runtime/host/copy.c).
 *
 * So the user's compiler always makes that code, whichever tier calls it, and a checker's source is
 * all that a command has to compile, cache or write. */
#ifndef DRIVE_HOST_IMAGE_H
#define DRIVE_HOST_IMAGE_H

#include "drive/host/code.h"
#include "model/model.h"

/* Gives a pruned and observed model its image. If the model calls none of the C, that is only
 * compiled, and Model.host becomes NULL. */
void image_link(Model *model, const UserCode *code);

/* Exits 2 if the model runs C. `what` is the thing that cannot, such as "an export". */
void image_refuse(const Model *model, const char *what);

#endif
