#include "data/evaluate.h"

#include "data/approximation.h"
#include "data/call.h"
#include "data/condition.h"
#include "data/conversion.h"
#include "data/declaration.h"
#include "data/escape.h"
#include "data/field.h"
#include "data/guess.h"
#include "data/host.h"
#include "data/host_output.h"
#include "data/host_rank.h"
#include "data/literal.h"
#include "data/member.h"
#include "data/name.h"
#include "data/object.h"
#include "data/operation.h"
#include "data/pass.h"
#include "data/random.h"
#include "data/temporary.h"
#include "data/throwing.h"

#include <string.h>

/* An operation on a tagged value mentions its operands several times. So an expression larger than
 * this goes into a temporary, or else nested operations would grow exponentially. */
enum { LARGEST_INLINE = 120 };

Values evaluate_all(Scope *scope, Nodes nodes) {
    Values values = {0};
    Code *outer = scope->code;
    int held = 0, begun = pass.clock;
    LIST(int) ready = {0};
    RESERVE(values, nodes.count, &code_arena);
    RESERVE(ready, nodes.count, &code_arena);
    EACH (node, nodes) {
        Code effects = {0};
        scope->code = &effects;
        Value value = evaluate(scope, node);
        scope->code = outer;
        for (; effects.first && held < values.count; held++)
            values.items[held] = value_snapshot(outer, values.items[held]);
        code_append(outer, effects);
        PUSH(values, value);
        PUSH(ready, pass.clock);
    }
    EACH (time, ready)
        objects_check_operand(values.items[time_at].type, begun, time,
                              scope->try_block->thrown_at > time);
    return values;
}

Values evaluate_two(Scope *scope, Node *first, Node *second) {
    return evaluate_all(scope, (Nodes){(Node *[]){first, second}, 2, 2});
}

Values evaluate_all_as_output(const Scope *scope, Nodes nodes) {
    Scope output = *scope;
    if (output.use != USE_SETTING)
        output.use = USE_OUTPUT;
    return evaluate_all(&output, nodes);
}

bool node_selects(const Node *node) {
    if (node->kind == NODE_MEMBER)
        return node->b->kind != NODE_CONSTANT || node->a->kind == NODE_CALL ||
               node_selects(node->a);
    return node->kind == NODE_CHOICE || node->kind == NODE_BIND ||
           (node->kind == NODE_BINARY && node->op >= OPERATOR_AND && node->op <= OPERATOR_COALESCE);
}

Scope *scope_for_selection(Scope *scope, const Node *node) {
    return node_selects(node) ? scope_for_effects(scope) : scope;
}

static Value evaluate_as_output(const Scope *scope, Node *node) {
    return evaluate_all_as_output(scope, (Nodes){&node, 1, 1}).items[0];
}

void evaluate_logged(const Scope *scope, Node *node) {
    bool is_field = node->kind == NODE_MEMBER && node->b->kind == NODE_CONSTANT &&
                    !node_selects(node->a) && !name_slot(scope, node) &&
                    !name_of_global(scope, node);
    if (node->kind == NODE_BINARY && node->op == OPERATOR_ADD) {
        evaluate_logged(scope, node->a);
        evaluate_logged(scope, node->b);
    } else if (is_field) {
        Value base = evaluate_as_output(scope, node->a);
        member_check_base(scope, base, node);
        fields_note_member(base, constant_to_string(node->b->constant), scope->state, node->at);
    } else {
        evaluate_as_output(scope, node);
    }
}

Value evaluate_operator(const Scope *scope, Operator op, Value a, Value b, Location at) {
    Value result = identity_is_unsure(a.type, b.type)
                       ? value_unknown()
                       : operation_binary(scope_language(scope), op, operand_convert(op, a, b),
                                          operand_convert(op, b, a));
    if (scope->use == USE_OUTPUT)
        return result;
    if (op >= OPERATOR_EQUAL && identity_is_blurred(a.type, b.type))
        pass_guessed(at, "whether an object that an event carries is the same as another");
    result = approximation_track(
        scope,
        (Operation){.at = at,
                    .operands = {(Value[]){a, b}, 2, 2},
                    .compute = operation_compute,
                    .context = &op,
                    .approximates = op == OPERATOR_POWER && b.type.numbers.real,
                    .continuous = op <= OPERATOR_POWER && op != OPERATOR_REMAINDER},
        result);
    if (operator_compares(op)) {
        fields_note_comparison(op, a, b, at);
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
    Scope *inner = node->op == OPERATOR_IN ? scope_for_selection(scope, node->b) : scope;
    const Value *operands = evaluate_two(inner, node->a, node->b).items;
    if (node->op == OPERATOR_IN)
        return member_exists(scope, operands[1], operands[0], node);
    Rank rank = host_common_rank(scope, node->a, node->b);
    Value result = evaluate_operator(scope, node->op, host_convert(operands[0], rank),
                                     host_convert(operands[1], rank), node->at);
    return host_result(result, rank);
}

/* `typeof` may ask about a variable that does not exist, unless `let` or `const` will make it. */
static Value typeof_operand(Scope *scope, Node *node) {
    if (node->kind != NODE_NAME || host_symbol(scope, node))
        return evaluate(scope, node);
    Slot *slot = name_slot(scope, node);
    if (!slot)
        return name_load_undeclared(scope, node, true);
    return declaration_is_lexical(slot) ? name_load(scope, slot, node) : scope_load(scope, slot);
}

static bool compute_unary(const Constant *operands, int count, const void *op, Constant *result) {
    REQUIRE(count == 1);
    *result = constant_unary(*(const Operator *)op, operands[0]);
    return true;
}

static Value evaluate_unary(Scope *scope, Node *node) {
    Value operand =
        node->op == OPERATOR_TYPEOF ? typeof_operand(scope, node->a) : evaluate(scope, node->a);
    if (node->op == OPERATOR_TYPEOF && value_from_payload(operand))
        return value_unknown();
    Value result = host_convert(operation_unary(scope_language(scope), node->op, operand),
                                host_rank(scope, node));
    if (scope->use != USE_OUTPUT && node->op == OPERATOR_NOT)
        fields_note_truth(operand, node->at);
    else if (scope->use != USE_OUTPUT)
        fields_note_other_use(operand, node->at);
    return approximation_track(
        scope,
        (Operation){.at = node->at,
                    .operands = {&operand, 1, 1},
                    .compute = compute_unary,
                    .context = &node->op,
                    .continuous = node->op == OPERATOR_NEGATE || node->op == OPERATOR_PLUS},
        result);
}

static Value evaluate_name(Scope *scope, Node *node) {
    Slot *slot = name_slot(scope, node);
    const HostSymbol *symbol = host_symbol(scope, node);
    if (symbol)
        return host_load(scope, node, symbol);
    if (!slot)
        return name_load_undeclared(scope, node, false);
    random_note_read(scope, slot);
    return name_load(scope, slot, node);
}

static Value evaluate_member(Scope *scope, Node *node) {
    Constant constant;
    const char *global = name_of_global(scope, node);
    if (name_slot(scope, node) || host_symbol(scope, node))
        return evaluate_name(scope, node);
    if (global && constant_named(global, &constant))
        return value_constant(constant);
    const Value *parts = evaluate_two(scope_for_selection(scope, node->a), node->a, node->b).items;
    return member_load(scope, parts[0], parts[1], node);
}

/* An unquoted In(x) names a state, unless there is none of that name and x is data. */
static Node *state_argument(const Scope *scope, Node *node) {
    const char *text = node->a->constant.string;
    if (!(node->unquoted || node->a->unquoted) ||
        map_get(&scope->datamodel->chart->state_by_id, text))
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
        Expr *active = scope->callbacks->in_state(scope, constant_to_string(each), node->at);
        PUSH(answers, active ? value_boolean(active) : value_unknown());
    }
    return value_by_key(which, NULL, answers);
}

static Value evaluate_opaque(const Scope *scope, Node *node) {
    bool assigns = opaque_may_assign(node);
    name_escape_mentions(scope, node, assigns);
    throwing_note_opaque(scope, node);
    if (scope->use == USE_ACTION && (assigns || strchr(node->text, '('))) {
        pass_skipped(node->at, node->text);
        host_output_skipped(scope, node);
        scope_act_on_host(scope);
    }
    return value_unknown();
}

static Value evaluate_invalid(const Scope *scope, const Node *node) {
    scope_throw(scope, node->at, string_format("syntax error in '%s': %s", node->text, node->name));
    return value_nothing();
}

/* Where an assignment goes: a variable, a member, or a name that the chart does not declare. */
typedef struct {
    Node *node;
    Slot *slot;
    const HostSymbol *symbol;
    Value base, key;
} Reference;

static bool reference_is_member(const Reference *reference) {
    return !reference->slot && !reference->symbol && reference->node->kind == NODE_MEMBER;
}

static Reference reference_find(Scope *scope, Node *node) {
    Reference reference = {node, name_slot(scope, node), .symbol = host_symbol(scope, node)};
    if (reference_is_member(&reference)) {
        const Value *parts = evaluate_two(scope, node->a, node->b).items;
        reference.base = parts[0];
        reference.key = parts[1];
    }
    return reference;
}

static Value reference_load(Scope *scope, const Reference *reference) {
    if (reference_is_member(reference))
        return member_load(scope, reference->base, reference->key, reference->node);
    return evaluate(scope, reference->node);
}

static void reference_store(Scope *scope, const Reference *reference, Value value) {
    Node *node = reference->node;
    if (scope->use == USE_SETTING)
        fail_at(node->at, "a setting cannot assign; for a comparison, write ==");
    if (reference->slot) {
        declaration_check_store(scope, reference->slot, node);
        scope_store(scope, reference->slot, NULL, value, node->at);
    } else if (reference->symbol) {
        host_store(scope, node, reference->symbol, value);
    } else if (node->kind == NODE_MEMBER) {
        member_store(scope, reference->base, reference->key, value, node);
    } else if (node->kind == NODE_NAME) {
        escape_type(value.type);
        name_store_undeclared(scope, node);
        host_output_store(scope, node, value);
    } else if (node->kind == NODE_OPAQUE) {
        name_escape_mentions(scope, node, true);
        member_store_unknown(scope, value, node);
    } else {
        scope_throw(scope, node->at, string_format("'%s' is not a location", node->text));
    }
}

void assignment_store(Scope *scope, Node *location, Value value) {
    int ready = pass.clock;
    if (node_has_side_effects(location))
        value = value_snapshot(scope->code, value);
    Reference reference = reference_find(scope, location);
    objects_check_operand(value.type, 0, ready, false);
    if (scope->try_block->thrown_at > ready)
        objects_check_failed_store(value.type, location);
    reference_store(scope, &reference, value);
}

static Value assignment_evaluate(Scope *scope, Node *node) {
    Reference reference = reference_find(scope, node->a);
    if (reference_is_member(&reference)) {
        reference.base = value_snapshot(scope->code, reference.base);
        reference.key = value_snapshot(scope->code, reference.key);
    }
    int ready = pass.clock;
    Value old = value_nothing(), value = value_constant(constant_number(1));
    if (node->op != OPERATOR_NONE)
        old = value_snapshot(scope->code, reference_load(scope, &reference));
    if (node->kind == NODE_UPDATE && !type_only(old.type, ATOM_NUMBER))
        old = operation_unary(scope_language(scope), OPERATOR_PLUS, old);
    if (node->kind == NODE_ASSIGN)
        value = evaluate(scope, node->b);
    objects_check_operand(reference.base.type, ready, ready, false);
    if (node->op != OPERATOR_NONE)
        value = evaluate_operator(scope, node->op, old, value, node->at);
    value = value_snapshot(scope->code, value);
    Scope storing = *scope;
    storing.stored = node->op == OPERATOR_NONE ? node->b : node;
    reference_store(&storing, &reference, value);
    return node->postfix ? old : value;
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
    case NODE_UPDATE: return assignment_evaluate(scope_for_effects(scope), node);
    case NODE_BIND: return bind_evaluate(scope, node);
    case NODE_INVALID: return evaluate_invalid(scope, node);
    case NODE_OPAQUE: return evaluate_opaque(scope, node);
    case NODE_BLOCK:
    case NODE_DECLARE:
    case NODE_IF:
    case NODE_LOOP:
    case NODE_EACH:
    case NODE_TRY:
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
    Value value;
    if (name_is_volatile(scope, node))
        guesses_forget_calls(scope);
    if (!random_evaluate(scope, node, &value))
        value = evaluate_node(scope, node);
    objects_note_seen(value.type);
    bool large = value.tag->size + value.number->size > LARGEST_INLINE;
    bool tagged = !expr_is_constant(value.tag) || value.number->real;
    bool explosive = value.number->size > LARGEST_INLINE * LARGEST_INLINE;
    return ((large && tagged) || explosive) && scope->use != USE_SETTING
               ? value_snapshot(scope->code, value)
               : value;
}

bool cases_lower(Scope *scope, Value value, CaseLowering *lower_case, void *context) {
    Constants constants;
    Expr *which;
    if (!value_enumerate(value, &constants, &which))
        return false;
    Stmt *cases = stmt_switch(which);
    EACH (constant, constants) {
        Scope branch = scope_case(scope, cases, constant_at);
        lower_case(&branch, constant.kind <= CONSTANT_NULL ? NULL : constant_to_string(constant),
                   context);
    }
    code_close(scope->code, cases);
    return true;
}

Value attribute_evaluate(Scope *scope, Node *attribute) {
    if (!attribute)
        return value_undefined();
    Value value = value_snapshot(scope->code, evaluate(scope, attribute));
    fields_note_other_use(value, attribute->at);
    return value;
}
