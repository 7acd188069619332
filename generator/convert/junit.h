/* A run as JUnit XML: one test case for each finding, and one for the search. */
#ifndef CONVERT_JUNIT_H
#define CONVERT_JUNIT_H

#include "convert/run.h"

/* It has a failure or an error exactly when the run's exit status was not 0. */
Text junit_write(const Run *run);

#endif
