/* Moments, and the settings that listen to them.
 *
 * Wherever the lowering makes something happen that a setting could name, it calls happening_occur.
 * Each listener that names it then adds its own code there, so a chart pays only for what is
 * named. */
#ifndef LOWER_EVENTS_HAPPENING_H
#define LOWER_EVENTS_HAPPENING_H

#include "lower/events/event.h"
#include "read/claim.h"

/* One place in the code at which something happens. */
typedef struct {
    HappeningKind kind;
    Instance *instance;
    const State *state;      /* that is entered or left */
    const Event *event;      /* that is got or dropped */
    const char *name;        /* of what is sent or called; NULL if that is unknown */
    const Node *written;     /* the call, or the expression for the name of what is sent */
    const Values *arguments; /* of the call; NULL if they are unknown */
    const Send *send;        /* that sends it, or NULL */
    bool for_host;           /* that plainly goes to the host */
    const Scope *scope;      /* of a send or a call, in which what is unknown is guessed */
} Occurrence;

typedef struct {
    const Happening *happening;
    Expr *truth;
} Match;

/* The end of a microstep is no moment of a run, but `never` looks there too. */
typedef enum { MOMENT_HAPPENING, MOMENT_STABLE, MOMENT_MICROSTEP } MomentKind;

typedef struct Moment {
    MomentKind kind;
    const Occurrence *occurrence; /* for a happening */
    LIST(Match) matches;          /* the listener's happenings that may be true at it */
} Moment;

/* Adds the code that is to run at the moment. The stable moment comes once in each pass, last. */
typedef void MomentLowering(Code *code, const Moment *moment, void *data);

/* A listener lasts for this pass. The happenings must last as long. */
void listener_add(Happenings happenings, MomentLowering *lower, void *data);
void happening_occur(Code *code, Occurrence occurrence);
/* Adds the listeners' code to the end of each move and microstep. Call it once they are lowered. */
void listeners_end_steps(void);

/* Whether one of the happenings is true at the moment. */
Expr *moment_has(const Moment *moment, Happenings happenings);
/* The happening that is true at the moment, as the setting writes it. */
const char *moment_spell(const Moment *moment);

/* Whether a listener names a happening of the kind. With an event, it must match that. */
bool happening_is_named(HappeningKind kind, const Event *event);
/* Fails if the charts have nothing of that name. Call it after the last pass. */
void happening_check_name(const Happening *happening);

/* These are for ChartCallbacks. */
Expr *happening_truth(const Scope *scope, const Node *call);
void happening_note_call(const Scope *scope, const Node *call, const Values *arguments);
bool happening_tests_arguments(const Node *call);

#endif
