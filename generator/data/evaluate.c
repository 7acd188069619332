#include "data/evaluate.h"

#include "data/assignment.h"
#include "data/call.h"
#include "data/condition.h"
#include "data/escape.h"
#include "data/field.h"
#include "data/literal.h"
#include "data/member.h"
#include "data/name.h"
#include "data/operation.h"
#include "data/pass.h"

#include <string.h>

/* A tagged value uses its operands several times, so large ones are computed once and held. */
enum { LARGEST_INLINE = 120 };

Values evaluate_all(Scope *scope, Nodes nodes) {
    Values values = {0};
    Code *outer = scope->code;
    int held = 0, begun = pass.clock;
    LIST(int) ready = {0};
    EACH (node, nodes) {
        Code effects = {0};
        scope->code = &effects;
        Value value = evaluate(scope, node);
        scope->code = outer;
        for (; effects.first && held < values.count; held++)
            values.items[held] = value_pin(outer, values.items[held]);
        code_append(outer, effects);
        PUSH(values, value);
        PUSH(ready, pass.clock);
    }
    EACH (time, ready)
        objects_review_operand(values.items[time_at].type, begun, time,
                               scope->attempt->thrown_at > time);
    return values;
}

Values evaluate_two(Scope *scope, Node *first, Node *second) {
    return evaluate_all(scope, (Nodes){(Node *[]){first, second}, 2, 2});
}

Values evaluate_all_shown(const Scope *scope, Nodes nodes) {
    Scope shown = *scope;
    if (shown.use != USE_SETTING)
        shown.use = USE_SHOWN;
    return evaluate_all(&shown, nodes);
}

static Value evaluate_shown(const Scope *scope, Node *node) {
    return evaluate_all_shown(scope, (Nodes){&node, 1, 1}).items[0];
}

void evaluate_logged(const Scope *scope, Node *node) {
    bool is_field = node->kind == NODE_MEMBER && node->b->kind == NODE_CONSTANT &&
                    !name_slot(scope, node) && !name_of_global(scope, node);
    if (node->kind == NODE_BINARY && node->op == OPERATOR_ADD) {
        evaluate_logged(scope, node->a);
        evaluate_logged(scope, node->b);
    } else if (is_field) {
        Value base = evaluate_shown(scope, node->a);
        member_check_base(scope, base, node);
        fields_note_member(base, constant_to_string(node->b->constant));
    } else {
        evaluate_shown(scope, node);
    }
}

Value evaluate_operator(const Scope *scope, Operator op, Value a, Value b, Location at) {
    Value result = identity_is_unsure(a.type, b.type)
                       ? value_unknown()
                       : operation_binary(scope_language(scope), op, a, b);
    if (scope->use == USE_SHOWN)
        return result;
    if (operator_compares(op)) {
        fields_note_comparison(a, b, op < OPERATOR_EQUAL, at);
        fields_note_comparison(b, a, op < OPERATOR_EQUAL, at);
    } else if (!result.type.unknown) {
        fields_note_other_use(a, at);
        fields_note_other_use(b, at);
        if (!(type_kinds(result.type) & ATOM_STRING))
            result.type.origins = ids_join(a.type.origins, b.type.origins);
    }
    return result;
}

static Value evaluate_binary(Scope *scope, Node *node) {
    if (node->op == OPERATOR_COMMA)
        return evaluate_two(scope, node->a, node->b).items[1];
    if (node->op >= OPERATOR_AND)
        return condition_combine(scope, node);
    const Value *operands = evaluate_two(scope, node->a, node->b).items;
    if (node->op == OPERATOR_IN)
        return member_exists(scope, operands[1], operands[0], node);
    return evaluate_operator(scope, node->op, operands[0], operands[1], node->at);
}

static Value evaluate_unary(Scope *scope, Node *node) {
    bool probes =
        node->op == OPERATOR_TYPEOF && node->a->kind == NODE_NAME && !name_slot(scope, node->a);
    Value operand = probes ? name_load_undeclared(scope, node->a, true) : evaluate(scope, node->a);
    if (node->op == OPERATOR_TYPEOF && value_from_payload(operand))
        return value_unknown();
    Value result = operation_unary(scope_language(scope), node->op, operand);
    if (scope->use != USE_SHOWN && node->op == OPERATOR_NOT)
        fields_note_truth(operand, node->at);
    else if (scope->use != USE_SHOWN)
        fields_note_other_use(operand, node->at);
    return result;
}

static Value evaluate_name(Scope *scope, Node *node) {
    Slot *slot = name_slot(scope, node);
    return slot ? scope_load(scope, slot) : name_load_undeclared(scope, node, false);
}

static Value evaluate_member(Scope *scope, Node *node) {
    Constant constant;
    const char *global = name_of_global(scope, node);
    if (name_slot(scope, node))
        return evaluate_name(scope, node);
    if (global && constant_named(global, &constant))
        return value_constant(constant);
    const Value *parts = evaluate_two(scope, node->a, node->b).items;
    return member_load(scope, parts[0], parts[1], node);
}

/* An unquoted In(x) names a state, unless there is none of that name and x is data. */
static Node *state_argument(const Scope *scope, Node *node) {
    const char *text = node->a->constant.string;
    if (!(node->unquoted || node->a->unquoted) || map_get(&scope->heap->chart->state_by_id, text))
        return node->a;
    Remarks notes = {0};
    TABLE(Node *, expressions, UNTIL_RESTART);
    Node *parsed =
        MEMOIZED(expressions, KEY(node),
                 script_parse_expression(text, node->a->at, LANGUAGE_ECMASCRIPT, &notes));
    const char *root = location_root(parsed);
    return root && (scope_find(scope, root) || string_equal(root, "_event")) ? parsed : node->a;
}

static Value evaluate_in_state(Scope *scope, Node *node) {
    Value id = evaluate(scope, state_argument(scope, node));
    Constants ids;
    Expr *which;
    if (!value_enumerate(id, &ids, &which))
        return value_unknown();
    fields_note_other_use(id, node->at);
    Values answers = {0};
    EACH (each, ids) {
        Expr *active = scope->surroundings->in_state(scope, constant_to_string(each), node->at);
        PUSH(answers, active ? value_boolean(active) : value_unknown());
    }
    return value_by_key(which, NULL, answers);
}

static Value evaluate_opaque(const Scope *scope, Node *node) {
    bool assigns = opaque_may_assign(node);
    name_escape_mentions(scope, node, assigns);
    if (scope->use == USE_ACTION && (assigns || strchr(node->text, '('))) {
        pass_skipped(node->at, node->text);
        scope_act_on_host(scope);
    }
    return value_unknown();
}

static Value evaluate_invalid(const Scope *scope, const Node *node) {
    scope_throw(scope, node->at, string_format("syntax error in '%s': %s", node->text, node->name));
    return value_nothing();
}

static Value evaluate_node(Scope *scope, Node *node) {
    switch (node->kind) {
    case NODE_CONSTANT: return value_constant(node->constant);
    case NODE_NAME: return evaluate_name(scope, node);
    case NODE_IN_STATE: return evaluate_in_state(scope, node);
    case NODE_ARRAY:
    case NODE_OBJECT:
    case NODE_FUNCTION:
    case NODE_DOCUMENT: return literal_evaluate(scope, node);
    case NODE_MEMBER: return evaluate_member(scope, node);
    case NODE_CALL: return call_evaluate(scope, node);
    case NODE_UNARY: return evaluate_unary(scope, node);
    case NODE_BINARY: return evaluate_binary(scope, node);
    case NODE_CHOICE: return condition_choose(scope, node);
    case NODE_ASSIGN:
    case NODE_UPDATE: return assignment_evaluate(scope_in_earnest(scope), node);
    case NODE_INVALID: return evaluate_invalid(scope, node);
    case NODE_OPAQUE: return evaluate_opaque(scope, node);
    case NODE_BLOCK:
    case NODE_DECLARE:
    case NODE_IF:
    case NODE_LOOP:
    case NODE_SWITCH:
    case NODE_CASE:
    case NODE_BREAK:
    case NODE_CONTINUE:
    case NODE_RETURN:
    case NODE_THROW: break;
    }
    fail_internal(__FILE__, __LINE__, "a statement stands for a value");
}

Value evaluate(Scope *scope, Node *node) {
    Value value = evaluate_node(scope, node);
    objects_note_seen(value.type);
    bool large = value.tag->size + value.number->size > LARGEST_INLINE;
    bool tagged = !expr_is_constant(value.tag) || value.number->real;
    bool explosive = value.number->size > LARGEST_INLINE * LARGEST_INLINE;
    return ((large && tagged) || explosive) && scope->use != USE_SETTING
               ? value_pin(scope->code, value)
               : value;
}
