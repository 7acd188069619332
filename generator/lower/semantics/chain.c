/* A pass goes through the chart in order. So where each variable is assigned from one that is
 * assigned later, a type moves just one link in a pass. Once the passes have gone on for long, each
 * of them therefore ends with a worklist: an assignment that reads a slot whose type grew is
 * lowered again, and if its own slot then grows, so are those that read that one.
 *
 * A link is an assignment of plain arithmetic to a variable, at the top level of a block or script.
 * All else is left to the passes, which still decide when nothing is left to learn. */
#include "lower/semantics/chain.h"

#include "data/evaluate.h"
#include "data/pass.h"
#include "lower/structure/instance.h"

typedef struct {
    Scope scope;
    Context context;
    Slot *slot;
    Node *location, *value;
    bool followed; /* once in a pass is enough, and so a cycle ends */
} Link;

typedef LIST(Link *) Links;

static Links *links_reading(const Slot *slot) {
    TABLE(Links, links, ONE_PASS);
    return RECORD(links, KEY(slot));
}

/* Gathers the slots that the node reads. False unless it is plain arithmetic. A guard may narrow
 * what it tests, and a link does not know by how much, so a tested variable does not count. */
static bool reads_gather(const Scope *scope, const Node *node, Slots *reads) {
    if (node->kind == NODE_UNARY || node->kind == NODE_BINARY)
        return reads_gather(scope, node->a, reads) &&
               (!node->b || reads_gather(scope, node->b, reads));
    if (node->kind != NODE_NAME)
        return node->kind == NODE_CONSTANT;
    const Transition *transition = scope->context->transition;
    Slot *slot = scope_find(scope, node->name);
    PUSH(*reads, slot);
    return slot && !(transition && transition->condition &&
                     node_contains_named(transition->condition, NODE_NAME, node->name));
}

static void link_add(const Scope *scope, Node *location, Node *value) {
    Slots reads = {0};
    Slot *slot = location->kind == NODE_NAME ? scope_find(scope, location->name) : NULL;
    if (!slot || !value || node_has_side_effects(value) || !reads_gather(scope, value, &reads))
        return;
    Link *link = arena_alloc(&code_arena, sizeof *link);
    *link = (Link){*scope, *scope->context, slot, location, value, false};
    link->scope.context = &link->context;
    EACH (read, reads) {
        Links *links = links_reading(read);
        PUSH(*links, link);
    }
}

static void script_note(const Scope *scope, const Node *node) {
    if (node->kind == NODE_ASSIGN && node->op == OPERATOR_NONE)
        link_add(scope, node->a, node->b);
    if (node->kind == NODE_BLOCK)
        EACH (item, node->items)
            script_note(scope, item);
}

void chains_note(const Scope *scope, Block block) {
    if (!pass.follows_chains)
        return;
    EACH (action, block)
        if (action->kind == ACTION_ASSIGN)
            link_add(scope, action->location, action->value);
        else if (action->kind == ACTION_SCRIPT)
            script_note(scope, action->value);
}

/* Returns whether its slot grew. */
static bool link_follow(Link *link) {
    Type before = link->slot->type;
    TryBlock try_block;
    Scope scope = scope_try(&link->scope, &try_block);
    link->followed = true;
    assignment_store(&scope, link->location, evaluate(&scope, link->value));
    return !type_same(before, link->slot->type);
}

void chains_follow(void) {
    Slots all = slots_all(), grown = {0};
    EACH (slot, all)
        if (slot->grew_in_pass == pass.number)
            PUSH(grown, slot);
    EACH (slot, grown)
        EACH (link, *links_reading(slot))
            if (!link->followed && link_follow(link))
                PUSH(grown, link->slot);
}
