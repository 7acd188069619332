#include "data/scope.h"

#include "data/declaration.h"
#include "data/field.h"
#include "data/guess.h"
#include "data/host_output.h"
#include "data/host_unseen.h"
#include "data/observation.h"
#include "data/pass.h"

Language scope_language(const Scope *scope) {
    return scope->use >= USE_DATA ? LANGUAGE_ECMASCRIPT : scope->datamodel->chart->language;
}

Scope scope_branch(const Scope *scope, Code *code, Expr *condition) {
    Scope branch = *scope;
    branch.code = code;
    if (scope->reached)
        branch.reached = expr_and(scope->reached, condition);
    facts_assume(&branch.facts, condition, false);
    return branch;
}

Scope scope_case(const Scope *scope, Stmt *cases, int64_t key) {
    const Case *before = cases->cases;
    stmt_add_case(cases, key, (Code){0});
    Scope branch = *scope;
    branch.code =
        cases->cases != before ? &cases->cases->body : arena_alloc(&code_arena, sizeof(Code));
    return branch;
}

Scope *scope_for_effects(Scope *scope) {
    if (scope->use != USE_OUTPUT)
        return scope;
    Scope *acting = arena_alloc(&code_arena, sizeof *acting);
    *acting = *scope;
    acting->use = USE_ACTION;
    return acting;
}

Scope scope_loop(const Scope *scope, Stmt *loop) {
    Scope body = *scope;
    body.code = &loop->body;
    body.in_loop = true;
    body.once = false;
    facts_enter_loop(&body.facts);
    return body;
}

Scope scope_with_locals(const Scope *scope, Node *statement) {
    Scope inner = *scope;
    if (!scope->locals) {
        inner.locals = locals_of_statement(scope->datamodel, statement);
        locals_reset(scope->code, inner.locals, 0);
    }
    return inner;
}

Value scope_snapshot(const Scope *scope, Value value) {
    return scope->use == USE_SETTING ? value : value_snapshot(scope->code, value);
}

void scope_assume_guard(Scope *scope, Expr *guard) {
    facts_assume(&scope->facts, guard, true);
}

Scope scope_try(const Scope *scope, TryBlock *try_block) {
    *try_block = (TryBlock){.block = stmt_open(STMT_BLOCK)};
    Scope inner = *scope;
    inner.try_block = try_block;
    inner.code = &try_block->block->body;
    return inner;
}

void scope_end_try(const Scope *scope, TryBlock *try_block) {
    code_close(scope->code, try_block->block);
}

bool scope_catch(const Scope *scope, TryBlock *try_block, Scope *handler) {
    if (!try_block->block->left) {
        scope_end_try(scope, try_block);
        return false;
    }
    Stmt *whole = stmt_open(STMT_BLOCK);
    *handler = scope_branch(scope, &whole->body, expr_integer(1));
    code_leave(&try_block->block->body, whole);
    scope_end_try(handler, try_block);
    code_close(scope->code, whole);
    return true;
}

Expr *scope_end_try_condition(const Scope *scope, TryBlock *try_block, Expr *truth) {
    if (try_block->block->left) {
        Variable *holds = pass_variable("holds", ROLE_SCRATCH, 0, 1);
        code_set(scope->code, holds, 0);
        code_assign(&try_block->block->body, holds, truth);
        truth = expr_variable(holds);
    }
    scope_end_try(scope, try_block);
    return truth;
}

static void handler_enter(Code *code, Handler *handler, Value thrown, Remark error) {
    if (handler->thrown)
        slot_store(code, handler->thrown, NULL, thrown);
    if (handler->exit) {
        PUSH(handler->errors, error);
        code_set(code, handler->exit, ++handler->exit->high);
    }
    code_leave(code, handler->block);
}

void scope_throw_value(const Scope *scope, Expr *condition, Value thrown, Remark error) {
    TryBlock *try_block = scope->try_block;
    if (try_block->fails) {
        try_block->fails = expr_or(try_block->fails, expr_and(scope->reached, condition));
    } else if (!expr_always(condition, 0)) {
        Code failure = {0};
        try_block->thrown_at = ++pass.clock;
        if (scope->handler) {
            handler_enter(&failure, scope->handler, thrown, error);
        } else {
            Scope failing = scope_branch(scope, &failure, condition);
            scope->callbacks->raise_error(&failing, error.at, error.text);
            code_leave(&failure, try_block->block);
        }
        code_when(scope->code, condition, failure);
    }
}

void scope_throw_when(const Scope *scope, Expr *condition, Location at, const char *message) {
    scope_throw_value(scope, condition, value_unknown(), (Remark){at, message});
}

void scope_throw(const Scope *scope, Location at, const char *message) {
    scope_throw_when(scope, expr_integer(1), at, message);
}

void scope_act_on_host(const Scope *scope) {
    if (scope->use != USE_ACTION)
        return;
    code_mark(scope->code, MARK_HOST, 0);
    guesses_forget(scope->code);
}

void scope_call_host(const Scope *scope, const Node *call, const Values *arguments) {
    if (scope->use == USE_ACTION) {
        pass_tell(scope->code, (Telling){string_format("calls %s", call->text), .claim = NONE});
        host_unseen_call(scope, call);
    }
    observation_add_call(scope, call, arguments, NULL);
    host_output_call(scope, call, arguments);
    scope->callbacks->note_call(scope, call, arguments);
    scope_act_on_host(scope);
}

Slot *scope_find(const Scope *scope, const char *name) {
    Slot *local = locals_find(scope->locals, name);
    return local ? local : datamodel_find(scope->datamodel, name);
}

void scope_mark_initialised(const Scope *scope) {
    facts_mark_initialised(scope->facts);
}

/* Whether nothing can store in the slot between this transition's guard and its actions. */
static bool guard_lasts(const Scope *scope, const Slot *slot) {
    return !slot->changes_after_guard && (!slot->region || slot->region == scope->region);
}

Value scope_load(const Scope *scope, Slot *slot) {
    bool set = slot_in_pass(slot)->initialised || facts_have_store(scope->facts, slot);
    if (!set)
        pass_learn(&slot->unset);
    Value value = slot_load(slot, NULL);
    if (value.type.unknown)
        return value;
    if (set)
        value = value_make(value.tag, value.number, slot->type);
    if (!slot->number || !type_only(value.type, ATOM_NUMBER))
        return value;
    return facts_narrow(scope->facts, slot, value, guard_lasts(scope, slot));
}

static Value range_check(const Scope *scope, const Slot *slot, Value value, Location at) {
    const RangeSetting *range = slot->range;
    if (!range || value.type.unknown || !ids_contain(value.type.tags, TAG_NUMBER))
        return value;
    Expr *inside = expr_between(value_as_number(value), range->low, range->high);
    Expr *outside = expr_and(value_has_tag(value, TAG_NUMBER), expr_not(inside));
    if (expr_always(outside, 0))
        return value;
    const char *message = string_format("'%s' leaves its range %lld..%lld", range->name,
                                        (long long)range->low, (long long)range->high);
    code_fault_when(scope->code, outside,
                    pass_fault((Fault){.rule = LURCH_RANGE,
                                       .at = at,
                                       .message = message,
                                       .state = scope->state,
                                       .breaks = range->claim + 1}));
    return value_make(value.tag, value.number, type_clamp(value.type, range->low, range->high));
}

/* Learns whether a store to the slot can fall between some transition's guard and its actions. */
static void writer_note(const Scope *scope, Slot *slot) {
    if (scope->region && !slot->region) {
        slot->region = scope->region;
        pass.learned = true;
    }
    if (scope->before_actions || (scope->region && scope->region != slot->region))
        pass_learn(&slot->changes_after_guard);
}

void scope_store(Scope *scope, Slot *slot, Expr *index, Value value, Location at) {
    slot->repeats |= !scope->once;
    slot_store(scope->code, slot, index, range_check(scope, slot, value, at));
    if (!slot->owner && !slot_in_pass(slot)->initialised)
        facts_add_store(&scope->facts, slot);
    if (slot->role != ROLE_DATA)
        return;
    declaration_make(scope->code, slot);
    writer_note(scope, slot);
    if (!slot_is_unknown(slot))
        fields_note_store(value, slot, at);
    else if (!scope->once)
        code_mark(scope->code, MARK_HOST, 0); /* for all lurch knows, the data has changed */
    guesses_forget_about(scope->code, slot);
}
