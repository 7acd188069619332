/* Decides which guards and claims a step evaluates again.
 *
 * Neighbouring guards that tend to change together form a group, and each invariant or reachable
 * claim is a group of its own. A *direct* move always ends in a stable state and touches few
 * groups, so it refreshes them itself. Other code sets a `stale` bit for each group that reads what
 * it writes, and the end of the step refreshes those. */
#ifndef EMIT_REFRESH_H
#define EMIT_REFRESH_H

#include "model/effects.h"

enum { WORD_BITS = 64 };

typedef struct {
    int claim;     /* or NONE for guards */
    Numbers moves; /* all in one word of `enabled` */
    bool gated;    /* its moves also need Model.quiet, which is not constant */
    int weight;    /* the size of its expressions */
    int uses;      /* by direct moves */
} Group;

/* Some bits of one word in a set of groups. */
typedef struct {
    int word;
    uint64_t bits;
} Mask;

typedef LIST(Mask) Masks;

/* The groups that one kind of write makes stale. */
typedef struct {
    const Variable *variable;
    Masks groups;
    int writers; /* statements */
} Channel;

typedef struct {
    bool direct;
    Numbers groups; /* that a direct move refreshes, with guards before claims */
} MovePlan;

typedef struct {
    LIST(Group) groups; /* with guards before claims */
    MovePlan *moves;
    bool tracked;     /* false where it is cheaper to refresh every group than to keep the bits */
    bool *procedures; /* for each: it sets stale bits */
    struct Channels *channels;
} RefreshPlan;

RefreshPlan *refresh_plan(const Model *model, const Effects *procedures);

/* Fills in the channels that a write signals, and returns how many there are. */
int refresh_channels(const RefreshPlan *plan, Access written, Channel *channels[2]);

void masks_add(Masks *masks, Mask mask);
bool move_is_gated(const Model *model, const Move *move);

#endif
