/* The user's files: reading them, protecting them from outputs, and listing them for a build. */
#ifndef DRIVE_INPUTS_H
#define DRIVE_INPUTS_H

#include "drive/host/code.h"
#include "drive/request.h"
#include "lower/lower.h"

typedef struct {
    Charts charts;
    Settings settings;
    Trace trace;
    const UserCode *code; /* or NULL */
    Names paths;
} Inputs;

/* Reads the charts, the settings, and any trace and C. Fails on a mistake in them. `home` is
 * lurch's own folder. */
Inputs *inputs_read(const Request *request, const char *home);

/* Fails if an output of the request is a file that the model is made from. */
void inputs_protect(const Inputs *inputs, const Request *request);

/* NAME.lurch beside NAME.scxml. */
const char *inputs_side_file(const char *chart);
/* The same, or NULL if there is none. One that is there must be readable. */
const char *inputs_find_side_file(const char *chart);

/* Writes the request's --depfile. Only after lowering, which reads the invoked charts. */
void inputs_write_depfile(const Inputs *inputs, const Request *request);

#endif
