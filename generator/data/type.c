#include "data/type.h"

#include "data/table.h"

#include <math.h>

enum { MOST_LISTED = 48 };

IdSet ids_one(int id) {
    int *item = NEW(int);
    *item = id;
    return (IdSet){item, 1};
}

bool ids_contain(IdSet ids, int id) {
    int low = 0, high = ids.count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (ids.items[middle] < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low < ids.count && ids.items[low] == id;
}

bool ids_overlap(IdSet a, IdSet b) {
    if (a.count > b.count)
        return ids_overlap(b, a);
    EACH (id, a)
        if (ids_contain(b, id))
            return true;
    return false;
}

static bool ids_include(IdSet all, IdSet some) {
    if (all.items == some.items)
        return true;
    EACH (id, some)
        if (!ids_contain(all, id))
            return false;
    return true;
}

static IdSet ids_merge(IdSet a, IdSet b) {
    if (a.count >= b.count && ids_include(a, b))
        return a;
    if (ids_include(b, a))
        return b;
    int *items = NEW_ARRAY(int, a.count + b.count);
    int count = 0;
    for (int i = 0, j = 0; i < a.count || j < b.count; count++) {
        bool from_a = j == b.count || (i < a.count && a.items[i] <= b.items[j]);
        items[count] = from_a ? a.items[i++] : b.items[j];
        j += j < b.count && b.items[j] == items[count];
    }
    return (IdSet){items, count};
}

IdSet ids_join(IdSet a, IdSet b) {
    if (a.count < MANY_TAGS || b.count < MANY_TAGS)
        return ids_merge(a, b);
    TABLE(IdSet, joined, ONE_PASS);
    return MEMOIZED(joined, KEY(a.items, a.items + a.count, b.items, b.items + b.count),
                    ids_merge(a, b));
}

bool number_is_small_integer(double number) {
    return fabs(number) < (double)INTEGER_LIMIT / 2 && number == trunc(number) &&
           !(number == 0 && signbit(number));
}

Type type_of_tag(int tag) {
    static const int FIRST_TAGS[] = {TAG_UNDEFINED, TAG_NUMBER, TAG_BOOLEAN, TAG_NULL};
    return (Type){.tags = tag <= TAG_NULL ? (IdSet){&FIRST_TAGS[tag], 1} : ids_one(tag)};
}

Type type_of_constant(Constant constant) {
    Type type = type_of_tag(atom_of_constant(constant));
    if (constant.kind == CONSTANT_BOOLEAN)
        type.may_be[constant.number != 0] = true;
    if (constant.kind == CONSTANT_NUMBER) {
        double *only = NEW(double);
        *only = constant.number;
        type.numbers = (NumberSet){.real = !number_is_small_integer(*only), .listed = {only, 1}};
        if (!type.numbers.real)
            type.numbers.low = type.numbers.high = (int64_t)*only;
    }
    return type;
}

static bool numbers_list(NumberSet set, double number) {
    EACH (listed, set.listed)
        if (isnan(number) ? isnan(listed)
                          : listed == number && !signbit(listed) == !signbit(number))
            return true;
    return false;
}

bool type_hides_sign_of_zero(Type type) {
    NumberSet set = type.numbers;
    return set.unsure_zero || (numbers_list(set, 0.0) && numbers_list(set, -0.0));
}

static void numbers_join_listed(NumberSet *set, NumberSet more) {
    if (!more.listed.count)
        set->listed.count = 0;
    double *items = NULL;
    for (int i = 0; i < more.listed.count && set->listed.count; i++) {
        if (numbers_list(*set, more.listed.items[i]))
            continue;
        if (!items) {
            items = NEW_ARRAY(double, set->listed.count + more.listed.count);
            EACH (number, set->listed)
                items[number_at] = number;
            set->listed.items = items;
        }
        items[set->listed.count++] = more.listed.items[i];
        if (set->listed.count > MOST_LISTED)
            set->listed.count = 0;
    }
}

static NumberSet numbers_join(NumberSet a, NumberSet b) {
    a.real |= b.real;
    a.unsure_zero |= b.unsure_zero;
    a.approximate |= b.approximate;
    a.low = a.real ? 0 : a.low < b.low ? a.low : b.low;
    a.high = a.real ? 0 : a.high > b.high ? a.high : b.high;
    numbers_join_listed(&a, b);
    return a;
}

Type type_join(Type a, Type b) {
    if (ids_contain(b.tags, TAG_NUMBER))
        a.numbers =
            ids_contain(a.tags, TAG_NUMBER) ? numbers_join(a.numbers, b.numbers) : b.numbers;
    a.unknown |= b.unknown;
    a.tags = ids_join(a.tags, b.tags);
    a.origins = ids_join(a.origins, b.origins);
    a.may_be[0] |= b.may_be[0];
    a.may_be[1] |= b.may_be[1];
    return a;
}

bool type_same(Type a, Type b) {
    return a.unknown == b.unknown && a.tags.count == b.tags.count &&
           a.origins.count == b.origins.count && a.may_be[0] == b.may_be[0] &&
           a.may_be[1] == b.may_be[1] && a.numbers.real == b.numbers.real &&
           a.numbers.approximate == b.numbers.approximate &&
           a.numbers.unsure_zero == b.numbers.unsure_zero && a.numbers.low == b.numbers.low &&
           a.numbers.high == b.numbers.high && a.numbers.listed.count == b.numbers.listed.count;
}

Type type_clamp(Type type, int64_t low, int64_t high) {
    NumberSet *set = &type.numbers;
    if (!ids_contain(type.tags, TAG_NUMBER) || set->real || (set->low >= low && set->high <= high))
        return type;
    set->low = set->low > low ? set->low : low;
    set->high = set->high < high ? set->high : high;
    double *items = NEW_ARRAY(double, set->listed.count);
    int count = 0;
    EACH (number, set->listed)
        if (number >= (double)low && number <= (double)high)
            items[count++] = number;
    if (set->low > set->high || (set->listed.count && !count))
        return type_restrict(type, ~(unsigned)ATOM_NUMBER);
    set->listed.items = items;
    set->listed.count = count;
    return type;
}

Type type_restrict(Type type, unsigned kinds) {
    if (!(type_kinds(type) & ~kinds))
        return type;
    int *items = NEW_ARRAY(int, type.tags.count);
    int count = 0;
    EACH (tag, type.tags)
        if (atom_get(tag)->kind & kinds)
            items[count++] = tag;
    type.tags = (IdSet){items, count};
    if (!(kinds & ATOM_NUMBER))
        type.numbers = (NumberSet){0};
    if (!(kinds & ATOM_BOOLEAN))
        type.may_be[0] = type.may_be[1] = false;
    return type;
}

Type type_defined(Type type) {
    if (ids_contain(type.tags, TAG_UNDEFINED)) /* which is the least tag */
        type.tags = (IdSet){type.tags.items + 1, type.tags.count - 1};
    return type;
}

static unsigned kinds_gather(IdSet tags) {
    unsigned kinds = 0;
    EACH (tag, tags)
        kinds |= atom_get(tag)->kind;
    return kinds;
}

unsigned type_kinds(Type type) {
    IdSet tags = type.tags;
    if (tags.count < MANY_TAGS)
        return kinds_gather(tags);
    TABLE(unsigned, known, ONE_PASS);
    return MEMOIZED(known, KEY(tags.items, tags.items + tags.count), kinds_gather(tags));
}

bool type_is_empty(Type type) {
    return !type.unknown && !type.tags.count;
}

bool type_only(Type type, unsigned kinds) {
    return !type.unknown && type.tags.count && !(type_kinds(type) & ~kinds);
}

bool type_is_single(Type type) {
    if (type.unknown || type.tags.count != 1)
        return false;
    if (type.tags.items[0] == TAG_NUMBER)
        return type.numbers.listed.count == 1 ||
               (!type.numbers.real && type.numbers.low == type.numbers.high);
    return !(type.may_be[0] && type.may_be[1]);
}
