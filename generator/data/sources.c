/* A variable that the expression names is a source, or only its member if that is all it reads. An
 * object stands for its members and the list of their names. An unknown parameter of a function
 * stands for the text of its argument. */
#include "data/sources.h"

#include "data/array.h"
#include "data/member.h"
#include "data/object.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SOURCES = 64, DEEPEST_SOURCE = 4 };

typedef struct {
    Sources *sources;
    const Scope *scope;
    const Node *base; /* of the member that was just added, and so no source itself */
} Search;

static void source_add(Sources *sources, const char *name, Value value, int depth);

static void elements_add(Sources *sources, const char *name, Object *array, int depth) {
    Value length = array_load(array, value_string("length"));
    source_add(sources, string_format("%s.length", name), length, depth);
    for (int at = 0; at < length.type.numbers.high && at < MOST_SOURCES; at++)
        source_add(sources, string_format("%s[%d]", name, at),
                   array_load(array, value_constant(constant_number(at))), depth);
}

static int names_order(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Those that it has from the start. */
static Value keys_list(const Object *object) {
    Names keys = {0};
    EACH (key, object->keys)
        if (!object_find(object, key)->unset)
            PUSH(keys, key);
    if (keys.count)
        qsort(keys.items, keys.count, sizeof *keys.items, names_order);
    return value_string(names_join(keys, " "));
}

static void members_add(Sources *sources, const char *name, Value value, int depth) {
    Objects objects = type_objects(value.type);
    Names keys = {0};
    EACH (object, objects) {
        if (object->opaque)
            return;
        EACH (key, object->keys)
            names_add(&keys, key);
    }
    EACH (key, keys)
        source_add(sources, string_format("%s.%s", name, key), member_peek(value, key), depth);
    Object *only = objects.count == 1 && value.type.tags.count == 1 ? objects.items[0] : NULL;
    if (only && only->elements)
        elements_add(sources, name, only, depth);
    else if (only && !only->of_event)
        source_add(sources, string_format("keys(%s)", name), keys_list(only), depth);
}

static bool has_members(Value value) {
    return !value.type.unknown && type_kinds(value.type) & ATOM_OBJECT;
}

static void source_add(Sources *sources, const char *name, Value value, int depth) {
    if (sources->count == MOST_SOURCES || depth > DEEPEST_SOURCE)
        return;
    EACH (known, *sources)
        if (string_equal(known.name, name))
            return;
    if (type_only(value.type, ATOM_PRIMITIVE))
        PUSH(*sources, (Datum){name, value});
    else if (has_members(value))
        members_add(sources, name, value, depth + 1);
}

/* What the call in progress gives for the parameter, or NULL. */
static const Node *argument_find(const Frame *frame, const char *name) {
    if (!frame || frame->call->kind != NODE_CALL)
        return NULL;
    EACH (parameter, frame->function->names)
        if (string_equal(parameter, name) && parameter_at < frame->call->items.count)
            return frame->call->items.items[parameter_at];
    return NULL;
}

/* Follows an argument that is itself a parameter back to the caller. */
static const char *argument_text(const Frame *frame, const Node *argument) {
    const Node *outer =
        argument->kind == NODE_NAME ? argument_find(frame->caller, argument->name) : NULL;
    return outer ? argument_text(frame->caller, outer) : argument->text;
}

static Value variable_load(const Scope *scope, const char *name) {
    Slot *slot = scope_find(scope, name);
    Value value = slot ? slot_load(slot, NULL) : value_nothing();
    if (!slot && string_equal(name, "_event"))
        scope->callbacks->system_value(scope, name, &value);
    return value;
}

/* The value of a path such as `a.b.c`. It is nothing for any other node, and for a path that is not
 * through known objects. */
static Value path_load(const Scope *scope, const Node *node) {
    if (node->kind == NODE_NAME)
        return variable_load(scope, node->name);
    if (node->kind != NODE_MEMBER || node->b->kind != NODE_CONSTANT)
        return value_nothing();
    Value base = path_load(scope, node->a);
    return has_members(base) ? member_peek(base, constant_to_string(node->b->constant))
                             : value_nothing();
}

static void node_search(Node *node, void *context) {
    Search *search = context;
    const Frame *frame = search->scope->frame;
    if (node->kind == NODE_OPAQUE)
        EACH (name, node->names)
            source_add(search->sources, name, variable_load(search->scope, name), 0);
    Value value = path_load(search->scope, node);
    const Node *argument = node->kind == NODE_NAME ? argument_find(frame, node->name) : NULL;
    if (argument && value.type.unknown)
        source_add(search->sources, string_format("text(%s)", node->name),
                   value_string(argument_text(frame, argument)), 0);
    if (type_is_empty(value.type))
        return;
    if (node != search->base)
        source_add(search->sources, node->text, value, 0);
    search->base = node->a;
}

void sources_find(Sources *sources, const Scope *scope, const Node *node) {
    node_walk((Node *)node, node_search, &(Search){sources, scope, NULL});
}
