/* The datamodel of one running chart: its variables, by name. */
#ifndef DATA_DATAMODEL_H
#define DATA_DATAMODEL_H

#include "analyse/names.h"
#include "data/slot.h"

struct Datamodel {
    const Chart *chart;
    const char *qualifier;  /* the chart's name in a system, and otherwise NULL */
    bool restarts;          /* it belongs to an invoked chart, which can run again */
    ChartNames uses;        /* how the chart's text uses each name */
    Names names;            /* of the variables, in the order of their declarations */
    Map slots;              /* by name */
    Names usually_true;     /* flags that the host sets, and that the chart declares as true */
    bool creates_variables; /* the chart assigns to names that it does not declare, on purpose */
};

/* Makes a slot for each variable of the chart. Those that the host may set are unknown. */
void datamodel_declare_all(Datamodel *datamodel);
Slot *datamodel_find(const Datamodel *datamodel, const char *name);
/* Adds code that puts all its data back to the initial values. Call it after all else has been
 * lowered, when every variable exists. */
void datamodel_reset(Code *code, const Datamodel *datamodel);
/* Whether a setting's word is the variable's name, with or without the chart's before it. */
bool datamodel_is_named(const Datamodel *datamodel, const char *written, const char *name);
/* The last `set` setting for the variable, or NULL. */
const SetSetting *datamodel_setting(const Datamodel *datamodel, const char *name);
/* Whether a `volatile` setting has the name. */
bool datamodel_is_volatile(const Datamodel *datamodel, const char *name);
/* Whether a `host` or a `volatile` setting has it. */
bool datamodel_leaves_to_host(const Datamodel *datamodel, const char *name);

/* Attaches each `range` setting to its slot, in every datamodel. One that fits no slot is an
 * error. */
void ranges_bind(void);

/* Lists the data that traces can show in Model.watches, the unknown data as guessed, and the
 * errors that lurch could not rule out as skipped. */
void data_describe(void);

#endif
