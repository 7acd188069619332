#include "model/layout.h"

enum { HASH_SIZE = 8, STATE_ALIGNMENT = 8 };

static const struct {
    int size;
    int64_t low, high;
} STORAGES[STORAGE_COUNT] = {
    [STORAGE_U8] = {1, 0, UINT8_MAX},          [STORAGE_I8] = {1, INT8_MIN, INT8_MAX},
    [STORAGE_I16] = {2, INT16_MIN, INT16_MAX}, [STORAGE_I32] = {4, INT32_MIN, INT32_MAX},
    [STORAGE_I64] = {8, INT64_MIN, INT64_MAX}, [STORAGE_REAL] = {8, 0, 0}};

Storage variable_storage(const Variable *variable) {
    Storage storage = variable->real ? STORAGE_REAL : STORAGE_U8;
    while (storage < STORAGE_I64 &&
           (variable->low < STORAGES[storage].low || variable->high > STORAGES[storage].high))
        storage++;
    return storage;
}

int storage_size(Storage storage) {
    return STORAGES[storage].size;
}

/* SECTION_COUNT for a constant table, which is no part of a state. */
static Section variable_section(const Variable *variable) {
    switch (variable->role) {
    case ROLE_HIDDEN: return SECTION_HIDDEN;
    case ROLE_CONTROL:
    case ROLE_DATA: return variable->observed ? SECTION_VISIBLE : SECTION_UNOBSERVED;
    case ROLE_STEP: return SECTION_STEP;
    case ROLE_SCRATCH: return SECTION_SCRATCH;
    case ROLE_TABLE: break;
    }
    return SECTION_COUNT;
}

bool variable_is_hashed(const Variable *variable) {
    return variable_section(variable) < SECTION_UNOBSERVED;
}

bool variable_is_stable(const Variable *variable) {
    return variable_section(variable) < SECTION_STEP;
}

static int64_t round_up(int64_t offset, int alignment) {
    return (offset + alignment - 1) / alignment * alignment;
}

static void variables_place(Layout *layout, const Model *model, Section section, Storage storage) {
    int size = storage_size(storage);
    EACH (variable, model->variables)
        if (variable_section(variable) == section && variable_storage(variable) == storage) {
            int64_t offset = round_up(layout->size, size);
            PUSH(layout->placements, (Placement){variable, section, storage, offset});
            layout->size = offset + (int64_t)size * variable_elements(variable);
        }
}

Layout model_layout(const Model *model) {
    Layout layout = {.size = HASH_SIZE};
    for (int section = 0; section < SECTION_COUNT; section++)
        for (int storage = STORAGE_COUNT - 1; storage >= 0; storage--)
            variables_place(&layout, model, (Section)section, (Storage)storage);
    layout.size = round_up(layout.size, STATE_ALIGNMENT);
    int started = 0;
    EACH (placement, layout.placements)
        while (started <= (int)placement.section)
            layout.starts[started++] = placement.offset;
    while (started < SECTION_COUNT)
        layout.starts[started++] = layout.size;
    return layout;
}
