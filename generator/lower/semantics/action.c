#include "lower/semantics/action.h"

#include "data/array.h"
#include "data/condition.h"
#include "data/declaration.h"
#include "data/escape.h"
#include "data/evaluate.h"
#include "data/field.h"
#include "data/guess.h"
#include "data/name.h"
#include "data/pass.h"
#include "data/random.h"
#include "data/statement.h"
#include "lower/events/chart_scope.h"
#include "lower/events/delivery.h"
#include "lower/events/happening.h"
#include "lower/events/send.h"
#include "lower/semantics/chain.h"
#include "lower/semantics/decision.h"

static void raise_lower(const Scope *scope, const Action *raise) {
    if (pass.settings->semantics != SEMANTICS_SCXML)
        fail_at(raise->at,
                "<raise> needs `semantics scxml`, since the other semantics have no queues");
    pass_tell(scope->code, (Telling){string_format("raises %s", raise->event), .claim = NONE});
    happening_occur(scope->code,
                    (Occurrence){HAPPENING_SENT, scope->context->instance, .name = raise->event});
    Event event = event_from(scope, raise->event, EVENT_INTERNAL, raise->at);
    deliver_internally(scope, event_find(event, raise), (Values){0});
}

static void assign_lower(Scope *scope, const Action *assign) {
    Slot *slot = name_slot(scope, assign->location);
    Value value =
        assign->value ? random_evaluate_for(scope, slot, assign->value) : value_undefined();
    if (slot && pass.settings->closed)
        declaration_check_exists(scope, slot, assign->location);
    Scope storing = *scope;
    storing.stored = assign->value;
    assignment_store(&storing, assign->location, value);
}

/* An error in the condition of an <if> makes it false, and does not end the block. */
static Expr *branch_condition(const Scope *scope, Node *condition) {
    TryBlock try_block;
    Scope inner = scope_try(scope, &try_block);
    inner.use = USE_GUARD;
    Expr *truth = condition_evaluate(&inner, condition);
    scope->try_block->reads_event |= try_block.reads_event;
    return scope_end_try_condition(scope, &try_block, truth);
}

static void branches_lower(const Scope *scope, const Branch *branches, int count) {
    if (!count)
        return;
    Expr *truth =
        branches->condition ? branch_condition(scope, branches->condition) : expr_integer(1);
    if (branches->condition)
        decision_observe(scope->code, branches->condition, truth);
    Code yes = {0}, no = {0};
    Scope taken = scope_branch(scope, &yes, truth),
          passed = scope_branch(scope, &no, expr_not(truth));
    if (!expr_always(truth, 0))
        actions_lower(&taken, branches->body);
    if (!expr_always(truth, 1))
        branches_lower(&passed, branches + 1, count - 1);
    code_if(scope->code, truth, yes, no);
}

static void iteration_lower(Scope *scope, const Action *loop, Value item, Value index) {
    assignment_store(scope, loop->location, item);
    if (loop->index)
        assignment_store(scope, loop->index, index);
    actions_lower(scope, loop->body);
}

static void assignment_make_unknown(Action *action, void *context) {
    const Scope *scope = context;
    const char *name = location_root(action->location);
    if (name)
        escape_slot(scope_find(scope, name), true);
    if (action->kind == ACTION_SCRIPT || node_has_side_effects(action->value))
        name_escape_code(scope, action->value);
    if (node_has_side_effects(action->location))
        name_escape_code(scope, action->location);
    EACH (branch, action->branches)
        if (node_has_side_effects(branch.condition))
            name_escape_code(scope, branch.condition);
}

void block_make_unknown(const Scope *scope, Block block) {
    Scope copy = *scope;
    block_walk(block, assignment_make_unknown, &copy);
}

/* A <foreach> over an unknown array. Its body is taken to run once or not at all, and what it
 * assigns becomes unknown. */
static void unknown_foreach_lower(Scope *scope, const Action *loop, Value array) {
    Node has_items = {.kind = NODE_OPAQUE,
                      .at = loop->at,
                      .text = string_format("%s has items", loop->value->text)};
    Code body = {0};
    escape_type(array.type);
    block_make_unknown(scope, loop->body);
    pass_skipped(loop->at, "<foreach> over an unknown array runs at most once");
    Expr *runs = guess_truth(scope, &has_items);
    Scope iteration = scope_branch(scope, &body, runs);
    iteration.once = false;
    iteration_lower(&iteration, loop, value_unknown(), value_unknown());
    code_when(scope->code, runs, body);
}

static void array_foreach_lower(Scope *scope, const Action *action, Value arrays) {
    Object *array = array_snapshot(scope, action->value, arrays);
    Expr *length = array_length(array);
    Variable *counter = pass_variable("index", ROLE_SCRATCH, 0, length->high);
    if (expr_always(length, 0))
        return;
    Stmt *loop = stmt_open(STMT_LOOP);
    loop->may_run_long = true;
    Scope iteration = scope_loop(scope, loop);
    Expr *index = expr_within(expr_variable(counter), 0, length->high - 1);
    code_set(scope->code, counter, 0);
    code_leave_when(iteration.code, expr_binary(EXPR_LESS_EQUAL, length, expr_variable(counter)),
                    loop);
    iteration_lower(&iteration, action, array_element(array, index), value_number(index));
    code_assign(iteration.code, counter, expr_plus(index, 1));
    code_close(scope->code, loop);
}

static bool is_variable(const Node *node) {
    return !node || node->kind == NODE_NAME || node->kind == NODE_OPAQUE;
}

static void foreach_lower(Scope *scope, const Action *loop) {
    Value array = evaluate(scope, loop->value);
    if (!is_variable(loop->location) || !is_variable(loop->index)) {
        scope_throw(scope, loop->at, "the item and the index of a <foreach> must be names");
        return;
    }
    Type objects = type_restrict(array.type, ATOM_OBJECT);
    if (array.type.unknown || value_from_payload(array) ||
        (objects.tags.count && !type_has_only_known_arrays(objects))) {
        unknown_foreach_lower(scope, loop, array);
        return;
    }
    scope_throw_when(scope, value_is_kind(array, ~(unsigned)ATOM_OBJECT), loop->at,
                     string_format("'%s' is not an array", loop->value->text));
    if (objects.tags.count)
        array_foreach_lower(scope, loop, value_make(array.tag, NULL, objects));
}

static void action_lower(Scope *scope, const Action *action) {
    switch (action->kind) {
    case ACTION_RAISE: raise_lower(scope, action); break;
    case ACTION_SEND: send_lower(scope, action); break;
    case ACTION_CANCEL: cancel_lower(scope, action); break;
    case ACTION_ASSIGN: assign_lower(scope, action); break;
    case ACTION_IF: branches_lower(scope, action->branches.items, action->branches.count); break;
    case ACTION_FOREACH: foreach_lower(scope, action); break;
    case ACTION_SCRIPT:
        script_lower(scope, action->value, scope->context->kind == CONTEXT_START);
        break;
    case ACTION_CUSTOM:
        scope_call_host(scope, action->value, NULL);
        statement_skip(scope, action->value);
        break;
    case ACTION_LOG:
        if (action->value)
            evaluate_logged(scope, action->value);
    }
}

void actions_lower(Scope *scope, Block block) {
    EACH (action, block) {
        Code code = {0}, *outer = scope->code;
        scope->code = &code;
        action_lower(scope, action);
        scope->code = outer;
        if (code.first && !code.first->at.source)
            code.first->at = action->at;
        code_append(outer, code);
    }
}

void block_lower(const Scope *scope, Block block) {
    TryBlock try_block;
    Scope inner = scope_try(scope, &try_block);
    actions_lower(&inner, block);
    chains_note(&inner, block);
    scope_end_try(scope, &try_block);
}

void blocks_lower(Code *code, const Context *context, Blocks blocks) {
    Scope scope = chart_scope(context, code);
    EACH (block, blocks)
        block_lower(&scope, block);
}
