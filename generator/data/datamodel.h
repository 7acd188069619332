/* The variables of one running chart. */
#ifndef DATA_DATAMODEL_H
#define DATA_DATAMODEL_H

#include "analyse/names.h"
#include "data/slot.h"

struct Datamodel {
    const Chart *chart;
    const char *qualifier; /* the chart's name in a system, and otherwise NULL */
    bool restarts;         /* it belongs to an invoked chart, which can run again */
    ChartNames uses;
    Names names;
    Map slots;
    Names usually_true; /* booleans left to the host that the chart starts as true */
};

/* Declares what the chart declares, and gives up on what the host owns. */
void datamodel_declare_all(Datamodel *datamodel);
Slot *datamodel_find(const Datamodel *datamodel, const char *name);
/* Puts its data back to how the model starts. Call it after all else has been lowered. */
void datamodel_reset(Code *code, const Datamodel *datamodel);
bool datamodel_leaves_to_host(const Datamodel *datamodel, const char *name);

/* Ties each to its slot, or complains. */
void ranges_bind(void);

/* Adds the data to the model's watches, and lists the data that is not tracked. */
void data_describe(void);

#endif
