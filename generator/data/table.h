/* Typed hash tables, in which a module of the lowering remembers what it has worked out.
 *
 * A table is a static variable with one type of record and one lifetime, so the compiler checks
 * each use, and no two tables can share a record. Declare it in the one function that uses it:
 *
 *     TABLE(Variable *, flags, ONE_PASS);
 *     return MEMOIZED(flags, KEY(instance, state), flag_new(instance, state)); */
#ifndef DATA_TABLE_H
#define DATA_TABLE_H

#include "base/diagnostic.h"

#include <stdalign.h>
#include <stdint.h>

typedef enum {
    ONE_PASS,     /* for parts of the model, which each pass builds anew */
    UNTIL_RESTART /* for what the passes learn */
} Lifetime;

/* Any of the parts may be left zero. */
typedef struct {
    const void *of[4]; /* compared by identity */
    const char *text;  /* compared by content; it must last until the next restart */
    Location at;
    int64_t number;
} Key;

#define KEY(...) ((Key){.of = {__VA_ARGS__}})
#define TEXT_KEY(string, ...) ((Key){.of = {__VA_ARGS__}, .text = (string)})

#define TABLE(Record, name, how_long)                                                              \
    static struct {                                                                                \
        Table table;                                                                               \
        Record *type; /* never set: it only carries the type */                                    \
    } name = {.table = {.lifetime = (how_long), .record_size = sizeof(Record)}}

/* Points to the key's record, which starts as zeros and never moves. */
#define RECORD(name, key) ((__typeof__((name).type))table_entry(&(name).table, key)->record)

/* Points to the record of a table that has just one, and so needs no key. */
#define ONLY_RECORD(name) ((__typeof__((name).type))table_only_record(&(name).table))

/* The value of the expression `compute`, which is evaluated only the first time for each key. */
#define MEMOIZED(name, key, compute)                                                               \
    __extension__({                                                                                \
        TableEntry *memoized_entry = table_entry(&(name).table, key);                              \
        __typeof__((name).type) memoized_record = (void *)memoized_entry->record;                  \
        if (!memoized_entry->computed)                                                             \
            *memoized_record = (compute);                                                          \
        memoized_entry->computed = true;                                                           \
        *memoized_record;                                                                          \
    })

/* Empties every table of this lifetime, and of the shorter one. */
void tables_clear(Lifetime lifetime);

/* The rest is for the macros alone. */

typedef struct {
    Key key;
    uint32_t hash;
    bool computed;
    alignas(ARENA_ALIGNMENT) char record[];
} TableEntry;

typedef struct {
    Lifetime lifetime;
    size_t record_size;
    uint64_t generation;
    TableEntry **entries;
    size_t count, capacity;
    void *only;
} Table;

TableEntry *table_entry(Table *table, Key key);
void *table_only_record(Table *table);

#endif
