/* Asks the compiler what some names are in one unit. */
#ifndef DRIVE_HOST_PROBE_H
#define DRIVE_HOST_PROBE_H

#include "drive/host/unit.h"
#include "model/host.h"

typedef struct {
    HostSymbol symbol;
    bool given;     /* the unit defines it, and does not only declare it */
    bool is_global; /* other units can refer to it */
} Probed;

/* One for each name, which is an identifier, perhaps with members after it. */
Probed *probe_names(const Unit *unit, Names names);

#endif
