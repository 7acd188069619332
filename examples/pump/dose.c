#include "dose.h"

#include "board.h"

#include <assert.h>

enum { MOST_DOSES = DAILY_ML / DOSE_ML, BLOCKED_BAR = 3 };

static int doses[MOST_DOSES], count;

int dose_total(void) {
    int total = 0;
    for (int i = 0; i < count; i++)
        total += doses[i];
    return total;
}

bool dose_allowed(void) {
    return dose_total() + DOSE_ML <= DAILY_ML;
}

void dose_record(int millilitres) {
    assert(count < MOST_DOSES);
    doses[count++] = millilitres;
}

void dose_forget(void) {
    while (count > 0)
        doses[--count] = 0;
}

bool line_is_blocked(void) {
    return pressure_read() >= BLOCKED_BAR;
}
