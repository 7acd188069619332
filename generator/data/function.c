#include "data/function.h"

#include "base/limits.h"
#include "data/pass.h"
#include "data/statement.h"

enum { MOST_INLINED = 200, MOST_HEIGHT = 2 * LIMIT_SCRIPT_NESTING };

static int frame_height(const Scope *scope, const Node *function) {
    return function->height + (scope->frame ? scope->frame->height : 0);
}

bool function_can_inline(const Scope *scope, const Atom *function) {
    for (const Frame *frame = scope->frame; frame; frame = frame->caller)
        if (frame->function == function->node)
            return false;
    return function->heap == scope->heap && scope->attempt->inlined < MOST_INLINED &&
           frame_height(scope, function->node) <= MOST_HEIGHT &&
           !node_contains_named(function->node, NODE_OPAQUE, "arguments");
}

static Slot *local_new(const Scope *scope, const char *name, Location at) {
    return slot_new((Slot){.key = name, .at = at, .role = ROLE_SCRATCH, .heap = scope->heap});
}

/* Each chain of calls has locals of its own, so one caller's types do not spoil another's. */
static Frame *frame_find(const Scope *scope, const Node *call, const Node *function) {
    TABLE(Frame, frames, UNTIL_RESTART);
    Frame *frame = RECORD(frames, KEY(call, function, scope->frame, scope->heap));
    if (frame->function)
        return frame;
    *frame = (Frame){.caller = scope->frame,
                     .function = function,
                     .height = frame_height(scope, function),
                     .result = local_new(scope, "result", function->at)};
    Names locals = function_locals(function);
    EACH (name, locals)
        map_put(&frame->locals, name, local_new(scope, name, function->at));
    return frame;
}

static void locals_bind(Scope *inner, Values arguments, Location at) {
    const Node *function = inner->frame->function;
    Names locals = function_locals(function);
    EACH (name, locals) {
        Slot *slot = scope_find(inner, name);
        if (name_at < function->names.count)
            scope_store(inner, slot, NULL,
                        name_at < arguments.count ? arguments.items[name_at] : value_undefined(),
                        at);
        else if (slot->unset)
            slot_reset(inner->code, slot, NULL);
    }
}

/* Inside `function name() {}` as an expression, the name is the function and hides a variable. */
static void own_name_bind(Scope *inner, int tag, Location at) {
    const Node *function = inner->frame->function;
    if (!function->name || names_contain(function_locals(function), function->name))
        return;
    if (!map_get(&inner->frame->locals, function->name))
        map_put(&inner->frame->locals, function->name, local_new(inner, function->name, at));
    scope_store(inner, scope_find(inner, function->name), NULL, value_atom(tag), at);
}

Value function_inline(Scope *scope, const Node *call, int tag, Values arguments) {
    const Atom *function = atom_get(tag);
    scope->attempt->inlined++;
    Frame *frame = frame_find(scope, call, function->node);
    frame->block = stmt_open(STMT_BLOCK);
    Scope inner = *scope;
    inner.frame = frame;
    inner.code = &frame->block->body;
    inner.break_to = inner.continue_to = NULL;
    inner.early |= scope->use == USE_GUARD;
    locals_bind(&inner, arguments, call->at);
    own_name_bind(&inner, tag, call->at);
    if (statement_lower(&inner, function->node->a))
        slot_store(inner.code, frame->result, NULL, value_undefined());
    code_close(scope->code, frame->block);
    return slot_load(frame->result, NULL);
}
