/* A variable that the expression names is a source, or only its member if that is all it reads. An
 * object stands for all its members. */
#include "data/sources.h"

#include "data/array.h"
#include "data/member.h"
#include "data/object.h"

enum { MOST_SOURCES = 64, DEEPEST_SOURCE = 4 };

typedef struct {
    Sources *sources;
    const Scope *scope;
    const Node *base; /* of the member that was just added, and so no source itself */
} Search;

/* The one object that the value is, if lurch knows what that holds. */
static Object *known_object(Value value) {
    if (!type_only(value.type, ATOM_OBJECT) || value.type.tags.count > 1)
        return NULL;
    Object *object = atom_get(value.type.tags.items[0])->object;
    return object->opaque ? NULL : object;
}

static void source_add(Sources *sources, const char *name, Value value, int depth) {
    if (sources->count == MOST_SOURCES || depth > DEEPEST_SOURCE)
        return;
    EACH (known, *sources)
        if (string_equal(known.name, name))
            return;
    if (type_only(value.type, ATOM_PRIMITIVE))
        PUSH(*sources, (Datum){name, value});
    Object *object = known_object(value);
    if (!object)
        return;
    EACH (key, object->keys)
        source_add(sources, string_format("%s.%s", name, key), field_read(object_find(object, key)),
                   depth + 1);
    if (!object->elements)
        return;
    Value length = array_load(object, value_string("length"));
    source_add(sources, string_format("%s.length", name), length, depth + 1);
    for (int at = 0; at < length.type.numbers.high && at < MOST_SOURCES; at++)
        source_add(sources, string_format("%s[%d]", name, at),
                   array_load(object, value_constant(constant_number(at))), depth + 1);
}

static Value variable_load(const Scope *scope, const char *name) {
    Slot *slot = scope_find(scope, name);
    return slot ? slot_load(slot, NULL) : value_nothing();
}

/* The value of a path such as `a.b.c`. It is nothing for any other node, and for a path that is not
 * through known objects. */
static Value path_load(const Scope *scope, const Node *node) {
    if (node->kind == NODE_NAME)
        return variable_load(scope, node->name);
    if (node->kind != NODE_MEMBER || node->b->kind != NODE_CONSTANT)
        return value_nothing();
    Object *object = known_object(path_load(scope, node->a));
    if (object && object->elements)
        return array_load(object, value_constant(node->b->constant));
    Slot *field = object ? object_find(object, constant_to_string(node->b->constant)) : NULL;
    return field ? field_read(field) : value_nothing();
}

static void node_search(Node *node, void *context) {
    Search *search = context;
    if (node->kind == NODE_OPAQUE)
        EACH (name, node->names)
            source_add(search->sources, name, variable_load(search->scope, name), 0);
    Value value = path_load(search->scope, node);
    if (type_is_empty(value.type))
        return;
    if (node != search->base)
        source_add(search->sources, node->text, value, 0);
    search->base = node->a;
}

void sources_find(Sources *sources, const Scope *scope, const Node *node) {
    node_walk((Node *)node, node_search, &(Search){sources, scope, NULL});
}
