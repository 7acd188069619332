#include "diff/wander.h"

#include "support/clock.h"

static void path_release(JointPath path) {
    EACH (step, path)
        lurch_release(step->answers.items);
    lurch_release(path.items);
}

/* The short waits, which come last, together count as one move. */
static JointMove move_draw(JointMoves moves, uint64_t *random) {
    int own = 0;
    while (own < moves.count && moves.items[own++].input >= 0) {
    }
    int drawn = (int)lurch_below(lurch_random(random), own + (own < moves.count));
    return moves
        .items[drawn < own ? drawn
                           : own + (int)lurch_below(lurch_random(random), moves.count - own)];
}

/* A path is a function of its seed, so one that differs is run again to record it. */
static bool walk_differs(Lockstep *lockstep, uint64_t random, uint64_t depth, Budget budget,
                         JointPath *record) {
    JointMoves moves = {0};
    Outcome outcome = STEP_ALIKE;
    lockstep->random = &random;
    PUSH(moves, (JointMove){START, 0});
    for (uint64_t step = 0; step <= depth && moves.count && !lurch_differs(outcome) &&
                            (record || !lurch_budget_is_spent(lockstep, budget));
         step++) {
        lockstep->answers.count = 0;
        outcome = lurch_lockstep_take(lockstep, move_draw(moves, &random));
        if (outcome == STEP_CUT || outcome == STEP_IMPOSSIBLE)
            continue;
        if (record)
            PUSH(*record, lurch_lockstep_record(lockstep));
        lurch_lockstep_advance(lockstep);
        lurch_lockstep_moves(lockstep, true, &moves);
    }
    lockstep->random = NULL;
    lurch_release(moves.items);
    return lurch_differs(outcome);
}

/* Whether the move can be taken now. A wait that would pass a deadline ends there. */
static bool move_fit(const Lockstep *lockstep, JointMove *move, JointMoves *moves) {
    if (move->input == START)
        return true;
    if (move->input == JOINT_WAIT) {
        move->wait = MIN(move->wait, lurch_lockstep_deadline(lockstep));
        return move->wait > 0;
    }
    lurch_lockstep_moves(lockstep, false, moves);
    EACH (enabled, *moves)
        if (enabled->input == move->input)
            return true;
    return false;
}

/* The path without `count` steps from `first` on, and without those that then cannot be taken. It
 * is empty unless it still differs. */
static JointPath path_without(Lockstep *lockstep, JointPath path, int first, int count) {
    JointPath shorter = {0};
    JointMoves moves = {0};
    Outcome outcome = STEP_ALIKE;
    for (int at = 0; at < path.count && outcome == STEP_ALIKE; at++) {
        JointStep step = path.items[at];
        if ((at >= first && at < first + count) || !move_fit(lockstep, &step.move, &moves))
            continue;
        outcome = lurch_lockstep_repeat(lockstep, &step);
        PUSH(shorter, lurch_lockstep_record(lockstep));
        lurch_lockstep_advance(lockstep);
    }
    lurch_release(moves.items);
    if (lurch_differs(outcome))
        return shorter;
    path_release(shorter);
    return (JointPath){0};
}

/* Leaves out ever smaller stretches, and starts again for as long as that gains anything. */
static JointPath path_shrink(Lockstep *lockstep, JointPath path) {
    enum { SHRINKING_EFFORT = 20000000 };
    Budget budget = {.effort = lurch_lockstep_effort(lockstep) + SHRINKING_EFFORT};
    for (int before = 0; before != path.count;) {
        before = path.count;
        for (int count = path.count / 2; count > 0; count = count > 8 ? count / 2 : count - 1)
            for (int first = 1; first < path.count && !lurch_budget_is_spent(lockstep, budget);) {
                JointPath shorter = path_without(lockstep, path, first, count);
                first += shorter.count ? 0 : 1 + count / 8;
                if (shorter.count) {
                    path_release(path);
                    path = shorter;
                }
            }
    }
    return path;
}

JointPath lurch_wander(Lockstep *lockstep, WanderPlan plan, Budget budget, uint64_t *walked) {
    JointPath path = {0};
    for (*walked = 0; *walked < plan.paths; ++*walked) {
        uint64_t seed = PATH_SEED(plan.seed, *walked), steps = lockstep->steps;
        if (walk_differs(lockstep, seed, plan.depth, budget, NULL)) {
            walk_differs(lockstep, seed, plan.depth, budget, &path);
            return path_shrink(lockstep, path);
        }
        if (lockstep->steps == steps || lurch_budget_is_spent(lockstep, budget))
            break;
    }
    return path;
}
