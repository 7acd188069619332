/* What the user's C did wrong, and where. */
#ifndef RUNTIME_HOST_FAILURE_H
#define RUNTIME_HOST_FAILURE_H

#include "host/copy.h"

/* A failure, as it is noted in the middle of a call, where nothing may be allocated. */
typedef struct {
    char message[512];
    const char *kind; /* the part of the message that is the same for one cause, or NULL for all */
    bool wanders;     /* its place is only one of many that the same cause could show */
    LurchPlace at;
} Symptom;

/* The line of the user's innermost function on the calling thread's stack, or no place. */
LurchPlace lurch_failure_place(const Copy *copy);
/* The first line that makes a call in the recursion with which that stack ends, or no place. */
LurchPlace lurch_failure_recursion(const Copy *copy);

/* `name` is what the chart called. The record lasts until the checker ends. */
const LurchHostFailure *lurch_failure_record(const Symptom *symptom, const char *name);

#endif
