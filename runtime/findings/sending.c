#include "findings/sending.h"

int lurch_drain_move(const Runner *runner, int last) {
    const LurchMove *moves = runner->model->moves.items;
    int first = -1, timer = -1;
    for (int move = -1; (move = lurch_next_move(runner->model, runner->state, move)) >= 0;) {
        bool takes = moves[move].kind == LURCH_MOVE_TAKE;
        if (takes && move > last && (last < 0 || moves[last].kind != LURCH_MOVE_TIMER))
            return move;
        first = takes && first < 0 ? move : first;
        timer = moves[move].kind == LURCH_MOVE_TIMER ? move : timer;
    }
    return first < 0 && runner->model->deadline(runner->state) == 0 ? timer : first;
}

/* A machine feeds itself if it sent to itself in each of its steps, or if no other moved. */
enum { IDLE, ALWAYS_SENT, SOMETIMES_SENT, PATIENCE = 64 };
static bool one_feeds_itself(const uint8_t *senders, int machines) {
    int movers = 0;
    for (int machine = 0; machine < machines; machine++)
        movers += senders[machine] != IDLE;
    return movers == 1 || memchr(senders, ALWAYS_SENT, machines);
}

/* Brent's method, as in lurch_settle. */
int lurch_sends_for_ever(Lookahead *ahead, const LurchState *state) {
    Runner *runner = &ahead->runner;
    const LurchModel *model = runner->model;
    uint64_t limit = lurch_effort(runner) + DRAIN_EFFORT, guesses = 0;
    memcpy(runner->state, state, model->layout.size);
    runner->chooser = lurch_choose_as_usual;
    runner->guessed = false;
    for (int count = 1, move = -1, kept = -1; (move = lurch_drain_move(runner, move)) >= 0;
         count++) {
        bool checkpoint = (count & (count - 1)) == 0;
        if ((move == kept && IDENTICAL(model, runner->state, ahead->from)) ||
            (checkpoint && lurch_effort(runner) > limit))
            return one_feeds_itself(ahead->senders, model->machines)
                       ? lurch_livelock(runner, 0, guesses)
                       : -1;
        if (checkpoint && count > PATIENCE && !one_feeds_itself(ahead->senders, model->machines))
            break;
        if (checkpoint) {
            memcpy(ahead->from, runner->state, model->layout.size);
            memset(ahead->senders, IDLE, model->machines);
            runner->notes.count = runner->made.count = 0;
            kept = move;
            guesses = runner->guesses;
        }
        runner->run.logs = true;
        lurch_step(runner, move);
        runner->run.logs = false;
        int machine = model->moves.items[move].machine;
        if (!runner->ok)
            break;
        if (machine >= 0 && ahead->senders[machine] != SOMETIMES_SENT)
            ahead->senders[machine] = runner->run.self_sent ? ALWAYS_SENT : SOMETIMES_SENT;
    }
    return -1;
}
