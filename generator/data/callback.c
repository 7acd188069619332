/* Each method becomes a loop, with its callback inlined once in the body. As in ECMAScript, the
 * loop runs up to the length that the array had at first, and reads each element only when its turn
 * comes. So the callback may change the array. A setting can have no loop; see data/unroll.h. */
#include "data/callback.h"

#include "data/array.h"
#include "data/draft.h"
#include "data/field.h"
#include "data/inline.h"
#include "data/pass.h"
#include "data/unroll.h"

static const char *const METHOD_NAMES[] = {
    [METHOD_EVERY] = "every",          [METHOD_FILTER] = "filter",    [METHOD_FIND] = "find",
    [METHOD_FIND_INDEX] = "findIndex", [METHOD_FOR_EACH] = "forEach", [METHOD_MAP] = "map",
    [METHOD_REDUCE] = "reduce",        [METHOD_SOME] = "some"};

Values traversal_arguments(const Traversal *traversal, Entry entry, Value so_far) {
    Values arguments = {0};
    if (traversal->method == METHOD_REDUCE)
        PUSH(arguments, so_far);
    PUSH(arguments, entry.value);
    PUSH(arguments, value_number(entry.index));
    Value arrays = traversal->arrays;
    PUSH(arguments, value_make(arrays.tag, NULL, type_restrict(arrays.type, ATOM_OBJECT)));
    return arguments;
}

Expr *traversal_truth(const Traversal *traversal, Value result) {
    if (result.type.unknown)
        return NULL;
    fields_note_truth(result, traversal->call->at);
    return value_truth(result);
}

Expr *search_ends(const Traversal *traversal, Expr *truth) {
    return traversal->method == METHOD_EVERY ? expr_not(truth) : truth;
}

Value search_result(const Traversal *traversal, const Entry *entry) {
    if (traversal->method == METHOD_FIND)
        return entry ? entry->value : value_undefined();
    if (traversal->method == METHOD_FIND_INDEX)
        return value_number(entry ? entry->index : expr_integer(-1));
    return value_boolean(search_ends(traversal, expr_integer(entry != NULL)));
}

void reduce_check(const Scope *scope, const Traversal *traversal, Expr *is_empty) {
    scope_throw_when(scope, is_empty, traversal->call->at,
                     string_format("'%s' has no elements, and 'reduce' no initial value",
                                   traversal->call->a->a->text));
}

/* What the passes learn about one call of a method. */
typedef struct {
    Slot *result;
    Node callback_call; /* stands for each call of the callback */
    bool resizes;       /* the callback may change the array's length */
    bool undecided;     /* whether its result is true is unknown, so the call is not lowered */
} Site;

static Site *site_find(const Scope *scope, const Node *call) {
    TABLE(Site, sites, UNTIL_RESTART);
    Site *site = RECORD(sites, KEY(call, scope->datamodel, scope->frame));
    Node *callback = call->items.items[0];
    if (!site->result)
        *site = (Site){.result = local_new(scope->datamodel, "result", call->at),
                       .callback_call = {NODE_CALL, callback->at, callback->text, .a = callback}};
    return site;
}

typedef struct {
    const Traversal *traversal;
    Site *site;
    Function callback;
    Stmt *loop;
    Draft draft;       /* for `filter` and `map` */
    Variable *started; /* for a `reduce` with no initial value: it has met an element */
} Loop;

static Value callback_call(Scope *scope, const Loop *loop, Entry entry) {
    Site *site = loop->site;
    Values arguments = traversal_arguments(loop->traversal, entry, slot_load(site->result, NULL));
    if (loop->callback.tag != NONE)
        scope->callbacks->note_call(scope, &site->callback_call, &arguments);
    return function_inline(scope, &site->callback_call, loop->callback, arguments);
}

static Expr *callback_test(Scope *scope, const Loop *loop, Entry entry) {
    Expr *truth = traversal_truth(loop->traversal, callback_call(scope, loop, entry));
    if (!truth)
        pass_learn(&loop->site->undecided);
    return truth ? truth : expr_integer(0);
}

static void search_step(Scope *scope, const Loop *loop, Entry entry) {
    Expr *ends = search_ends(loop->traversal, callback_test(scope, loop, entry));
    Code found = {0};
    slot_store(&found, loop->site->result, NULL, search_result(loop->traversal, &entry));
    code_leave(&found, loop->loop);
    code_when(scope->code, ends, found);
}

static void filter_step(Scope *scope, const Loop *loop, Entry entry) {
    Expr *passes = callback_test(scope, loop, entry);
    Code kept = {0};
    Scope keeping = scope_branch(scope, &kept, passes);
    draft_add(&keeping, loop->draft, entry.value);
    code_when(scope->code, passes, kept);
}

static void reduce_step(const Scope *scope, const Loop *loop, Entry entry) {
    Expr *started = loop->started ? expr_variable(loop->started) : expr_integer(1);
    Code first = {0}, later = {0};
    if (loop->started) {
        slot_store(&first, loop->site->result, NULL, entry.value);
        code_set(&first, loop->started, 1);
    }
    Scope calling = scope_branch(scope, &later, started);
    slot_store(&later, loop->site->result, NULL, callback_call(&calling, loop, entry));
    code_if(scope->code, started, later, first);
}

static void step_lower(Scope *scope, const Loop *loop, Entry entry) {
    entry.value = value_snapshot(scope->code, entry.value);
    switch (loop->traversal->method) {
    case METHOD_EVERY:
    case METHOD_FIND:
    case METHOD_FIND_INDEX:
    case METHOD_SOME: search_step(scope, loop, entry); break;
    case METHOD_FILTER: filter_step(scope, loop, entry); break;
    case METHOD_FOR_EACH: callback_call(scope, loop, entry); break;
    case METHOD_MAP: draft_add(scope, loop->draft, callback_call(scope, loop, entry)); break;
    case METHOD_REDUCE: reduce_step(scope, loop, entry); break;
    }
}

/* An index that the callback has put past the end is like a gap. */
static Entry entry_read(const Loop *loop, Expr *index) {
    const Traversal *traversal = loop->traversal;
    Entry entry = arrays_entry(traversal->arrays, index, traversal->gaps);
    if (!loop->site->resizes)
        return entry;
    Expr *inside = expr_binary(EXPR_LESS, index, arrays_length(traversal->arrays));
    if (traversal->gaps == GAPS_ARE_SKIPPED)
        entry.present = expr_and(inside, entry.present);
    else
        entry.value = value_select(inside, entry.value, value_undefined());
    return entry;
}

static void laps_lower(Scope *scope, Loop *loop, Expr *length) {
    int begun = pass.clock;
    ElementLoop laps = element_loop_open(scope->code, length);
    Scope body = scope_loop(scope, laps.stmt);
    loop->loop = laps.stmt;
    loop->loop->may_run_long = true;
    Entry entry = entry_read(loop, laps.index);
    Code present = {0}, absent = {0};
    Scope visiting = scope_branch(&body, &present, entry.present);
    Scope passing = scope_branch(&body, &absent, expr_not(entry.present));
    step_lower(&visiting, loop, entry);
    if (loop->traversal->method == METHOD_MAP && !expr_always(entry.present, 1))
        draft_add_gap(&passing, loop->draft);
    code_if(body.code, entry.present, present, absent);
    element_loop_close(scope->code, laps);
    if (arrays_resized_since(loop->traversal->arrays, begun))
        pass_learn(&loop->site->resizes);
    objects_check_held(loop->traversal->arrays.type, begun);
}

static void loop_prepare(const Scope *scope, Loop *loop, Expr *length) {
    const Traversal *traversal = loop->traversal;
    Slot *result = loop->site->result;
    switch (traversal->method) {
    case METHOD_EVERY:
    case METHOD_FIND:
    case METHOD_FIND_INDEX:
    case METHOD_SOME: slot_store(scope->code, result, NULL, search_result(traversal, NULL)); break;
    case METHOD_FILTER:
    case METHOD_MAP: loop->draft = draft_begin(scope, traversal->call, length->high); break;
    case METHOD_FOR_EACH: slot_store(scope->code, result, NULL, value_undefined()); break;
    case METHOD_REDUCE:
        if (traversal->initial) {
            slot_store(scope->code, result, NULL, *traversal->initial);
        } else {
            loop->started = pass_variable("started", ROLE_SCRATCH, 0, 1);
            code_set(scope->code, loop->started, 0);
            slot_reset(scope->code, result, NULL);
        }
    }
}

static Value loop_lower(Scope *scope, Loop *loop) {
    const Traversal *traversal = loop->traversal;
    Expr *length = scope_snapshot(scope, value_number(arrays_length(traversal->arrays))).number;
    loop_prepare(scope, loop, length);
    if (length->high > 0)
        laps_lower(scope, loop, length);
    if (loop->started)
        reduce_check(scope, traversal, expr_not(expr_variable(loop->started)));
    if (loop->draft.result)
        return draft_finish(scope, loop->draft, traversal->method == METHOD_MAP ? length : NULL);
    return slot_load(loop->site->result, NULL);
}

static Traversal traversal_of(const Node *call, Value arrays, Values arguments) {
    Method method = 0;
    while (!string_equal(METHOD_NAMES[method], node_method_name(call)))
        method++;
    bool sees_gaps = method == METHOD_FIND || method == METHOD_FIND_INDEX;
    return (Traversal){.call = call,
                       .method = method,
                       .arrays = arrays,
                       .gaps = sees_gaps ? GAPS_ARE_UNDEFINED : GAPS_ARE_SKIPPED,
                       .initial = arguments.count > 1 ? &arguments.items[1] : NULL};
}

bool callback_method_call(Scope *scope, const Node *call, Value arrays, Values arguments,
                          Value *result) {
    REQUIRE(arguments.count > 0 && arguments.items);
    Traversal traversal = traversal_of(call, arrays, arguments);
    Node *written = call->items.items[0];
    /* Any other method's second argument is the callback's `this`, which lurch does not follow. */
    if ((traversal.initial && traversal.method != METHOD_REDUCE) ||
        (traversal.gaps == GAPS_ARE_SKIPPED && !arrays_show_gaps(arrays)))
        return false;
    if (scope->use == USE_SETTING && written->is_callback) {
        *result = traversal_unroll(scope, &traversal);
        return true;
    }
    Loop loop = {.traversal = &traversal, .site = site_find(scope, call)};
    bool found = written->is_callback
                     ? function_of_callback(scope, written, &loop.callback)
                     : function_of_value(scope, arguments.items[0], written, &loop.callback);
    if (!found || loop.site->undecided || scope->use == USE_SETTING)
        return false;
    if (!written->is_callback)
        callee_check(scope, arguments.items[0], written, written->at);
    *result = loop_lower(scope, &loop);
    return true;
}
