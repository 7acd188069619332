/* An array that never changes needs no variables, since its literal says what it holds. Any other
 * has one slot for its length and one for all its elements. The room for elements is learned: a
 * pass that may store past the end makes it larger for the next pass. Unused room is kept at its
 * initial value, so that equal arrays are equal bytes in a state. */
#include "data/array.h"

#include "data/entry.h"
#include "data/field.h"
#include "data/pass.h"

/* An array that grows gets SPARE_ROOM beyond its literal. If its indices are known to lie below
 * MOST_ROOM, it gets just the room that they need. */
enum { SPARE_ROOM = 16, MOST_ROOM = 1024 };
/* How often indices may enlarge the room. Without a limit, `a[a.length] = x` would ask for one more
 * element in every pass. */
enum { MOST_EXTENSIONS = 6 };

bool type_has_only_known_arrays(Type type) {
    Objects objects = type_objects(type);
    EACH (object, objects)
        if (!object->elements || object->opaque)
            return false;
    return objects.count > 0 && !type.unknown;
}

Expr *array_length(Object *array) {
    if (array->listing)
        return array->listing->length;
    return expr_within(slot_load(array->length, NULL).number, 0, array->elements->length);
}

static Value item_value(Type type) {
    return type_is_single(type) ? value_make(NULL, NULL, type) : value_nothing();
}

Value array_element(Object *array, Expr *index) {
    if (array->listing)
        return listing_element(array->listing, index);
    index = expr_within(index, 0, array->elements->length - 1);
    if (array->varies || slot_is_unknown(array->elements))
        return slot_load(array->elements, index);
    if (expr_is_constant(index) && index->low < array->items.count)
        return item_value(array->items.items[index->low]);
    Values items = {0};
    EACH (type, array->items)
        PUSH(items, item_value(type));
    return value_by_key(index, NULL, items);
}

typedef struct {
    Expr *valid; /* the key is a whole number, and not negative */
    Expr *index; /* only where it is valid */
} Index;

static Index index_of(Value key) {
    Expr *number = value_as_number(key);
    Expr *valid = expr_and(value_has_tag(key, TAG_NUMBER),
                           expr_binary(EXPR_LESS_EQUAL, expr_integer(0), number));
    if (number->real)
        valid = expr_and(
            valid, expr_and(expr_binary(EXPR_LESS, number, expr_integer(INTEGER_LIMIT)),
                            expr_binary(EXPR_EQUAL, expr_math("trunc", number, NULL), number)));
    return (Index){valid, expr_within(number, 0, 2 * INTEGER_LIMIT)};
}

static bool is_length(Value key) {
    Constant constant;
    return value_is_constant(key, &constant) && string_equal(constant.string, "length");
}

static bool compute_index(const Constant *key, int count, const void *unused, Constant *index) {
    (void)count, (void)unused;
    *index = constant_number(constant_to_number(*key));
    return index->number >= 0 && string_equal(constant_to_string(*index), key->string);
}

/* "1" is the same key as 1. */
static Value key_normalise(Value key) {
    if (!type_only(key.type, ATOM_STRING))
        return key;
    Value index = value_tabulate((Values){&key, 1, 1}, compute_index, NULL);
    return index.type.unknown ? key : index;
}

Value array_load(Object *array, Value key) {
    key = key_normalise(key);
    if (is_length(key))
        return value_number(array_length(array));
    if (!type_only(key.type, ATOM_NUMERIC | ATOM_NULLISH))
        return value_unknown();
    Index at = index_of(key);
    Expr *inside = expr_and(at.valid, expr_binary(EXPR_LESS, at.index, array_length(array)));
    return value_select(inside, array_element(array, at.index), value_undefined());
}

void array_make_room(Object *array, int64_t room) {
    pass_learn(&array->varies);
    if (room > array->elements->length) {
        array->elements->length = (int)room;
        pass.learned = true;
    }
}

static void length_store(Scope *scope, Object *array, Expr *length, Location at) {
    scope_store(scope, array->length, NULL,
                value_number(expr_within(length, 0, array->elements->length)), at);
}

static void cut_when(const Scope *scope, Expr *condition, const Object *array, const char *why,
                     Location at) {
    if (!expr_always(condition, 0))
        code_fault_when(scope->code, condition,
                        pass_cut(at, string_format("'%s' %s", slot_name(array->elements), why)));
}

static void room_check(const Scope *scope, const Object *array, Expr *index, Location at) {
    int room = array->elements->length;
    cut_when(scope, expr_binary(EXPR_LESS_EQUAL, expr_integer(room), index), array,
             string_format("grows past %d elements", room), at);
}

static Expr *index_snapshot(const Scope *scope, Expr *index) {
    return value_snapshot(scope->code, value_number(index)).number;
}

void array_push(Scope *scope, Object *array, Value value, Location at) {
    array_make_room(array, array->items.count + SPARE_ROOM);
    room_check(scope, array, array_length(array), at);
    Expr *index =
        index_snapshot(scope, expr_within(array_length(array), 0, array->elements->length - 1));
    scope_store(scope, array->elements, index, value, at);
    length_store(scope, array, expr_plus(index, 1), at);
}

ElementLoop element_loop_open(Code *code, Expr *length) {
    ElementLoop loop = {.stmt = stmt_open(STMT_LOOP),
                        .counter = pass_variable("i", ROLE_SCRATCH, 0, length->high)};
    Expr *counter = expr_variable(loop.counter);
    loop.index = expr_within(counter, 0, length->high - 1);
    code_set(code, loop.counter, 0);
    code_leave_when(&loop.stmt->body, expr_binary(EXPR_LESS_EQUAL, length, counter), loop.stmt);
    return loop;
}

void element_loop_close(Code *code, ElementLoop loop) {
    code_change_by(&loop.stmt->body, loop.counter, 1);
    code_close(code, loop.stmt);
}

/* Makes room for a store at an index past the end. Such a store may leave a gap of undefined
 * elements, which costs a tag for each element. Only an array with bounded indices gets those tags;
 * in any other, a gap cuts the path. */
static void room_extend(Scope *scope, Object *array, Expr *index, Expr *leaves_gap, Location at) {
    bool bounded = index->high < MOST_ROOM && array->extensions < MOST_EXTENSIONS;
    array->extensions +=
        bounded && index->high >= array->elements->length && index->low != index->high;
    array_make_room(array, bounded ? index->high + 1 : array->items.count + SPARE_ROOM);
    room_check(scope, array, index, at);
    if (bounded && !expr_always(leaves_gap, 0))
        pass_learn(&array->elements->unset);
    if (!array->elements->unset)
        cut_when(scope, leaves_gap, array, "gets a gap", at);
}

static void array_extend(Scope *scope, Object *array, Expr *index, Location at) {
    Expr *length = array_length(array);
    room_extend(scope, array, index, expr_binary(EXPR_LESS, length, index), at);
    length_store(scope, array,
                 expr_select(expr_binary(EXPR_LESS, index, length), length, expr_plus(index, 1)),
                 at);
}

/* Resets the elements that a shorter length drops. */
static void elements_clear_from(Code *code, Object *array, Expr *first) {
    Code clear = {0};
    ElementLoop loop = element_loop_open(code, array_length(array));
    Expr *index = expr_within(expr_variable(loop.counter), 0, array->elements->length - 1);
    slot_reset(&clear, array->elements, index);
    code_when(&loop.stmt->body, expr_binary(EXPR_LESS_EQUAL, first, index), clear);
    element_loop_close(code, loop);
}

static bool array_resize(Scope *scope, Object *array, Value value, Location at) {
    if (!type_only(value.type, ATOM_NUMBER) || value.number->real)
        return type_is_empty(value.type);
    fields_note_other_use(value, at);
    Expr *wanted = index_snapshot(scope, value.number);
    scope_throw_when(scope, expr_binary(EXPR_LESS, wanted, expr_integer(0)), at,
                     "the length of an array cannot be negative");
    wanted = expr_within(wanted, 0, 2 * INTEGER_LIMIT);
    Expr *grows = expr_binary(EXPR_LESS, array_length(array), wanted);
    if (!expr_always(grows, 0))
        room_extend(scope, array, expr_plus(wanted, -1), grows, at);
    elements_clear_from(scope->code, array, wanted);
    length_store(scope, array, wanted, at);
    return true;
}

bool array_store(Scope *scope, Object *array, Value key, Value value, Location at) {
    key = key_normalise(key);
    if (is_length(key))
        return array_resize(scope, array, value, at);
    if (!type_only(key.type, ATOM_NUMERIC | ATOM_NULLISH) ||
        !ids_contain(key.type.tags, TAG_NUMBER))
        return false;
    Index place = index_of(key);
    cut_when(scope, expr_not(place.valid), array, "gets a key that is no index", at);
    if (!expr_always(expr_binary(EXPR_LESS, place.index, array_length(array)), 1)) {
        value = value_snapshot(scope->code, value);
        place.index = index_snapshot(scope, place.index);
        array_extend(scope, array, place.index, at);
    }
    scope_store(scope, array->elements, expr_within(place.index, 0, array->elements->length - 1),
                value, at);
    return true;
}

static void elements_append(Scope *scope, Object *to, Object *from, Location at) {
    if (expr_always(array_length(from), 0))
        return;
    if (from->elements->unset)
        pass_learn(&to->elements->unset);
    ElementLoop loop = element_loop_open(scope->code, array_length(from));
    Scope body = scope_loop(scope, loop.stmt);
    array_push(&body, to, array_element(from, expr_variable(loop.counter)), at);
    element_loop_close(scope->code, loop);
}

/* Appends the elements of an array, or else the value itself, as `concat` does. */
static void value_append(Scope *scope, Object *to, Value value, Location at) {
    if (!type_has_only_known_arrays(value.type)) {
        array_push(scope, to, value, at);
        return;
    }
    Objects arrays = type_objects(value.type);
    Stmt *cases = stmt_switch(value.tag);
    EACH (array, arrays) {
        Scope branch = scope_case(scope, cases, array->tag);
        if (to->role != ROLE_DATA)
            array_make_room(to, array->elements->length);
        elements_append(&branch, to, array, at);
    }
    code_close(scope->code, cases);
}

/* Empties the array that this node fills, and returns it. */
static Object *array_begin(Scope *scope, const Node *node, Role role) {
    TABLE(Object *, arrays, UNTIL_RESTART);
    Key key = {.of = {node, scope->datamodel}, .number = role};
    Object *array = MEMOIZED(arrays, key, array_new(node->at, role, scope->datamodel, 0));
    array->repeated = array->varies = true;
    array->made_at = ++pass.clock;
    slot_reset(scope->code, array->elements, NULL);
    slot_store(scope->code, array->length, NULL, value_constant(constant_number(0)));
    return array;
}

Object *array_snapshot(Scope *scope, const Node *node, Value arrays) {
    Objects all = type_objects(arrays.type);
    if (all.count == 1 && !all.items[0]->varies)
        return all.items[0];
    Object *copy = array_begin(scope, node, ROLE_SCRATCH);
    value_append(scope, copy, arrays, node->at);
    return copy;
}

bool array_concat(Scope *scope, const Node *call, Value self, Values arguments, Value *result) {
    EACH (argument, arguments)
        if (!type_is_empty(argument.type) && !type_only(argument.type, ATOM_PRIMITIVE) &&
            !(type_only(argument.type, ATOM_OBJECT) && type_has_only_known_arrays(argument.type)))
            return false;
    Object *copy = array_begin(scope, call, ROLE_SCRATCH);
    value_append(scope, copy, self, call->at);
    EACH (argument, arguments)
        value_append(scope, copy, argument, call->at);
    Object *joined = array_begin(scope, call, ROLE_DATA);
    elements_append(scope, joined, copy, call->at);
    object_check_aliasing(joined);
    *result = value_atom(joined->tag);
    return true;
}

/* Valid only where the array has elements. */
static Expr *last_index(Object *array) {
    Expr *length = array_length(array);
    return expr_plus(expr_within(length, 1, length->high), -1);
}

void array_insert(Scope *scope, Object *array, Expr *index, Value value, Location at) {
    array_push(scope, array, value, at);
    Expr *last = last_index(array);
    if (last->high > 0) {
        Code move = {0};
        ElementLoop loop = element_loop_open(scope->code, last);
        Expr *to = expr_within(expr_binary(EXPR_SUBTRACT, last, loop.index), 1, last->high);
        slot_move(&move, array->elements, to, expr_plus(to, -1));
        code_when(&loop.stmt->body, expr_binary(EXPR_LESS, index, to), move);
        element_loop_close(scope->code, loop);
    }
    scope_store(scope, array->elements, expr_within(index, 0, last->high), value, at);
}

static void last_drop(Scope *scope, Object *array, Location at) {
    Expr *last = last_index(array);
    slot_reset(scope->code, array->elements, last);
    length_store(scope, array, last, at);
}

void array_remove(Scope *scope, Object *array, Expr *index, Location at) {
    pass_learn(&array->varies);
    Expr *last = last_index(array);
    if (last->high > 0) {
        Code move = {0};
        ElementLoop loop = element_loop_open(scope->code, last);
        slot_move(&move, array->elements, loop.index, expr_plus(loop.index, 1));
        code_when(&loop.stmt->body, expr_binary(EXPR_LESS_EQUAL, index, loop.index), move);
        element_loop_close(scope->code, loop);
    }
    last_drop(scope, array, at);
}

Value array_take(Scope *scope, Object *array, bool first, Location at) {
    pass_learn(&array->varies);
    Expr *any = expr_binary(EXPR_LESS, expr_integer(0), array_length(array));
    Expr *index = first ? expr_integer(0) : last_index(array);
    Value taken = value_select(any, array_element(array, index), value_undefined());
    taken = value_snapshot(scope->code, taken);
    Code code = {0};
    Scope branch = scope_branch(scope, &code, any);
    if (first)
        array_remove(&branch, array, index, at);
    else
        last_drop(&branch, array, at);
    code_when(scope->code, any, code);
    return taken;
}
