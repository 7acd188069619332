/* A place that holds a value: a variable, a field, or all the elements of an array. Its type is
 * the join of everything stored in it, and decides which variables of the model it needs. */
#ifndef DATA_SLOT_H
#define DATA_SLOT_H

#include "data/value.h"
#include "read/chart.h"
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

    unsigned declarations; /* a bit for each Declared by which a script declares it */
    bool has_data;         /* a <data> declares it */
    bool may_not_exist;    /* some use of it may come before the script that makes it */

    Type type;
    bool unset;      /* it may be read before any store, and is then undefined */
    bool escaped;    /* unseen code reads it, so what is stored in it escapes */
    bool set_unseen; /* unseen code, such as the host's, may assign it at any time */
    bool read;       /* the chart reads it as a field of an event, so the queues must carry it */
    bool repeats;    /* code that can run more than once stores in it */
    bool changes_after_guard; /* it may change between a transition's guard and its actions */
    const State *region;      /* the first whose transitions were found to store in it */
    const RangeSetting *range;
    int number_growths, string_growths; /* in how many passes its numbers and its tags grew */
    int grew_in_pass;                   /* the last of those passes */

    /* These last for one pass. */
    int pass;
    Type stored; /* the join of what this pass has stored, which widening does not touch */
    Variable *tag, *number; /* each is NULL while the type leaves it no choice */
    int stored_at;          /* by pass.clock */
    bool initialised;       /* the chart assigns it when it starts */
    bool exists;            /* it is sure to exist in the code that is being lowered */
} Slot;

typedef LIST(Slot *) Slots;

/* The caller gives the fields down to `length`. */
Slot *slot_new(Slot slot);
Slots slots_all(void);
/* Such as `pump.limits.high`. The chart's name comes first only in a system. */
const char *slot_name(const Slot *slot);
/* Returns the slot, after clearing the fields that last for one pass if they are from an earlier
 * one. */
Slot *slot_in_pass(Slot *slot);

/* Adds to its type, with no code. */
void slot_learn(Slot *slot, Type type);
/* From now on the slot is unknown, and all that can be reached through it escapes. */
void slot_make_unknown(Slot *slot);
bool slot_is_unknown(const Slot *slot);
/* Whether it is data of a chart for which this pass has needed a variable. */
bool slot_is_in_state(Slot *slot);
/* Shrinks each range to what the last pass really stored, and says whether any shrank. Call it only
 * after a pass that learned nothing. */
bool slots_narrow(void);

/* A slot with a place in the chart whose type grew in this pass, or NULL. */
const Slot *slot_still_growing(void);

/* `index` is NULL unless it is an array. */
Value slot_load(Slot *slot, Expr *index);
void slot_store(Code *code, Slot *slot, Expr *index, Value value);
/* Puts one element, or with no index the whole slot, back to how the model starts. */
void slot_reset(Code *code, Slot *slot, Expr *index);
/* Whether storing the value would leave what slot_reset does. */
bool slot_starts_as(Slot *slot, Value value);
void slot_move(Code *code, Slot *slot, Expr *to, Expr *from);

#endif
