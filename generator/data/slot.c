/* Types are found by abstract interpretation. Each store joins its value's type into the slot's,
 * and if that grows, another pass follows. A counter would grow in every pass, so after a few its
 * range is widened to the next of some large bounds. Once nothing grows, narrowing takes back what
 * proved needless. Strings cannot be widened, so a slot whose strings keep growing becomes
 * unknown. */
#include "data/slot.h"

#include "data/datamodel.h"
#include "data/escape.h"
#include "data/object.h"
#include "data/pass.h"

/* Numbers are widened after growing in NUMBER_GROWTHS passes. Strings are unbounded after growing
 * in STRING_GROWTHS passes, or past MOST_TAGS. */
enum { NUMBER_GROWTHS = 3, STRING_GROWTHS = 8, MOST_TAGS = 1024 };

static Slots *slots_list(void) {
    TABLE(Slots, slots, UNTIL_RESTART);
    return ONLY_RECORD(slots);
}

Slot *slot_new(Slot slot) {
    Slot *added = NEW(Slot);
    *added = slot;
    Slots *all = slots_list();
    PUSH(*all, added);
    return added;
}

Slots slots_all(void) {
    return *slots_list();
}

const char *slot_name(const Slot *slot) {
    const char *outer = slot->owner       ? slot->owner->name
                        : slot->datamodel ? slot->datamodel->qualifier
                                          : NULL;
    if (!slot->key)
        return outer ? outer : "array";
    return outer ? string_format("%s.%s", outer, slot->key) : slot->key;
}

Slot *slot_in_pass(Slot *slot) {
    if (slot->pass != pass.number) {
        slot->pass = pass.number;
        slot->stored = (Type){0};
        slot->tag = slot->number = NULL;
        slot->initialised = slot->exists = false;
    }
    return slot;
}

bool slot_is_unknown(const Slot *slot) {
    return slot->type.unknown || (slot->owner && slot->owner->opaque);
}

bool slot_is_in_state(Slot *slot) {
    return slot->role == ROLE_DATA && (slot_in_pass(slot)->tag || slot->number);
}

void slot_make_unknown(Slot *slot) {
    if (slot->type.unknown)
        return;
    pass_learn(&slot->type.unknown);
    slot->grew_in_pass = pass.number;
    escape_type(slot->type);
}

/* The bounds are far enough below 2^53 to leave room for a product, so that `(h * 31 + x) % 1009`
 * stays an integer. */
static int64_t bound_widen(int64_t bound) {
    static const int STEPS[] = {0, 12, 24, 31};
    for (int i = 0; i < COUNT_OF(STEPS); i++)
        if (bound < (int64_t)1 << STEPS[i])
            return ((int64_t)1 << STEPS[i]) - 1;
    return INTEGER_LIMIT;
}

static Type numbers_widen(const Slot *slot, Type grown) {
    NumberSet old = slot->type.numbers, *set = &grown.numbers;
    set->listed.count = 0;
    if (set->low < old.low)
        set->low = slot->range ? slot->range->low : -bound_widen(-set->low);
    if (set->high > old.high)
        set->high = slot->range ? slot->range->high : bound_widen(set->high);
    return grown;
}

/* A restart makes new slots, so a slot is recognised by its name and its place. */
static bool has_unbounded_strings(const Slot *slot) {
    const Slots *namesakes = map_get(&pass.unbounded_strings, slot->key ? slot->key : "");
    if (namesakes)
        EACH (other, *namesakes)
            if (other->at.source == slot->at.source && other->at.line == slot->at.line &&
                other->at.column == slot->at.column)
                return true;
    return false;
}

static void unbounded_strings_note(Slot *slot) {
    if (has_unbounded_strings(slot))
        return;
    Slots *namesakes =
        map_get_or_new(&pass.unbounded_strings, slot->key ? slot->key : "", sizeof(Slots));
    PUSH(*namesakes, slot);
    pass.unbounded_count++;
}

static void objects_adopt(Slot *slot, Type type) {
    EACH (tag, type.tags) {
        Object *object = atom_get(tag)->object;
        if (object && !ids_contain(slot->type.tags, tag))
            object_hold(object, slot);
    }
}

static void slot_grow(Slot *slot, Type grown) {
    Type old = slot->type;
    bool first_in_pass = slot->grew_in_pass != pass.number;
    bool numbers_grew = grown.numbers.low != old.numbers.low ||
                        grown.numbers.high != old.numbers.high ||
                        grown.numbers.listed.count != old.numbers.listed.count;
    slot->grew_in_pass = pass.number;
    slot->number_growths += first_in_pass && numbers_grew;
    slot->string_growths += first_in_pass && grown.tags.count > old.tags.count;
    if (numbers_grew && slot->number_growths > NUMBER_GROWTHS && ids_contain(old.tags, TAG_NUMBER))
        grown = numbers_widen(slot, grown);
    objects_adopt(slot, grown);
    slot->type = grown;
    pass.learned = true;
    if (!(type_kinds(grown) & ATOM_STRING))
        return;
    if (slot->string_growths > STRING_GROWTHS || grown.tags.count > MOST_TAGS)
        unbounded_strings_note(slot);
    if (has_unbounded_strings(slot))
        slot_make_unknown(slot);
}

/* Whether the slot would keep an object whose contents last only for the microstep. */
static bool outlives_object(const Slot *slot, Type type) {
    Objects objects = type_objects(type);
    EACH (object, objects)
        if (object->role != ROLE_DATA && object->varies && slot->role == ROLE_DATA)
            return true;
    return false;
}

/* `s = s + 'x'` gives a longer string in every pass, even in code that runs only once. So a slot
 * that only such code assigns stops taking new strings, in place of becoming unknown. strings_check
 * cuts the path if it does get one more. */
static bool has_enough_strings(const Slot *slot, Type grown) {
    return !slot->repeats && slot->role == ROLE_DATA && !slot->owner &&
           slot->string_growths >= STRING_GROWTHS && slot->grew_in_pass != pass.number &&
           type_only(grown, ATOM_STRING) && grown.origins.count == slot->type.origins.count;
}

void slot_learn(Slot *slot, Type type) {
    if (type.unknown && slot->string_growths > 2 && type_kinds(slot->type) & ATOM_STRING)
        unbounded_strings_note(slot);
    if (slot->role != ROLE_SCRATCH)
        objects_keep(type);
    if (type.unknown || outlives_object(slot, type))
        slot_make_unknown(slot);
    if (slot_is_unknown(slot) || slot->escaped)
        escape_type(type);
    if (slot_is_unknown(slot))
        return;
    type = type_clamp(type, -INTEGER_LIMIT, INTEGER_LIMIT);
    slot_in_pass(slot)->stored = type_join(slot->stored, type);
    Type grown = type_join(slot->type, type);
    if (!type_same(grown, slot->type) && !has_enough_strings(slot, grown))
        slot_grow(slot, grown);
}

bool slots_narrow(void) {
    bool narrowed = false;
    Slots all = slots_all();
    EACH (slot, all) {
        NumberSet needed = slot_in_pass(slot)->stored.numbers;
        if (slot_is_unknown(slot) || needed.real || !ids_contain(slot->stored.tags, TAG_NUMBER))
            continue;
        Type type = type_clamp(slot->type, needed.low, needed.high);
        narrowed |= !type_same(type, slot->type);
        slot->type = type;
    }
    return narrowed;
}

const Slot *slot_still_growing(void) {
    EACH (slot, *slots_list())
        if (slot->grew_in_pass == pass.number && slot->at.source)
            return slot;
    return NULL;
}

static Type storage_type(const Slot *slot) {
    return slot->unset ? type_join(slot->type, type_of_tag(TAG_UNDEFINED)) : slot->type;
}

/* A type can grow in the middle of a pass, so the variable is brought up to date at each use. */
static Variable *variable_fit(Slot *slot, Variable *variable, const char *suffix, int64_t low,
                              int64_t high) {
    if (!variable) {
        variable = pass_variable(string_format("%s%s", slot_name(slot), suffix), slot->role, 0, 0);
        variable->at = slot->at;
    }
    variable->length = slot->length;
    if (slot->owner && (slot == slot->owner->elements || slot == slot->owner->length))
        variable->literal_length = slot->owner->items.count;
    variable->low = low;
    variable->high = high;
    variable->initial = low > 0 ? low : high < 0 ? high : 0;
    return variable;
}

/* Gives the slot the variables that its type needs. */
static void storage_fit(Slot *slot) {
    Type type = storage_type(slot_in_pass(slot));
    if (type.tags.count > 1)
        slot->tag = variable_fit(slot, slot->tag, " tag", type.tags.items[0],
                                 type.tags.items[type.tags.count - 1]);
    if (!ids_contain(type.tags, TAG_NUMBER) && !ids_contain(type.tags, TAG_BOOLEAN))
        return;
    Type numeric = type_restrict(type, ATOM_NUMERIC);
    if (type_is_single(numeric))
        return;
    NumberSet set = type.numbers;
    if (ids_contain(type.tags, TAG_BOOLEAN)) {
        set.low = set.low < 0 ? set.low : 0;
        set.high = set.high > 1 ? set.high : 1;
    }
    slot->number = variable_fit(slot, slot->number, "", set.low, set.high);
    slot->number->real = set.real;
}

Value slot_load(Slot *slot, Expr *index) {
    if (slot_is_unknown(slot))
        return value_unknown();
    storage_fit(slot);
    return value_make(slot->tag ? expr_element(slot->tag, index) : NULL,
                      slot->number ? expr_element(slot->number, index) : NULL, storage_type(slot));
}

/* While the tag needs no number, the number is kept at its initial value, so that equal states are
 * equal bytes. */
static Expr *number_to_store(const Slot *slot, Value value) {
    return expr_select(value_is_kind(value, ATOM_NUMERIC), value.number,
                       expr_integer(slot->number->initial));
}

static void overflow_check(Code *code, const Slot *slot, Value value) {
    NumberSet set = value.type.numbers;
    if (set.low >= -INTEGER_LIMIT && set.high <= INTEGER_LIMIT)
        return;
    Expr *fits = expr_between(value_as_number(value), -INTEGER_LIMIT, INTEGER_LIMIT);
    code_fault_when(code, expr_and(value_has_tag(value, TAG_NUMBER), expr_not(fits)),
                    pass_cut(slot->at, string_format("'%s' passes 2^53", slot_name(slot))));
}

static void strings_check(Code *code, const Slot *slot, Value value) {
    Exprs foreign = {0};
    EACH (tag, value.type.tags)
        if (!ids_contain(slot->type.tags, tag))
            PUSH(foreign, value_has_tag(value, tag));
    if (foreign.count)
        code_fault_when(
            code, expr_any(foreign),
            pass_cut(slot->at, string_format("'%s' takes too many strings", slot_name(slot))));
}

void slot_store(Code *code, Slot *slot, Expr *index, Value value) {
    slot_learn(slot, value.type);
    slot->stored_at = ++pass.clock;
    if (slot_is_unknown(slot) || type_is_empty(value.type))
        return;
    storage_fit(slot);
    overflow_check(code, slot, value);
    strings_check(code, slot, value);
    if (slot->tag && slot->number) {
        value = value_snapshot(code, value);
        index = index ? value_snapshot(code, value_number(index)).number : NULL;
    }
    if (slot->number)
        code_assign_element(code, slot->number, index, number_to_store(slot, value));
    if (slot->tag)
        code_assign_element(code, slot->tag, index, value.tag);
}

static void variable_reset(Code *code, Variable *variable, Expr *index) {
    if (variable && index)
        code_assign_element(code, variable, index, expr_integer(variable->initial));
    else if (variable)
        code_reset(code, variable);
}

void slot_reset(Code *code, Slot *slot, Expr *index) {
    if (slot_is_unknown(slot))
        return;
    storage_fit(slot);
    slot->stored_at = ++pass.clock;
    variable_reset(code, slot->tag, index);
    variable_reset(code, slot->number, index);
}

bool slot_starts_as(Slot *slot, Value value) {
    slot_learn(slot, value.type);
    if (slot_is_unknown(slot))
        return true;
    storage_fit(slot);
    return (!slot->tag || expr_always(value.tag, slot->tag->initial)) &&
           (!slot->number || expr_always(number_to_store(slot, value), slot->number->initial));
}

void slot_move(Code *code, Slot *slot, Expr *to, Expr *from) {
    if (slot_is_unknown(slot))
        return;
    storage_fit(slot);
    if (slot->tag)
        code_assign_element(code, slot->tag, to, expr_element(slot->tag, from));
    if (slot->number)
        code_assign_element(code, slot->number, to, expr_element(slot->number, from));
}
