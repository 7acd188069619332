#include "data/evaluate.h"

#include "data/call.h"
#include "data/escape.h"
#include "data/field.h"
#include "data/guess.h"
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

static Values evaluate_two(Scope *scope, Node *first, Node *second) {
    return evaluate_all(scope, (Nodes){(Node *[]){first, second}, 2, 2});
}

Value evaluate_shown(const Scope *scope, Node *node) {
    Scope shown = *scope;
    if (shown.use != USE_SETTING)
        shown.use = USE_SHOWN;
    return evaluate(&shown, node);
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

/* NULL where it is unknown. */
static Expr *truth_of(const Scope *scope, Value value, Location at) {
    if (value.type.unknown)
        return NULL;
    if (scope->use != USE_SHOWN)
        fields_note_truth(value, at);
    bool agrees = type_is_empty(value.type) || truth_agrees(scope_language(scope), value.type);
    return agrees ? value_truth(value) : NULL;
}

static Expr *logical_condition(Scope *scope, Node *node) {
    bool both = node->op == OPERATOR_AND;
    Expr *left = evaluate_condition(scope, node->a);
    Expr *goes_on = both ? left : expr_not(left);
    Code effects = {0};
    Scope rest = scope_branch(scope, &effects, goes_on);
    Expr *right = evaluate_condition(&rest, node->b);
    if (!effects.first || expr_always(goes_on, 0))
        return both ? expr_and(left, right) : expr_or(left, right);
    Variable *truth = pass_variable("truth", ROLE_SCRATCH, 0, 1);
    code_assign(scope->code, truth, left);
    code_assign(&effects, truth, right);
    code_when(scope->code, expr_is(expr_variable(truth), both), effects);
    return expr_variable(truth);
}

Expr *evaluate_condition(Scope *scope, Node *node) {
    if (node->kind == NODE_UNARY && node->op == OPERATOR_NOT)
        return expr_not(evaluate_condition(scope, node->a));
    if (node->kind == NODE_BINARY && (node->op == OPERATOR_AND || node->op == OPERATOR_OR))
        return logical_condition(scope, node);
    Expr *truth = truth_of(scope, evaluate(scope, node), node->at);
    return truth ? truth : guess_truth(scope, node);
}

/* One side of `?:`, `&&`, `||` or `??`: an expression, or else a value that is at hand. */
typedef struct {
    Node *node;
    Value value;
    Code code;
} Side;

static void side_evaluate(const Scope *scope, Side *side, Expr *taken) {
    Scope branch = scope_branch(scope, &side->code, taken ? taken : expr_integer(1));
    if (side->node)
        side->value = evaluate(&branch, side->node);
}

/* A condition that is only shown still counts where it decides an error or a side effect. */
static bool *decides_effects(const Scope *scope, const Node *choice) {
    return KEPT(bool, choice, scope->heap, "decides");
}

static Scope *deciding_scope(Scope *scope, const Node *choice) {
    bool counts = scope->use == USE_SHOWN && *decides_effects(scope, choice);
    return counts ? scope_in_earnest(scope) : scope;
}

/* The condition on which the choice takes its first side. */
static Node *choice_condition(Node *choice) {
    if (choice->op != OPERATOR_COALESCE)
        return choice->a;
    Node *test = NEW(Node);
    *test = (Node){.kind = NODE_BINARY, .op = OPERATOR_EQUAL, .at = choice->at, .a = choice->a};
    test->b = node_constant((Constant){.kind = CONSTANT_NULL}, choice->at);
    test->text = string_format("%s == null", choice->a->text);
    return test;
}

/* `test` is NULL where it is unknown. */
static Value sides_merge(Scope *scope, Node *choice, Expr *test, Side yes, Side no) {
    side_evaluate(scope, &yes, test);
    side_evaluate(scope, &no, test ? expr_not(test) : NULL);
    bool effects = yes.code.first || no.code.first;
    if (effects && scope->use == USE_SHOWN)
        pass_learn(decides_effects(scope, choice));
    if (!test) {
        if (effects)
            code_if(scope->code, guess_truth(scope, choice_condition(choice)), yes.code, no.code);
        Type type = type_join(yes.value.type, no.value.type);
        type.unknown = true;
        return value_make(NULL, NULL, type);
    }
    if (effects && !expr_is_constant(test))
        test = value_pin(scope->code, value_boolean(test)).number;
    code_if(scope->code, test, yes.code, no.code);
    return value_select(test, yes.value, no.value);
}

/* NULL where it is unknown. */
static Expr *absence_of(const Scope *scope, Value value, Location at) {
    if (value.type.unknown)
        return NULL;
    if (scope->use != USE_SHOWN)
        fields_note_comparison(value, value_undefined(), false, at);
    return value_is_kind(value, ATOM_NULLISH);
}

static Value evaluate_logical(Scope *scope, Node *node) {
    Scope *deciding = deciding_scope(scope, node);
    Value left = evaluate(deciding, node->a);
    Side kept = {.value = left}, other = {.node = node->b};
    Expr *test = node->op == OPERATOR_COALESCE ? absence_of(deciding, left, node->at)
                                               : truth_of(deciding, left, node->at);
    Value result = node->op == OPERATOR_OR ? sides_merge(scope, node, test, kept, other)
                                           : sides_merge(scope, node, test, other, kept);
    bool agrees = scope_language(scope) == LANGUAGE_ECMASCRIPT || type_is_empty(result.type) ||
                  type_only(result.type, ATOM_BOOLEAN);
    return agrees ? result : value_unknown();
}

static Value evaluate_choice(Scope *scope, Node *node) {
    Scope *deciding = deciding_scope(scope, node);
    Expr *test = truth_of(deciding, evaluate(deciding, node->a), node->at);
    return sides_merge(scope, node, test, (Side){.node = node->b}, (Side){.node = node->c});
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
        return evaluate_logical(scope, node);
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
    Node **parsed = KEPT(Node *, node, NULL, "as data");
    if (!*parsed)
        *parsed = script_parse_expression(text, node->a->at, LANGUAGE_ECMASCRIPT, &notes);
    const char *root = location_root(*parsed);
    return root && (scope_find(scope, root) || string_equal(root, "_event")) ? *parsed : node->a;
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
        escape_type(value.type);
        name_escape_mentions(scope, node, true);
        pass_skipped(node->at, string_format("assignment to %s", node->text));
        scope_act_on_host(scope);
    } else {
        scope_throw(scope, node->at, string_format("'%s' is not a location", node->text));
    }
}

void evaluate_store(Scope *scope, Node *location, Value value) {
    int ready = pass.clock;
    if (node_may_act(location))
        value = value_pin(scope->code, value);
    Reference reference = reference_find(scope, location);
    objects_review_operand(value.type, 0, ready, false);
    if (scope->attempt->thrown_at > ready)
        objects_review_lost(value.type, location);
    reference_store(scope, &reference, value);
}

static Value evaluate_assignment(Scope *scope, Node *node) {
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
    case NODE_CHOICE: return evaluate_choice(scope, node);
    case NODE_ASSIGN:
    case NODE_UPDATE: return evaluate_assignment(scope_in_earnest(scope), node);
    case NODE_INVALID: return evaluate_invalid(scope, node);
    default: REQUIRE(node->kind == NODE_OPAQUE); return evaluate_opaque(scope, node);
    }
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
