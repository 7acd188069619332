/* Compares each variable's range over many short walks with its range over one long walk. */
#include "search/growth.h"

#include "support/clock.h"

#include <math.h>

enum { SHORT_WALK = 256, EFFORT = 1 << 15, LOOK_EVERY = 7, SEEN_BITS = 1 << 12 };

typedef struct {
    double low, high;
    int values;
    uint8_t seen[SEEN_BITS / 8]; /* by a hash of each value */
} Tally;

static void tallies_add(Tally *tallies, const Runner *runner) {
    for (int i = 0; i < runner->model->variables.count; i++) {
        Tally *tally = &tallies[i];
        uint64_t hash = 0, bits;
        for (int element = 0; element < runner->model->variables.items[i].length; element++) {
            double value = lurch_value(runner->model, runner->state, i, element);
            tally->low = fmin(tally->low, value);
            tally->high = fmax(tally->high, value);
            memcpy(&bits, &value, sizeof bits);
            hash = lurch_mix(lurch_mix(hash + bits)) % SEEN_BITS;
        }
        tally->values += !(tally->seen[hash / 8] >> hash % 8 & 1);
        tally->seen[hash / 8] |= 1 << hash % 8;
    }
}

static Tally *measure(Runner *runner, int depth, double deadline) {
    const LurchModel *model = runner->model;
    Tally *tallies = NEW(Tally, model->variables.count);
    for (int i = 0; i < model->variables.count; i++)
        tallies[i] = (Tally){INFINITY, .high = -INFINITY};
    uint64_t limit = lurch_effort(runner) + EFFORT;
    for (int step = 0, move = START;
         lurch_effort(runner) + step < limit && !lurch_must_stop(deadline); step++) {
        bool ok = lurch_step(runner, move);
        if (ok && step % LOOK_EVERY == 0)
            tallies_add(tallies, runner);
        move = ok && step % depth != depth - 1 ? lurch_any_move(runner) : START;
    }
    return tallies;
}

static int compare_spreads(const void *a, const void *b) {
    const Spread *left = a, *right = b;
    return left->values != right->values ? right->values - left->values
                                         : left->variable - right->variable;
}

Spreads lurch_spreads_find(const LurchModel *model, double deadline) {
    Runner runner;
    Spreads spreads = {0};
    lurch_runner_init(&runner, model);
    Tally *near = measure(&runner, SHORT_WALK, deadline), *far = measure(&runner, EFFORT, deadline);
    for (int i = 0; i < model->variables.count; i++) {
        int values = MAX(near[i].values, far[i].values);
        bool grows = far[i].high - far[i].low > 1.5 * (near[i].high - near[i].low) + 8;
        if (model->variables.items[i].offset < model->layout.unobserved && values > 1)
            PUSH(spreads, (Spread){i, values, near[i].low, near[i].high, grows});
    }
    lurch_release(near);
    lurch_release(far);
    SORT(spreads, compare_spreads);
    return spreads;
}
