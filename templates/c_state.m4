m4_divert(-1)
The top of a checker: its State, and the hash of it.

m4_define(`put_region', `    // $1
')
TYPE, NAME, LENGTH, LOW, HIGH.
m4_define(`put_field', `    $1 $2`'m4_ifelse(`$3', `0', `', `[$3]');m4_ifelse(`$1', `double', `',
    ` // $4..$5')
')
NAME, LENGTH, VALUE.
m4_define(`put_initial', `    .$1 = m4_ifelse(`$2', `0', `$3', `{[0 ... $2 - 1] = $3}'),
')
m4_define(`put_state_value', `    $1 = $2,
')
A scalar has its key as a literal, since gcc folds a read of a table by a search from its start.
m4_define(`put_scalar_key', `#define KEY_$1 $2
')
m4_define(`put_array_keys', `#define KEYS_$1 (keys + $2)
')
m4_define(`put_items', `   $1
')
TYPE, NAME, LINES.
m4_define(`put_constant_table', `
static const $1 $2[] UNUSED = {
$3};
')
TYPE, FIRST FIELD, COUNT OF VALUES, the place of their FIRST KEY.
m4_define(`put_hash_run', `    HASH_RUN($1, $2, $3, $4, m4_ifelse(`$1', `double', `real_code', `(uint64_t)'));
')

m4_divert(0)m4_dnl
// A LURCH checker for "the_name", under the_semantics semantics.
// Written by lurch the_version. Edit the chart, not this file.

#include "lurch.h"
put_when(the_math, `
#include <math.h>
')
// A chart may well compare a thing with itself, or guard an index in a way that is hard to see.
#pragma GCC diagnostic ignored "-Warray-bounds"
#pragma GCC diagnostic ignored "-Wdiv-by-zero"
#pragma GCC diagnostic ignored "-Wint-in-bool-context"
#pragma GCC diagnostic ignored "-Wswitch-bool"
#pragma GCC diagnostic ignored "-Wtautological-compare"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wbool-compare"
#pragma GCC diagnostic ignored "-Wenum-compare"
#pragma GCC diagnostic ignored "-Wstringop-overflow"
#pragma GCC diagnostic ignored "-Wtype-limits"
#endif

#define UNUSED __attribute__((unused))
#define INLINE static inline __attribute__((always_inline))
#define OUTLINE static __attribute__((noinline))
#define STATE State *restrict state UNUSED
#define RUN LurchRun *run UNUSED

enum { MODEL_MOVES = the_moves_count, MODEL_WORDS = the_move_words, STALE_WORDS = the_stale_words };

typedef struct {
    LurchState head;
the_fields`'m4_dnl
    // notes on the guards
    uint64_t stale[STALE_WORDS]; // groups of guards and claims whose inputs may have changed
put_when(the_gating, `m4_dnl
    uint64_t ready[MODEL_WORDS]; // moves whose own guards hold, though a queue may not be empty
')m4_dnl
    uint64_t enabled[MODEL_WORDS];
} State;

static const State initial_state = {
    .head = {0},
the_initial_values};
m4_ifelse(the_states_count, `0', `', `
// The value that makes each state active, in the variable of its region.
enum {
the_state_values};
')m4_dnl
the_constant_tables
// The hash is the sum of each value times a key of its own, so an assignment can update it.
the_key_names
static const uint64_t keys[] UNUSED = {
the_keys    0
};

// Every NaN is made the same, since CPUs and compilers differ in which they give.
UNUSED static inline double real_canonical(double value) {
    return value == value ? value : __builtin_nan("");
}

UNUSED static inline uint64_t real_code(double value) {
    uint64_t bits;
    __builtin_memcpy(&bits, &value, sizeof bits);
    bits = (bits ^ bits >> 32) * 0x9e3779b97f4a7c15u;
    return bits ^ bits >> 32;
}

#define STORE(type, code, place, key, value) \
    do { \
        type stored = (value); \
        state->head.hash += (code(stored) - code(place)) * (key); \
        (place) = stored; \
    } while (0)
#ifdef SMALL_CODE // A call is slower to run, but takes a third off the time to compile.
UNUSED OUTLINE void store(STATE, size_t offset, int size, uint64_t key, int64_t value) {
    void *place = (char *)state + offset;
    switch (size) {
    case 0: STORE(int64_t, (uint64_t), *(uint8_t *)place, key, value); break;
    case 1: STORE(int64_t, (uint64_t), *(int8_t *)place, key, value); break;
    case 2: STORE(int64_t, (uint64_t), *(int16_t *)place, key, value); break;
    case 4: STORE(int64_t, (uint64_t), *(int32_t *)place, key, value); break;
    default: STORE(int64_t, (uint64_t), *(int64_t *)place, key, value);
    }
}
#define SIZE_OF(place) _Generic(place, uint8_t: 0, default: (int)sizeof place)
#define SET(name, value) store(state, offsetof(State, name), SIZE_OF(state->name), KEY_##name, value)
#else
#define SET(name, value) STORE(int64_t, (uint64_t), state->name, KEY_##name, value)
#endif
#define SET_AT(name, at, value) STORE(int64_t, (uint64_t), state->name[at], KEYS_##name[at], value)
#define SET_REAL(name, value) \
    STORE(double, real_code, state->name, KEY_##name, real_canonical(value))
#define SET_REAL_AT(name, at, value) \
    STORE(double, real_code, state->name[at], KEYS_##name[at], real_canonical(value))

#define HASH_RUN(type, first, count, first_key, code) \
    for (size_t at = 0; at < (count); at++) { \
        type value; \
        const char *values = (const char *)state + offsetof(State, first); \
        __builtin_memcpy(&value, values + at * sizeof value, sizeof value); \
        hash += code(value) * keys[(first_key) + at]; \
    }

static uint64_t state_hash(const STATE) {
    uint64_t hash = 0;
the_hash_runs    return hash;
}

// An index that is outside the table gives its last entry.
#define LAST_OF(table) (sizeof(table) / sizeof(table)[0] - 1)
#define LOOK_UP(table, at) (table)[(size_t)(at) < LAST_OF(table) ? (size_t)(at) : LAST_OF(table)]
#define OFFER(value, condition) (options[count] = (value), count += (condition))
#define SHIFT_LEFT(value, bits) ((value) * ((int64_t)1 << (bits)))
put_when(the_math, `m4_dnl
// Calls the library even on a constant, which a compiler might round another way.
#define INEXACT(function) ((__typeof__(&function) volatile){function})
')m4_dnl
