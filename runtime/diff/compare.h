/* Whether the two charts did the same in one step. */
#ifndef RUNTIME_COMPARE_H
#define RUNTIME_COMPARE_H

#include "diff/lockstep.h"

/* Reads each side's outputs and guesses from its notes, and sets Lockstep.subject. */
Outcome lurch_sides_compare(Lockstep *lockstep);

enum { TAG_UNKNOWN = -1 };
typedef struct {
    int tag;
    double number;
} OutputValue;

/* `place` is among the outputs of the side's last step. */
const LurchMeaning *lurch_output_meaning(const Side *side, int place);
OutputValue lurch_output_value(const Side *side, int place, int part);

bool lurch_side_finished(const Side *side);

#endif
