/* A place that holds a value: a variable, a field, or all the elements of an array. Its type is
 * the join of everything stored in it, and decides which variables of the model it needs. */
#ifndef DATA_SLOT_H
#define DATA_SLOT_H

#include "data/value.h"
#include "read/settings.h"

typedef struct Datamodel Datamodel;
typedef struct Object Object;

typedef struct Slot {
    const char *key; /* its name, within its owner if it has one; NULL for an array's elements */
    Location at;
    Role role;
    Datamodel *datamodel; /* of the chart that it belongs to, or NULL */
    Object *owner;        /* or NULL */
    int length;           /* 0 unless it is an array */

    Type type;
    bool unset;   /* it may be read before any store, and is then undefined */
    bool escaped; /* unseen code reads it, so what is stored in it escapes */
    bool read;    /* the chart reads it as a field of an event, so the queues must carry it */
    bool repeats; /* code that can run more than once stores in it */
    bool changes_after_guard; /* it may change between a transition's guard and its actions */
    const void *region;       /* whose transitions store in it */
    const RangeSetting *range;
    int number_growths, string_growths, grew_in_pass;

    /* These last for one pass. */
    int pass;
    Type stored;
    Variable *tag, *number;
    int stored_at;    /* by pass.clock */
    bool initialised; /* the chart's start has stored in it */
} Slot;

typedef LIST(Slot *) Slots;

/* Brings a slot to life from its first six fields. */
Slot *slot_new(Slot slot);
Slots slots_all(void);
/* Such as `pump.limits.high`, with the chart only in a system. */
const char *slot_name(const Slot *slot);
/* Clears the fields that last for one pass, if this pass has not touched it yet. */
Slot *slot_in_pass(Slot *slot);

/* Adds to its type, with no code. */
void slot_learn(Slot *slot, Type type);
/* From now on it is unknown, and so is all that can be reached through it. */
void slot_make_unknown(Slot *slot);
bool slot_is_unknown(const Slot *slot);
/* Whether it is data of a chart for which this pass has needed a variable. */
bool slot_is_in_state(Slot *slot);
/* After a pass that learned nothing: takes back the widening that proved needless. */
bool slots_narrow(void);

/* `index` is NULL unless it is an array. */
Value slot_load(Slot *slot, Expr *index);
void slot_store(Code *code, Slot *slot, Expr *index, Value value);
/* Puts one element, or with no index the whole slot, back to how the model starts. */
void slot_reset(Code *code, Slot *slot, Expr *index);
/* Whether storing the value would leave what slot_reset does. */
bool slot_starts_as(Slot *slot, Value value);
void slot_move(Code *code, Slot *slot, Expr *to, Expr *from);

#endif
