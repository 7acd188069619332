/* A call becomes a block, which stores the arguments in the function's locals and then runs its
 * body. `return` stores the result and leaves the block. Each chain of calls has locals of its own,
 * so one caller's types do not spoil another's. */
#include "data/inline.h"

#include "base/limits.h"
#include "data/declaration.h"
#include "data/pass.h"
#include "data/statement.h"

enum { MOST_INLINED = 200, MOST_HEIGHT = 2 * LIMIT_SCRIPT_NESTING };

static int frame_height(const Scope *scope, const Node *function) {
    return function->height + (scope->frame ? scope->frame->height : 0);
}

static bool can_inline(const Scope *scope, Node *function) {
    for (const Frame *frame = scope->frame; frame; frame = frame->caller)
        if (frame->function == function)
            return false;
    return scope->try_block->inlined < MOST_INLINED &&
           frame_height(scope, function) <= MOST_HEIGHT &&
           !node_contains_named(function, NODE_OPAQUE, "arguments");
}

bool function_of_value(const Scope *scope, Value callee, const Node *written, Function *function) {
    IdSet tags = type_restrict(callee.type, ATOM_FUNCTION).tags;
    *function = (Function){NULL, NONE};
    if (scope->use == USE_SETTING && tags.count)
        fail_at(written->at, "a setting cannot call a function of the chart");
    if (callee.type.unknown || tags.count != 1)
        return !callee.type.unknown && !tags.count;
    const Atom *atom = atom_get(tags.items[0]);
    *function = (Function){atom->node, tags.items[0]};
    return atom->datamodel == scope->datamodel && can_inline(scope, atom->node);
}

bool function_of_callback(const Scope *scope, Node *callback, Function *function) {
    *function = (Function){callback, NONE};
    return can_inline(scope, callback) && !function_names_itself(callback);
}

void callee_check(const Scope *scope, Value callee, const Node *written, Location at) {
    scope_throw_when(scope, value_is_kind(callee, ~(unsigned)ATOM_FUNCTION), at,
                     string_format("'%s' is not a function", written->text));
}

static Frame *frame_find(const Scope *scope, const Node *call, Function callee) {
    TABLE(Frame, frames, UNTIL_RESTART);
    const Node *function = callee.node;
    Frame *frame = RECORD(frames, KEY(call, function, scope->frame, scope->datamodel));
    if (frame->function)
        return frame;
    *frame = (Frame){.caller = scope->frame,
                     .call = call,
                     .function = function,
                     .height = frame_height(scope, function),
                     .locals = {.outer = callee.tag == NONE ? scope->locals : NULL,
                                .names = function_locals(function)},
                     .result = local_new(scope->datamodel, "result", function->at)};
    locals_make_slots(&frame->locals, scope->datamodel, declarations_in(function->a), function->at);
    return frame;
}

static void arguments_bind(Scope *inner, Values arguments, Location at) {
    const Locals *locals = inner->locals;
    int count = inner->frame->function->names.count;
    for (int i = 0; i < count; i++)
        scope_store(inner, locals_find(locals, locals->names.items[i]), NULL,
                    i < arguments.count ? arguments.items[i] : value_undefined(), at);
    locals_reset(inner->code, locals, count);
}

/* Inside `function name() {}` as an expression, the name is the function and hides a variable. */
static void own_name_bind(Scope *inner, int tag, Location at) {
    Locals *locals = &inner->frame->locals;
    const char *name = inner->frame->function->name;
    if (!name || tag == NONE || names_contain(locals->names, name))
        return;
    if (!locals_find(locals, name))
        map_put(&locals->slots, name, local_new(inner->datamodel, name, at));
    scope_store(inner, locals_find(locals, name), NULL, value_atom(tag), at);
}

Value function_inline(Scope *scope, const Node *call, Function function, Values arguments) {
    if (!function.node)
        return value_nothing();
    scope->try_block->inlined++;
    Frame *frame = frame_find(scope, call, function);
    Stmt *block = stmt_open(STMT_BLOCK);
    Scope inner = *scope;
    inner.frame = frame;
    inner.locals = &frame->locals;
    inner.code = &block->body;
    inner.strict = (function.tag == NONE ? scope->strict : atom_get(function.tag)->strict) ||
                   body_is_strict(function.node->a);
    inner.break_to = inner.continue_to = NULL;
    inner.return_to = block;
    inner.before_actions |= scope->use == USE_GUARD;
    arguments_bind(&inner, arguments, call->at);
    own_name_bind(&inner, function.tag, call->at);
    if (statement_lower(&inner, function.node->a))
        slot_store(inner.code, frame->result, NULL, value_undefined());
    code_close(scope->code, block);
    return slot_load(frame->result, NULL);
}
