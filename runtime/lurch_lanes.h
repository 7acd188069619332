/* What a checker's lanes and the runtime know of each other.
 *
 * A plane holds one bit of each of LURCH_LANES walks. The generated code works on nothing else, so
 * the walks are the same whatever instructions the compiler turns its vectors into. */
#ifndef LURCH_LANES_H
#define LURCH_LANES_H

#include "lurch_library.h"

enum { LURCH_LANES = 256, LURCH_LANE_WORDS = LURCH_LANES / 64 };
typedef uint64_t LurchPlane __attribute__((vector_size(LURCH_LANES / 8), aligned(16)));
#define LURCH_NO_LANES ((LurchPlane){0})

/* Code that may run on another machine gets a second copy for AVX2, and chooses as it starts. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__AVX2__) && !defined(__clang__) &&      \
    !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__) && !defined(LURCH_PLAIN_LANES)
#define LURCH_VECTORS __attribute__((target_clones("avx2", "default")))
#else
#define LURCH_VECTORS __attribute__((noinline))
#endif

/* The generator has shared what gates it can, and gcc undoes some of that if it regroups them. */
#ifdef __clang__
#define LURCH_GATES LURCH_VECTORS
#else
#define LURCH_GATES LURCH_VECTORS __attribute__((optimize("no-tree-reassoc")))
#endif

typedef struct LurchBatch {
    LurchPlane random[2];
    uint64_t transitions; /* fired so far */
    uint64_t work;        /* operations on planes so far */
    const struct LurchLanes *lanes;
    struct LurchRecorder *recorder; /* usually none */
    LurchPlane planes[];
} LurchBatch;

typedef struct {
    int plane, width, length; /* each element's bits are together, from the lowest */
    int full_length;          /* in the scalar state; the other elements keep their initial value */
    bool is_signed;
    int64_t initial;
    bool is_real;          /* in the scalar state */
    uint32_t offset, size; /* of an element in the scalar state; size is 0 if it is not stable */
} LurchLaneVariable;

typedef struct {
    int plane; /* gathers the lanes that did something */
    int place; /* of that thing, in the coverage that starts at LurchRun.entered */
} LurchWitness;

typedef struct {
    int move, group;
} LurchLaneMove;

/* The moves are divided among groups. A sweep offers each group a turn, in order. */
typedef struct LurchLanes {
    /* The first step, and one microstep, in the lanes of LURCH_PLANE_MASK. A microstep leaves there
     * those that are still not stable. */
    void (*start)(LurchBatch *batch);
    void (*microstep)(LurchBatch *batch);
    /* A live lane in a group's plane of turns takes a whole step by one of its moves, if it can. If
     * the group is watched, each move's plane gathers the lanes that took it. The steps are added
     * to the lowest bits of the step count, as many as it takes to number the groups. */
    void (*sweep)(LurchBatch *batch);
    /* Sets LURCH_PLANE_MASK to the lanes that have finished, or where an `end` setting holds. */
    void (*may_rest)(LurchBatch *batch);

    int planes, groups;
    int first_turn, first_taken, first_fault; /* the planes of groups, `moves`, and faults */
    int first_watched;                /* a plane for each group, whose first word is a flag */
    int first_step;                   /* of the 64 planes for the step count */
    bool each_step_fires;             /* a transition, which LurchBatch.transitions leaves out */
    LURCH_TABLE(LurchLaneMove) moves; /* in the order of a sweep */
    LURCH_TABLE(LurchLaneVariable) variables;
    LURCH_TABLE(LurchWitness) witnesses;
} LurchLanes;

/* The rest is for the generated code to call. */

/* Of `count` planes from `first`, leaves each lane in just one of those that it was in. With
 * `may_pass`, a few that were in several are left in none. */
void lurch_lanes_pick(LurchBatch *batch, int first, int count, bool may_pass);
/* Replaces each lane's number with one from 0 up to it. */
void lurch_lanes_draw(LurchBatch *batch, int first, int width);
/* Runs microsteps in the lanes of LURCH_PLANE_MASK until they are stable. */
void lurch_lanes_settle(LurchBatch *batch);
/* Tells the recorder what the lanes of LURCH_PLANE_CHOOSERS chose. */
void lurch_lanes_note(LurchBatch *batch, int choice, int first, int width);

/* The lanes of `a` that are not in `b`. Left to itself, gcc often spends an instruction on ~b. */
#if defined(__AVX2__) && !defined(__AVX512VL__) && !defined(__clang__)
typedef long long LurchSignedPlane __attribute__((vector_size(32)));
#define LURCH_BUT(a, b)                                                                            \
    ((LurchPlane)__builtin_ia32_andnotsi256((LurchSignedPlane)(b), (LurchSignedPlane)(a)))
#else
#define LURCH_BUT(a, b) ((a) & ~(b))
#endif

#ifdef __AVX__
typedef long long LurchTestedPlane __attribute__((vector_size(32)));
#define LURCH_ANY(plane)                                                                           \
    __extension__({                                                                                \
        LurchTestedPlane tested = (LurchTestedPlane)(plane);                                       \
        !__builtin_ia32_ptestz256(tested, tested);                                                 \
    })
#else
#define LURCH_ANY(plane)                                                                           \
    __extension__({                                                                                \
        LurchPlane tested = (plane);                                                               \
        (tested[0] | tested[1] | tested[2] | tested[3]) != 0;                                      \
    })
#endif

#define LURCH_COUNT(plane)                                                                         \
    __extension__({                                                                                \
        LurchPlane counted = (plane);                                                              \
        (uint64_t)(__builtin_popcountll(counted[0]) + __builtin_popcountll(counted[1]) +           \
                   __builtin_popcountll(counted[2]) + __builtin_popcountll(counted[3]));           \
    })

/* A fair coin for each lane, by xorshift128+. `random` is an array of two planes. */
#define LURCH_COIN(random)                                                                         \
    __extension__({                                                                                \
        LurchPlane older = (random)[0], newer = (random)[1];                                       \
        older ^= older << 23;                                                                      \
        (random)[0] = newer;                                                                       \
        ((random)[1] = older ^ newer ^ older >> 18 ^ newer >> 5) + newer;                          \
    })

#endif
