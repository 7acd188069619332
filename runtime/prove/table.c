#include "prove/table.h"

enum { FEWEST_SLOTS = 1 << 8, SMALL_SLOTS = 1 << 22, GRAIN = 1 << 14, LOOK_AHEAD = 32 };

static uint64_t capacity_of(uint64_t slots) {
    return slots / 8 * 5;
}

/* A small table grows fourfold, since memory is no object there. */
static uint64_t slots_for(int64_t rows) {
    uint64_t slots = FEWEST_SLOTS;
    while (capacity_of(slots) < (uint64_t)rows)
        slots *= slots < SMALL_SLOTS ? 4 : 2;
    return slots;
}

/* Rows take no memory until they are written. */
uint64_t lurch_table_bytes(const Table *table, int64_t rows) {
    return slots_for(MAX(rows, table->capacity)) * sizeof *table->slots +
           rows * table->stride * sizeof *table->rows;
}

/* The keys are all different, so each just takes the first free slot. */
static void slots_fill(Loop *loop, int thread, uint64_t first, uint64_t end) {
    (void)thread;
    const Table table = *(const Table *)loop->context;
    uint64_t hashes[LOOK_AHEAD];
    for (uint64_t number = first; number < end + LOOK_AHEAD; number++) {
        uint64_t *hash = &hashes[number % LOOK_AHEAD];
        if (number >= first + LOOK_AHEAD) {
            uint32_t slot = ((*hash >> 32) & ~table.mask) | (number - LOOK_AHEAD + 1), vacant = 0;
            const _Atomic uint32_t *bucket = &table.slots[*hash & table.mask];
            uint32_t taken = !!bucket[0] + !!bucket[1] + !!bucket[2] + !!bucket[3];
            for (uint32_t at = *hash + taken;
                 table.slots[at & table.mask] ||
                 !atomic_compare_exchange_strong(&table.slots[at & table.mask], &vacant, slot);
                 at++)
                vacant = 0;
        }
        if (number < end) {
            *hash = lurch_words_hash(lurch_table_row(&table, (int)number), table.width);
            lurch_table_claim(&table, *hash);
        }
    }
}

void lurch_table_drop_slots(Table *table) {
    lurch_release((void *)table->slots);
    table->slots = NULL;
    table->capacity = 0;
}

void lurch_table_reserve(Table *table, int rows, uint64_t jobs) {
    if (rows <= table->capacity && table->slots)
        return;
    uint64_t slots = slots_for(rows);
    lurch_table_drop_slots(table);
    table->rows = lurch_resize(table->rows, capacity_of(slots) * table->stride * sizeof(uint64_t));
    table->slots = NEW(_Atomic uint32_t, slots);
    table->mask = slots - 1;
    table->capacity = (int)capacity_of(slots);
    lurch_loop_run(&(Loop){slots_fill, table, .end = table->count, .grain = GRAIN}, jobs);
}

void lurch_table_release(Table table) {
    lurch_table_drop_slots(&table);
    lurch_release(table.rows);
}
