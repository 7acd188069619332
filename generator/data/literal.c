/* Each literal has one Object, which is filled again whenever the literal runs. data/object.h says
 * when that is exact. */
#include "data/literal.h"

#include "data/draft.h"
#include "data/escape.h"
#include "data/evaluate.h"
#include "data/name.h"
#include "data/object.h"
#include "data/pass.h"

static Object *literal_new(const Scope *scope, const Node *node, Role role) {
    bool provisional = node->transient && role == ROLE_DATA;
    role = provisional ? ROLE_SCRATCH : role;
    Object *object = node->kind == NODE_ARRAY
                         ? array_new(node->at, role, scope->datamodel, node->items.count)
                         : object_new(node->at, role, scope->datamodel);
    object->provisional = provisional;
    return object;
}

static Object *literal_object(const Scope *scope, const Node *node) {
    Role role = scope->use == USE_OUTPUT ? ROLE_SCRATCH : ROLE_DATA;
    TABLE(Object *, objects, UNTIL_RESTART);
    Key key = {.of = {node, scope->datamodel}, .number = role};
    Object *object = MEMOIZED(objects, key, literal_new(scope, node, role));
    object_note_made(object, scope->once && !scope->frame);
    object->traced = scope->use == USE_DATA;
    return object;
}

/* An object varies if one of its members can have more than one value. A field of a payload has no
 * values until its uses are seen, and those show only through an array that varies. */
static void content_note(Object *object, Type type) {
    if ((object->provisional && type.origins.count) ||
        (!type_is_empty(type) && (!type_is_single(type) || type_varies(type))))
        pass_learn(&object->varies);
}

static void fields_fill(Scope *scope, Object *object, const Node *node, Values values) {
    Map given = {0};
    EACH (value, values) {
        Slot *slot = object_field(object, node->names.items[value_at]);
        map_put(&given, slot->key, slot);
        scope_store(scope, slot, NULL, value, node->at);
        content_note(object, slot->type);
    }
    EACH (key, object->keys)
        if (!map_get(&given, key))
            slot_reset(scope->code, object_find(object, key), NULL);
}

/* An array that never varies needs no storage: its `items` say what it holds. */
static void elements_fill(Scope *scope, Object *array, const Node *node, Values values) {
    Slot *elements = array->elements;
    EACH (value, values) {
        if (value_at == array->items.count)
            PUSH(array->items, value.type);
        array->items.items[value_at] = type_join(array->items.items[value_at], value.type);
        content_note(array, array->items.items[value_at]);
        if (!elements->range)
            slot_learn(elements, value.type);
    }
    if (elements->range)
        pass_learn(&array->varies);
    slot_store(scope->code, array->length, NULL, value_constant(constant_number(values.count)));
    if (!array->varies)
        return;
    slot_reset(scope->code, elements, NULL);
    EACH (value, values) {
        Constant constant;
        bool in_range = !elements->range || (value_is_constant(value, &constant) &&
                                             constant.number >= (double)elements->range->low &&
                                             constant.number <= (double)elements->range->high);
        if (!in_range || !slot_starts_as(elements, value))
            scope_store(scope, elements, expr_integer(value_at), value, node->at);
    }
}

static bool has_only_constants(const Node *literal) {
    EACH (item, literal->items)
        if (item->kind != NODE_CONSTANT)
            return false;
    return true;
}

/* A setting cannot fill an array, and so only lists its elements. */
static Value elements_list(Scope *scope, const Node *node, Values values) {
    Listing listing = listing_empty();
    EACH (value, values)
        listing_add(&listing, expr_integer(1), value);
    return array_of_listing(scope, node, listing);
}

static Value container_evaluate(Scope *scope, Node *node) {
    Values values = evaluate_all(scope, node->items);
    if (scope_language(scope) != LANGUAGE_ECMASCRIPT) {
        escape_values(values);
        return value_unknown();
    }
    if (scope->use == USE_SETTING && node->kind == NODE_ARRAY && !has_only_constants(node))
        return elements_list(scope, node, values);
    Object *object = literal_object(scope, node);
    EACH (value, values)
        values.items[value_at] = scope_snapshot(scope, value);
    if (object->elements)
        elements_fill(scope, object, node, values);
    else
        fields_fill(scope, object, node, values);
    object_check_aliasing(object);
    return value_atom(object->tag);
}

Value literal_evaluate(Scope *scope, Node *node) {
    if (node->kind == NODE_ARRAY || node->kind == NODE_OBJECT)
        return container_evaluate(scope, node);
    /* A function made inside a call is a closure over its locals, which lurch does not follow. */
    if (node->kind == NODE_FUNCTION && (scope->frame || node->captures)) {
        name_escape_code(scope, node);
        return value_unknown();
    }
    Atom atom = {.kind = node->kind == NODE_FUNCTION ? ATOM_FUNCTION : ATOM_DOCUMENT,
                 .node = node,
                 .datamodel = scope->datamodel,
                 .strict = scope->strict,
                 .repeated = node->kind == NODE_FUNCTION && !scope->once};
    TABLE(int, tags, UNTIL_RESTART);
    Key key = {.of = {node, scope->datamodel}, .number = atom.repeated};
    return value_atom(MEMOIZED(tags, key, atom_add(atom)));
}
