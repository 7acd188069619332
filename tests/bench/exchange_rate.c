/* Times what one level of the tree of ranks adds to a round: rank 1 sends a sample of each size,
 * and rank 0 merges it into its own. It prints the best of many tries. */
#include "lurch_exchange.h"
#include "parallel/message.h"
#include "support/clock.h"

enum { TRIES = 200 };

static void fill(Sample *sample, int states, uint64_t seed) {
    memset(sample, 0, sizeof *sample);
    while (sample->count < states)
        lurch_sample_add(sample, lurch_random(&seed), OWNER_MANY);
}

static void answer(Results *results, int states) {
    for (int try = 0; try < TRIES; try++) {
        Message message = {0};
        fill(&results->sample, states, 1);
        lurch_exchange_send(LURCH_PARENT, NULL, 0);
        lurch_exchange_receive(LURCH_PARENT, NULL, 0);
        lurch_message_put_results(&message, results);
        lurch_exchange_send(LURCH_PARENT, message.items, message.count);
        lurch_release(message.items);
    }
}

static void ask(Results *results, int states) {
    double fetching = 1, merging = 1;
    int size = 0;
    for (int try = 0; try < TRIES; try++) {
        fill(&results->sample, states, 2);
        lurch_exchange_receive(0, NULL, 0);
        double asked = lurch_now();
        lurch_exchange_send(0, NULL, 0);
        size = lurch_exchange_peek(0);
        Message message = {NEW(char, (size_t)size), .capacity = size};
        lurch_exchange_receive(0, message.items, size);
        double received = lurch_now();
        lurch_message_take_results(&message, results);
        double merged = lurch_now();
        fetching = MIN(fetching, received - asked);
        merging = MIN(merging, merged - received);
        lurch_release(message.items);
    }
    printf("%d states: %d bytes, %.3f ms to fetch, %.3f ms to merge\n", states, size,
           1000 * fetching, 1000 * merging);
}

int main(void) {
    LurchRank own = lurch_exchange_open(lurch_interrupted);
    uint8_t coverage = 0;
    Results *results = NEW(Results, 1);
    results->coverage = &coverage;
    results->coverage_size = 1;
    const int sizes[] = {0, 1000, SAMPLE_SLOTS / 4 * 3};
    for (size_t at = 0; own.ranks == 2 && at < sizeof sizes / sizeof *sizes; at++)
        (own.rank ? answer : ask)(results, sizes[at]);
    lurch_exchange_close();
    return own.ranks == 2 ? EXIT_SUCCESS : EXIT_FAILURE;
}
