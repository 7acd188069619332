/* The base may be one of several objects, and the key one of several strings, but all of those are
 * known while generating. So an access becomes a choice among slots, by the tags at run time. Where
 * the candidates cannot be listed, the result is unknown. */
#include "data/member.h"

#include "data/array.h"
#include "data/escape.h"
#include "data/field.h"
#include "data/host_output.h"
#include "data/host_unseen.h"
#include "data/name.h"
#include "data/nonstandard.h"
#include "data/pass.h"
#include "data/throwing.h"

enum { MOST_FIELDS = 256 };

void member_check_base(const Scope *scope, Value base, const Node *node) {
    if (base.type.unknown)
        throwing_note_member(scope, node);
    else
        scope_throw_when(
            scope, value_is_kind(base, ATOM_NULLISH), node->at,
            string_format("'%s' is undefined or null in '%s'", node->a->text, node->text));
}

static bool compute_member(const Constant *operands, int count, const void *unused,
                           Constant *result) {
    (void)unused;
    return count == 2 && constant_member(operands[0], operands[1], result);
}

Value field_read(Slot *field) {
    if (field->role == ROLE_STEP)
        pass_learn(&field->read);
    return slot_load(field, NULL);
}

static Value field_load(Object *object, const char *key) {
    Slot *slot = object_find(object, key);
    if (slot)
        return field_read(slot);
    bool hosts = object->extended && !pass.settings->closed;
    return hosts || constant_objects_inherit(key) ? value_unknown() : value_undefined();
}

static Value object_load(Object *object, Value key) {
    Constants keys;
    Expr *which;
    if (object->opaque)
        return value_unknown();
    if (object->elements)
        return array_load(object, key);
    Constant only;
    if (value_is_constant(key, &only) && only.kind == CONSTANT_STRING)
        return field_load(object, only.string);
    if (!value_enumerate(key, &keys, &which) || (object->field && keys.count > 1))
        return value_unknown();
    Values values = {0};
    RESERVE(values, keys.count, &code_arena);
    EACH (each, keys)
        PUSH(values, field_load(object, constant_to_string(each)));
    return value_by_key(which, NULL, values);
}

/* The result of an unknown lookup may be an alias of any member, and so they all escape. */
static void contents_escape(Value base) {
    Objects objects = type_objects(base.type);
    EACH (object, objects)
        escape_members(object);
}

static Value tag_load(int tag, Value key) {
    const Atom *atom = atom_get(tag);
    switch (atom->kind) {
    case ATOM_NULLISH: return value_nothing();
    case ATOM_OBJECT: return object_load(atom->object, key);
    case ATOM_NUMBER:
    case ATOM_BOOLEAN:
        return value_tabulate((Values){(Value[]){value_constant(constant_number(0)), key}, 2, 2},
                              compute_member, NULL);
    case ATOM_STRING:
        return value_tabulate((Values){(Value[]){value_atom(tag), key}, 2, 2}, compute_member,
                              NULL);
    case ATOM_FUNCTION:
    case ATOM_DOCUMENT: break;
    }
    return value_unknown();
}

static Value tags_load(Value base, Value key) {
    if (base.type.tags.count == 1)
        return tag_load(base.type.tags.items[0], key);
    Values values = {0};
    RESERVE(values, base.type.tags.count, &code_arena);
    EACH (tag, base.type.tags)
        PUSH(values, tag_load(tag, key));
    return value_by_key(base.tag, base.type.tags.items, values);
}

static bool has_only_event_objects(Type type) {
    EACH (tag, type.tags)
        if (atom_get(tag)->object && !atom_get(tag)->object->of_event)
            return false;
    return true;
}

/* All the places that read one member of the same many events get one value (see MANY_TAGS). */
static Value tags_load_once(Value base, Value key) {
    IdSet tags = base.type.tags;
    Constant name;
    TABLE(bool, of_events, ONE_PASS);
    if (tags.count < MANY_TAGS || !value_is_constant(key, &name) || name.kind != CONSTANT_STRING ||
        !MEMOIZED(of_events, KEY(tags.items, tags.items + tags.count),
                  has_only_event_objects(base.type)))
        return tags_load(base, key);
    TABLE(Value, members, ONE_PASS);
    return MEMOIZED(members, TEXT_KEY(name.string, base.tag, tags.items, tags.items + tags.count),
                    tags_load(base, key));
}

Value member_peek(Value base, const char *key) {
    return tags_load_once(base, value_string(key));
}

Value member_load(Scope *scope, Value base, Value key, const Node *node) {
    Constant constant;
    member_check_base(scope, base, node);
    if (type_is_empty(key.type))
        return value_nothing();
    bool fixed = value_is_constant(key, &constant);
    if (fixed)
        fields_note_member(base, constant_to_string(constant), scope->state, node->at);
    if (scope->use != USE_OUTPUT) {
        fields_note_other_use(key, node->at);
        if (!value_from_payload(base))
            fields_note_other_use(base, node->at);
    }
    bool foreign_string =
        scope_language(scope) != LANGUAGE_ECMASCRIPT && type_kinds(base.type) & ATOM_STRING;
    Value result = value_unknown();
    if (!base.type.unknown && !foreign_string && (fixed || !value_from_payload(base)))
        result = tags_load_once(base, key);
    if (base.type.unknown || (result.type.unknown && !fixed))
        contents_escape(base);
    return result;
}

static void field_store(Scope *scope, Object *object, const char *key, Value value, Location at) {
    bool added = !object_find(object, key);
    Slot *slot = object_field(object, key);
    if (added)
        pass_learn(&slot->unset);
    scope_store(scope, slot, NULL, value, at);
}

static bool fields_store(Scope *scope, Object *object, Value key, Value value, Location at) {
    Constants keys;
    Expr *which;
    if (!value_enumerate(key, &keys, &which) || object->keys.count > MOST_FIELDS)
        return false;
    Stmt *cases = stmt_switch(which);
    EACH (each, keys) {
        Scope branch = scope_case(scope, cases, each_at);
        field_store(&branch, object, constant_to_string(each), value, at);
    }
    code_close(scope->code, cases);
    return true;
}

void member_store_unknown(const Scope *scope, Value value, const Node *node) {
    escape_type(value.type);
    const char *root = location_root(node);
    if (root && !(scope->frame && scope_find(scope, root)))
        escape_global_member(scope->datamodel, node);
    if (root && !scope_find(scope, root)) {
        host_unseen_mention(root, node->at, true);
        host_output_store(scope, node, value);
    }
    pass_skipped(node->at, string_format("assignment to %s", node->text));
    scope_act_on_host(scope);
}

static bool handles_execution_errors(const Chart *chart) {
    EACH (transition, chart->transitions)
        if (names_contain(transition->events, "error.execution"))
            return true;
    return false;
}

/* The Recommendation makes any store into a system variable an error. Some platforms let a chart
 * change the payload or add fields, and a chart that does so and handles no such error is taken to
 * be written for one of those. `name` is the member's, or NULL if that is not known. */
static bool system_store_fails(const Scope *scope, const char *name, const Node *node) {
    bool is_standard_field = node->a->kind == NODE_NAME && name &&
                             string_among(name, "name type sendid origin origintype invokeid data");
    return pass.settings->closed || is_standard_field ||
           handles_execution_errors(scope->datamodel->chart);
}

/* Raises the error for a store into a system variable, and says whether there is one. */
static bool system_store_refuse(Scope *scope, Value key, Value value, const Node *node) {
    Constant constant;
    const char *root = location_root(node);
    if (!name_is_system(root) || scope_find(scope, root))
        return false;
    const char *message = string_format("'%s' is read-only", node->text);
    const char *name = value_is_constant(key, &constant) ? constant_to_string(constant) : NULL;
    if (!system_store_fails(scope, name, node)) {
        nonstandard_warn(scope, node->at, message, "copy it to a variable, and change that");
        return false;
    }
    objects_check_failed_store(value.type, node);
    scope_throw(scope, node->at, message);
    return true;
}

/* A store into _event or its payload that is no error. lurch does not follow it, so the members
 * that it may reach become unknown. */
static void event_store(Scope *scope, Object *object, Value key, Value value, const Node *node) {
    Constant constant;
    const char *name = value_is_constant(key, &constant) ? constant_to_string(constant) : NULL;
    if (name && !object_find(object, name))
        pass_learn(&object_field(object, name)->unset);
    EACH (each, object->keys)
        if (!name || string_equal(each, name))
            slot_make_unknown(object_find(object, each));
    pass_learn(&object->extended);
    member_store_unknown(scope, value, node);
}

static void object_store(Scope *scope, Object *object, Value key, Value value, const Node *node) {
    if (object->of_event) {
        event_store(scope, object, key, value, node);
        return;
    }
    pass_learn(&object->varies);
    bool done =
        !object->opaque && (object->elements ? array_store(scope, object, key, value, node->at)
                                             : fields_store(scope, object, key, value, node->at));
    if (!done) {
        escape_type(type_of_tag(object->tag));
        member_store_unknown(scope, value, node);
    }
}

/* Whether the location starts at a variable of the chart, but leads to none of its objects. Other
 * languages are left out, since lurch knows none of their objects. */
static bool is_alias_of_host(const Scope *scope, Value base, const Node *location) {
    const char *root = location_root(location);
    return scope_language(scope) == LANGUAGE_ECMASCRIPT && !base.type.tags.count &&
           (!root || scope_find(scope, root));
}

void member_store(Scope *scope, Value base, Value key, Value value, const Node *node) {
    member_check_base(scope, base, node);
    fields_note_other_use(key, node->at);
    fields_note_other_use(base, node->at);
    if (system_store_refuse(scope, key, value, node))
        return;
    if (base.type.unknown || type_kinds(base.type) & (ATOM_FUNCTION | ATOM_DOCUMENT)) {
        escape_type(base.type);
        if (is_alias_of_host(scope, base, node))
            host_output_store(scope, node, value);
        member_store_unknown(scope, value, node);
        return;
    }
    if (type_is_empty(key.type))
        return;
    if (type_kinds(base.type) & ATOM_PRIMITIVE)
        objects_check_failed_store(value.type, node);
    if (scope->strict)
        scope_throw_when(scope, value_is_kind(base, ATOM_PRIMITIVE), node->at,
                         string_format("'%s' needs an object in strict mode", node->text));
    Objects objects = type_objects(base.type);
    Stmt *cases = stmt_switch(base.tag);
    EACH (object, objects) {
        Scope branch = scope_case(scope, cases, object->tag);
        object_store(&branch, object, key, value, node);
    }
    code_close(scope->code, cases);
}

Value field_exists(Object *object, const char *key) {
    const Slot *slot = object_find(object, key);
    if (slot && slot->unset && !ids_contain(slot->type.tags, TAG_UNDEFINED) && !slot->type.unknown)
        return value_boolean(expr_not(value_has_tag(field_load(object, key), TAG_UNDEFINED)));
    bool unsure = slot ? slot->unset : constant_objects_inherit(key) || object->extended;
    return unsure ? value_unknown() : value_constant(constant_boolean(slot != NULL));
}

static Value object_has(Object *object, Value key) {
    Constants keys;
    Expr *which;
    if (!object || object->opaque || object->elements || object->field ||
        !value_enumerate(key, &keys, &which))
        return value_unknown();
    Values answers = {0};
    EACH (each, keys)
        PUSH(answers, field_exists(object, constant_to_string(each)));
    return value_by_key(which, NULL, answers);
}

Value member_exists(Scope *scope, Value base, Value key, const Node *node) {
    if (base.type.unknown || value_from_payload(base) ||
        scope_language(scope) != LANGUAGE_ECMASCRIPT) {
        throwing_note(scope, node);
        return value_unknown();
    }
    fields_note_other_use(key, node->at);
    scope_throw_when(scope, value_is_kind(base, ATOM_PRIMITIVE), node->at,
                     string_format("'%s' needs an object", node->text));
    Values answers = {0};
    EACH (tag, base.type.tags)
        PUSH(answers, atom_get(tag)->kind & ATOM_PRIMITIVE
                          ? value_nothing()
                          : object_has(atom_get(tag)->object, key));
    return value_by_key(base.tag, base.type.tags.items, answers);
}
