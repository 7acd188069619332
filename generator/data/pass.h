/* The lowering runs in passes. Each builds a whole model from what is known so far about types,
 * events and queues, and learns more as it goes. The first pass that learns nothing has built a
 * model that is consistent with itself, and that one is kept. So there is no separate type
 * inference that could disagree with the code. */
#ifndef DATA_PASS_H
#define DATA_PASS_H

#include "base/map.h"
#include "data/table.h"
#include "model/model.h"
#include "read/settings.h"

typedef struct {
    const Settings *settings;
    Model *model;
    int number;
    bool learned;
    bool payloads_given; /* a replay computes with the payloads of the user's trace */
    Remark error;        /* bad input, if the last pass still finds it */
    int clock;           /* counts the stores lowered so far */

    /* The slots whose strings grow without end, as a Slots for each name. A restart keeps these,
     * and so takes them as unknown from its first pass. */
    Map unbounded_strings;
    int unbounded_count;
} Pass;

extern Pass pass;

/* Drops the last model, and begins another. */
void pass_begin(void);

void pass_defer_error(Location at, const char *message);

/* As the `semantics` setting spells it. */
const char *pass_semantics_name(void);

/* Sets a flag that later passes rely on. */
void pass_learn(bool *flag);

Variable *pass_variable(const char *name, Role role, int64_t low, int64_t high);
/* The index of the fault, which is added unless the model has it already. */
int pass_fault(Fault fault);
int pass_cut(Location at, const char *message);
int pass_choice(Choice choice);
void pass_move(Move move);

/* What the report lists as not compiled exactly, and as assumed. Each is listed once. */
void pass_guessed(Location at, const char *text);
void pass_skipped(Location at, const char *text);
void pass_assume(const char *text);

#endif
