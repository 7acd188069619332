/* Bit-sliced numbers: one plane for each bit, from the lowest. */
#ifndef RUNTIME_PLANES_H
#define RUNTIME_PLANES_H

#include "lurch_lanes.h"
#include "support/support.h"

/* None of them straddles two cache lines. */
static inline void *lurch_planes_new(size_t count) {
    char *bytes = NEW(char, sizeof(LurchPlane) * (count + 2));
    return bytes + -(uintptr_t)bytes % sizeof(LurchPlane);
}

static inline bool lurch_has_lane(const LurchPlane *plane, int lane) {
    return (*plane)[lane / 64] >> lane % 64 & 1;
}

/* The first lane of the plane after `lane`, or -1. */
static inline int lurch_next_lane(const LurchPlane *plane, int lane) {
    for (lane++; lane < LURCH_LANES; lane = (lane | 63) + 1) {
        uint64_t rest = (*plane)[lane / 64] >> lane % 64;
        if (rest)
            return lane + __builtin_ctzll(rest);
    }
    return -1;
}

#define EACH_LANE(lane, plane) for (int lane = -1; (lane = lurch_next_lane(plane, lane)) >= 0;)

static inline uint64_t lurch_lane_number(const LurchPlane *number, int width, int lane) {
    uint64_t value = 0;
    for (int bit = 0; bit < width; bit++)
        value |= (uint64_t)lurch_has_lane(&number[bit], lane) << bit;
    return value;
}

static inline int lurch_width(uint64_t most) {
    return most ? 64 - __builtin_clzll(most) : 0;
}

/* Gives the number this value in the lanes. */
LURCH_INLINE void lurch_lanes_assign(LurchPlane *number, int width, const LurchPlane *lanes,
                                     uint64_t value) {
    for (int bit = 0; bit < width; bit++)
        number[bit] = value >> bit & 1 ? number[bit] | *lanes : number[bit] & ~*lanes;
}

/* Adds 1 to the number in the lanes, and leaves in `lanes` those that overflow. */
LURCH_INLINE void lurch_lanes_increment(LurchPlane *number, int width, LurchPlane *lanes) {
    LurchPlane carry = *lanes;
#pragma GCC unroll 8
    for (int bit = 0; bit < width; bit++) {
        LurchPlane old = number[bit];
        number[bit] = old ^ carry;
        carry &= old;
    }
    *lanes = carry;
}

#endif
