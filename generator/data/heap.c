#include "data/heap.h"

#include "data/pass.h"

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

void heap_reset(Code *code, const Heap *heap) {
    Slots all = slots_all();
    EACH (slot, all)
        if (slot->heap == heap && slot_is_in_state(slot))
            slot_reset(code, slot, NULL);
}
