#include "suite.h"
#include "toy.h"

#include <fcntl.h>
#include <jansson.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#define MOVE LURCH_MOVE_TRANSITION
#define TAKE LURCH_MOVE_TAKE
#define RULES(...) .rules = {__VA_ARGS__}
#define RULE(name, ...)                                                                            \
    { .line = name, __VA_ARGS__ }

static json_t *report;
static char printed[1 << 16];

/* Runs the checker with options that spaces separate, and keeps its report and what it printed. */
static int run(const Toy *wanted, const char *options) {
    char words[1024], *argv[32] = {"toy", "--json", (char *)scratch_file("toy.json", "")};
    int argc = 3;
    snprintf(words, sizeof words, "%s", options);
    for (char *word = strtok(words, " "); word; word = strtok(NULL, " "))
        argv[argc++] = word;
    fflush(NULL);
    int capture = open(scratch_file("toy.out", ""), O_RDWR), out = dup(1), err = dup(2);
    dup2(capture, 1);
    dup2(capture, 2);
    LurchModel model = toy_model(wanted);
    int status = lurch_main(&model, argc, argv);
    dup2(out, 1);
    dup2(err, 2);
    ssize_t length = pread(capture, printed, sizeof printed - 1, 0);
    printed[length > 0 ? length : 0] = '\0';
    close(capture);
    close(out);
    close(err);
    json_decref(report);
    report = json_load_file(argv[2], 0, NULL);
    return status;
}

static int replay(const Toy *wanted, const char *script, const char *options) {
    char words[1024];
    snprintf(words, sizeof words, "--script %s %s", scratch_file("toy.script", script), options);
    return run(wanted, words);
}

static const char *spelt(const json_t *value) {
    static char text[1 << 16];
    size_t length = value ? json_dumpb(value, text, sizeof text - 1, JSON_ENCODE_ANY) : 0;
    text[length < sizeof text ? length : 0] = '\0';
    return text;
}

static const json_t *searched(const char *key) {
    return json_object_get(json_object_get(report, "search"), key);
}

/* A field of the first finding with this rule, as JSON; "" if there is none. */
static const char *found(const char *rule, const char *key) {
    const json_t *findings = json_object_get(report, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *finding = json_array_get(findings, i);
        if (strcmp(json_string_value(json_object_get(finding, "rule")), rule) == 0)
            return spelt(json_object_get(finding, key));
    }
    return "";
}

#define ASSERT_VERDICT(verdict) ASSERT_CONTAINS(spelt(searched("verdict")), verdict)
#define ASSERT_NONE(rule) CU_ASSERT_STRING_EQUAL(found(rule, "rule"), "")

static const char *const modes[] = {"--mode exhaust", "--mode walk --paths 100", ""};
#define EACH_MODE(mode) for (const char *const *mode = modes; mode < modes + 3; mode++)

static const Toy stuck = {RULES(RULE("loop", 0, 0, 2), RULE("back", 0, 2, 0), RULE("go", 0, 0, 1),
                                RULE("never", 0, 1, 0, .needs_b = 2))};
static const Toy ring = {RULES(RULE("there", 0, 0, 1), RULE("back", 0, 1, 0))};

static void test_deadlock_has_the_shortest_trace(void) {
    EACH_MODE(mode) {
        CU_ASSERT_EQUAL(run(&stuck, *mode), 1);
        CU_ASSERT_STRING_EQUAL(found("deadlock", "trace"), "[\"go\"]");
        ASSERT_CONTAINS(printed, "toy:101: error[deadlock]: stuck in 'a1'");
    }
}

static void test_outside_events_count_before_steps(void) {
    Toy two_ways = {RULES(RULE("jump", 0, 0, 3), RULE("@one", 0, 0, 1, .kind = MOVE),
                          RULE("@two", 0, 1, 3, .kind = MOVE))};
    CU_ASSERT_EQUAL(run(&two_ways, "--mode exhaust"), 0);
    CU_ASSERT_STRING_EQUAL(found("sink", "trace"), "[\"@one\", \"@two\"]");
    CU_ASSERT_EQUAL(run(&two_ways, "--mode exhaust --strict"), 1);
}

static void test_unobserved_data_decides_a_deadlock(void) {
    Toy counts = {RULES(RULE("go", 0, 0, 1), RULE("log", 0, 1, -1, LOG))};
    Toy settles = {RULES(RULE("go", 0, 0, 1), RULE("set", 0, 1, -1, LOG_FIVE))};
    EACH_MODE(mode) {
        run(&counts, *mode);
        ASSERT_NONE("sink");
        run(&settles, *mode);
        CU_ASSERT_STRING_EQUAL(found("sink", "trace"), "[\"go\", \"set\"]");
    }
    ASSERT_VERDICT("complete");
}

static void test_livelocks(void) {
    Toy spins = {RULES(RULE("go", 0, 0, 1, SPIN))};
    Toy sends = {RULES(RULE("go", 0, 0, 1, SEND_SELF), RULE("@a", 0, 1, 1, SEND_SELF, TAKE))};
    Toy rally = {RULES(RULE("go", 0, 0, 1, SEND_OTHER), RULE("@a", 0, 1, 1, SEND_OTHER, TAKE),
                       RULE("@b", 1, 0, 0, SEND_OTHER, TAKE))};
    EACH_MODE(mode) {
        CU_ASSERT_EQUAL(run(&spins, *mode), 1);
        CU_ASSERT_STRING_EQUAL(found("livelock", "trace"), "[\"go\"]");
        CU_ASSERT_EQUAL(run(&sends, *mode), 1);
        CU_ASSERT_STRING_EQUAL(found("livelock", "trace"), "[\"go\"]");
        run(&rally, *mode);
        ASSERT_NONE("livelock");
    }
    CU_ASSERT_EQUAL(replay(&sends, "1 move 0\n", ""), 1);
    ASSERT_CONTAINS(found("livelock", "message"), "sends to itself");
}

static void test_a_guess_makes_an_error_a_warning(void) {
    Toy guessed = {RULES(RULE("try", 0, 0, 1, GUESS), RULE("spin", 0, 1, 1, SPIN))};
    Toy either = {RULES(RULE("try", 0, 0, 1, GUESS), RULE("spin", 0, 1, 1, SPIN),
                        RULE("long", 0, 0, 2), RULE("way", 0, 2, 1))};
    EACH_MODE(mode) {
        CU_ASSERT_EQUAL(run(&guessed, *mode), 0);
        CU_ASSERT_STRING_EQUAL(found("livelock", "trace"),
                               "[\"try\", \"@guess ok() = true\", \"spin\"]");
        CU_ASSERT_STRING_EQUAL(found("livelock", "assumed"), "[\"ok() = true\"]");
        CU_ASSERT_EQUAL(run(&either, *mode), 1);
        CU_ASSERT_STRING_EQUAL(found("livelock", "trace"), "[\"long\", \"way\", \"spin\"]");
    }
}

static void test_only_fair_cycles_count(void) {
    Toy claim = {RULES(RULE("@b1", 1, 0, 1, .kind = MOVE), RULE("@b0", 1, 1, 0, .kind = MOVE),
                       RULE("@a1", 0, 0, 1, .kind = MOVE), RULE("@a0", 0, 1, 0, .kind = MOVE)),
                 .has_claim = true, LURCH_CLAIM_PROGRESS, .goal = 1};
    EACH_MODE(mode) {
        claim.rules[2].needs_b = 0;
        CU_ASSERT_EQUAL(run(&claim, *mode), 0);
        claim.rules[2].needs_b = 2;
        CU_ASSERT_EQUAL(run(&claim, *mode), 1);
        CU_ASSERT_STRING_EQUAL(found("no-progress", "trace"), "[\"@lap\", \"@b1\", \"@b0\"]");
    }
    CU_ASSERT_EQUAL(replay(&claim, "1 lap\n2 move 0\n3 move 1\n", ""), 1);
    CU_ASSERT_EQUAL(replay(&claim, "1 lap\n2 move 0\n", ""), 0);
}

static void test_the_world_owes_nothing(void) {
    Toy claim = {RULES(RULE("ask", 0, 0, 1), RULE("answer", 0, 1, 0)), .has_claim = true,
                 LURCH_CLAIM_LEADS_TO, .goal = 0, .trigger = 1};
    EACH_MODE(mode) {
        claim.rules[1].kind = LURCH_MOVE_INPUT;
        CU_ASSERT_EQUAL(run(&claim, *mode), 1);
        CU_ASSERT_STRING_EQUAL(found("leads-to", "trace"), "[\"ask\"]");
        claim.rules[1].kind = MOVE;
        CU_ASSERT_EQUAL(run(&claim, *mode), 0);
    }
}

static void test_traps_and_ignores(void) {
    Toy trap = {RULES(RULE("go", 0, 0, 1), RULE("never", 0, 1, 2, .needs_b = 3),
                      RULE("on", 1, 0, 1), RULE("off", 1, 1, 0))};
    CU_ASSERT_EQUAL(run(&trap, ""), 0);
    CU_ASSERT_STRING_EQUAL(found("trap", "states"), "[\"a1\"]");
    CU_ASSERT_STRING_EQUAL(found("trap", "trace"), "[\"go\"]");
    CU_ASSERT_STRING_EQUAL(found("dead-transition", "follows"), "[\"a2\"]");
    trap.ignore = "trap";
    run(&trap, "");
    ASSERT_NONE("trap");
    ASSERT_NONE("unused-ignore");
    trap.ignore = "sink";
    run(&trap, "");
    ASSERT_CONTAINS(found("unused-ignore", "message"), "ignore sink a1");
}

static void test_a_cut_proves_less(void) {
    Toy cut = {RULES(RULE("there", 0, 0, 1), RULE("back", 0, 1, 0), RULE("far", 0, 1, 2, CUT)),
               .has_claim = true, LURCH_CLAIM_REACHABLE, .goal = 3};
    CU_ASSERT_EQUAL(run(&cut, "--require complete"), 0);
    ASSERT_NONE("dead-state");
    ASSERT_CONTAINS(found("unreached", "level"), "warning");
    ASSERT_CONTAINS(printed, "a path was cut: a bound");
    CU_ASSERT_EQUAL(run(&cut, "--require exact"), 4);
    cut.rules[2].line = NULL;
    CU_ASSERT_EQUAL(run(&cut, ""), 1);
    ASSERT_CONTAINS(found("dead-state", "states"), "a2");
}

static void test_verdicts(void) {
    Toy grows = {RULES(RULE("count", 0, 0, -1, COUNT), RULE("idle", 0, 0, -1))};
    Toy long_way = {
        RULES(RULE("count", 0, 0, -1, COUNT, .below = 100), RULE("idle", 1, 0, -1, LOG))};
    CU_ASSERT_EQUAL(run(&ring, "--mode walk --paths 5000 --depth 10 --require saturated"), 0);
    CU_ASSERT_STRING_EQUAL(spelt(searched("states")), "2");
    CU_ASSERT_STRING_EQUAL(spelt(searched("steps")), "50000");
    CU_ASSERT_EQUAL(run(&long_way, "--mode walk --paths 20000 --depth 10 --require saturated"), 4);
    CU_ASSERT_EQUAL(run(&grows, "--paths 100 --memory 1"), 0);
    ASSERT_VERDICT("open");
    ASSERT_CONTAINS(printed, "still growing: n;");
}

static void test_guidance_opens_a_lock(void) {
    Toy lock = {RULES(RULE("up", 0, 0, 1, COUNT), RULE("on", 0, 1, 0, COUNT),
                      RULE("x", 0, 0, 0, RESET), RULE("y", 0, 0, 0, RESET),
                      RULE("z", 0, 1, 0, RESET), RULE("w", 0, 1, 0, RESET)),
                .most = 39};
    CU_ASSERT_EQUAL(run(&lock, "--mode walk --paths 300 --strategy uniform"), 0);
    CU_ASSERT_EQUAL(run(&lock, "--mode walk --paths 300"), 1);
    CU_ASSERT_STRING_EQUAL(found("invariant", "length"), "40");
}

static void test_threads_change_nothing(void) {
    Toy wide = {RULES(RULE("up", 0, 0, -1, COUNT), RULE("on", 1, 0, 1), RULE("off", 1, 1, 0),
                      RULE("oops", 1, 1, 0, UNHANDLED)),
                .most = 3000};
    json_t *reports[2];
    for (int i = 0; i < 2; i++) {
        CU_ASSERT_EQUAL(
            run(&wide, i ? "--mode walk --paths=300 --jobs=5" : "--mode walk --paths 300 --jobs 1"),
            1);
        json_object_del(json_object_get(report, "search"), "seconds");
        json_object_del(json_object_get(report, "search"), "jobs");
        reports[i] = json_incref(report);
    }
    CU_ASSERT(json_equal(reports[0], reports[1]));
    ASSERT_CONTAINS(found("unhandled-error", "message"), "\\\"quoted\\\" \xef\xbf\xbd");
    json_decref(reports[0]);
    json_decref(reports[1]);
}

static void test_replay(void) {
    Toy moves = {RULES(RULE("@go", 0, 0, 1, .kind = MOVE), RULE("try", 0, 1, 0, GUESS))};
    CU_ASSERT_EQUAL(replay(&moves, "1 move 0\n2 move 1\n3 move 1\n4 choice 0 1\n", "--states"), 0);
    CU_ASSERT_STRING_EQUAL(printed, "a0 b0\na1 b0\na1 b0\na0 b0\na0 b0\n");
    CU_ASSERT_EQUAL(replay(&moves, "1 move 0\n7 move 0\n", "--trace-name mine"), 2);
    ASSERT_CONTAINS(printed, "mine:7:1: error: '@go' cannot happen here\n  @go\n  ^\n");
    CU_ASSERT_EQUAL(run(&moves, "--script /"), 2);
    ASSERT_CONTAINS(printed, "cannot read /");
    CU_ASSERT_EQUAL(replay(&moves, "1 move 99\n", ""), 2);
    CU_ASSERT_EQUAL(replay(&stuck, "1 move 2\n", ""), 1);
}

static void test_bad_usage(void) {
    static const char *const mistakes[] = {"--paths -1", "--paths 1x", "--depth 0", "--mode fast",
                                           "--time nan", "--first=1",  "--jobs",    "--path 1",
                                           "--states",   "stray"};
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        CU_ASSERT_EQUAL(run(&ring, mistakes[i]), 2);
        ASSERT_CONTAINS(printed, "lurch: error: ");
    }
    CU_ASSERT_EQUAL(run(&ring, "--json /dev/full"), 3);
    CU_ASSERT_EQUAL(run(&ring, "--help"), 0);
    ASSERT_CONTAINS(printed, "--require saturated|complete|exact");
}

static void test_a_limit_on_file_size_is_a_failure(void) {
    struct rlimit usual;
    fflush(NULL);
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){2000, usual.rlim_max});
    int status = run(&ring, "--mode walk --paths 1");
    setrlimit(RLIMIT_FSIZE, &usual);
    CU_ASSERT_EQUAL(status, 3);
    ASSERT_CONTAINS(printed, "cannot write");
    CU_ASSERT_PTR_NULL(report);
}

SUITE(runtime, TEST(test_deadlock_has_the_shortest_trace),
      TEST(test_outside_events_count_before_steps), TEST(test_unobserved_data_decides_a_deadlock),
      TEST(test_livelocks), TEST(test_a_guess_makes_an_error_a_warning),
      TEST(test_only_fair_cycles_count), TEST(test_the_world_owes_nothing),
      TEST(test_traps_and_ignores), TEST(test_a_cut_proves_less), TEST(test_verdicts),
      TEST(test_guidance_opens_a_lock), TEST(test_threads_change_nothing), TEST(test_replay),
      TEST(test_bad_usage), TEST(test_a_limit_on_file_size_is_a_failure))
