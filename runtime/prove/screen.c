#include "prove/screen.h"

#include "prove/survey.h"
#include "support/clock.h"

enum { UNKNOWN, CLEARED, SUSPECT, FOLLOWED };
enum { WALK_SHARE = 4, LOOP_EFFORT = 16, MOST_HOPS = 64, GRAIN = 1 << 14 };

/* A walk can also show that its own start is an anchor, if each active state that could be trapped
 * there moves. One that only moves within itself may still be bound for a trap. */
typedef enum { MUST_ARRIVE, ALL_MUST_MOVE, ALL_MUST_BE_LEFT } Test;

typedef struct {
    const Space *space;
    const LurchModel *model;
    ProofLimits limits;
    uint8_t *status; /* for each node */
    Cursor cursor;
    Runner runner;
    Numbers held;   /* the states that have not yet passed the test */
    int64_t credit; /* of effort, for walks */
    int claim;      /* of the `recoverable` in hand */
    bool *suspects;
} Screen;

static void held_list(Screen *screen) {
    int count = 0;
    lurch_active_states(screen->model, screen->runner.state, &screen->held);
    EACH (state, screen->held)
        if (lurch_can_be_left(screen->model, *state)) {
            screen->held.items[count++] = *state;
            screen->runner.run.entered[*state] = 0;
        }
    screen->held.count = count;
}

static void held_sift(Screen *screen, Test test) {
    int count = 0;
    lurch_sources_mark(&screen->runner);
    EACH (state, screen->held)
        if (lurch_active(screen->model, screen->runner.state, *state) &&
            !(test == ALL_MUST_MOVE && screen->runner.run.entered[*state]))
            screen->held.items[count++] = *state;
    screen->held.count = count;
}

static bool leads_to_cleared(Screen *screen, const LurchState *state) {
    int node = lurch_cursor_find(&screen->cursor, state);
    for (int hops = 0; node != ABSENT && screen->status[node] == UNKNOWN && hops < MOST_HOPS;
         hops++)
        node = screen->space->onward.items[node];
    return node != ABSENT && screen->status[node] == CLEARED;
}

static bool walk_clears(Screen *screen, Test test, uint64_t steps, uint64_t last_effort) {
    Runner *runner = &screen->runner;
    for (int move; steps > 0 && lurch_effort(runner) < last_effort &&
                   (move = lurch_any_move(runner)) >= 0 && lurch_step(runner, move);
         steps--) {
        if (test != MUST_ARRIVE)
            held_sift(screen, test);
        if ((test != MUST_ARRIVE && screen->held.count == 0) ||
            leads_to_cleared(screen, runner->state))
            return true;
    }
    return false;
}

/* Walks from the node, each longer than the last. They may take only a share of the credit, so that
 * a few loops with no way out do not spend it all. */
static bool walks_clear(Screen *screen, int node, Test test) {
    Runner *runner = &screen->runner;
    const LurchModel *model = screen->model;
    uint64_t began = lurch_effort(runner), last = began + LOOP_EFFORT + screen->credit / WALK_SHARE;
    bool cleared = false;
    runner->run.logs = test == ALL_MUST_MOVE;
    for (uint64_t steps = 1; !cleared && lurch_effort(runner) < last; steps += 1 + steps / 2) {
        model->restore(
            memcpy(runner->state, lurch_cursor_load(&screen->cursor, node), model->layout.step),
            true);
        runner->notes.count = 0;
        if (steps == 1 && test != MUST_ARRIVE)
            held_list(screen);
        cleared = walk_clears(screen, test, steps, last);
        if (steps > LOOP_EFFORT && lurch_must_stop(screen->limits.deadline))
            last = screen->credit = 0;
    }
    screen->credit = MAX(0, screen->credit + LOOP_EFFORT - (int64_t)(lurch_effort(runner) - began));
    return cleared;
}

/* Decides each node that is not an anchor, and returns whether any is suspect. */
static bool statuses_settle(Screen *screen, Test test) {
    const int *onward = screen->space->onward.items;
    uint8_t *status = screen->status;
    bool any = false;
    screen->credit = (int64_t)screen->limits.effort;
    for (int node = screen->space->expanded - 1; node >= 0; node--)
        status[node] |= status[onward[node]];
    for (int node = 0; node < screen->space->expanded; node++) {
        if ((status[node] |= status[onward[node]] & CLEARED))
            continue;
        int at = node;
        for (; status[at] == UNKNOWN; at = onward[at])
            status[at] = FOLLOWED;
        uint8_t outcome = status[at];
        if (outcome == FOLLOWED)
            outcome = screen->space->flags.items[at] & NODE_MOVES && walks_clear(screen, at, test)
                          ? CLEARED
                          : SUSPECT;
        for (at = node; status[at] == FOLLOWED; at = onward[at])
            status[at] = outcome;
        any |= outcome == SUSPECT;
    }
    return any;
}

static void suspects_note(Screen *screen) {
    if (!screen->suspects)
        screen->suspects = NEW(bool, lurch_space_size(screen->space));
    for (int node = 0; node < screen->space->expanded; node++)
        screen->suspects[node] |= screen->status[node] == SUSPECT;
}

/* Clears the anchors and no other node, and returns whether all are. A node is `alone` if it has no
 * successor but itself. Anything may lie beyond one that is open or not expanded, so that is always
 * an anchor. */
static bool anchors_mark(Screen *screen, bool (*is_anchor)(unsigned flags, bool alone)) {
    const Space *space = screen->space;
    const uint8_t *flags = space->flags.items;
    uint8_t table[2][UINT8_MAX + 1], *status = screen->status, all = CLEARED;
    int expanded = MAX(space->expanded, 0);
    for (unsigned each = 0; each <= UINT8_MAX; each++)
        for (int alone = 0; alone <= 1; alone++)
            table[alone][each] = each & NODE_OPEN || is_anchor(each, alone) ? CLEARED : UNKNOWN;
    for (int node = 0; node < expanded; node++)
        all &= status[node] = table[space->onward.items[node] == node][flags[node]];
    memset(status + expanded, CLEARED, lurch_space_size(space) - expanded);
    return all;
}

static bool is_no_deadlock(unsigned flags, bool alone) {
    return flags & NODE_LIVELY || (alone && flags & NODE_RESTS);
}

static bool is_no_trap(unsigned flags, bool alone) {
    return !(flags & NODE_MOVES) || (alone && flags & NODE_RESTS);
}

static bool is_never(unsigned flags, bool alone) {
    (void)flags, (void)alone;
    return false;
}

static void goals_mark(Loop *loop, int thread, uint64_t first, uint64_t end) {
    (void)thread;
    const Screen *screen = loop->context;
    Cursor cursor = {0};
    lurch_cursor_open(&cursor, &screen->space->store);
    for (int node = (int)first; node < (int)end; node++)
        if (screen->model->holds(lurch_cursor_load(&cursor, node), screen->claim))
            screen->status[node] = CLEARED;
    lurch_cursor_release(cursor);
}

bool *lurch_screen(const Space *space, ProofLimits limits) {
    const LurchModel *model = space->store.model;
    Screen screen = {space, model, limits, .status = NEW(uint8_t, lurch_space_size(space))};
    lurch_cursor_open(&screen.cursor, &space->store);
    lurch_runner_init(&screen.runner, model);
    if (!anchors_mark(&screen, is_no_deadlock) && statuses_settle(&screen, MUST_ARRIVE))
        suspects_note(&screen);
    if (!model->sampled && !anchors_mark(&screen, is_no_trap) &&
        statuses_settle(&screen, ALL_MUST_MOVE)) {
        anchors_mark(&screen, is_no_trap);
        statuses_settle(&screen, ALL_MUST_BE_LEFT);
        suspects_note(&screen);
    }
    EACH (claim, model->index->recoverables) {
        screen.claim = *claim;
        anchors_mark(&screen, is_never);
        lurch_loop_run(&(Loop){goals_mark, &screen, .end = MAX(space->expanded, 0), .grain = GRAIN},
                       limits.jobs);
        if (statuses_settle(&screen, MUST_ARRIVE))
            suspects_note(&screen);
    }
    lurch_release(screen.status);
    lurch_cursor_release(screen.cursor);
    return screen.suspects;
}
