#include "data/temporary.h"

#include "data/entry.h"
#include "data/evaluate.h"
#include "data/pass.h"
#include "data/statement.h"
#include "data/throwing.h"

typedef struct Temporary {
    const struct Temporary *next;
    const char *name;
    Value value;
} Temporary;

void temporary_add(Scope *scope, const char *name, Value value) {
    Temporary *added = arena_alloc(&code_arena, sizeof *added);
    *added = (Temporary){scope->temporaries, name, value};
    scope->temporaries = added;
}

const Value *temporary_find(const Scope *scope, const char *name) {
    for (const Temporary *each = scope->temporaries; each; each = each->next)
        if (string_equal(each->name, name))
            return &each->value;
    return NULL;
}

Value bind_begin(Scope *scope, Node *bind) {
    Value value = scope_snapshot(scope, evaluate(scope_for_effects(scope), bind->a));
    if (bind->unpacks == UNPACKS_ELEMENTS)
        value = arrays_to_iterate(scope, value, bind->a);
    if (bind->unpacks != UNPACKS_NOTHING && value.type.unknown)
        throwing_note(scope, bind);
    else if (bind->unpacks == UNPACKS_FIELDS)
        scope_throw_when(scope, value_is_kind(value, ATOM_NULLISH), bind->at,
                         string_format("'%s' is undefined or null", bind->a->text));
    temporary_add(scope, bind->name, value);
    return value;
}

/* `ready` is when the value was bound, by pass.clock. A pattern reads elements by their index,
 * which is what an iterator would give only as long as the array keeps its length. */
static void bind_end(Scope *scope, const Node *bind, Value value, int ready) {
    scope->temporaries = scope->temporaries->next;
    objects_check_held(value.type, ready);
    if (bind->unpacks == UNPACKS_ELEMENTS)
        arrays_require_same_length(value, ready);
}

Value bind_evaluate(Scope *scope, Node *bind) {
    Value value = bind_begin(scope, bind);
    int ready = pass.clock;
    Value result = evaluate(scope, bind->b);
    bind_end(scope, bind, value, ready);
    /* In `p = [a = p[0]] = [b]`, the pattern reads the old array after the new one is made. */
    if (bind->unpacks != UNPACKS_NOTHING)
        objects_check_failed_store(value.type, bind);
    return result;
}

bool bind_lower(Scope *scope, Node *bind) {
    Value value = bind_begin(scope, bind);
    int ready = pass.clock;
    bool ends = statement_lower(scope, bind->b);
    bind_end(scope, bind, value, ready);
    return ends;
}
