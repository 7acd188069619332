#include "walk/guide.h"

enum { MOST_CAMPS = 256, CAMP_BYTES = 1 << 18, MOST_TRIES = 32, VALUE_WORDS = 256 / 64 };

int lurch_guide_burst(Runner *runner, int burst, int last, int move) {
    const LurchModel *model = runner->model;
    const int *parties = model->index->parties;
    if (last == START || lurch_random(&runner->run.random) % (1U << burst) == 0)
        return move;
    /* Outside any region there is no other party to keep away from, so repeat the event. */
    if (model->moves.items[last].outside && parties[last] >= 0)
        return lurch_enabled(model, runner->state, last) ? last : move;
    int first = last, options = 0;
    while (first > 0 && parties[first - 1] == parties[last])
        first--;
    for (int i = first; i < model->moves.count && parties[i] == parties[last]; i++)
        if (lurch_enabled(model, runner->state, i) &&
            (++options == 1 || lurch_below(lurch_random(&runner->run.random), options) == 0))
            move = i;
    return move;
}

void lurch_guide_begin(Guide *guide) {
    const LurchLayout *layout = &guide->model->layout;
    if (!guide->seen) {
        guide->seen = NEW(uint64_t, VALUE_WORDS * layout->unobserved);
        guide->last = lurch_allocate(layout->size);
    }
    memset(guide->seen, 0, sizeof(uint64_t) * VALUE_WORDS * layout->unobserved);
    guide->legs.count = guide->pitched = 0;
}

static bool is_novel(Guide *guide, const LurchState *state) {
    const LurchLayout *layout = &guide->model->layout;
    const uint8_t *bytes = (const uint8_t *)state;
    bool first = guide->pitched == 0, novel = first;
    for (size_t word = layout->visible / 8 * 8; word < layout->unobserved; word += 8) {
        if (!first && lurch_same(state, guide->last, word, word + 8))
            continue;
        memcpy((char *)guide->last + word, bytes + word, 8);
        for (size_t i = MAX(word, layout->visible); i < MIN(word + 8, layout->unobserved); i++) {
            uint64_t *seen = &guide->seen[VALUE_WORDS * i + bytes[i] / 64];
            novel |= !(*seen >> bytes[i] % 64 & 1);
            *seen |= UINT64_C(1) << bytes[i] % 64;
        }
    }
    return novel;
}

/* With `sign` 1 the newest of the camps tried least, and with -1 the oldest of those tried most. */
static Camp *extreme_camp(const Guide *guide, int sign) {
    Camp *best = guide->camps.items;
    for (Camp *camp = best; camp < guide->camps.items + guide->pitched; camp++) {
        int lead = camp->tries != best->tries ? best->tries - camp->tries : camp->leg - best->leg;
        best = sign * lead > 0 ? camp : best;
    }
    return best;
}

void lurch_guide_see(Guide *guide, const Runner *runner, Leg leg) {
    size_t size = guide->model->layout.size;
    if (!is_novel(guide, runner->state))
        return;
    bool room = guide->pitched < MOST_CAMPS && guide->pitched * size < CAMP_BYTES;
    if (room && guide->pitched == guide->camps.count)
        PUSH(guide->camps, (Camp){.state = lurch_allocate(size)});
    Camp *camp = room ? &guide->camps.items[guide->pitched++] : extreme_camp(guide, -1);
    *camp = (Camp){guide->legs.count, 0, runner->guessed, camp->state};
    memcpy(camp->state, runner->state, size);
    PUSH(guide->legs, leg);
}

bool lurch_guide_set_out(Guide *guide, Runner *runner, uint64_t seed, Leg *leg) {
    Camp *camp = extreme_camp(guide, 1);
    if (guide->pitched == 0 || camp->tries++ == MOST_TRIES)
        return false;
    memcpy(runner->state, camp->state, guide->model->layout.size);
    runner->guessed = camp->guessed;
    *leg = (Leg){camp->leg, seed, 16U << seed % 4, 0};
    return true;
}
