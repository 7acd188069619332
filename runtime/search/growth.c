/* Compares each variable's range over many short walks with its range over one long walk. */
#include "search/growth.h"

#include "support/clock.h"

#include <math.h>

enum { SHORT_WALK = 256, EFFORT = 1 << 15, LOOK_EVERY = 7 };

typedef struct {
    int variable;
    double low, high;
} Span;

static void widen(Span *spans, const Runner *runner) {
    for (int i = 0; i < runner->model->variables.count; i++) {
        const LurchVariable *variable = &runner->model->variables.items[i];
        for (int element = 0; element < variable->length; element++) {
            double value = lurch_value(runner->model, runner->state, i, element);
            spans[i] = (Span){i, fmin(spans[i].low, value), fmax(spans[i].high, value)};
        }
    }
}

static Span *measure(Runner *runner, int depth, double deadline) {
    const LurchModel *model = runner->model;
    Span *spans = NEW(Span, model->variables.count);
    for (int i = 0; i < model->variables.count; i++)
        spans[i] = (Span){i, INFINITY, -INFINITY};
    uint64_t limit = lurch_effort(runner) + EFFORT;
    for (int step = 0, move = START;
         lurch_effort(runner) + step < limit && !lurch_must_stop(deadline); step++) {
        bool ok = lurch_step(runner, move);
        if (ok && step % LOOK_EVERY == 0)
            widen(spans, runner);
        move = ok && step % depth != depth - 1 ? lurch_any_move(runner) : START;
    }
    return spans;
}

static int compare_spans(const void *a, const void *b) {
    const Span *left = a, *right = b;
    int order = ORDER(right->high - right->low, left->high - left->low);
    return order ? order : left->variable - right->variable;
}

void lurch_growth_find(const LurchModel *model, double deadline, Strings *growing,
                       Strings *varying) {
    Runner runner;
    lurch_runner_init(&runner, model);
    Span *near = measure(&runner, SHORT_WALK, deadline), *far = measure(&runner, EFFORT, deadline);
    qsort(far, model->variables.count, sizeof(Span), compare_spans);
    for (const Span *span = far; span < far + model->variables.count; span++) {
        const LurchVariable *variable = &model->variables.items[span->variable];
        double width = span->high - span->low;
        if (variable->offset >= model->layout.unobserved || !(width > 0))
            continue;
        PUSH(*varying, variable->name);
        if (width > 1.5 * (near[span->variable].high - near[span->variable].low) + 8)
            PUSH(*growing, variable->name);
    }
}
