/* The delays that the charts can have, and the unit in which the model counts time. */
#ifndef LOWER_EVENTS_DELAY_H
#define LOWER_EVENTS_DELAY_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    bool fine;       /* some delay, or the tick, is no whole number of milliseconds */
    int64_t divisor; /* the greatest that all the delays have in common */
    int64_t shortest, longest;
    int64_t longest_stated; /* of those that are no guess */
} Delays;

/* The greatest, where 0 stands for no number. */
int64_t common_divisor(int64_t a, int64_t b);

/* Those that are known so far, in units. */
const Delays *delays(void);
/* Rounded up. */
int64_t delays_half_divisor(void);
/* The units in a millisecond. */
int time_scale(void);
/* Makes the unit a fraction of a millisecond, from the next pass on. */
void delays_refine(void);

/* Converts a delay to the model's units of time. Every delay that the chart can have must pass
 * through here or through delay_note_multiples, since the delays decide the default tick. */
int64_t delay_in_units(double milliseconds);
/* Notes that a delay may be any multiple of `unit`, up to `longest`. */
void delay_note_multiples(int64_t unit, int64_t longest);
/* The long guess for a delay that lurch cannot compute: longer than all that it can. */
int64_t delay_long_guess(void);

#endif
