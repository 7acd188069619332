/* The parts of the chart that a finding is about, so that a picture can mark them. */
#ifndef CONVERT_SUBJECT_H
#define CONVERT_SUBJECT_H

#include "convert/run.h"

/* The first state is the one to show. Both lists may be empty. */
typedef struct {
    Numbers states, transitions;
} Subject;

Subject subject_of_finding(const Run *run, const RunFinding *finding);

/* The states that a requirement's text names in In(), Entered() or Left(). */
Subject subject_of_requirement(const Run *run, const char *text);

#endif
