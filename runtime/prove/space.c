#include "prove/space.h"

void lurch_space_init(Space *space, const LurchModel *model, const LurchState *base) {
    *space = (Space){.expanded = -1,
                     .causes = NEW(Numbers, model->faults.count + 1 + model->transitions.count)};
    lurch_store_init(&space->store, model, base);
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

/* New states come in the order of their numbers. So a parent is written for every successor, with
 * no branch, and is kept if that one is the next. */
bool lurch_space_record(Space *space, const Chunk *chunk) {
    ENSURE_ROOM(space->parents, lurch_space_size(space) + 1);
    ENSURE_ROOM(space->flags, chunk->first + chunk->expansions.count);
    const Successor *successors = chunk->successors.items;
    int *parents = space->parents.items, known = space->parents.count, node = chunk->first, at = 0;
    unsigned edge_flags = 0;
    EACH (expansion, chunk->expansions) {
        uint64_t best = (uint64_t)UINT32_MAX << 32 | (uint32_t)node;
        for (int end = expansion->end; at < end; at++) {
            int target = successors[at].target;
            parents[known] = node;
            space->onward.items[known] = successors[at].move;
            known += target == known;
            best = MIN(best, onward_rank(node, target));
            edge_flags |= successors[at].flags;
        }
        if (expansion->flags & NODE_PARTIAL)
            break;
        if (node >= 0) {
            space->onward.items[node] = (int)(uint32_t)best;
            space->flags.items[node] = expansion->flags;
        }
        node++;
    }
    space->parents.count = known;
    space->expanded = node;
    space->onward.count = space->flags.count = MAX(node, 0);
    space->edge_flags |= edge_flags;
    return faults_record(space, chunk);
}
