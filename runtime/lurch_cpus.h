/* The default for --jobs, in a checker and under `lurch check --each`. A file that includes this
 * must first define _GNU_SOURCE, or else the process's affinity is not heeded. */
#ifndef LURCH_CPUS_H
#define LURCH_CPUS_H

#include "lurch_options.h"

#include <sched.h>
#include <unistd.h>

static inline int lurch_usable_cpus(void) {
#ifdef CPU_COUNT
    cpu_set_t set;
    if (sched_getaffinity(0, sizeof set, &set) == 0)
        return CPU_COUNT(&set);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online < 1 ? 1 : online > LURCH_MOST_JOBS ? LURCH_MOST_JOBS : (int)online;
}

#endif
