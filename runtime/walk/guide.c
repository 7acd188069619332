#include "walk/guide.h"

enum { MOST_RESTARTS = 256, RESTART_BYTES = 1 << 18, MOST_TRIES = 32, VALUE_WORDS = 256 / 64 };

int lurch_guide_burst(Runner *runner, int burst, int last, int move) {
    const LurchModel *model = runner->model;
    const int *groups = model->index->groups;
    if (last == START || lurch_random(&runner->run.random) % (1U << burst) == 0)
        return move;
    /* Outside any region there is no other group to keep away from, so repeat the event. */
    if (model->moves.items[last].outside && groups[last] >= 0)
        return lurch_enabled(model, runner->state, last) ? last : move;
    int first = last, options = 0;
    while (first > 0 && groups[first - 1] == groups[last])
        first--;
    for (int i = first; i < model->moves.count && groups[i] == groups[last]; i++)
        if (lurch_enabled(model, runner->state, i) &&
            (++options == 1 || lurch_below(lurch_random(&runner->run.random), options) == 0))
            move = i;
    return move;
}

void lurch_guide_begin(Guide *guide) {
    const LurchLayout *layout = &guide->model->layout;
    if (!guide->seen) {
        guide->seen = NEW(uint64_t, VALUE_WORDS * layout->unobserved);
        guide->last = NEW_STATE(guide->model);
    }
    memset(guide->seen, 0, sizeof(uint64_t) * VALUE_WORDS * layout->unobserved);
    guide->segments.count = guide->in_use = 0;
}

static bool is_novel(Guide *guide, const LurchState *state) {
    const LurchLayout *layout = &guide->model->layout;
    const uint8_t *bytes = (const uint8_t *)state;
    bool first = guide->in_use == 0, novel = first;
    for (size_t word = layout->visible / 8 * 8; word < layout->unobserved; word += 8) {
        if (!first && SAME_BYTES(state, guide->last, word, word + 8))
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

/* With `sign` 1 the newest of the points tried least, and with -1 the oldest of those tried most.
 */
static Restart *extreme_restart(const Guide *guide, int sign) {
    Restart *best = guide->restarts.items;
    for (Restart *restart = best; restart < guide->restarts.items + guide->in_use; restart++) {
        int lead = restart->tries != best->tries ? best->tries - restart->tries
                                                 : restart->segment - best->segment;
        best = sign * lead > 0 ? restart : best;
    }
    return best;
}

void lurch_guide_see(Guide *guide, const Runner *runner, Segment segment) {
    size_t size = guide->model->layout.size;
    if (!is_novel(guide, runner->state))
        return;
    bool room = guide->in_use < MOST_RESTARTS && guide->in_use * size < RESTART_BYTES;
    if (room && guide->in_use == guide->restarts.count)
        PUSH(guide->restarts, (Restart){.state = NEW_STATE(guide->model)});
    Restart *restart = room ? &guide->restarts.items[guide->in_use++] : extreme_restart(guide, -1);
    *restart = (Restart){guide->segments.count, 0, runner->guessed, restart->state};
    memcpy(restart->state, runner->state, size);
    PUSH(guide->segments, segment);
}

bool lurch_guide_restart(Guide *guide, Runner *runner, uint64_t seed, Segment *segment) {
    Restart *restart = extreme_restart(guide, 1);
    if (guide->in_use == 0 || restart->tries++ == MOST_TRIES)
        return false;
    memcpy(runner->state, restart->state, guide->model->layout.size);
    runner->guessed = restart->guessed;
    runner->faults.count = 0;
    runner->ok = true;
    *segment = (Segment){restart->segment, seed, 16U << seed % 4, 0};
    return true;
}
