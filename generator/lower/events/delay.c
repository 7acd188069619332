#include "lower/events/delay.h"

#include "data/pass.h"

#include <math.h>

/* Where a fraction is needed, a millisecond is this many units of time. */
enum { FINE_SCALE = 1000 };
static const int64_t LONGEST_DELAY = (int64_t)1 << 50;

static Delays *learned(void) {
    TABLE(Delays, known, UNTIL_RESTART);
    return ONLY_RECORD(known);
}

const Delays *delays(void) {
    return learned();
}

int time_scale(void) {
    return learned()->fine ? FINE_SCALE : 1;
}

int64_t common_divisor(int64_t a, int64_t b) {
    return b ? common_divisor(b, a % b) : a;
}

static void lengthen(int64_t *longest, int64_t delay) {
    if (delay > *longest) {
        *longest = delay;
        pass.learned = true;
    }
}

void delay_note_multiples(int64_t unit, int64_t longest) {
    Delays *known = learned(), before = *known;
    known->divisor = common_divisor(known->divisor, unit);
    known->shortest = known->shortest && known->shortest < unit ? known->shortest : unit;
    pass.learned |= known->divisor != before.divisor || known->shortest != before.shortest;
    lengthen(&known->longest, longest);
    lengthen(&known->longest_stated, longest);
}

int64_t delay_long_guess(void) {
    int64_t guess = learned()->longest_stated + learned()->shortest;
    lengthen(&learned()->longest, guess);
    return guess;
}

void delays_refine(void) {
    if (!learned()->fine) {
        *learned() = (Delays){0};
        pass_learn(&learned()->fine);
    }
}

int64_t delay_in_units(double milliseconds) {
    if (fabs(milliseconds - round(milliseconds)) > 1e-6)
        delays_refine();
    int64_t units = (int64_t)fmin(round(milliseconds * time_scale()), (double)LONGEST_DELAY);
    if (units <= 0)
        return 0;
    delay_note_multiples(units, units);
    return units;
}

int64_t delays_half_divisor(void) {
    return (delays()->divisor + 1) / 2;
}
