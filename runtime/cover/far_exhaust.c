/* A proof's search keeps no edges and packs its states, so it goes much further than the atlas. It
 * tells what each chunk of states covers. Where that is a wanted goal, the chunk's steps are taken
 * again to find the one that meets it, and likewise the steps from each parent to its child. */
#include "cover/far.h"

#include "prove/space.h"
#include "support/clock.h"
#include "support/tiers.h"

enum { MOST_TRIES = 4, WINDOW_NODES = 1 << 16 };

typedef struct {
    Goals *goals;
    Exhaustion asked;
    Space space;
    Cursor cursor;
    Runner runner;
    LurchState *from;
    uint64_t effort;
    bool partial;
    int *tries;        /* for each goal: the paths to it that made no test */
    Numbers sightings; /* the goals that the last chunk met */
    int first_node;    /* of that chunk */
} Exhauster;

static bool is_sought(const Exhauster *exhauster, int goal) {
    return exhauster->goals->wanted[goal] && exhauster->tries[goal] < MOST_TRIES;
}

static bool must_stop(void *unused) {
    (void)unused;
    return lurch_interrupted();
}

static bool commit(void *context, const Chunk *chunk) {
    Exhauster *exhauster = context;
    lurch_space_record(&exhauster->space, chunk);
    exhauster->effort += lurch_effort(chunk->runner) + chunk->expansions.count;
    exhauster->partial |= chunk->overflows || chunk->node_flags & (NODE_WIDE | NODE_PARTIAL);
    exhauster->first_node = chunk->first;
    for (int goal = 0; goal < exhauster->goals->first_telling; goal++)
        if (chunk->runner->run.entered[goal] && is_sought(exhauster, goal))
            PUSH(exhauster->sightings, goal);
    return !exhauster->partial && !exhauster->sightings.count &&
           exhauster->effort < exhauster->asked.effort;
}

/* Leaves in the runner a step from the node that meets the goal, or with -1 leads to `target`. */
static bool step_find(Exhauster *exhauster, int node, int goal, int target) {
    Runner *runner = &exhauster->runner;
    const LurchModel *model = runner->model;
    if (node >= 0)
        model->restore(memcpy(exhauster->from, lurch_cursor_load(&exhauster->cursor, node),
                              model->layout.step),
                       true);
    for (int move = -1; node < 0 || (move = lurch_next_move(model, exhauster->from, move)) >= 0;) {
        for (runner->outcomes = 0; lurch_goals_prepare(exhauster->goals, runner),
            lurch_next_outcome(runner, exhauster->from, move);) {
            if (runner->ok &&
                (goal >= 0 ? runner->run.entered[goal]
                           : lurch_cursor_find(&exhauster->cursor, runner->state) == target))
                return true;
        }
        if (node < 0)
            break;
    }
    return false;
}

static void path_offer(Exhauster *exhauster, int node, int goal) {
    Numbers nodes = {0};
    Path path = {0};
    const Path *made = &exhauster->runner.made;
    for (; node >= 0; node = exhauster->space.parents.items[node])
        PUSH(nodes, node);
    bool whole = true;
    for (int at = nodes.count; whole && at >= 0; at--) {
        whole = step_find(exhauster, at < nodes.count ? nodes.items[at] : -1, at ? -1 : goal,
                          at ? nodes.items[at - 1] : -1);
        lurch_path_append(&path, *made, 0, made->count);
    }
    if (whole)
        exhauster->asked.found(exhauster->asked.context, path);
    lurch_release(nodes.items);
    lurch_release(path.items);
}

static void sightings_follow(Exhauster *exhauster) {
    lurch_cursor_open(&exhauster->cursor, &exhauster->space.store);
    EACH (goal, exhauster->sightings) {
        int node = exhauster->first_node, end = exhauster->space.expanded;
        while (node < end && is_sought(exhauster, *goal) && !step_find(exhauster, node, *goal, -1))
            node++;
        if (node < end && is_sought(exhauster, *goal))
            path_offer(exhauster, node, *goal);
        exhauster->tries[*goal]++;
    }
    exhauster->sightings.count = 0;
}

static bool any_sought(const Exhauster *exhauster) {
    for (int goal = 0; goal < exhauster->goals->first_telling; goal++)
        if (is_sought(exhauster, goal))
            return true;
    return false;
}

/* False if it can go no further. */
static bool window_expand(Exhauster *exhauster, Expander *expander) {
    Space *space = &exhauster->space;
    uint64_t bytes = exhauster->asked.bytes, beside = SPACE_NODE_BYTES * lurch_space_size(space);
    int end = MIN(lurch_space_size(space), space->expanded + WINDOW_NODES);
    lurch_tiers_poll();
    bool has_room =
        lurch_expand(expander, (Window){space->expanded, space->expanded < 0 ? 0 : end,
                                        .adds = true, bytes - MIN(bytes, beside),
                                        exhauster->asked.effort, .must_stop = must_stop, commit,
                                        exhauster, lurch_space_last_moves(space)});
    sightings_follow(exhauster);
    return has_room && !exhauster->partial && exhauster->effort < exhauster->asked.effort &&
           !lurch_interrupted();
}

bool lurch_far_exhaust(Goals *goals, Exhaustion exhaustion) {
    const LurchModel *model = goals->model;
    Exhauster exhauster = {goals, exhaustion, .from = NEW_STATE(model),
                           .tries = NEW(int, goals->count)};
    Space *space = &exhauster.space;
    lurch_runner_init(&exhauster.runner, model);
    lurch_space_init(space, model, &exhauster.runner);
    Expander *expander = lurch_expander_new(&space->store, model, exhaustion.jobs);
    for (bool goes_on = true;
         goes_on && space->expanded < lurch_space_size(space) && any_sought(&exhauster);)
        goes_on = window_expand(&exhauster, expander);
    bool complete = space->expanded == lurch_space_size(space) && !exhauster.partial;
    for (int goal = 0; goal < goals->first_telling; goal++)
        goals->seen[goal] |= exhauster.tries[goal] > 0;
    lurch_expander_release(expander);
    lurch_cursor_release(exhauster.cursor);
    lurch_space_release(space);
    return complete;
}
