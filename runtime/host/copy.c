/* C finds its static data by address, so each thread loads the image for itself. A call works on
 * that copy's data. Before it, the copy takes the words in which the state differs from what it
 * holds. After it, the words that changed go back into the state, and update its hash.
 *
 * The copies lie at different addresses, so a state holds each word in a *portable* form: one that
 * points into the copy is moved to where the image would be at a fixed address. Nothing says which
 * words are pointers, so this goes by their values, as a conservative garbage collector does. The
 * state then holds that form's XOR with the initial one, so that it starts as zeros. */
#define _GNU_SOURCE /* NOLINT: for memfd_create */
#include "host/copy.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>
#if defined(__SSE2__)
#include <emmintrin.h>
#endif

enum {
    WORDS_A_PIECE = LURCH_HOST_PIECE / 8,
    WORDS_A_RUN = 4 * WORDS_A_PIECE,
    SIGNAL_STACK = 1 << 16,
    STACK_REACH = 1 << 18
};

/* Neither is an address, or a number that a program is likely to hold. */
static const uint64_t PORTABLE_BASE = 0xa5c39e175bd00000, DANGLING = 0xdead57ac4b1e0000;

/* AddressSanitizer puts gaps between the variables, which are copied with them. */
#define UNCHECKED __attribute__((no_sanitize("address")))

typedef uint64_t __attribute__((aligned(1), may_alias)) Word;

/* ---- Words. */

static bool is_inside(const Copy *copy, uint64_t word, uint64_t base) {
    return word - base <= copy->host->end;
}

static uint64_t rebased(const Copy *copy, uint64_t word, uint64_t from, uint64_t to) {
    return is_inside(copy, word, from) ? word - from + to : word;
}

/* Bit 2n is set if word n of the two pieces differs. `b` is aligned to 16 bytes. */
UNCHECKED LURCH_INLINE uint64_t piece_compare(const Word *a, const uint64_t *b) {
#if defined(__SSE2__)
#define SAME(n) _mm_cmpeq_epi32(_mm_loadu_si128((const __m128i *)a + (n)), ((const __m128i *)b)[n])
    unsigned same = (unsigned)_mm_movemask_epi8(
        _mm_packs_epi16(_mm_packs_epi32(SAME(0), SAME(1)), _mm_packs_epi32(SAME(2), SAME(3))));
    return ~(same & same >> 1) & 0x5555;
#else
    uint64_t differences = 0;
    for (int at = 0; at < WORDS_A_PIECE; at++)
        differences |= (uint64_t)(a[at] != b[at]) << 2 * at;
    return differences;
#endif
}

/* The same for up to four pieces, which spares a branch on each. */
UNCHECKED LURCH_INLINE uint64_t run_compare(const Word *a, const uint64_t *b, size_t words) {
    uint64_t differences = 0;
    if (words >= WORDS_A_RUN)
        return piece_compare(a, b) | piece_compare(a + 8, b + 8) << 16 |
               piece_compare(a + 16, b + 16) << 32 | piece_compare(a + 24, b + 24) << 48;
    for (size_t at = 0; at < words; at += WORDS_A_PIECE)
        differences |= piece_compare(a + at, b + at) << 2 * at;
    return differences;
}

/* Runs the next statement with `at` at each word in which the two arrays differ. */
#define EACH_DIFFERENCE(at, copy, a, b)                                                            \
    for (size_t first = 0, words = (copy)->words; first < words; first += WORDS_A_RUN)             \
        for (uint64_t left = run_compare((a) + first, (b) + first, words - first), at;             \
             left && ((at) = first + __builtin_ctzll(left) / 2, true); left &= left - 1)

UNCHECKED void lurch_copy_load(Copy *copy, const LurchState *state) {
    const Word *stored = (const Word *)((const char *)state + copy->host->in_state);
    EACH_DIFFERENCE (at, copy, stored, copy->held) {
        copy->held[at] = stored[at];
        copy->live[at] = copy->seen[at] =
            rebased(copy, stored[at] ^ copy->initial[at], PORTABLE_BASE, copy->base);
    }
    copy->stamp++;
}

/* Whether some byte of the word is this one. */
static bool has_byte(uint64_t word, uint8_t byte) {
    word ^= UINT64_C(0x0101010101010101) * byte;
    return (word - UINT64_C(0x0101010101010101)) & ~word & UINT64_C(0x8080808080808080);
}

/* Whether a pointer into the copy straddles a border of the word. */
UNCHECKED static bool hides_pointer(const Copy *copy, size_t at) {
    const char *bytes = (const char *)copy->live;
    for (size_t start = at ? 8 * at - 7 : 1; start < 8 * at + 8; start++)
        if (start % 8 && start + 8 <= copy->host->size &&
            is_inside(copy, *(const Word *)(bytes + start), copy->base))
            return true;
    return false;
}

/* Stores a word's portable form, and returns what that adds to the state's hash. */
UNCHECKED LURCH_INLINE uint64_t word_store(const Copy *copy, Word *stored, size_t at,
                                           uint64_t word) {
    int32_t before[2], after[2];
    word ^= copy->initial[at];
    memcpy(before, &copy->held[at], sizeof before);
    memcpy(after, &word, sizeof after);
    stored[at] = copy->held[at] = word;
    return ((uint64_t)after[0] - (uint64_t)before[0]) * copy->keys[2 * at] +
           ((uint64_t)after[1] - (uint64_t)before[1]) * copy->keys[2 * at + 1];
}

/* Stores the words that may hold a pointer, or a part of one. The call has returned, so a pointer
 * into its stack is of no more use, and all such are made the same. */
UNCHECKED __attribute__((noinline)) static bool pointers_store(const Copy *copy, LurchState *state,
                                                               uint64_t stack) {
    Word *stored = (Word *)((char *)state + copy->host->in_state);
    bool is_portable = true;
    EACH_DIFFERENCE (at, copy, copy->live, copy->seen) {
        is_portable &= !hides_pointer(copy, at);
        uint64_t word = stack - copy->live[at] < STACK_REACH ? DANGLING : copy->live[at];
        copy->live[at] = copy->seen[at] = word;
        state->hash += word_store(copy, stored, at, rebased(copy, word, copy->base, PORTABLE_BASE));
    }
    return is_portable;
}

UNCHECKED bool lurch_copy_store(Copy *restrict copy, LurchState *restrict state) {
    Word *stored = (Word *)((char *)state + copy->host->in_state);
    uint64_t stack = (uintptr_t)__builtin_frame_address(0) + STACK_REACH / 64;
    uint8_t mark = (uint8_t)((uint64_t)copy->base >> 40);
    copy->stamp++;
    EACH_DIFFERENCE (at, copy, copy->live, copy->seen) {
        uint64_t word = copy->live[at];
        if (__builtin_expect(has_byte(word, mark) || stack - word < STACK_REACH, 0))
            return pointers_store(copy, state, stack);
        copy->seen[at] = word;
        state->hash += word_store(copy, stored, at, word);
    }
    return true;
}

UNCHECKED void lurch_copy_revert(Copy *copy) {
    EACH_DIFFERENCE (at, copy, copy->live, copy->seen)
        copy->live[at] = copy->seen[at];
    copy->link->sent_count = copy->link->sent_taken = 0;
}

/* ---- Copies. Threads come and go with each round, so their copies are kept for the next. */

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_key_t borrowed;
static Copy *idle;
static uint64_t copies_made;

/* The dynamic linker loads a file only once, so each copy has its own. That stays open, under a
 * name by which a debugger can read it too. */
static LurchHostLink *image_load(const LurchHost *host) {
#ifdef __linux__
    int file = memfd_create("lurch-host", MFD_CLOEXEC);
    char self[PATH_MAX];
    if (file < 0 || !realpath("/proc/self", self) ||
        write(file, host->image, host->image_size) != (ssize_t)host->image_size)
        lurch_fail(lurch_format("cannot load the C: %s", strerror(errno)));
    void *image = dlopen(lurch_format("%s/fd/%d", self, file), RTLD_NOW);
    if (!image)
        lurch_fail(lurch_format("cannot load the C: %s", dlerror()));
    return dlsym(image, "lurch_link");
#else
    (void)host;
    lurch_fail("cannot load the C: that needs Linux");
#endif
}

static void signal_stack_use(void *stack) {
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = SIGNAL_STACK}, NULL);
}

UNCHECKED static Copy *copy_new(const LurchHost *host, uint64_t number) {
    size_t words = host->size / 8;
    Copy *copy = lurch_resize(NULL, sizeof *copy + 3 * (size_t)host->size + 64);
    void *signal_stack = lurch_resize(NULL, SIGNAL_STACK);
    signal_stack_use(signal_stack); /* a constructor too may overflow the stack */
    LurchHostLink *link = image_load(host);
    char *base = (char *)link - host->link;
    uint64_t *arrays = (uint64_t *)((char *)(copy + 1) + -(uintptr_t)(copy + 1) % LURCH_HOST_PIECE);
    *copy = (Copy){host,
                   link,
                   (uintptr_t)base,
                   (uint64_t *)(base + host->data),
                   .seen = arrays,
                   .held = arrays + words,
                   .initial = arrays + 2 * words,
                   .stamp = number << 48,
                   .words = words,
                   .keys = host->keys,
                   .signal_stack = signal_stack};
    (void)mprotect(base + host->end, LURCH_HOST_MOAT, PROT_NONE);
    for (size_t at = 0; at < words; at++) {
        copy->seen[at] = copy->live[at];
        copy->initial[at] = rebased(copy, copy->live[at], copy->base, PORTABLE_BASE);
    }
    return copy;
}

static void copy_return(void *context) {
    Copy *copy = context;
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    pthread_mutex_lock(&lock);
    copy->next_idle = idle;
    idle = copy;
    pthread_mutex_unlock(&lock);
}

Copy *lurch_copy_borrow(const LurchHost *host) {
    pthread_mutex_lock(&lock);
    if (!copies_made)
        pthread_key_create(&borrowed, copy_return);
    Copy *copy = idle;
    idle = copy ? copy->next_idle : NULL;
    uint64_t number = copies_made += !copy;
    pthread_mutex_unlock(&lock);
    copy = copy ? copy : copy_new(host, number);
    pthread_setspecific(borrowed, copy);
    signal_stack_use(copy->signal_stack);
    return copy;
}
