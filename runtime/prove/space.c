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

/* New states come in the order of their numbers. So a parent is written for every successor, with
 * no branch, and is kept if that one is the next. */
bool lurch_space_record(Space *space, const Chunk *chunk) {
    RESERVE(space->parents, lurch_space_size(space) + 1);
    RESERVE(space->onward, chunk->first + chunk->expansions.count);
    RESERVE(space->flags, chunk->first + chunk->expansions.count);
    const Successor *successors = chunk->successors.items;
    int *parents = space->parents.items, known = space->parents.count, node = chunk->first, at = 0;
    unsigned edge_flags = 0;
    EACH (expansion, chunk->expansions) {
        int lowest = INT32_MAX;
        for (int end = expansion->end; at < end; at++) {
            int target = successors[at].target;
            parents[known] = node;
            known += target == known;
            lowest = MIN(lowest, target == node ? INT32_MAX : target);
            edge_flags |= successors[at].flags;
        }
        if (expansion->flags & NODE_PARTIAL)
            break;
        if (node >= 0) {
            space->onward.items[node] = lowest == INT32_MAX ? node : lowest;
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
