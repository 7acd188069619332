/* Decides which guards and claims a step evaluates again.
 *
 * A state holds one bit for each move that is enabled. A step changes few variables, so it need
 * only *refresh* the guards that read those. Neighbouring guards that tend to change together form
 * a *group*, and each invariant or reachable claim is a group of its own.
 *
 * A *direct* move always ends in a stable state and affects few groups, so it refreshes them
 * itself. Other code sets a *dirty* bit for each group that reads what it writes, and the end of
 * the step refreshes those. A move is *gated* if it must also wait until every queue is empty. */
#ifndef EMIT_REFRESH_H
#define EMIT_REFRESH_H

#include "model/effects.h"

enum { WORD_BITS = 64 };

typedef struct {
    int claim;     /* or NONE for guards */
    Numbers moves; /* all in one word of `enabled` */
    bool gated;    /* its moves are */
    int weight;    /* the size of its expressions */
    int uses;      /* how many direct moves refresh it */
} Group;

/* Some bits of one word in a set of groups. */
typedef struct {
    int word;
    uint64_t bits;
} Mask;

typedef LIST(Mask) Masks;

/* The groups that become dirty when a variable, or some part of an array, is written. */
typedef struct {
    const Variable *variable;
    Masks groups;
    int writers; /* how many statements make such a write */
} Readers;

typedef struct {
    bool direct;
    Numbers groups; /* that a direct move refreshes, with guards before claims */
} MovePlan;

typedef struct {
    LIST(Group) groups; /* with guards before claims */
    MovePlan *moves;
    bool tracked;     /* false where it is cheaper to refresh every group than to keep dirty bits */
    bool *procedures; /* for each: whether it sets dirty bits */
    struct VariableReaders *readers;
} RefreshPlan;

RefreshPlan *refresh_plan(const Model *model, const Effects *procedures);

/* Fills in the sets of groups that a write makes dirty, and returns how many there are. */
int refresh_readers(const RefreshPlan *plan, Access written, Readers *sets[2]);

void masks_add(Masks *masks, Mask mask);
/* The mask of one number in a set that is kept as words of bits. */
Mask mask_of(int number);
bool move_is_gated(const Model *model, const Move *move);

#endif
