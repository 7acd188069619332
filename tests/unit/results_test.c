#include "suite.h"

/* The runtime has its own. */
#undef NEW
#undef LIST
#undef PUSH
#undef EACH
#include "parallel/message.h"

enum { COVERAGE = 3 };

static Results *results_covering(int place) {
    Results *results = NEW(Results, 1);
    results->coverage = NEW(uint8_t, results->coverage_size = COVERAGE);
    results->coverage[place] = 1;
    return results;
}

static void hand_over(Results *from, Results *to) {
    Message message = {0};
    lurch_message_put_results(&message, from);
    int size = message.capacity = message.count;
    message.count = 0;
    lurch_message_take_results(&message, to);
    CU_ASSERT_EQUAL(message.count, size);
}

static void test_counts_and_coverage_move(void) {
    Results *from = results_covering(0), *to = results_covering(2);
    from->counts = (Counts){1, 2, 3, 4, 5};
    to->counts = (Counts){10, 20, 30, 40, 50};
    hand_over(from, to);
    hand_over(from, to);
    CU_ASSERT_EQUAL(memcmp(&to->counts, &(Counts){11, 22, 33, 44, 55}, sizeof(Counts)), 0);
    CU_ASSERT_EQUAL(memcmp(to->coverage, "\1\0\1", COVERAGE), 0);
    CU_ASSERT_EQUAL(from->coverage[0], 0);
    lurch_release_all();
}

static void test_sample_is_as_if_one_walker_saw_all(void) {
    Results *from = results_covering(0), *to = results_covering(0);
    Sample *whole = NEW(Sample, 1);
    for (uint32_t state = 0; state < 4 * SAMPLE_SLOTS; state++) {
        uint32_t owner = OWNER_FIRST + state;
        lurch_sample_add(state % 16 ? &from->sample : &to->sample, lurch_mix(state), owner);
        lurch_sample_add(whole, lurch_mix(state), owner);
    }
    CU_ASSERT(from->sample.halvings > to->sample.halvings);
    hand_over(from, to);
    CU_ASSERT_EQUAL(from->sample.count, 0);
    CU_ASSERT_EQUAL(lurch_sample_states(&to->sample), lurch_sample_states(whole));
    CU_ASSERT_EQUAL(lurch_sample_chance(&to->sample, 1000000), lurch_sample_chance(whole, 1000000));
    lurch_release_all();
}

static void suspect_add(Results *results, uint64_t number, int subject, int steps) {
    Suspect suspect = {number, .cause = {.rule = LURCH_INVARIANT, .subject = subject}};
    for (int step = 0; step < steps; step++)
        PUSH(suspect.path, (Pick){PICK_MOVE, step});
    PUSH(results->suspects, suspect);
}

static void test_only_the_first_path_to_a_cause_travels(void) {
    Results *from = results_covering(0), *to = results_covering(0);
    suspect_add(from, 9, 1, 2);
    suspect_add(from, 7, 1, 30);
    suspect_add(from, 8, 2, 0);
    hand_over(from, to);
    CU_ASSERT_EQUAL(from->suspects.count, 0);
    CU_ASSERT_EQUAL_FATAL(to->suspects.count, 2);
    const Suspect *first = &to->suspects.items[0], *second = &to->suspects.items[1];
    CU_ASSERT_FATAL(first->number == 7 && first->path.count == 30);
    CU_ASSERT_EQUAL(first->path.items[29].value, 29);
    CU_ASSERT(second->cause.subject == 2 && second->path.count == 0);
    lurch_release_all();
}

SUITE(results, TEST(test_counts_and_coverage_move), TEST(test_sample_is_as_if_one_walker_saw_all),
      TEST(test_only_the_first_path_to_a_cause_travels))
