/* Random choices in all lanes at once, where one coin is not enough: of a number below a limit, by
 * rejection sampling, and of one among several options. */
#include "lanes/planes.h"

enum { WIDEST = 64 };

/* Each lane draws as many bits as its own limit has, until the result is within it. */
LURCH_INLINE void draw(LurchBatch *batch, LurchPlane *number, int width) {
    LurchPlane limit[WIDEST], waiting = {0};
    for (int bit = 0; bit < width; bit++)
        waiting |= limit[bit] = number[bit];
    while (LURCH_ANY(waiting)) {
        LurchPlane drawing = {0}, tied = waiting, above = {0};
        for (int bit = width - 1; bit >= 0; bit--) {
            drawing |= limit[bit] & waiting;
            LurchPlane coin = LURCH_COIN(batch->random) & drawing;
            number[bit] = (number[bit] & ~waiting) | coin;
            above |= tied & coin & ~limit[bit];
            tied &= ~(coin ^ limit[bit]);
        }
        waiting = above;
        batch->work += 24 * (uint64_t)width;
    }
}

LURCH_VECTORS void lurch_lanes_draw(LurchBatch *batch, int first, int width) {
    draw(batch, &batch->planes[first], width);
}

/* The rank of the winner is drawn, and then counted down as the options go by. */
LURCH_INLINE void contest(LurchBatch *batch, LurchPlane *options, int count) {
    int width = lurch_width((uint64_t)count - 1);
    LurchPlane rank[WIDEST], seen = {0}, won = {0};
    memset(rank, 0, sizeof *rank * (size_t)width);
    for (int at = 0; at < count; at++) {
        LurchPlane later = options[at] & seen;
        seen |= options[at];
        lurch_lanes_increment(rank, width, &later);
    }
    draw(batch, rank, width);
    for (int bit = 0; bit < width; bit++)
        rank[bit] = ~rank[bit];
    for (int at = 0; at < count; at++) {
        options[at] &= ~won;
        lurch_lanes_increment(rank, width, &options[at]);
        won |= options[at];
    }
    batch->work += 12 * (uint64_t)count * (uint64_t)width;
}

LURCH_VECTORS void lurch_lanes_pick(LurchBatch *batch, int first, int count) {
    LurchPlane *options = &batch->planes[first], seen = {0}, twice = {0};
    for (int at = 0; at < count; at++) {
        twice |= seen & options[at];
        seen |= options[at];
    }
    batch->work += 20 + 4 * (uint64_t)count;
    if (LURCH_ANY(twice))
        contest(batch, options, count);
}
