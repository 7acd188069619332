/* Random choices in all lanes at once, where one coin is not enough: of a number below a limit, by
 * rejection sampling, and of one among several options. */
#include "lanes/planes.h"

enum { WIDEST = 64, DRAWS_BEFORE_PASSING = 2 };

/* Each lane draws as many bits as its own limit has, until the result is within it. With
 * `passers`, the lanes that fail twice give up, and are left there. */
LURCH_INLINE void draw(LurchBatch *batch, LurchPlane *number, int width, LurchPlane *passers) {
    LurchPlane limit[WIDEST], waiting = {0}, random[2] = {batch->random[0], batch->random[1]};
    uint64_t rounds = 0;
#pragma GCC unroll 4
    for (int bit = 0; bit < width; bit++)
        waiting |= limit[bit] = number[bit];
    for (; !(passers && rounds == DRAWS_BEFORE_PASSING) && LURCH_ANY(waiting); rounds++) {
        LurchPlane drawing = {0}, tied = waiting, above = {0};
#pragma GCC unroll 4
        for (int bit = width - 1; bit >= 0; bit--) {
            drawing |= limit[bit] & waiting;
            LurchPlane coin = LURCH_COIN(random) & drawing;
            number[bit] = (number[bit] & ~waiting) | coin;
            above |= tied & coin & ~limit[bit];
            tied &= ~(coin ^ limit[bit]);
        }
        waiting = above;
    }
    if (passers)
        *passers = waiting;
    batch->random[0] = random[0];
    batch->random[1] = random[1];
    batch->work += 24 * rounds * (uint64_t)width;
}

LURCH_VECTORS void lurch_lanes_draw(LurchBatch *batch, int first, int width) {
    draw(batch, &batch->planes[first], width, NULL);
}

/* The rank of the winner is drawn up to `limit`, and then counted down as the options go by. */
LURCH_INLINE void contest(LurchBatch *batch, LurchPlane *options, int count,
                          const LurchPlane *limit, int width, bool may_pass) {
    LurchPlane rank[WIDEST], won = {0};
#pragma GCC unroll 4
    for (int bit = 0; bit < width; bit++)
        rank[bit] = limit[bit];
    draw(batch, rank, width, may_pass ? &won : NULL);
#pragma GCC unroll 4
    for (int bit = 0; bit < width; bit++)
        rank[bit] = ~rank[bit];
    for (int at = 0; at < count; at++) {
        LurchPlane winners = options[at] & ~won;
        lurch_lanes_increment(rank, width, &winners);
        won |= options[at] = winners;
    }
    batch->work += (uint64_t)count * (5 + 2 * (uint64_t)width);
}

/* One less than each lane's count of options, or 0 if it has none. They are added in pairs. */
LURCH_INLINE void options_count(const LurchPlane *options, int count, LurchPlane *limit,
                                int width) {
    LurchPlane sum[WIDEST], any = count % 2 ? options[count - 1] : LURCH_NO_LANES;
#pragma GCC unroll 8
    for (int bit = 0; bit < width; bit++)
        sum[bit] = ~any;
    for (int at = 1; at < count; at += 2) {
        LurchPlane a = options[at - 1], differ = a ^ options[at];
        LurchPlane carry = (a & ~differ) | (sum[0] & differ);
        sum[0] ^= differ;
        any |= a | differ;
        lurch_lanes_increment(sum + 1, width - 1, &carry);
    }
#pragma GCC unroll 8
    for (int bit = 0; bit < width; bit++)
        limit[bit] = sum[bit] & any;
}

/* Both halves are put in line for each small width, so that their numbers stay in registers. */
LURCH_VECTORS void lurch_lanes_pick(LurchBatch *batch, int first, int count, bool may_pass) {
    LurchPlane *options = &batch->planes[first], limit[WIDEST];
    int width = lurch_width((uint64_t)count - 1);
    switch (width) {
    case 2: options_count(options, count, limit, 2); break;
    case 3: options_count(options, count, limit, 3); break;
    case 4: options_count(options, count, limit, 4); break;
    case 5: options_count(options, count, limit, 5); break;
    case 6: options_count(options, count, limit, 6); break;
    default: options_count(options, count, limit, width);
    }
    batch->work += 40 + (uint64_t)count * (4 + (uint64_t)width);
    while (width > 0 && !LURCH_ANY(limit[width - 1]))
        width--;
    switch (width) {
    case 0: break;
    case 1: contest(batch, options, count, limit, 1, may_pass); break;
    case 2: contest(batch, options, count, limit, 2, may_pass); break;
    case 3: contest(batch, options, count, limit, 3, may_pass); break;
    case 4: contest(batch, options, count, limit, 4, may_pass); break;
    default: contest(batch, options, count, limit, width, may_pass);
    }
}
