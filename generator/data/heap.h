/* The variables of one running chart. */
#ifndef DATA_HEAP_H
#define DATA_HEAP_H

#include "analyse/names.h"
#include "data/slot.h"

struct Heap {
    const Chart *chart;
    const char *qualifier; /* the chart's name in a system, and otherwise NULL */
    bool restarts;         /* it belongs to an invoked chart, which can run again */
    ChartNames survey;
    Names names;
    Map slots;
    Names usually_true; /* booleans left to the host that the chart starts as true */
};

/* Declares what the chart declares, and gives up on what the host owns. */
void heap_fill(Heap *heap);
Slot *heap_find(const Heap *heap, const char *name);
/* Puts its data back to how the model starts. Call it after all else has been lowered. */
void heap_reset(Code *code, const Heap *heap);
bool heap_is_hosts(const Heap *heap, const char *name);

#endif
