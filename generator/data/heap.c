#include "data/heap.h"

#include "data/object.h"
#include "data/pass.h"

#include <string.h>

Slot *heap_find(const Heap *heap, const char *name) {
    return map_get(&heap->slots, name);
}

static bool names_it(const Heap *heap, const char *written, const char *name) {
    return string_equal(written, name) ||
           (heap->qualifier &&
            string_equal(written, string_format("%s.%s", heap->qualifier, name)));
}

bool heap_is_hosts(const Heap *heap, const char *name) {
    EACH (host, pass.settings->host)
        if (names_it(heap, host.text, name))
            return true;
    return false;
}

static Slot *heap_declare(Heap *heap, const char *name, Location at) {
    Slot *slot = heap_find(heap, name);
    if (slot)
        return slot;
    slot = slot_new((Slot){.key = name, .at = at, .role = ROLE_DATA, .heap = heap});
    map_put(&heap->slots, name, slot);
    PUSH(heap->names, name);
    if (heap_is_hosts(heap, name))
        slot_give_up(slot);
    return slot;
}

/* A flag that guards read and the chart never sets is there for the host to set. */
static bool is_hosts_flag(const Heap *heap, Data data) {
    return !pass.settings->closed && !heap->restarts && data.value &&
           data.value->kind == NODE_CONSTANT && data.value->constant.kind == CONSTANT_BOOLEAN &&
           map_get(&heap->survey.guarded, data.name) && !map_get(&heap->survey.assigned, data.name);
}

void heap_fill(Heap *heap) {
    heap->survey = names_survey(heap->chart);
    EACH (state, heap->chart->states)
        EACH (data, state->data) {
            Slot *slot = heap_declare(heap, data.name, data.at);
            if (!is_hosts_flag(heap, data))
                continue;
            slot_give_up(slot);
            if (constant_truth(data.value->constant))
                PUSH(heap->usually_true, data.name);
        }
    EACH (declared, heap->survey.declared)
        heap_declare(heap, declared.text, declared.at);
    EACH (implied, heap->survey.implied)
        if (!string_starts(implied.text, "_") &&
            (pass.settings->closed || map_get(&heap->survey.set_at_start, implied.text)))
            heap_declare(heap, implied.text, implied.at);
}

static bool is_data(Slot *slot) {
    return slot->role == ROLE_DATA && (slot_visit(slot)->tag || slot->number);
}

void heap_reset(Code *code, const Heap *heap) {
    Slots all = slots_all();
    EACH (slot, all)
        if (slot->heap == heap && is_data(slot))
            slot_reset(code, slot, NULL);
}

static const RangeSetting *range_find(const Map *ranges, const Slot *slot) {
    const char *name = slot_name(slot), *qualifier = slot->heap->qualifier;
    const RangeSetting *range = map_get(ranges, name);
    if (!range && qualifier && string_starts(name, string_format("%s.", qualifier)))
        range = map_get(ranges, name + strlen(qualifier) + 1);
    return range;
}

void ranges_bind(void) {
    const Settings *settings = pass.settings;
    if (!settings->ranges.count)
        return;
    Map ranges = {0}, bound = {0};
    EACH (range, settings->ranges)
        map_put(&ranges, range.name, &settings->ranges.items[range_at]);
    Slots all = slots_all();
    EACH (slot, all) {
        const RangeSetting *range =
            slot->role == ROLE_DATA && slot->heap ? range_find(&ranges, slot) : NULL;
        if (!range)
            continue;
        map_put(&bound, range->name, slot);
        pass.learned |= slot->range != range;
        slot->range = range;
        if (slot_is_unknown(slot))
            pass_complain(range->at, string_format("'%s' has no range to check, because its value "
                                                   "is unknown to lurch",
                                                   range->name));
    }
    EACH (range, settings->ranges)
        if (!map_get(&bound, range.name))
            pass_complain(range.at, string_format("no variable is named '%s'", range.name));
}

static void slot_watch(Slot *slot) {
    Value value = slot_load(slot, slot->length ? expr_integer(0) : NULL);
    Expr *number = value.number;
    PUSH(pass.model->watches,
         (Watch){.name = slot_name(slot),
                 .length = slot->length,
                 .tag = slot->tag,
                 .fixed_tag = (int)value.tag->low,
                 .number = slot->number,
                 .fixed_number = number->real ? number->number : (double)number->low});
}

void data_describe(void) {
    Slots all = slots_all();
    EACH (slot, all) {
        bool holds_opaque = false;
        EACH (tag, slot->type.tags)
            holds_opaque |= atom_get(tag)->object && atom_get(tag)->object->opaque;
        if (slot->role != ROLE_DATA || (slot->owner && slot->owner->opaque))
            continue;
        if (slot->type.unknown || holds_opaque)
            pass_guessed(slot->at, string_format("the value of %s", slot_name(slot)));
        else if (is_data(slot))
            slot_watch(slot);
    }
}
