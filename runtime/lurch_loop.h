/* The LURCH loop, by David Owen, Tim Menzies, Mats Heimdahl, Jimin Gao and Bojan Cukic:
 *
 *     repeat max_paths times:                            search/crew.c, on every thread
 *         put every machine in its initial state         walk/walker.c
 *         repeat max_depth times:                        here
 *             pick a move whose guard holds, at random
 *             execute its outputs
 *             check for a fault, a deadlock and a cycle
 *
 * It stores no states and no trace. A path is a function of its seed, so one that finds something
 * is simply run again with a pilot that writes it down.
 *
 * A generated checker includes this file last, so that the compiler can put the model's own step
 * inside the loop. By then it has defined:
 *
 *     State         a struct that starts with `LurchState head` and has `enabled[MODEL_WORDS]`
 *     MODEL_WORDS   at least 1
 *     model_step    as LurchModel.step, on a State
 */
#ifndef LURCH_LOOP_H
#define LURCH_LOOP_H

#include "lurch_walk.h"

static void model_walk(LurchRun *run, LurchWalk *walk) {
    State *state = (State *)walk->state;
    LurchWalkEnd end = LURCH_WALK_SPENT;
    uint64_t left = walk->depth;

    while (left > 0 && run->transitions < walk->transition_limit) {
        /* Each step refreshes only the guards that it may have changed. */
        int move = lurch_pick(state->enabled, MODEL_WORDS, lurch_random(&run->random));
        if (move < 0) {
            /* A deadlock is never left, so the caller need only test the last state for one. */
            end = LURCH_WALK_STOPPED;
            break;
        }
        if (__builtin_expect(walk->pilot != NULL, 0) && (move = walk->pilot(walk, move)) < 0) {
            end = LURCH_WALK_HALTED;
            break;
        }
        left--;
        if (!model_step(run, state, move)) {
            end = LURCH_WALK_FAULTED;
            break;
        }
        uint64_t hash = lurch_mix(state->head.hash);
        if (__builtin_expect(hash < walk->sample_limit, 0))
            lurch_walk_sample(walk, hash);
    }
    walk->steps = walk->depth - left;
    walk->end = end;
}

#endif
