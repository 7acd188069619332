/* Each chart's states are kept once, and a node of the product is two of their numbers. */
#include "diff/product.h"

#include "support/clock.h"

static const LurchModel NODE_LAYOUT = {.layout = {.hidden = offsetof(PairNode, states),
                                                  .unobserved = offsetof(PairNode, parent),
                                                  .step = sizeof(PairNode)}};

bool lurch_budget_is_spent(const Lockstep *lockstep, Budget budget) {
    enum { STEPS_A_CLOCK_READING = 64 };
    return lurch_lockstep_effort(lockstep) > budget.effort ||
           lurch_must_stop(lockstep->steps % STEPS_A_CLOCK_READING ? 0 : budget.deadline);
}

static PairNode node_at(const Product *product, int node) {
    return *(const PairNode *)SET_MEMBER(&product->nodes, node);
}

void lurch_product_load(const Product *product, int node) {
    EACH_SIDE (number) {
        const StateSet *set = &product->states[number];
        LurchState *from = product->lockstep->sides[number].from;
        memcpy(from, SET_MEMBER(set, node_at(product, node).states[number]),
               set->model->layout.step);
        set->model->restore(from, true);
    }
}

/* With one more member. A set that is full then doubles. */
static uint64_t set_bytes(const StateSet *set) {
    return (uint64_t)set->capacity * (set->count == set->capacity ? 2 : 1) *
           (LURCH_STABLE_SIZE(set->model) + 2 * sizeof *set->slots);
}

static void node_add(Product *product, PairNode node) {
    EACH_SIDE (number)
        node.states[number] =
            lurch_set_add(&product->states[number], product->lockstep->sides[number].runner.state);
    node.head.hash = (uint64_t)node.states[0] << 32 | (uint64_t)node.states[1];
    lurch_set_add(&product->nodes, &node.head);
}

/* Takes the steps to the node again, and then its own, to record their answers. */
static JointPath path_to(const Product *product, PairNode last) {
    Lockstep *lockstep = product->lockstep;
    LIST(PairNode) backwards = {0};
    JointPath path = {0};
    for (PUSH(backwards, last); last.parent >= 0; PUSH(backwards, last))
        last = node_at(product, last.parent);
    while (backwards.count) {
        PairNode node = backwards.items[--backwards.count];
        lockstep->answers.count = 0;
        lurch_lockstep_take(lockstep, node.move);
        for (; node.answers > 0 && lurch_lockstep_next_answers(lockstep); node.answers--)
            lurch_lockstep_take(lockstep, node.move);
        PUSH(path, lurch_lockstep_record(lockstep));
        lurch_lockstep_advance(lockstep);
    }
    return path;
}

/* Tries the move with all its answers. False if the search must end. */
static bool move_expand(Product *product, PairNode node, Budget budget, uint64_t bytes) {
    Lockstep *lockstep = product->lockstep;
    lockstep->answers.count = 0;
    do {
        product->full = set_bytes(&product->states[0]) + set_bytes(&product->states[1]) +
                            set_bytes(&product->nodes) >
                        bytes;
        if (product->full || lurch_budget_is_spent(lockstep, budget))
            return false;
        Outcome outcome = lurch_lockstep_take(lockstep, node.move);
        if (lurch_differs(outcome)) {
            product->difference = path_to(product, node);
            return false;
        }
        if (outcome == STEP_ALIKE)
            node_add(product, node);
        node.answers++;
    } while (lurch_lockstep_next_answers(lockstep));
    return true;
}

Product lurch_product_search(Lockstep *lockstep, Budget budget, uint64_t bytes) {
    enum { NODES_A_REPORT = 1 << 14 };
    Product product = {
        lockstep,
        {{.model = lockstep->sides[0].runner.model}, {.model = lockstep->sides[1].runner.model}},
        {.model = &NODE_LAYOUT},
        .depth = -1};
    JointMoves moves = {0};
    bool goes_on =
        move_expand(&product, (PairNode){.parent = -1, .move.input = START}, budget, bytes);
    for (int node = 0, level_end = 0; goes_on && node < product.nodes.count; node++) {
        if (node == level_end) {
            product.depth++;
            level_end = product.nodes.count;
        }
        if (node % NODES_A_REPORT == NODES_A_REPORT - 1)
            lurch_progress("%d pairs of states, %d steps deep", product.nodes.count, product.depth);
        lurch_product_load(&product, node);
        /* After a short wait, another leads only where a longer one did. */
        lurch_lockstep_moves(lockstep, !node_at(&product, node).fell_short, &moves);
        int64_t deadline = lurch_lockstep_deadline(lockstep);
        EACH (move, moves) {
            PairNode next = {.parent = node,
                             .move = *move,
                             .fell_short = move->wait > 0 && move->wait < deadline};
            goes_on = goes_on && move_expand(&product, next, budget, bytes);
        }
    }
    lurch_progress("%s", "");
    product.complete = goes_on;
    return product;
}
