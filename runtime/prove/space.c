#include "prove/space.h"

void lurch_space_init(Space *space, const LurchModel *model, Runner *starter) {
    starter->chooser = lurch_choose_as_usual;
    lurch_step(starter, START);
    *space = (Space){.expanded = -1,
                     .causes = NEW(Numbers, model->faults.count + 1 + model->transitions.count)};
    lurch_store_init(&space->store, model, starter->state);
}

void lurch_space_release(Space *space) {
    lurch_store_release(&space->store);
    lurch_release(space->parents.items);
    lurch_release(space->onward.items);
    lurch_release(space->flags.items);
}

static bool faults_record(Space *space, const Chunk *chunk) {
    bool error = false;
    EACH (step, chunk->faulty) {
        Numbers *kinds = &space->causes[step->fault];
        int known = kinds->count;
        lurch_numbers_include(kinds, 2 * step->cause.ignore + step->cause.guessed);
        if (kinds->count == known)
            continue;
        PUSH(space->faulty, step->node);
        error |= step->cause.rule < LURCH_SINK && step->cause.ignore < 0;
    }
    return error;
}

/* The lowest of these is kept, and has the target in its low half. The choice among later nodes is
 * scrambled, as always taking the first move would often go round a short loop. */
static uint64_t onward_rank(int node, int target) {
    uint32_t later = -(uint32_t)(target > node), own = -(uint32_t)(target == node);
    uint32_t rank = own | (later & (1U << 31 | (uint32_t)target * 0x9e3779b9U >> 2));
    return (uint64_t)rank << 32 | (uint32_t)target;
}

const int *lurch_space_last_moves(Space *space) {
    ENSURE_ROOM(space->onward, space->store.states.capacity + 1);
    return space->onward.items;
}

static void newcomers_record(Space *space, const Chunk *chunk) {
    int node = space->parents.count;
    ENSURE_ROOM(space->parents, lurch_space_size(space));
    EACH (place, chunk->newcomers) {
        const Successor *successor = &chunk->successors.items[*place];
        space->parents.items[node] = successor->node;
        space->onward.items[node++] = successor->move;
    }
    space->parents.count = node;
}

/* One loop over all the successors has no branch that goes by how many a node has. */
static void expansions_record(Space *space, const Chunk *chunk, int count) {
    int *onward = space->onward.items, last = -1;
    ENSURE_ROOM(space->flags, chunk->first + count);
    uint8_t *flags = space->flags.items;
    for (int i = 0, node = chunk->first; i < count; i++, node++) {
        onward[node] = node;
        flags[node] = chunk->expansions.items[i].flags;
    }
    uint64_t best = 0;
    const Successor *successor = chunk->successors.items;
    for (int left = chunk->expansions.items[count - 1].end; left > 0; left--, successor++) {
        uint64_t rank = onward_rank(successor->node, successor->target);
        best |= -(uint64_t)(successor->node != last);
        best = MIN(best, rank);
        onward[last = successor->node] = (int)(uint32_t)best;
    }
}

bool lurch_space_record(Space *space, const Chunk *chunk) {
    int whole = chunk->expansions.count - !!(chunk->node_flags & NODE_PARTIAL);
    newcomers_record(space, chunk);
    if (chunk->first >= 0 && whole > 0)
        expansions_record(space, chunk, whole);
    space->expanded = chunk->first + whole;
    space->onward.count = space->flags.count = MAX(space->expanded, 0);
    space->edge_flags |= chunk->edge_flags;
    return faults_record(space, chunk);
}
