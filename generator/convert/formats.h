/* The formats that a report can be converted to. */
#ifndef CONVERT_FORMATS_H
#define CONVERT_FORMATS_H

#include "convert/batch.h"

/* As JUnit XML: a suite for each chart, with one test case for each finding and each requirement,
 * and one for the search. It has a failure or an error exactly when the exit status was not 0. */
Text junit_write(const Batch *batch);

/* As a SARIF 2.1.0 log: one result for each finding, with its trace as a code flow.
 * A batch is one
 * run of the log. It has a result or a notification of level `error` exactly when the exit status
 * was not 0. */
Text sarif_write(const Batch *batch);

/* As one page that needs no other file. All of its content is in the markup; its script adds
 * only the stepper, the zoom, the addresses of steps, and copying.
 * `templates` is the folder that holds the report's CSS and scripts, and the m4 templates. */
Text html_write(const Batch *batch, const char *templates);

#endif
