#include "data/entry.h"

#include "data/array.h"
#include "data/escape.h"
#include "data/field.h"

Expr *arrays_length(Value arrays) {
    Values lengths = {0};
    EACH (tag, arrays.type.tags) {
        Object *array = atom_get(tag)->object;
        PUSH(lengths, value_number(array ? array_length(array) : expr_integer(0)));
    }
    return value_by_key(arrays.tag, arrays.type.tags.items, lengths).number;
}

bool arrays_show_gaps(Value arrays) {
    Objects all = type_objects(arrays.type);
    EACH (array, all) {
        Type type = array->elements->type;
        if (array->elements->unset && (type.unknown || ids_contain(type.tags, TAG_UNDEFINED)))
            return false;
    }
    return true;
}

static Entry array_entry(Object *array, Expr *index, Gaps gaps) {
    Value value = array_element(array, index);
    if (gaps == GAPS_ARE_UNDEFINED || !array->elements->unset)
        return (Entry){expr_integer(1), index, value};
    return (Entry){expr_not(value_has_tag(value, TAG_UNDEFINED)), index,
                   value_make(value.tag, value.number, type_defined(value.type))};
}

Entry arrays_entry(Value arrays, Expr *index, Gaps gaps) {
    Values presences = {0}, values = {0};
    EACH (tag, arrays.type.tags) {
        Object *array = atom_get(tag)->object;
        Entry entry = array ? array_entry(array, index, gaps)
                            : (Entry){expr_integer(1), index, value_nothing()};
        PUSH(presences, value_boolean(entry.present));
        PUSH(values, entry.value);
    }
    const int *tags = arrays.type.tags.items;
    return (Entry){value_by_key(arrays.tag, tags, presences).number, index,
                   value_by_key(arrays.tag, tags, values)};
}

static Listing array_list(Object *array, Gaps gaps) {
    if (array->listing)
        return *array->listing;
    Listing listing = {.length = array_length(array)};
    for (int64_t i = 0; i < listing.length->high; i++) {
        Entry entry = array_entry(array, expr_integer(i), gaps);
        entry.present =
            expr_and(expr_binary(EXPR_LESS, entry.index, listing.length), entry.present);
        PUSH(listing.entries, entry);
    }
    return listing;
}

/* The entries of each array follow those of the last, and only one array's are present. */
Listing arrays_list(Value arrays, Gaps gaps) {
    Listing all = {.length = arrays_length(arrays)};
    Objects objects = type_objects(arrays.type);
    EACH (array, objects) {
        Listing one = array_list(array, gaps);
        EACH (entry, one.entries) {
            entry.present = expr_and(value_has_tag(arrays, array->tag), entry.present);
            PUSH(all.entries, entry);
        }
    }
    return all;
}

Listing listing_empty(void) {
    return (Listing){.length = expr_integer(0)};
}

void listing_add(Listing *listing, Expr *condition, Value value) {
    if (expr_always(condition, 0))
        return;
    PUSH(listing->entries, (Entry){condition, listing->length, value});
    listing->length = expr_binary(EXPR_ADD, listing->length, condition);
}

Value listing_element(const Listing *listing, Expr *index) {
    Value element = value_nothing();
    for (int i = listing->entries.count - 1; i >= 0; i--) {
        Entry entry = listing->entries.items[i];
        element = value_select(expr_and(entry.present, expr_binary(EXPR_EQUAL, entry.index, index)),
                               entry.value, element);
    }
    return element;
}

bool arrays_resized_since(Value arrays, int time) {
    Objects objects = type_objects(arrays.type);
    EACH (object, objects)
        if (object->length && object->length->stored_at > time)
            return true;
    return false;
}

void arrays_require_same_length(Value arrays, int time) {
    if (arrays_resized_since(arrays, time))
        escape_type(arrays.type);
}

/* Whether the value is an array with known contents, or else is certain to have no iterator. */
static bool iteration_is_known(int tag) {
    const Atom *atom = atom_get(tag);
    if (atom->object)
        return !atom->object->opaque && !atom->object->of_event;
    return atom->kind & (ATOM_NULLISH | ATOM_NUMERIC);
}

Value arrays_to_iterate(const Scope *scope, Value value, const Node *node) {
    bool known = !value.type.unknown && !value_from_payload(value);
    Type arrays = {0};
    Exprs others = {0};
    fields_note_other_use(value, node->at);
    EACH (tag, value.type.tags) {
        const Object *object = atom_get(tag)->object;
        known &= iteration_is_known(tag);
        if (object && object->elements)
            arrays = type_join(arrays, type_of_tag(tag));
        else
            PUSH(others, value_has_tag(value, tag));
    }
    if (!known) {
        escape_type(value.type);
        return value_unknown();
    }
    scope_throw_when(scope, expr_any(others), node->at,
                     string_format("'%s' is not iterable", node->text));
    return value_make(value.tag, NULL, arrays);
}
