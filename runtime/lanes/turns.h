/* Which lanes give each group its turn in a sweep.
 *
 * A turn goes by the toss of a coin, so a sweep needs a random plane for each group. A whole step
 * can take as few as twenty operations, and LURCH_COIN takes eight. So these coins come from an
 * additive lagged generator instead, at one addition for each plane.
 *
 * A lane that is near the end of its path must also be kept from passing the depth, and counting
 * its turns would cost half as much as such a sweep. Instead it needs a *ticket* for each turn, and
 * is issued no more tickets than it has steps left. With n + 1 steps left it gets one ticket, and
 * 2^k more for each bit k that is set in n. As in a binary rate multiplier, each bit issues its
 * tickets at evenly spaced groups of its own. That schedule starts at a random place in each sweep.
 */
#ifndef RUNTIME_TURNS_H
#define RUNTIME_TURNS_H

#include "lanes/planes.h"

enum { COIN_LAG = 13 }; /* bytes; odd, so that a bit visits every byte of a word and its carries */

/* Who gets a ticket at a place of the schedule. ISSUE_BY_BIT + k is for bit k. */
enum { ISSUE_TO_ALL, ISSUE_TO_FAR, ISSUE_BY_BIT, ISSUES = ISSUE_BY_BIT + 32 };

typedef struct {
    int groups;
    int ticket_bits;   /* the schedule has 2 to this power of tickets, and `groups` places */
    uint8_t *schedule; /* twice over, so that it can be read from any place on */
    LurchPlane *coins; /* one for each group, and then one of new random bits */
} Dealer;

static inline Dealer lurch_dealer_new(int groups) {
    Dealer dealer = {groups, lurch_width((uint64_t)MAX(groups - 1, 0) / 2),
                     NEW(uint8_t, 2 * groups), lurch_planes_new((size_t)groups + 1)};
    memset(dealer.schedule, ISSUE_TO_FAR, 2 * (size_t)groups);
    for (int64_t ticket = 0; groups && ticket < 1 << dealer.ticket_bits; ticket++) {
        int64_t place = ticket * groups >> dealer.ticket_bits;
        dealer.schedule[place] = dealer.schedule[groups + place] =
            ticket ? ISSUE_BY_BIT + dealer.ticket_bits - 1 - __builtin_ctzll(ticket) : ISSUE_TO_ALL;
    }
    return dealer;
}

static inline void lurch_dealer_seed(Dealer *dealer, LurchPlane *random) {
    for (int coin = 0; coin <= dealer->groups; coin++)
        dealer->coins[coin] = LURCH_COIN(random);
}

/* Adds to the coin the bits of other lanes, the last of which come from the next plane. */
LURCH_INLINE void lurch_coin_toss(LurchPlane *coin, LurchPlane *heads) {
    LurchPlane others;
    memcpy(&others, (const char *)coin + COIN_LAG, sizeof others);
    *heads = *coin += others;
}

/* Fills a plane of `turns` for each group. `random` is the state of LURCH_COIN. */
LURCH_INLINE void lurch_turns_deal(Dealer dealer, LurchPlane *turns, LurchPlane *random) {
#pragma GCC unroll 4
    for (int group = 0; group < dealer.groups; group++)
        lurch_coin_toss(&dealer.coins[group], &turns[group]);
    dealer.coins[dealer.groups] = LURCH_COIN(random);
}

/* A lane in `denied` gets no new ticket here, and a turn uses up the one that it has. */
LURCH_INLINE void lurch_turn_ration(LurchPlane *turn, LurchPlane *coin, LurchPlane *ticketless,
                                    const LurchPlane *denied) {
    LurchPlane heads, barred = *ticketless & *denied;
    lurch_coin_toss(coin, &heads);
    *turn = heads & ~barred;
    *ticketless = barred | heads;
}

/* As lurch_turns_deal, but a lane of `near` gets no more turns than it has steps left. `step_count`
 * is minus that number, which is at most 2 << ticket_bits. `first` is a random place of the
 * schedule. */
LURCH_INLINE void lurch_turns_ration(Dealer dealer, LurchPlane *turns, LurchPlane *random,
                                     const LurchPlane *near, const LurchPlane *step_count,
                                     uint32_t first) {
    LurchPlane denied[ISSUES], early = *near, late = *near;
    LurchPlane nearest = *near & step_count[dealer.ticket_bits]; /* the others get every ticket */
    denied[ISSUE_TO_ALL] = LURCH_NO_LANES;
    denied[ISSUE_TO_FAR] = *near;
    for (int bit = 0; bit < dealer.ticket_bits; bit++)
        denied[ISSUE_BY_BIT + bit] = nearest & step_count[bit];
    const uint8_t *issues = dealer.schedule + first;
    /* Each group waits for the tickets that the one before it leaves, so two halves go at once. */
    int half = dealer.groups / 2, last = dealer.groups - 1;
#pragma GCC unroll 2
    for (int at = 0, far = half; at < half; at++, far++) {
        lurch_turn_ration(&turns[at], &dealer.coins[2 * at], &early, &denied[issues[at]]);
        lurch_turn_ration(&turns[far], &dealer.coins[2 * at + 1], &late, &denied[issues[far]]);
    }
    if (dealer.groups % 2)
        lurch_turn_ration(&turns[last], &dealer.coins[last], &late, &denied[issues[last]]);
    dealer.coins[dealer.groups] = LURCH_COIN(random);
}

#endif
