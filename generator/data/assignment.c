#include "data/assignment.h"

#include "data/escape.h"
#include "data/evaluate.h"
#include "data/member.h"
#include "data/name.h"
#include "data/object.h"
#include "data/operation.h"
#include "data/pass.h"

/* Where an assignment goes: a variable, a member, or a name that the chart does not declare. */
typedef struct {
    Node *node;
    Slot *slot;
    Value base, key;
} Reference;

static Reference reference_find(Scope *scope, Node *node) {
    Reference reference = {.node = node, .slot = name_slot(scope, node)};
    if (!reference.slot && node->kind == NODE_MEMBER) {
        const Value *parts = evaluate_two(scope, node->a, node->b).items;
        reference.base = parts[0];
        reference.key = parts[1];
    }
    return reference;
}

static Value reference_load(Scope *scope, const Reference *reference) {
    if (!reference->slot && reference->node->kind == NODE_MEMBER)
        return member_load(scope, reference->base, reference->key, reference->node);
    return evaluate(scope, reference->node);
}

static void reference_store(Scope *scope, const Reference *reference, Value value) {
    Node *node = reference->node;
    if (scope->use == USE_SETTING)
        fail_at(node->at, "a setting cannot assign; for a comparison, write ==");
    if (reference->slot) {
        scope_store(scope, reference->slot, NULL, value, node->at);
    } else if (node->kind == NODE_MEMBER) {
        member_store(scope, reference->base, reference->key, value, node);
    } else if (node->kind == NODE_NAME) {
        escape_type(value.type);
        name_store_undeclared(scope, node);
    } else if (node->kind == NODE_OPAQUE) {
        name_escape_mentions(scope, node, true);
        member_store_unknown(scope, value, node);
    } else {
        scope_throw(scope, node->at, string_format("'%s' is not a location", node->text));
    }
}

void assignment_store(Scope *scope, Node *location, Value value) {
    int ready = pass.clock;
    if (node_may_act(location))
        value = value_pin(scope->code, value);
    Reference reference = reference_find(scope, location);
    objects_review_operand(value.type, 0, ready, false);
    if (scope->attempt->thrown_at > ready)
        objects_review_lost(value.type, location);
    reference_store(scope, &reference, value);
}

Value assignment_evaluate(Scope *scope, Node *node) {
    Reference reference = reference_find(scope, node->a);
    if (!reference.slot && node->a->kind == NODE_MEMBER) {
        reference.base = value_pin(scope->code, reference.base);
        reference.key = value_pin(scope->code, reference.key);
    }
    int ready = pass.clock;
    Value old = value_nothing(), value = value_constant(constant_number(1));
    if (node->op != OPERATOR_NONE)
        old = value_pin(scope->code, reference_load(scope, &reference));
    if (node->kind == NODE_UPDATE && !type_only(old.type, ATOM_NUMBER))
        old = operation_unary(scope_language(scope), OPERATOR_PLUS, old);
    if (node->kind == NODE_ASSIGN)
        value = evaluate(scope, node->b);
    objects_review_operand(reference.base.type, ready, ready, false);
    if (node->op != OPERATOR_NONE)
        value = evaluate_operator(scope, node->op, old, value, node->at);
    value = value_pin(scope->code, value);
    reference_store(scope, &reference, value);
    return node->postfix ? old : value;
}
