/* A pass goes through the chart in order. So where each variable is assigned from one that is
 * assigned later, a type moves just one link in a pass. Once the passes have gone on for long, each
 * of them therefore ends with a worklist: an assignment that reads a slot whose type grew is
 * lowered again, and if its own slot then grows, so are those that read that one.
 *
 * A link is an assignment of plain arithmetic to a variable, together with the guard and the `if`s
 * that it stands under, since those may narrow what it reads. All else is left to the passes, which
 * still decide when nothing is left to learn. */
#include "lower/semantics/chain.h"

#include "data/condition.h"
#include "data/evaluate.h"
#include "data/pass.h"
#include "lower/structure/instance.h"

/* A condition that is known to be true, or false, where a link runs. */
typedef struct Premise {
    Node *condition;
    bool truth;
    const struct Premise *outer;
} Premise;

typedef struct {
    Scope scope;
    Context context;
    const Premise *premise; /* the innermost, or NULL */
    Slot *slot;
    Node *location, *value;
    bool followed; /* once in a pass is enough, and so a cycle ends */
} Link;

typedef LIST(Link *) Links;

static Links *links_reading(const Slot *slot) {
    TABLE(Links, links, ONE_PASS);
    return RECORD(links, KEY(slot));
}

static bool is_arithmetic_call(const Node *node) {
    const char *method = node_method_name(node);
    return method && string_among(method, "min max abs floor ceil round trunc") &&
           node->a->a->kind == NODE_NAME && string_equal(node->a->a->name, "Math");
}

/* Gathers the slots that the node reads. False unless it is plain arithmetic. */
static bool reads_gather(const Scope *scope, const Node *node, Slots *reads) {
    if (!node || node->kind == NODE_CONSTANT ||
        (node->kind == NODE_IN_STATE && node_string(node->a)))
        return true;
    if (node->kind == NODE_NAME) {
        Slot *slot = scope_find(scope, node->name);
        PUSH(*reads, slot);
        return slot;
    }
    if (is_arithmetic_call(node)) {
        EACH (argument, node->items)
            if (!reads_gather(scope, argument, reads))
                return false;
        return true;
    }
    return (node->kind == NODE_UNARY || node->kind == NODE_BINARY || node->kind == NODE_CHOICE) &&
           reads_gather(scope, node->a, reads) && reads_gather(scope, node->b, reads) &&
           reads_gather(scope, node->c, reads);
}

static const Premise *premise_add(const Premise *outer, Node *condition, bool truth) {
    Premise *premise = arena_alloc(&code_arena, sizeof *premise);
    *premise = (Premise){condition, truth, outer};
    return premise;
}

/* Whether the value reads a variable that the guard mentions. */
static bool reads_tested(Node *value, Node *guard) {
    bool found = value->kind == NODE_NAME && node_contains_named(guard, NODE_NAME, value->name);
    Node *children[] = {value->a, value->b, value->c};
    for (int i = 0; i < COUNT_OF(children); i++)
        found |= children[i] && reads_tested(children[i], guard);
    EACH (item, value->items)
        found |= reads_tested(item, guard);
    return found;
}

/* The guard of the transition whose actions are being lowered, or NULL. */
static Node *guard_of(const Scope *scope) {
    return scope->context->transition ? scope->context->transition->condition : NULL;
}

/* A guard that is not plain is no premise. It may still narrow what it tests, by an unknown amount.
 */
static bool guard_is_plain(const Scope *scope) {
    return reads_gather(scope, guard_of(scope), &(Slots){0});
}

static void link_add(const Scope *scope, const Premise *premise, Node *location, Node *value) {
    Slots reads = {0};
    Slot *slot = location->kind == NODE_NAME ? scope_find(scope, location->name) : NULL;
    if (!slot || !value || !reads_gather(scope, value, &reads) ||
        (!guard_is_plain(scope) && reads_tested(value, guard_of(scope))))
        return;
    for (const Premise *each = premise; each; each = each->outer)
        if (!reads_gather(scope, each->condition, &reads))
            return;
    Link *link = arena_alloc(&code_arena, sizeof *link);
    *link = (Link){*scope, *scope->context, premise, slot, location, value, false};
    link->scope.context = &link->context;
    EACH (read, reads) {
        Links *links = links_reading(read);
        PUSH(*links, link);
    }
}

static void script_note(const Scope *scope, const Premise *premise, const Node *node) {
    if (node->kind == NODE_ASSIGN && node->op == OPERATOR_NONE)
        link_add(scope, premise, node->a, node->b);
    if (node->kind == NODE_BLOCK)
        EACH (item, node->items)
            script_note(scope, premise, item);
    if (node->kind == NODE_IF)
        script_note(scope, premise_add(premise, node->a, true), node->b);
    if (node->kind == NODE_IF && node->c)
        script_note(scope, premise_add(premise, node->a, false), node->c);
}

static void block_note(const Scope *scope, const Premise *premise, Block block) {
    EACH (action, block) {
        const Premise *passed = premise;
        if (action->kind == ACTION_ASSIGN)
            link_add(scope, premise, action->location, action->value);
        if (action->kind == ACTION_SCRIPT)
            script_note(scope, premise, action->value);
        EACH (branch, action->branches) {
            block_note(scope,
                       branch.condition ? premise_add(passed, branch.condition, true) : passed,
                       branch.body);
            passed = premise_add(passed, branch.condition, false);
        }
    }
}

void chains_note(const Scope *scope, Block block) {
    if (!pass.follows_chains)
        return;
    Node *guard = guard_of(scope);
    block_note(scope, guard && guard_is_plain(scope) ? premise_add(NULL, guard, true) : NULL,
               block);
}

/* False if they cannot all hold, for all that is known so far. */
static bool premises_assume(Scope *scope, const Premise *premise) {
    if (!premise)
        return true;
    if (!premises_assume(scope, premise->outer))
        return false;
    Expr *truth = condition_evaluate(scope, premise->condition);
    truth = premise->truth ? truth : expr_not(truth);
    *scope = scope_branch(scope, scope->code, truth);
    return !expr_always(truth, 0);
}

/* Returns whether its slot grew. */
static bool link_follow(Link *link) {
    Type before = link->slot->type;
    TryBlock try_block;
    Scope scope = scope_try(&link->scope, &try_block);
    link->followed = true;
    if (premises_assume(&scope, link->premise))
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
