/* The lowering runs in passes. Each pass builds a whole model from what is known so far about
 * types, events and queues, and learns more as it goes. The first pass that learns nothing has
 * built a model that is consistent with itself, and that one is kept. So there is no separate type
 * inference that could disagree with the code. lower/lower.c runs the passes, and this file holds
 * what they share. */
#ifndef DATA_PASS_H
#define DATA_PASS_H

#include "base/map.h"
#include "data/table.h"
#include "model/model.h"
#include "read/settings.h"

typedef struct {
    const Settings *settings;
    Model *model;
    int number;   /* never used twice in one process */
    bool learned; /* something that earlier code relied on has changed, so another pass follows */
    bool payloads_given; /* a replay computes with the payloads of the user's trace */
    bool follows_chains; /* see lower/semantics/chain.c */
    Remark error;        /* from pass_defer_error */
    int clock;           /* ticks at each store and the like, so that their order can be told */
    /* The slots whose strings grow without end, as a Slots for each name. A restart keeps these,
     * and so takes them as unknown from the start. */
    Map unbounded_strings;
    int unbounded_count;
} Pass;

extern Pass pass;

/* Drops the last model, and begins another. */
void pass_begin(void);

/* Notes a mistake of the user's. It is reported only if the last pass still finds it, since an
 * earlier one may know too little. */
void pass_defer_error(Location at, const char *message);

/* As the `semantics` setting spells it. */
const char *pass_semantics_name(void);

/* Sets a flag that lasts from pass to pass. If it was clear, another pass must follow. */
void pass_learn(bool *flag);

/* These add a part to the model of this pass. */
Variable *pass_variable(const char *name, Role role, int64_t low, int64_t high);
/* Returns the fault's index. Faults with the same place and message are one. */
int pass_fault(Fault fault);
/* A warning that needs no search. */
void pass_warn(Fault fault);
/* A fault that abandons the path because it meets a bound of the model. */
int pass_cut(Location at, const char *message);
int pass_choice(Choice choice);
void pass_move(Move move);
/* Appends the mark by which traces tell of something. */
void pass_tell(Code *code, Telling telling);

/* What the report lists as guessed, skipped and assumed. Each is listed once, however often it is
 * noted. */
void pass_guessed(Location at, const char *text);
void pass_skipped(Location at, const char *text);
void pass_assume(const char *text);

#endif
