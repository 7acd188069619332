/* ECMAScript lists the keys that are array indices first, from the least, and then the others in
 * the order in which they were added. The model knows that order for the fields of a literal, but
 * does not record it for those that are added later. So it is known only if there is at most one of
 * those. */
#include "data/keys.h"

#include "data/draft.h"
#include "data/field.h"
#include "data/member.h"

#include <stdlib.h>
#include <string.h>

/* Editions of ECMAScript differ on the order of whole numbers from here on. */
static const double INDEX_LIMIT = 4294967295.0;

static bool is_whole_number(const char *key) {
    return *key && !key[strspn(key, "0123456789")] && (*key != '0' || !key[1]);
}

static int number_order(const void *a, const void *b) {
    double left = strtod(*(const char *const *)a, NULL);
    double right = strtod(*(const char *const *)b, NULL);
    return (left > right) - (left < right);
}

/* All the keys that the object can have. False if their order is not known. */
static bool keys_sort(const Object *object, Names *sorted) {
    bool known = true;
    int added = 0;
    EACH (key, object->keys)
        if (is_whole_number(key)) {
            known &= strtod(key, NULL) < INDEX_LIMIT;
            PUSH(*sorted, key);
        }
    if (sorted->count)
        qsort(sorted->items, (size_t)sorted->count, sizeof *sorted->items, number_order);
    EACH (key, object->keys)
        if (!is_whole_number(key)) {
            added += object_find(object, key)->unset;
            PUSH(*sorted, key);
        }
    return known && added <= 1;
}

/* These two add the keys to the listing where `chosen` holds. False if they are not known. */
static bool fields_list(Listing *keys, Expr *chosen, Object *object) {
    Names sorted = {0};
    bool ordered = keys_sort(object, &sorted);
    EACH (key, sorted) {
        Value exists = field_exists(object, key);
        if (exists.type.unknown)
            return false;
        listing_add(keys, expr_and(chosen, exists.number),
                    ordered ? value_string(key) : value_unknown());
    }
    return true;
}

static bool indices_list(Listing *keys, Expr *chosen, Value array) {
    if (!arrays_show_gaps(array) || arrays_length(array)->high > MOST_UNROLLED)
        return false;
    Listing elements = arrays_list(array, GAPS_ARE_SKIPPED);
    EACH (entry, elements.entries) {
        if (!expr_is_constant(entry.index))
            return false;
        listing_add(keys, expr_and(chosen, entry.present),
                    value_string(string_format("%d", (int)entry.index->low)));
    }
    return true;
}

Value keys_of(Scope *scope, const Node *node, Value value) {
    fields_note_other_use(value, node->at);
    if (value.type.unknown || value_from_payload(value) ||
        type_kinds(value.type) & (ATOM_STRING | ATOM_FUNCTION | ATOM_DOCUMENT))
        return value_unknown();
    if (type_is_empty(value.type))
        return value_nothing();
    Listing keys = listing_empty();
    Objects objects = type_objects(value.type);
    EACH (object, objects) {
        Expr *chosen = value_has_tag(value, object->tag);
        if (object->opaque || object->of_event || object->keys.count > MOST_UNROLLED ||
            !(object->elements ? indices_list(&keys, chosen, value_atom(object->tag))
                               : fields_list(&keys, chosen, object)))
            return value_unknown();
    }
    return array_of_listing(scope, node, keys);
}
