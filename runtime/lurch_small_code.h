/* With -DSMALL_CODE, a store is a call. That is slower to run, but takes a third off the time to
 * compile. A standalone checker does without it. */
#ifndef LURCH_SMALL_CODE_H
#define LURCH_SMALL_CODE_H

#include "lurch_prelude.h"

#ifdef SMALL_CODE
#undef SET
#define SET(name, value) store(state, offsetof(State, name), SIZE(state->name), KEY_##name, value)
#define SIZE(place) _Generic(place, uint8_t : 0, default : (int)sizeof place)
OUTLINE void store(STATE, size_t offset, int size, uint64_t key, int64_t value) {
    void *place = (char *)state + offset;
    switch (size) {
    case 0: STORE(int64_t, (uint64_t), *(uint8_t *)place, key, value); break;
    case 1: STORE(int64_t, (uint64_t), *(int8_t *)place, key, value); break;
    case 2: STORE(int64_t, (uint64_t), *(int16_t *)place, key, value); break;
    case 4: STORE(int64_t, (uint64_t), *(int32_t *)place, key, value); break;
    default: STORE(int64_t, (uint64_t), *(int64_t *)place, key, value);
    }
}
#endif

#endif
