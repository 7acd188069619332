/* A joint step gives both charts one input or one wait, and then lets each drain its queues, as a
 * line of a trace does. So the charts may take different numbers of steps of their own, and only
 * what the host sees between two calm states is compared.
 *
 * Each choice asks a question, and the step keeps its answers. Whichever chart asks a question
 * first, the other gets the same answer. So a chart never differs from itself. */
#include "diff/lockstep.h"

#include "diff/compare.h"
#include "findings/chart.h"

enum { MOST_DRAINED = 10000, BYTES_AN_EFFORT = 256, EFFORT_A_QUESTION = 4 };

static int64_t answer(Runner *runner, int choice, const int *options, int64_t count) {
    (void)options; /* only races and systems have any */
    Side *side = (Side *)runner;
    Lockstep *lockstep = side->lockstep;
    int question = side->about->questions[choice], number = (int)(side - lockstep->sides);
    if (question < 0)
        return lockstep->move.wait;
    bool repeats = lockstep->pair->questions.items[question].repeats;
    side->drew |= repeats;
    EACH (known, lockstep->answers)
        if (known->question == question && known->count == count &&
            !(repeats && known->asked[number])) {
            known->asked[number] = true;
            return known->value;
        }
    Answer added = {question, count,
                    .value =
                        lockstep->random ? (int64_t)(lurch_random(lockstep->random) % count) : 0};
    added.asked[number] = true;
    PUSH(lockstep->answers, added);
    return added.value;
}

Lockstep *lurch_lockstep_new(const LurchPair *pair) {
    Lockstep *lockstep = NEW(Lockstep, 1);
    lockstep->pair = pair;
    EACH_SIDE (number) {
        const LurchModel *model = lurch_chart_index(pair->sides[number].slice->model);
        Side *side = &lockstep->sides[number];
        *side = (Side){.lockstep = lockstep,
                       .about = &pair->sides[number],
                       .from = NEW_STATE(model),
                       .checkpoint = NEW_STATE(model),
                       .cut_by = NEW(bool, model->faults.count + 1)};
        lurch_runner_init(&side->runner, model);
        side->runner.chooser = answer;
        side->runner.run.logs = true;
    }
    return lockstep;
}

int64_t lurch_lockstep_deadline(const Lockstep *lockstep) {
    int64_t first = -1;
    EACH_SIDE (number) {
        const Side *side = &lockstep->sides[number];
        int64_t deadline = side->runner.model->deadline(side->from);
        first = first < 0 || (deadline >= 0 && deadline < first) ? deadline : first;
    }
    return first;
}

/* An input that neither chart notices changes nothing. With none, a short wait shows nothing. */
void lurch_lockstep_moves(const Lockstep *lockstep, bool with_short_waits, JointMoves *moves) {
    enum { MOST_WAITS = 1 << 20 };
    const LurchPair *pair = lockstep->pair;
    const Side *sides = lockstep->sides;
    moves->count = 0;
    EACH (input, pair->inputs)
        if (lurch_enabled(sides[0].runner.model, sides[0].from, input->of[0]) ||
            lurch_enabled(sides[1].runner.model, sides[1].from, input->of[1]))
            PUSH(*moves, (JointMove){(int)(input - pair->inputs.items), 0});
    int64_t deadline = lurch_lockstep_deadline(lockstep);
    with_short_waits &= moves->count > 0;
    if (deadline > 0)
        PUSH(*moves, (JointMove){JOINT_WAIT, deadline});
    if (!with_short_waits || deadline <= 0)
        return;
    if (deadline / pair->tick > MOST_WAITS)
        lurch_refuse("a delay is over a million ticks; set a coarser `tick`");
    for (int64_t wait = pair->tick; wait < deadline; wait += pair->tick)
        PUSH(*moves, (JointMove){JOINT_WAIT, wait});
    if (pair->margin && pair->margin < deadline)
        PUSH(*moves, (JointMove){JOINT_WAIT, deadline - pair->margin});
}

/* A loop that draws random numbers may be only a run of bad luck. */
static void end_without_calm(Side *side, bool is_loop, int cause) {
    side->ending = is_loop && !side->drew ? ENDED_IN_LIVELOCK : ENDED_AT_BOUND;
    side->cut_by[cause] = true;
}

/* A chart that overflows its own queue has the fault of a livelock. */
static bool is_error(LurchRule rule) {
    return rule == LURCH_RANGE || rule == LURCH_QUEUE_OVERFLOW || rule == LURCH_LIVELOCK;
}

static void own_step(Side *side, int move) {
    Runner *runner = &side->runner;
    int faults = runner->model->faults.count;
    if (lurch_step(runner, move))
        return;
    int fault = faults;
    EACH (met, runner->faults)
        if (*met < faults && lurch_rule_ends_path(runner->model->faults.items[*met].rule))
            fault = *met;
    end_without_calm(side, fault == faults, fault);
    if (fault < faults && is_error(runner->model->faults.items[fault].rule)) {
        side->ending = ENDED_IN_ERROR;
        side->error = fault;
    }
}

static bool has_several_takes(const Runner *runner) {
    int takes = 0;
    for (int move = -1; (move = lurch_next_move(runner->model, runner->state, move)) >= 0;)
        takes += runner->model->moves.items[move].kind == LURCH_MOVE_TAKE;
    return takes > 1;
}

/* Brent's method finds a chart that sends to itself for ever, as in lurch_settle. */
static void drain(Side *side) {
    Runner *runner = &side->runner;
    const LurchModel *model = runner->model;
    for (int count = 1, move = -1, kept = -1;
         side->ending == ENDED_CALM && (move = lurch_drain_move(runner, move)) >= 0; count++) {
        bool repeats = move == kept && IDENTICAL(model, runner->state, side->checkpoint);
        if (repeats || count == MOST_DRAINED) {
            end_without_calm(side, repeats, model->faults.count);
            return;
        }
        if ((count & (count - 1)) == 0) {
            memcpy(side->checkpoint, runner->state, model->layout.step);
            kept = move;
        }
        side->lockstep->was_busy = true;
        side->lockstep->chose_order |= model->machines > 1 && has_several_takes(runner);
        own_step(side, move);
    }
}

static void side_take(Side *side, int number, JointMove move) {
    Runner *runner = &side->runner;
    const LurchModel *model = runner->model;
    memcpy(runner->state, side->from, model->layout.size);
    runner->notes.count = runner->made.count = 0;
    side->ending = ENDED_CALM;
    side->drew = false;
    int own = move.input >= 0 ? side->lockstep->pair->inputs.items[move.input].of[number] : -1;
    if (move.input == JOINT_WAIT && model->deadline(side->from) >= 0)
        own = model->deadline(side->from) == move.wait ? model->index->timer : model->index->pass;
    if (own >= 0 || move.input == START)
        own_step(side, own);
    drain(side);
}

Outcome lurch_lockstep_take(Lockstep *lockstep, JointMove move) {
    lockstep->move = move;
    lockstep->steps++;
    EACH (known, lockstep->answers)
        known->asked[0] = known->asked[1] = false;
    EACH_SIDE (number)
        side_take(&lockstep->sides[number], number, move);
    lockstep->questions += lockstep->answers.count;
    return lurch_sides_compare(lockstep);
}

void lurch_lockstep_advance(Lockstep *lockstep) {
    EACH_SIDE (number) {
        Side *side = &lockstep->sides[number];
        memcpy(side->from, side->runner.state, side->runner.model->layout.size);
    }
}

/* The last answer with an untried value takes that, and those after it are asked afresh. */
bool lurch_lockstep_next_answers(Lockstep *lockstep) {
    Answers *answers = &lockstep->answers;
    for (; answers->count > 0; answers->count--) {
        Answer *last = &answers->items[answers->count - 1];
        if (++last->value < last->count)
            return true;
    }
    return false;
}

JointStep lurch_lockstep_record(const Lockstep *lockstep) {
    JointStep step = {.move = lockstep->move};
    EACH (known, lockstep->answers)
        if (known->asked[0] || known->asked[1])
            PUSH(step.answers, *known);
    return step;
}

Outcome lurch_lockstep_repeat(Lockstep *lockstep, const JointStep *step) {
    lockstep->random = NULL;
    lockstep->answers.count = 0;
    EACH (known, step->answers)
        PUSH(lockstep->answers, *known);
    return lurch_lockstep_take(lockstep, step->move);
}

uint64_t lurch_lockstep_effort(const Lockstep *lockstep) {
    uint64_t effort = lockstep->questions * EFFORT_A_QUESTION;
    EACH_SIDE (number) {
        const Runner *runner = &lockstep->sides[number].runner;
        effort +=
            lurch_effort(runner) * (1 + runner->model->step_cost / BYTES_AN_EFFORT) +
            lockstep->steps * (1 + (runner->model->layout.size + runner->model->states.count * 8) /
                                       BYTES_AN_EFFORT);
    }
    return effort;
}
