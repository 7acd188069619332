/* Which findings are errors. A standalone checker holds this file too. */
#ifndef RUNTIME_SEVERITY_H
#define RUNTIME_SEVERITY_H

#include "core/core.h"

/* Starts the chart in the runner. Returns whether it starts in a deadlock that still fires. */
static inline bool lurch_starts_idle(Runner *runner, Lookahead *ahead) {
    const LurchModel *model = runner->model;
    runner->chooser = lurch_choose_as_usual;
    lurch_step(runner, START);
    /* Each machine of a system starts in a step of its own. */
    for (int move = -1; runner->ok && (move = lurch_next_move(model, runner->state, move)) >= 0;)
        if (ahead->queues > 1 && model->moves.items[move].kind == LURCH_MOVE_TAKE)
            lurch_step(runner, move);
    return runner->ok && lurch_deadlocked(ahead, runner->state, THOROUGH_EFFORT) && ahead->fires;
}

/* Why an error that no setting asked for is only a warning, or NULL. */
static inline const char *lurch_excuse(const LurchModel *model, LurchRule rule, bool guessed,
                                       bool idle_start) {
    return rule < LURCH_DEADLOCK || rule >= LURCH_SINK ? NULL
           : guessed                                   ? "it needs a guess or a race"
           : model->doubtful ? "the chart has control flow that was skipped, or is part of another"
           : idle_start      ? "the chart starts like this, and transitions still fire"
                             : NULL;
}

#endif
