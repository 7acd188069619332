#include "prove/screen.h"

#include "prove/survey.h"
#include "support/clock.h"

enum { UNKNOWN, CLEARED, SUSPECT, FOLLOWED };
enum {
    WALK_SHARE = 4,
    SUCCESS_DISCOUNT = 8,
    LOOP_EFFORT = 16,
    FLOOD_EFFORT = 256,
    MOST_HOPS = 64,
    GRAIN = 1 << 14
};

/* A walk can also show that its own start is an anchor, if each active state that could be trapped
 * there moves. One that only moves within itself may still be bound for a trap. */
typedef enum { MUST_ARRIVE, ALL_MUST_MOVE, ALL_MUST_BE_LEFT } Test;

/* Nodes that were followed, from `first` until they came to `last`, which was marked already. */
typedef struct {
    int first, last;
} Stretch;

typedef struct {
    const Space *space;
    const LurchModel *model;
    ProofLimits limits;
    uint8_t *status; /* for each node */
    Cursor cursor;
    Runner runner;
    LIST(Stretch) trail; /* from the end of each, a search led to the next */
    int arrival;         /* the node that the last search came to */
    Numbers near;        /* the nodes that a flood has reached */
    Numbers held;        /* the states that have not yet passed the test */
    int64_t credit;      /* of effort, for searches */
    int claim;           /* of the `recoverable` in hand */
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

/* The next four look for a way out of a loop. Each returns CLEARED, or UNKNOWN if it has come to a
 * part that is yet to be decided, or else SUSPECT. */

static uint8_t status_ahead(Screen *screen, int node) {
    if (node == ABSENT)
        return SUSPECT;
    for (int hops = 0; screen->status[node] == UNKNOWN && hops < MOST_HOPS; hops++)
        node = screen->space->onward.items[node];
    screen->arrival = node;
    return screen->status[node] == FOLLOWED ? SUSPECT : screen->status[node];
}

/* Tries every move, breadth first, and so finds a way that is short but unlikely. */
static uint8_t flood_away(Screen *screen, int node, uint64_t last_effort) {
    Runner *runner = &screen->runner;
    const LurchModel *model = screen->model;
    Numbers *near = &screen->near;
    near->count = 0;
    PUSH(*near, node);
    for (int i = 0; i < near->count; i++) {
        LurchState *state = lurch_cursor_load(&screen->cursor, near->items[i]);
        model->restore(state, false);
        for (int move = -1; (move = lurch_next_move(model, state, move)) >= 0;) {
            if (lurch_effort(runner) >= last_effort)
                return SUSPECT;
            memcpy(runner->state, state, model->layout.size);
            node = lurch_step(runner, move) ? lurch_cursor_find(&screen->cursor, runner->state)
                                            : ABSENT;
            uint8_t status = status_ahead(screen, node);
            if (status != SUSPECT)
                return status;
            if (node != ABSENT)
                lurch_numbers_include(near, node);
        }
    }
    return SUSPECT;
}

static uint8_t walk_away(Screen *screen, Test test, uint64_t steps, uint64_t last_effort) {
    Runner *runner = &screen->runner;
    uint8_t status = SUSPECT;
    for (int move; status == SUSPECT && steps > 0 && lurch_effort(runner) < last_effort &&
                   (move = lurch_any_move(runner)) >= 0 && lurch_step(runner, move);
         steps--) {
        if (test != MUST_ARRIVE)
            held_sift(screen, test);
        status = test != MUST_ARRIVE && screen->held.count == 0
                     ? CLEARED
                     : status_ahead(screen, lurch_cursor_find(&screen->cursor, runner->state));
    }
    return status;
}

/* A flood, and then walks, each longer than the last. They may take only a share of the credit, so
 * that a few loops with no way out do not spend it all. A success is charged less, as it spares the
 * survey more than it costs. */
static uint8_t loop_leave(Screen *screen, int node, Test test) {
    Runner *runner = &screen->runner;
    const LurchModel *model = screen->model;
    uint64_t began = lurch_effort(runner), effort = LOOP_EFFORT + screen->credit / WALK_SHARE;
    runner->run.logs = false;
    uint8_t status = flood_away(screen, node, began + MIN(effort / 2, FLOOD_EFFORT));
    runner->run.logs = test == ALL_MUST_MOVE;
    for (uint64_t steps = 1; status == SUSPECT && lurch_effort(runner) < began + effort;
         steps += 1 + steps / 2) {
        model->restore(
            memcpy(runner->state, lurch_cursor_load(&screen->cursor, node), model->layout.step),
            true);
        runner->notes.count = 0;
        if (steps == 1 && test != MUST_ARRIVE)
            held_list(screen);
        status = walk_away(screen, test, steps, began + effort);
        if (steps > LOOP_EFFORT && lurch_must_stop(screen->limits.deadline))
            break;
    }
    int64_t spent = (int64_t)(lurch_effort(runner) - began);
    screen->credit += LOOP_EFFORT - (status == SUSPECT ? spent : spent / SUCCESS_DISCOUNT);
    if (screen->credit < 0 || (spent > LOOP_EFFORT && lurch_must_stop(screen->limits.deadline)))
        screen->credit = 0;
    return status;
}

static void stretch_follow(Screen *screen, int first) {
    int last = first;
    for (; screen->status[last] == UNKNOWN; last = screen->space->onward.items[last])
        screen->status[last] = FOLLOWED;
    PUSH(screen->trail, (Stretch){first, last});
}

static void stretch_settle(Screen *screen, uint8_t status) {
    for (int node = screen->trail.items[--screen->trail.count].first;
         screen->status[node] == FOLLOWED; node = screen->space->onward.items[node])
        screen->status[node] = status;
}

/* Every node on the trail can reach its end. So if the end is cleared they all are, and if not, the
 * stretch before gets another try. Returns whether any is suspect. */
static bool trail_settle(Screen *screen, int node, Test test) {
    bool any = false;
    for (stretch_follow(screen, node); screen->trail.count;) {
        int last = screen->trail.items[screen->trail.count - 1].last;
        uint8_t status = screen->status[last];
        if (status == FOLLOWED)
            status = screen->space->flags.items[last] & NODE_MOVES ? loop_leave(screen, last, test)
                                                                   : SUSPECT;
        if (status == UNKNOWN)
            stretch_follow(screen, screen->arrival);
        else if (status == SUSPECT)
            stretch_settle(screen, SUSPECT);
        while (status == CLEARED && screen->trail.count)
            stretch_settle(screen, CLEARED);
        any |= status == SUSPECT;
    }
    return any;
}

/* Decides each node that is not an anchor, and returns whether any is suspect. */
static bool statuses_settle(Screen *screen, Test test) {
    const int *onward = screen->space->onward.items;
    uint8_t *status = screen->status;
    bool any = false;
    screen->credit = (int64_t)screen->limits.effort;
    for (int node = screen->space->expanded - 1; node >= 0; node--)
        status[node] |= status[onward[node]];
    for (int node = 0; node < screen->space->expanded; node++)
        if ((status[node] |= status[onward[node]] & CLEARED) == UNKNOWN)
            any |= trail_settle(screen, node, test);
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
    lurch_release(screen.trail.items);
    lurch_release(screen.near.items);
    lurch_cursor_release(screen.cursor);
    return screen.suspects;
}
