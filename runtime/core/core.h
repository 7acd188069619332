/* The core of the runtime: the LURCH search on one thread. core.c says how each part works. */
#ifndef RUNTIME_CORE_H
#define RUNTIME_CORE_H

#include "lurch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The program around the core defines these two, and so decides what running out of memory means.
 * They are realloc and free, except that a new block is zeroed and that NULL is never returned. */
void *lurch_resize(void *block, size_t size);
void lurch_release(void *block);
#define NEW(type, count) ((type *)lurch_resize(NULL, sizeof(type) * (size_t)(count)))
#define NEW_STATE(model) ((LurchState *)lurch_resize(NULL, (model)->layout.size))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* An array that grows. All zeros is an empty one. EACH also runs over a LURCH_TABLE. */
#define LIST(type)                                                                                 \
    struct {                                                                                       \
        __typeof__(type) *items;                                                                   \
        int count, capacity;                                                                       \
    }
#define PUSH(list, ...)                                                                            \
    ((list).items =                                                                                \
         lurch_make_room((list).items, (list).count, &(list).capacity, sizeof *(list).items),      \
     (list).items[(list).count] = (__VA_ARGS__), (void)(list).count++)
#define EACH(item, list)                                                                           \
    for (__typeof__ (&*(list).items)(item) = (list).items;                                         \
         (item) && (item) < (list).items + (list).count; (item)++)
typedef LIST(int) Numbers;

static inline void *lurch_make_room(void *items, int count, int *capacity, size_t item_size) {
    if (count < *capacity)
        return items;
    size_t size = count < 1 << 30 ? (*capacity = MAX(8, 2 * count)) * item_size : SIZE_MAX;
    return lurch_resize(items, size);
}

/* Appends a number unless it is in the list. `places` holds where each number was last put. */
static inline bool lurch_include(Numbers *list, int *places, int number) {
    if (places[number] < list->count && list->items[places[number]] == number)
        return false;
    places[number] = list->count;
    PUSH(*list, number);
    return true;
}

#define SAME_BYTES(a, b, from, to)                                                                 \
    !memcmp((char *)(a) + (from), (char *)(b) + (from), (to) - (from))
#define IDENTICAL(model, a, b) SAME_BYTES(a, b, (model)->layout.hidden, (model)->layout.unobserved)

/* An exact set of stable states, numbered in the order added. It starts with only its model. */
typedef struct {
    const LurchModel *model;
    char *members;
    int count, capacity;
    uint64_t *slots; /* half of a member's hash, and below that its number plus 1 */
} StateSet;
#define SET_MEMBER(set, number)                                                                    \
    ((LurchState *)((set)->members + (number)*LURCH_STABLE_SIZE((set)->model)))

/* The slot that holds the state, or else a free one. With no state, it is always a free one. */
static inline uint64_t *lurch_set_slot(const StateSet *set, uint32_t tag, const LurchState *state) {
    for (uint64_t at = tag;; at++) {
        uint64_t *slot = &set->slots[at & (2 * (uint64_t)set->capacity - 1)];
        if (!*slot || (state && *slot >> 32 == tag &&
                       IDENTICAL(set->model, state, SET_MEMBER(set, (uint32_t)*slot - 1))))
            return slot;
    }
}

static inline int lurch_set_add(StateSet *set, const LurchState *state) {
    size_t size = LURCH_STABLE_SIZE(set->model);
    if (set->count == set->capacity) {
        uint64_t *old = set->slots;
        set->members = lurch_make_room(set->members, set->count, &set->capacity, size);
        set->slots = NEW(uint64_t, 2 * (size_t)set->capacity);
        for (size_t at = 0; old && at < 2 * (size_t)set->count; at++)
            *lurch_set_slot(set, old[at] >> 32, NULL) = old[at];
        lurch_release(old);
    }
    uint64_t tag = lurch_mix(state->hash) >> 32, *slot = lurch_set_slot(set, tag, state);
    if (!*slot) {
        memcpy(SET_MEMBER(set, set->count), state, size);
        *slot = tag << 32 | ++set->count;
    }
    return (int)(uint32_t)*slot - 1;
}
#define lurch_set_release(set) (lurch_release((set)->members), lurch_release((set)->slots))

/* A path is the choices of the first step, and then each move followed by its choices. */
enum { START = -1 /* the move of the first step */, PICK_MOVE = -1, PICK_LAP = -2 };
typedef struct {
    int choice; /* or a PICK_ constant */
    int64_t value;
} Pick;
typedef LIST(Pick) Path;
typedef struct {
    int64_t taken, count;
} Fork;

/* A runner takes single steps of a model. */
typedef struct Runner Runner;
/* Returns the place of one outcome among `count`. With no `options`, they are 0..count-1. */
typedef int64_t Chooser(Runner *runner, int choice, const int *options, int64_t count);
struct Runner {
    LurchRun run; /* first, as the generated code hands it back */
    const LurchModel *model;
    LurchState *state, *checkpoint;
    uint64_t steps, guesses;
    bool ok, fired, guessed; /* the path goes on; its last step fired; it needs a guess or a race */
    Numbers faults, lap;     /* those of the last step; the transitions of the last livelock */
    Path notes, moments;     /* notes for traces; the last step's letters and services */
    Chooser *chooser;        /* without one, choices are random and go unrecorded */
    Path made;               /* the record of moves and choices */
    LIST(Fork) forks;        /* for lurch_next_outcome */
    int next_fork, outcomes, patience; /* if set, the most microsteps that a step may take */
    bool asked_host, shows;            /* some step has made a guess; the user's C may print */
    bool capped;                       /* some move had too many outcomes to try */
    bool settling, steady; /* for lurch_settle, which also keeps the guesses asked, and answers */
    Numbers asked;
    int64_t *answers, lowest; /* what a path adds to the choice in hand, if lurch_any makes it */
    int *asked_places, *fault_places;
};

Chooser lurch_choose_at_random, lurch_choose_as_usual, lurch_choose_in_turn;
void lurch_runner_init(Runner *runner, const LurchModel *model);
bool lurch_step(Runner *runner, int move);
bool lurch_next_outcome(Runner *runner, const LurchState *from, int move);
int lurch_next_move(const LurchModel *model, const LurchState *state, int move);
int lurch_any_move(Runner *runner);
int lurch_livelock(Runner *runner, int first, uint64_t guesses_before);
int64_t lurch_place_of(int64_t value, const int *options, int64_t count);
const char *lurch_value_text(const LurchChoice *choice, int64_t value, char number[static 24]);
#define CHOICE(model, pick) (&(model)->choices.items[(pick).choice])
#define VALUE_TEXT(model, pick) lurch_value_text(CHOICE(model, pick), (pick).value, (char[24]){0})
double lurch_print_step(FILE *out, const Runner *runner, int move, int64_t deadline);

/* The work done so far. Every budget is a count of this, so that no result depends on a clock. */
static inline uint64_t lurch_effort(const Runner *runner) {
    return runner->steps + runner->run.transitions + runner->guesses / 4 + runner->run.laps / 16;
}

/* Looks ahead from a state, to tell whether it is stuck. */
typedef struct Lookahead {
    Runner runner; /* after a test, `guessed` and `lap` are about it */
    LurchState *from;
    uint8_t *senders; /* for each machine */
    int queues;       /* the TAKE moves of the model */
    bool fires;       /* in the last deadlock, transitions still fire */
} Lookahead;
enum { STUCK_NOT = -2, STUCK_DEADLOCK = -1 };
/* To spend on the last state of a path, on draining queues, and to agree with a proof. */
enum { QUICK_EFFORT = 2000, DRAIN_EFFORT = 200000, THOROUGH_EFFORT = 1 << 23 };
void lurch_lookahead_init(Lookahead *ahead, const LurchModel *model);
bool lurch_deadlocked(Lookahead *ahead, const LurchState *state, uint64_t effort);
int lurch_stuck(Lookahead *ahead, const LurchState *state, uint64_t effort);

/* Follows one run, to tell whether a cycle or a stop in it breaks an obligation. Times count the
 * states seen. A follower knows every state that its automaton can be in, and keeps a token on one
 * run of it that might accept. */
typedef struct {
    uint8_t *in;
    Numbers word; /* the letters of the last step */
    int letter, token;
    uint32_t marks;                 /* that the token has gathered since `round` */
    int64_t began, round, accepted; /* `accepted` is when the last round that had them all began */
} Follower;
typedef struct {
    Runner runner;
    int64_t now, *served, *owed; /* when each actor was last served or excused, and last able */
    uint64_t hash;
    bool *able;
    Follower *followers;
    struct Visit {
        uint64_t hash;
        int64_t time;
    } * visits;
} Monitor;
void lurch_monitor_init(Monitor *monitor, const LurchModel *model);
void lurch_monitor_see(Monitor *monitor, const Runner *runner, int move);
bool lurch_monitor_able(Monitor *monitor, const LurchState *state);
bool lurch_monitor_halts(Monitor *monitor, const LurchObligation *about, const LurchState *state);
bool lurch_monitor_stops(Monitor *monitor, int obligation, const LurchState *state);
bool lurch_monitor_fair(const Monitor *monitor, int64_t since);
void lurch_word_of_step(const LurchObligation *about, int obligation, Path moments, bool fired,
                        int before, int after, Numbers *word);

typedef enum { FOUND_FAULT, FOUND_STUCK, FOUND_CYCLE } Check;
typedef struct Walk {
    Runner runner; /* each of these three must be initialised */
    Lookahead ahead;
    Monitor monitor;
    uint64_t seed, steps, depth; /* of the path; its steps so far; the most that it may take */
    int move;                    /* of the last step */
    /* Hears of each suspect: a fault, a result of lurch_stuck, or an obligation's fault and lap. */
    void (*found)(struct Walk *walk, Check check, int subject, int64_t lap);
    /* If set, it takes the next random steps, faster than the core would or with guidance. */
    void (*stride)(struct Walk *walk);
    bool defers_faults, skips_cycles; /* faults wait for the path's end; there is no cycle check */
} Walk;
void lurch_walk_on(Walk *walk);
void lurch_walk_paths(Walk *walk, uint64_t seed, uint64_t paths);
#define PATH_SEED(seed, path) lurch_mix(lurch_mix(seed) + (path))

#endif
