/* The parts that a slice keeps or drops, and what the text of each can do to the others.
 *
 * A *region* is a child of a <parallel>, or the top of a chart, without the regions nested in it.
 * A <data> or a statement of the top-level script is a part too, and so is a setting. Everything
 * here errs towards saying that a part does more than it does. */
#ifndef SLICE_PART_H
#define SLICE_PART_H

#include "lower/structure/instance.h"

typedef struct Part Part;
typedef LIST(Part *) Parts;

/* An event that is raised or sent. */
typedef struct {
    const char *name;          /* "*" if it is computed */
    const Instance *recipient; /* NULL if that is computed, or is the host */
    bool for_host;
    bool at_once; /* it may come with no time passing */
    bool queued;  /* it may go straight to an external queue */
} Emission;

typedef LIST(Emission) Emissions;

struct Part {
    int number;
    Instance *instance; /* NULL for a setting, which may be about any chart */
    const State *top;   /* of a region, and otherwise NULL */
    Transitions transitions;
    Parts needs; /* the region around it, and those whose states it tests */

    Names awaited; /* descriptors */
    Emissions emissions;
    Names reads; /* variables and the ids of timers, each after the number of its chart */
    Map writes;
    Map named;          /* every name and field in its code, of which some may be called */
    Names opaque_texts; /* of its code that is not understood */

    bool acts;      /* it has a transition or an action */
    bool needs_all; /* it uses a name or a state that is computed, or a name with a slip in it */
    bool reads_event, sends_object, has_timers, has_invokes, addresses_invoke, has_loop;
    bool tests_other_chart; /* by In() */
    /* An event that it does not await may still move it, as when an eventless guard is guessed
     * again. */
    bool lingers;
    bool counts_states; /* a guard with effects runs once for each active state below it */
    /* It may test one guess twice for one event, and another part's action between the two would
     * let the answer change. */
    bool remembers;
    bool shares_guess;  /* one of its guesses may be tested in another place too */
    bool guard_may_act; /* by a call or an assignment, which can let a guess change as well */
};

typedef struct {
    Parts parts;
    Part ***regions; /* by Instance.number, and then by State.number */
} Partition;

/* The regions and the definitions of the charts that were lowered last. */
Partition partition_make(void);

static inline Part *partition_region(const Partition *partition, const Instance *instance,
                                     const State *state) {
    return partition->regions[instance->number][state->number];
}

/* Adds a part for a setting, and notes what a condition, which may be NULL, or a state reads. */
Part *setting_part_add(Partition *partition);
void setting_part_read(Partition *partition, Part *part, Node *condition);
void setting_part_test(Partition *partition, Part *part, const char *state);

/* What an action raises or sends by itself, and the done events of entering a state. */
void action_emissions_add(Emissions *emissions, const Instance *sender, const Action *action);
void done_emissions_add(Emissions *emissions, const Instance *instance, const State *state);

/* Whether some event matches both descriptors. */
bool descriptors_overlap(const char *a, const char *b);
bool descriptors_overlap_any(Names some, const char *other);
/* With a NULL instance, whether any chart or the host could get such an event. */
bool emission_reaches(Emission emission, const Instance *instance, Names descriptors);

/* How Part.reads and Part.writes spell a name. */
const char *part_key(const Instance *instance, const char *name);

#endif
