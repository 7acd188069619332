/* A new array is provisional (see data/object.h), so `q.filter(f).length` in a guard adds nothing
 * to a state. In a setting, which can have no code, it is only a listing of expressions. */
#include "data/draft.h"

#include "data/array.h"
#include "data/pass.h"

static Draft draft_new(const Scope *scope, const Node *node) {
    Draft draft = {.result = array_new(node->at, ROLE_SCRATCH, scope->datamodel, 0),
                   .elements = local_new(scope->datamodel, "draft", node->at)};
    draft.result->provisional = draft.result->varies = true;
    draft.elements->length = 1;
    return draft;
}

Draft draft_begin(const Scope *scope, const Node *node, int64_t most) {
    TABLE(Draft, drafts, UNTIL_RESTART);
    Draft draft =
        MEMOIZED(drafts, KEY(node, scope->datamodel, scope->frame), draft_new(scope, node));
    if (most > draft.elements->length)
        draft.elements->length = (int)most;
    array_make_room(draft.result, most);
    draft.count = pass_variable("count", ROLE_SCRATCH, 0, most);
    code_set(scope->code, draft.count, 0);
    slot_reset(scope->code, draft.elements, NULL);
    return draft;
}

void draft_add(const Scope *scope, Draft draft, Value value) {
    Expr *index = expr_within(expr_variable(draft.count), 0, draft.count->high - 1);
    slot_store(scope->code, draft.elements, index, value);
    code_assign(scope->code, draft.count, expr_plus(index, 1));
}

void draft_add_gap(const Scope *scope, Draft draft) {
    pass_learn(&draft.result->elements->unset);
    draft_add(scope, draft, value_undefined());
}

Value draft_finish(Scope *scope, Draft draft, Expr *length) {
    Object *result = draft.result;
    length = length ? length : expr_variable(draft.count);
    object_note_made(result, scope->once && !scope->frame);
    slot_reset(scope->code, result->elements, NULL);
    if (length->high > 0) {
        ElementLoop loop = element_loop_open(scope->code, length);
        Scope body = scope_loop(scope, loop.stmt);
        scope_store(&body, result->elements, loop.index, slot_load(draft.elements, loop.index),
                    result->at);
        element_loop_close(scope->code, loop);
    }
    scope_store(scope, result->length, NULL, value_number(length), result->at);
    object_check_aliasing(result);
    return value_atom(result->tag);
}

/* A callback in a setting is evaluated once for each element, so a node can make many arrays. */
static Value listed_array(const Scope *scope, const Node *node, Listing listing) {
    TABLE(int, times_made, ONE_PASS);
    TABLE(Object *, arrays, UNTIL_RESTART);
    Key key = {.of = {node}, .number = (*RECORD(times_made, KEY(node)))++};
    Object *array = MEMOIZED(arrays, key, array_new(node->at, ROLE_SCRATCH, scope->datamodel, 0));
    Listing *kept = arena_alloc(&code_arena, sizeof *kept);
    *kept = listing;
    array->listing = kept;
    array->varies = true;
    return value_atom(array->tag);
}

Value array_of_listing(Scope *scope, const Node *node, Listing listing) {
    if (scope->use == USE_SETTING)
        return listed_array(scope, node, listing);
    Draft draft = draft_begin(scope, node, listing.entries.count);
    EACH (entry, listing.entries) {
        Code code = {0};
        Scope branch = scope_branch(scope, &code, entry.present);
        draft_add(&branch, draft, entry.value);
        code_when(scope->code, entry.present, code);
    }
    return draft_finish(scope, draft, expr_is_constant(listing.length) ? listing.length : NULL);
}
