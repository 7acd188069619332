/* The tests are made greedily. A test goes on to the nearest wanted goal, unless a new test would
 * get to one sooner. Where a search finds none within its budget, random walks take over, and in
 * the end a proof's search. Each budget is a count, so the tests are the same on any machine.
 *
 * All that is done several times, allowing more caveats each time, so that a goal is covered with
 * a caveat only if it has to be. The lesser goals are not worth a test that drivers skip. Last, a
 * test is dropped if the others cover all that it does. */
#include "cover/cover.h"

#include "cover/far.h"
#include "cover/nearest.h"
#include "support/clock.h"

#include <limits.h>

enum {
    USUAL_STEPS = 30,     /* after which a test ends, if that costs few steps */
    NEAR_SEARCHES = 64,   /* in a second */
    FAR_SEARCHES = 3,     /* likewise; walks count as one */
    MOST_FAILURES = 1000, /* ways that fail on real states */
    MOST_PATIENCE = 4,    /* of a search by walks, as a multiple of the least */
    EXHAUST_SECONDS = 20
};

static const unsigned ALLOWANCES[] = {0,
                                      CAVEAT_WAIT,
                                      CAVEAT_COMPETITION,
                                      CAVEAT_COMPETITION | CAVEAT_WAIT,
                                      CAVEAT_COMPETITION | CAVEAT_WAIT | CAVEAT_FINDING |
                                          CAVEAT_WAVERING,
                                      EVERY_CAVEAT & ~CAVEAT_RACE,
                                      EVERY_CAVEAT};
enum { ROUNDS = sizeof ALLOWANCES / sizeof *ALLOWANCES };

typedef struct {
    Suite *suite;
    Goals *goals;
    Atlas *atlas;
    Run run;
    Paths paths;       /* of the tests so far */
    bool extends;      /* the run is at the end of the last test, which may go on */
    bool searches_far; /* no search from the start has run out of effort in this round */
    int failures;
    int walks_kept; /* in this round; each earns the next more effort */
    uint64_t seed;
} Builder;

/* Makes the run the last test, or a new one. */
static void run_keep(Builder *builder) {
    const Run *run = &builder->run;
    Suite *suite = builder->suite;
    if (!builder->extends) {
        PUSH(suite->tests, (Test){0});
        PUSH(builder->paths, (Path){0});
    }
    Test *test = &suite->tests.items[suite->tests.count - 1];
    const Path *made = &run->trial.runner.made;
    lurch_path_append(&test->path, *made, test->path.count, made->count);
    builder->paths.items[suite->tests.count - 1] = test->path;
    test->caveats = run->caveats;
    EACH (goal, run->met) {
        builder->goals->left -= builder->goals->wanted[*goal];
        builder->goals->wanted[*goal] = false;
        PUSH(test->goals, *goal);
    }
    lurch_numbers_tidy(&test->goals);
    builder->run.met.count = 0;
    builder->extends = true;
    lurch_progress("covering: %d tests, %d goals left", suite->tests.count, builder->goals->left);
}

/* A way may fail on real states, since the atlas does not tell unobserved data apart. */
static void way_take(Builder *builder, Way way) {
    Run *run = &builder->run;
    if (!builder->extends)
        lurch_run_restart(run);
    if (lurch_run_follow(run, way.path, false) &&
        lurch_goals_any_wanted(builder->goals, run->met.items, run->met.count)) {
        run_keep(builder);
    } else {
        lurch_atlas_distrust(builder->atlas);
        builder->failures++;
        builder->extends = false;
    }
}

static void test_extend(Builder *builder) {
    const Run *run = &builder->run;
    uint64_t effort = builder->goals->a_second / NEAR_SEARCHES;
    Way way = lurch_nearest(builder->atlas, run->trial.runner.state, INT_MAX, effort);
    if (way.end != WAY_FOUND) {
        builder->extends = false;
        return;
    }
    int worth_restart = run->steps < USUAL_STEPS ? way.steps - 2 : way.steps + run->steps / 8;
    if (worth_restart > 0) {
        Path kept = {0};
        lurch_path_append(&kept, way.path, 0, way.path.count);
        builder->extends =
            lurch_nearest(builder->atlas, NULL, worth_restart, effort).end != WAY_FOUND;
        way.path = kept;
        if (builder->extends)
            way_take(builder, way);
        lurch_release(kept.items);
    } else {
        way_take(builder, way);
    }
}

/* Returns WAY_FOUND if there may be more to find. */
static int test_begin(Builder *builder) {
    uint64_t a_second = builder->goals->a_second;
    Way way = lurch_nearest(builder->atlas, NULL, INT_MAX,
                            a_second / (builder->searches_far ? FAR_SEARCHES : NEAR_SEARCHES));
    way.end = builder->failures < MOST_FAILURES ? way.end : WAY_UNKNOWN;
    if (way.end == WAY_FOUND)
        way_take(builder, way);
    /* After a failure, walks may still meet a goal that hangs on unobserved data. */
    if (way.end == WAY_FOUND || (way.end == WAY_NONE && !builder->failures))
        return way.end;
    builder->searches_far &= way.end == WAY_NONE;
    uint64_t patience = a_second * MIN(1 + builder->walks_kept, MOST_PATIENCE) / FAR_SEARCHES;
    if (!lurch_far_walk(&builder->run, builder->paths, &builder->seed, patience))
        return way.end;
    builder->walks_kept++;
    run_keep(builder);
    return WAY_FOUND;
}

/* Returns whether it saw every state that the allowed steps lead to. */
static bool round_run(Builder *builder) {
    int end = WAY_FOUND;
    builder->extends = false;
    builder->searches_far = true;
    builder->walks_kept = 0;
    while (end == WAY_FOUND && builder->goals->left > 0 && !lurch_interrupted())
        if (builder->extends)
            test_extend(builder);
        else
            end = test_begin(builder);
    return end != WAY_UNKNOWN;
}

/* A proof's path may have caveats that it can do without. */
static void far_path_take(void *context, Path path) {
    Builder *builder = context;
    builder->extends = false;
    for (int round = 0; round < ROUNDS && !builder->extends; round++) {
        builder->goals->allowed = ALLOWANCES[round];
        if (lurch_far_shorten(&builder->run, path))
            run_keep(builder);
    }
}

/* A test may only make way for those that have no more caveats than it has. */
static bool is_needed(const Suite *suite, const Test *test, bool *covered) {
    memset(covered, 0, suite->goals.count);
    EACH (other, suite->tests)
        if (other != test && !(other->caveats & ~test->caveats & ~CAVEAT_WAIT))
            EACH (goal, other->goals)
                covered[*goal] = true;
    EACH (goal, test->goals)
        if (!covered[*goal])
            return true;
    return false;
}

static void tests_thin(Suite *suite) {
    bool *covered = NEW(bool, suite->goals.count);
    int kept = 0;
    EACH (test, suite->tests)
        if (!is_needed(suite, test, covered))
            test->goals.count = 0;
    EACH (test, suite->tests)
        if (test->goals.count)
            suite->tests.items[kept++] = *test;
    suite->tests.count = kept;
    lurch_release(covered);
}

Suite *lurch_cover(const LurchModel *model, CoverLimits limits) {
    Suite *suite = NEW(Suite, 1);
    Goals *goals = &suite->goals;
    lurch_goals_init(goals, model);
    Builder builder = {suite, goals, lurch_atlas_new(goals, limits.bytes), .seed = limits.seed};
    lurch_run_init(&builder.run, goals);
    bool complete = round_run(&builder);
    for (int round = 1; round < ROUNDS; round++)
        if (ALLOWANCES[round] & ~goals->allowed & goals->met) {
            goals->allowed = ALLOWANCES[round];
            if (goals->allowed & CAVEAT_CHOICE)
                lurch_goals_narrow(goals);
            complete = round_run(&builder);
        }
    lurch_atlas_release(builder.atlas);
    Exhaustion exhaustion = {limits.bytes, limits.jobs, EXHAUST_SECONDS * goals->a_second,
                             far_path_take, &builder};
    suite->settled = complete                               ? goals->count
                     : lurch_far_exhaust(goals, exhaustion) ? goals->first_telling
                                                            : 0;
    tests_thin(suite);
    lurch_progress("%s", "");
    return suite;
}
