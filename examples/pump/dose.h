/* The day's doses, and the state of the line. The chart calls these, and so does pump.c. */
#ifndef DOSE_H
#define DOSE_H

#include <stdbool.h>

enum { DOSE_ML = 5, DAILY_ML = 15 };

bool dose_allowed(void);
void dose_record(int millilitres);
int dose_total(void);
void dose_forget(void);

bool line_is_blocked(void);

#endif
