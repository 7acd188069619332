/* More of the prelude, for a checker that computes with doubles. */
#ifndef LURCH_REALS_H
#define LURCH_REALS_H

#include "lurch_prelude.h"

/* Calls the library even on a constant, which a compiler might round in another way. */
#define INEXACT(function) ((__typeof__(&function) volatile){function})

/* Makes every NaN the same, since CPUs and compilers differ in which they give. */
static inline double canonical(double value) {
    return value == value ? value : __builtin_nan("");
}

static inline uint64_t real_code(double value) {
    uint64_t bits;
    __builtin_memcpy(&bits, &value, sizeof bits);
    bits = (bits ^ bits >> 32) * 0x9e3779b97f4a7c15u;
    return bits ^ bits >> 32;
}

#define SET_REAL(name, value) STORE(double, real_code, state->name, KEY_##name, canonical(value))
#define SET_REAL_AT(name, at, value)                                                               \
    STORE(double, real_code, state->name[at], KEYS_##name[at], canonical(value))

#endif
