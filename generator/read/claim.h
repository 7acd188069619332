/* Claims: the settings that state a condition or a formula. All but `end` and `assume` are
 * requirements, and docs/requirements.md gives their meaning. */
#ifndef READ_CLAIM_H
#define READ_CLAIM_H

#include "lurch_library.h"
#include "read/formula.h"

typedef enum {
    HAPPENING_ENTERED,
    HAPPENING_LEFT,
    HAPPENING_GOT,
    HAPPENING_DROPPED,
    HAPPENING_SENT,
    HAPPENING_CALLED
} HappeningKind;

/* One mention of a happening, such as Called('heater', 1). */
typedef struct {
    HappeningKind kind;
    Location at;
    const char *name;
    LIST(Constant) values; /* the first arguments, of Called */
    const Node *call;      /* the mention itself; NULL for the request of a `reply` */
} Happening;

typedef LIST(Happening) Happenings;

/* A `within` or a `for`. */
typedef struct {
    const char *text; /* NULL if there is none */
    double milliseconds;
} TimeLimit;

typedef struct {
    LurchClaimKind kind;
    Location at;
    const char *label; /* or NULL */
    const char *keyword;
    const char *text; /* as written, without the label and the keyword */
    Node *condition; /* the left side of `~>`, or the B of `never`; NULL for a formula or a range */
    Node *response;  /* the right side of `~>` */
    Node *after, *until;
    TimeLimit limit;
    const Formula *formula;
    Happenings happenings; /* all that it names */
} Claim;

/* Takes a label such as `[SR-12]` if one comes next, and returns it without its brackets. At the
 * start of a value, brackets that hold a list or that an operator follows are an array. */
const char *label_accept(Line *line, bool in_value);

/* Takes the rest of the line, as the value of the claim's kind. */
void claim_take(Claim *claim, Line *line);

/* Takes the word and the time after it, if the word comes next. */
TimeLimit time_limit_accept(Line *line, const char *word);

/* Whether the node has the form of a happening. */
bool node_is_happening(const Node *node);
/* Whether `Called(named)` is about the callee. A function is named in full, or without its object.
 * A custom action is named without its angle brackets, and with or without its prefix. */
bool callee_matches(const char *named, const char *callee);
/* Fails if the expression names a happening, which `what` cannot. */
void happenings_refuse(Node *expression, const char *what);

#endif
