/* What the two charts of `lurch diff` must have in common: their inputs, the payloads of those, and
 * the delays by which an unknown delay is guessed.
 *
 * The charts are lowered in turn. Each lowering starts from what is common so far, and then adds
 * what it has inferred. One chart's inputs can make the other read more of a payload, so that goes
 * on until neither adds anything. */
#ifndef LOWER_EVENTS_COMMON_H
#define LOWER_EVENTS_COMMON_H

#include "data/field.h"

struct Input;

typedef struct CommonField {
    const char *key;
    Constants samples;
    LIST(struct CommonField *) children;
} CommonField;

typedef struct {
    const char *name;
    const char *service; /* see input_service */
    Location at;
    bool conditional; /* its own chart says when it can arrive: by a `when`, or as a service ends */
    CommonField *payload;        /* as it is inferred, or NULL */
    LIST(FieldSetting) declared; /* by `input` lines; these take the place of `payload` */
} CommonInput;

/* All zeros is the start. */
typedef struct Comparison {
    LIST(CommonInput *) inputs;
    Map awaited;                 /* every descriptor of either chart */
    bool awaits_any;             /* `*` gives some input */
    double shortest, longest;    /* of the delays that are no guess, in milliseconds; or 0 */
    const CommonInput *inferred; /* one whose payload or name is only sampled, or NULL */
    bool grew;
} Comparison;

/* The type and source of the service that the input says is done, or NULL. The two charts may give
 * one service different ids, and then its end is still one input. */
const char *input_service(const struct Input *input);

/* These two do nothing without Settings.comparison. The first begins a pass. The second adds the
 * inputs that only the other chart has, and so comes after this one's are inferred. */
void common_apply(void);
void common_inputs_add(void);

/* Adds what the last lowering found, and says whether any of it was new. */
bool common_gather(Comparison *comparison);

#endif
