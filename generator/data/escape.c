#include "data/escape.h"

#include "data/datamodel.h"
#include "data/host_unseen.h"
#include "data/object.h"
#include "data/pass.h"

#include <string.h>

typedef LIST(const Atom *) Atoms;

void escape_members(const Object *object) {
    EACH (key, object->keys)
        escape_type(object_find(object, key)->type);
    if (object->elements)
        escape_type(object->elements->type);
}

/* Marks the atom as escaped. False if it was already, or if it cannot escape. */
static bool atom_escapes(const Atom *atom) {
    TABLE(int, times_escaped, ONE_PASS);
    if (atom->kind == ATOM_FUNCTION)
        return (*RECORD(times_escaped, KEY(atom)))++ == 0;
    if (!atom->object || atom->object->opaque || atom->object->of_event ||
        (atom->object->traced && !atom->object->varies))
        return false;
    pass_learn(&atom->object->opaque);
    return true;
}

/* What escapes can make more escape, in a chain of any length. So a nested call only adds to a
 * worklist, and the outermost call works through it. */
void escape_type(Type type) {
    if (!(type_kinds(type) & ATOM_REFERENCE))
        return;
    TABLE(Atoms, worklist, UNTIL_RESTART);
    Atoms *pending = ONLY_RECORD(worklist);
    bool outermost = !pending->count;
    EACH (tag, type.tags)
        if (atom_escapes(atom_get(tag)))
            PUSH(*pending, atom_get(tag));
    if (!outermost)
        return;
    EACH (atom, *pending)
        if (atom->object)
            escape_members(atom->object);
        else
            escape_code(atom->datamodel, NULL, atom->node);
    pending->count = 0;
}

void escape_functions(Type type) {
    TABLE(int, times_visited, ONE_PASS);
    EACH (tag, type.tags) {
        const Atom *atom = atom_get(tag);
        if (atom->kind == ATOM_FUNCTION)
            escape_type(value_atom(tag).type);
        if (!atom->object || (*RECORD(times_visited, KEY(atom)))++)
            continue;
        EACH (key, atom->object->keys)
            escape_functions(object_find(atom->object, key)->type);
        if (atom->object->elements)
            escape_functions(atom->object->elements->type);
    }
}

void escape_values(Values values) {
    EACH (value, values)
        escape_type(value.type);
}

void escape_slot(Slot *slot, bool assigned) {
    if (!slot)
        return;
    pass_learn(&slot->escaped);
    escape_type(slot->type);
    if (assigned) {
        pass_learn(&slot->set_unseen);
        slot_make_unknown(slot);
    }
}

typedef struct {
    const Datamodel *datamodel;
    const Locals *outer;
    Names locals;
} Escape;

static void name_escape(const Escape *escape, const char *name, Location at, bool assigned) {
    if (!name || names_contain(escape->locals, name))
        return;
    Slot *slot = locals_find(escape->outer, name);
    slot = slot ? slot : datamodel_find(escape->datamodel, name);
    escape_slot(slot, assigned);
    if (!slot)
        host_unseen_mention(name, at, assigned);
}

void escape_variables(const Datamodel *datamodel) {
    EACH (name, datamodel->names)
        escape_slot(datamodel_find(datamodel, name), true);
}

void escape_global_member(const Datamodel *datamodel, const Node *location) {
    while (location->kind == NODE_MEMBER && location->a->kind == NODE_MEMBER)
        location = location->a;
    if (location->kind != NODE_MEMBER || location->a->kind != NODE_NAME ||
        !string_among(location->a->name, GLOBAL_OBJECTS) ||
        datamodel_find(datamodel, location->a->name))
        return;
    if (location->b->kind == NODE_CONSTANT)
        escape_slot(datamodel_find(datamodel, constant_to_string(location->b->constant)), true);
    else
        escape_variables(datamodel);
}

static void location_escape(const Escape *escape, const Node *location, bool assigned) {
    const char *name = location_root(location);
    if (assigned && !names_contain(escape->locals, name ? name : ""))
        escape_global_member(escape->datamodel, location);
    while (location->kind == NODE_MEMBER)
        location = location->a;
    bool is_global = string_equal(location->name, "_data");
    name_escape(is_global ? &(Escape){.datamodel = escape->datamodel} : escape, name, location->at,
                assigned);
}

static bool *is_called_unseen(const char *name) {
    TABLE(bool, called, ONE_PASS);
    return RECORD(called, TEXT_KEY(name, NULL));
}

void escape_note_calls(const Node *node) {
    if (node->kind == NODE_CALL && callee_name(node->a))
        *is_called_unseen(callee_name(node->a)) = true;
    if (node_calls_back(node) && callee_name(node->items.items[0]))
        *is_called_unseen(callee_name(node->items.items[0])) = true;
    if (node->kind != NODE_OPAQUE)
        return;
    /* A custom action, whose text is `<prefix:name>`, is seen to be called by its own name. */
    const char *colon = node->text[0] == '<' ? strrchr(node->text, ':') : NULL;
    EACH (name, node->names)
        if (!string_equal(colon ? colon + 1 : node->text + 1, string_format("%s>", name)))
            *is_called_unseen(name) = true;
}

bool escape_may_call(const char *name) {
    return *is_called_unseen(name);
}

static void node_escape(Node *node, void *context) {
    const Escape *escape = context;
    escape_note_calls(node);
    if (node->kind == NODE_NAME || node->kind == NODE_MEMBER)
        location_escape(escape, node, false);
    if (node->kind == NODE_ASSIGN || node->kind == NODE_UPDATE)
        location_escape(escape, node->a, true);
    if (node->kind == NODE_DECLARE)
        name_escape(escape, node->name, node->at, true);
    if (node->kind != NODE_OPAQUE)
        return;
    if (node->holds_global_object)
        escape_variables(escape->datamodel);
    bool passes_locals = opaque_reaches_globals(node);
    EACH (name, node->names) {
        name_escape(escape, name, node->at, true);
        if (passes_locals)
            escape_slot(datamodel_find(escape->datamodel, name), true);
    }
}

void escape_code(const Datamodel *datamodel, const Locals *outer, Node *code) {
    Escape escape = {datamodel, outer,
                     code->kind == NODE_FUNCTION ? function_locals(code) : (Names){0}};
    node_walk(code, node_escape, &escape);
}

bool opaque_reaches_globals(const Node *node) {
    EACH (name, node->names)
        if (string_among(name, "this _data globalThis"))
            return true;
    return false;
}

bool opaque_may_write_any(const Node *node, bool in_function) {
    return (node->holds_this && !in_function) || node->holds_global_object ||
           names_contain(node->names, "Function");
}

bool opaque_may_assign(const Node *node) {
    enum { WHOLE_TEXT = 180 }; /* longer texts are cut short */
    const char *text = node->text;
    if (strlen(text) > WHOLE_TEXT || strstr(text, "++") || strstr(text, "--") ||
        strstr(text, "<<=") || strstr(text, ">>=") || strstr(text, "for (") || strstr(text, "for("))
        return true;
    for (const char *sign = text; (sign = strchr(sign, '=')); sign += strspn(sign, "="))
        if (sign[1] != '=' && (sign == text || !strchr("!<>~", sign[-1])))
            return true;
    return false;
}
