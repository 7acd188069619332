/* The macros in which a generated checker is written. They work on its `run` and its `state`. */
#ifndef LURCH_PRELUDE_H
#define LURCH_PRELUDE_H

/* A chart may compare a thing with itself, guard an index in an odd way, or have dead code. */
#pragma GCC diagnostic ignored "-Warray-bounds"
#pragma GCC diagnostic ignored "-Wdiv-by-zero"
#pragma GCC diagnostic ignored "-Wint-in-bool-context"
#pragma GCC diagnostic ignored "-Wswitch-bool"
#pragma GCC diagnostic ignored "-Wtautological-compare"
#pragma GCC diagnostic ignored "-Wunused-function"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wbool-compare"
#pragma GCC diagnostic ignored "-Wstringop-overflow"
#pragma GCC diagnostic ignored "-Wtype-limits"
#endif

#include "lurch.h"

#define UNUSED __attribute__((unused))
#define INLINE static inline __attribute__((always_inline))
#define OUTLINE static __attribute__((noinline))
#define STATE State *restrict state UNUSED
#define RUN LurchRun *run UNUSED

typedef struct State State;
_Static_assert(_Alignof(LurchState) == 8, "LurchLayout takes each type to be aligned to its size");
typedef void Action(RUN, STATE), Refresh(STATE);
typedef bool Fallible(RUN, STATE); /* false if a fault ended the path */

#define ENTER(variable, name)                                                                      \
    do {                                                                                           \
        SET(variable, at_##name);                                                                  \
        run->entered[state_##name] = 1;                                                            \
    } while (0)
#define FAIL(fault) (lurch_fault(run, fault), false)
#define TOO_MANY_LAPS (++run->laps - run->earlier_laps > LURCH_MOST_LAPS)
#define OFFER(value, condition) (options[count] = (value), count += (condition))
#define SHIFT_LEFT(value, bits) ((value) * ((int64_t)1 << (bits)))
/* An index that is outside the table gives its last entry. */
#define LOOK_UP(table, at, last) (table)[(size_t)(at) < (last) ? (size_t)(at) : (last)]

/* A state's hash is the sum of each value times a key of its own, so a store can update it. */
#define STORE(type, code, place, key, value)                                                       \
    do {                                                                                           \
        type stored = (value);                                                                     \
        ((LurchState *)state)->hash += (code(stored) - code(place)) * (key);                       \
        (place) = stored;                                                                          \
    } while (0)
#define SET_AT(name, at, value) STORE(int64_t, (uint64_t), state->name[at], KEYS_##name[at], value)
#define SET(name, value) STORE(int64_t, (uint64_t), state->name, KEY_##name, value)

/* Adds to `hash` the `count` values of one type that lie together from the field `first` on. */
#define HASH(type, code, first, count, key)                                                        \
    for (size_t at = 0; at < (count); at++) {                                                      \
        hash += code(((type *)((char *)state + offsetof(State, first)))[at]) * keys[(key) + at];   \
    }

#endif
