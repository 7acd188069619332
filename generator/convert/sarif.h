/* A run as a SARIF 2.1.0 log: one result for each finding, with its trace as a code flow. */
#ifndef CONVERT_SARIF_H
#define CONVERT_SARIF_H

#include "convert/run.h"

/* It has a result or a notification of level `error` exactly when the exit status was not 0. */
Text sarif_write(const Run *run);

#endif
