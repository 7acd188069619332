#include "suite.h"

/* The runtime has its own. */
#undef NEW
#undef LIST
#undef PUSH
#undef EACH
#include "prove/store.h"

enum { STATES = 3000, WORDS = 40 };

/* The identity ends within a word, which it shares with the unobserved data. */
static const LurchModel model = {
    .layout = {8, 8, 8 * (WORDS - 2) + 3, 8 * WORDS, 8 * WORDS, 8 * WORDS, 8 * WORDS}};

/* Later states vary in more words, up to `spread`, so that the store must keep widening. */
static LurchState *state_numbered(int number, int spread, Word *words) {
    memset(words, 0x5a, model.layout.size);
    words[1] ^= (uint64_t)number << 20;
    for (int word = 2; word < 2 + spread * number / STATES; word++)
        words[word] ^= lurch_mix(word + number % 5);
    ((uint8_t *)words)[model.layout.unobserved] ^= (uint8_t)(number / 100);
    return (LurchState *)words;
}

static int state_add(Store *store, const LurchState *state) {
    uint64_t record[2 * WORDS], differences[WORDS];
    lurch_store_reserve(store, 1, 4 * WORDS, 2);
    if (!lurch_store_pack(store, state, record)) {
        for (int word = 0; word < WORDS; word++)
            differences[word] = ((const Word *)state)[word] ^ store->base[word];
        CU_ASSERT_FATAL(lurch_store_widen(store, differences, UINT64_MAX, 2));
        lurch_store_reserve(store, 1, 4 * WORDS, 2);
        CU_ASSERT_FATAL(lurch_store_pack(store, state, record));
    }
    const uint64_t *row = store->tree_words ? lurch_store_fold(store, record) : record;
    return lurch_table_add(&store->states, row, lurch_words_hash(row, store->states.width));
}

static void store_check(int spread, bool folds) {
    Word words[WORDS];
    Store store;
    Cursor cursor = {0};
    int wrong = 0;
    lurch_store_init(&store, &model, state_numbered(0, spread, words));
    for (int number = 0; number < STATES; number++) {
        wrong += state_add(&store, state_numbered(number, spread, words)) != number;
        wrong += state_add(&store, state_numbered(number / 2, spread, words)) != number / 2;
    }
    CU_ASSERT_EQUAL(store.tree_words > 0, folds);
    lurch_cursor_open(&cursor, &store);
    for (int number = 0; number < STATES; number++) {
        const LurchState *state = state_numbered(number, spread, words);
        wrong += memcmp(lurch_cursor_load(&cursor, number), state, model.layout.size) != 0;
        ((uint8_t *)words)[model.layout.unobserved]++;
        wrong += lurch_cursor_find(&cursor, state) != number;
        ((uint8_t *)words)[model.layout.unobserved - 1]++;
        wrong += lurch_cursor_find(&cursor, state) != ABSENT;
    }
    CU_ASSERT_EQUAL(wrong, 0);
    CU_ASSERT_EQUAL(lurch_cursor_find(&cursor, state_numbered(STATES, spread, words)), ABSENT);
    lurch_cursor_release(cursor);
    lurch_store_release(&store);
}

static void test_short_keys_are_exact(void) {
    store_check(3, false);
}

static void test_long_keys_are_exact(void) {
    store_check(WORDS - 5, true);
}

/* A word of all ones looks like the numbers of two pieces that are ABSENT. */
static void test_a_missing_piece_is_never_found(void) {
    enum { KEY_WORDS = 5 };
    Word words[WORDS] = {0};
    uint64_t record[2 * WORDS], row[WORDS];
    Store store;
    Cursor cursor = {0};
    lurch_store_init(&store, &model, (LurchState *)words);
    memset(words + 1, 0xff, KEY_WORDS * sizeof *words);
    state_add(&store, (LurchState *)words);
    lurch_cursor_open(&cursor, &store);
    lurch_cursor_load(&cursor, 0);
    words[1] = 1234;
    words[2] = 5678;
    words[3] = 9012;
    words[4] = 3456;
    CU_ASSERT_FATAL(lurch_store_pack(&store, (LurchState *)words, record));
    CU_ASSERT_FALSE(lurch_cursor_fold(&cursor, record, row, &(int){0}));
    lurch_cursor_release(cursor);
    lurch_store_release(&store);
}

static void test_any_processor_packs_alike(void) {
    bool has_pdep = lurch_has_pdep;
    lurch_has_pdep = false;
    CU_ASSERT_EQUAL(lurch_bits_gather(0xabcd000000001234, 0xff0000000000f00f), 0xab14);
    store_check(3, false);
    lurch_has_pdep = has_pdep;
}

static void test_a_store_does_not_widen_past_its_memory(void) {
    Word words[WORDS];
    uint64_t differences[WORDS];
    Store store;
    lurch_store_init(&store, &model, state_numbered(0, 0, words));
    state_add(&store, (LurchState *)words);
    memset(differences, 0xff, sizeof differences);
    CU_ASSERT_FALSE(lurch_store_widen(&store, differences, 1, 1));
    CU_ASSERT_EQUAL(state_add(&store, (LurchState *)words), 0);
    lurch_store_release(&store);
}

SUITE(store, TEST(test_short_keys_are_exact), TEST(test_long_keys_are_exact),
      TEST(test_a_missing_piece_is_never_found), TEST(test_any_processor_packs_alike),
      TEST(test_a_store_does_not_widen_past_its_memory))
