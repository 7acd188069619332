#include "suite.h"

#include "base/file.h"
#include "base/workspace.h"
#include "drive/cache.h"
#include "drive/output.h"
#include "drive/replay.h"
#include "drive/request.h"
#include "models.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static Request parse(const char *line) {
    Names words = string_words(line);
    PUSH(words, NULL);
    return request_parse(words.count - 1, (char **)words.items);
}

static void test_options_go_to_their_readers(void) {
    Request request = parse("lurch check a --seed=3 --invariant=n==1 --closed --first -- -b");
    CU_ASSERT_STRING_EQUAL(names_join(request.charts, " "), "a -b");
    CU_ASSERT_STRING_EQUAL(names_join(request.checker_arguments, " "), "--seed 3 --first");
    CU_ASSERT_EQUAL_FATAL(request.settings.count, 2);
    CU_ASSERT_STRING_EQUAL(request.settings.items[0].value, "n==1");
    CU_ASSERT_PTR_NULL(request.settings.items[1].value);
    CU_ASSERT(parse("lurch replay --help").help);
}

static void test_mistaken_usage_is_named(void) {
    ASSERT_CONTAINS(FAILURE_OF(parse("lurch chekc a")), "unknown command 'chekc'");
    ASSERT_CONTAINS(FAILURE_OF(parse("lurch check a --sede 1")), "unknown option '--sede'");
    ASSERT_CONTAINS(FAILURE_OF(parse("lurch check a --seed")), "--seed needs a value");
    ASSERT_CONTAINS(FAILURE_OF(parse("lurch check a --first=1")), "--first takes no value");
    ASSERT_CONTAINS(FAILURE_OF(parse("lurch check")), "needs a chart");
    ASSERT_CONTAINS(FAILURE_OF(parse("lurch gen a")), "needs -o FILE");
    ASSERT_CONTAINS(FAILURE_OF(parse("lurch gen a -o b -o c")), "given twice");
    ASSERT_CONTAINS(FAILURE_OF(parse("lurch build a -o b --jobs 2")), "give it to the checker");
    ASSERT_CONTAINS(FAILURE_OF(parse("lurch replay a")), "needs --trace");
}

static const char *script_of(const char *trace) {
    Model *model = model_blank("replay");
    model->time_scale = 10;
    move_add(model, LURCH_MOVE_TRANSITION, expr_integer(1), (Code){0});
    PUSH(
        model->choices,
        (Choice){.kind = LURCH_CHOICE_GUESS, .name = "ok()", .labels = string_words("false true")});
    PUSH(model->choices, (Choice){.kind = LURCH_CHOICE_DETAIL, .name = "n", .offset = -2});
    return replay_script(model, trace_read(scratch_file("trace", trace))).bytes;
}

static void test_a_trace_becomes_numbers(void) {
    ASSERT_CONTAINS(script_of("# note\n@move 0\n@guess ok() = true\n@choose n = 3\n@lap\n"),
                    "2 move 0\n3 choice 0 1\n4 choice 1 5\n5 lap\n");
    ASSERT_CONTAINS(script_of("+2.3\n+0.05\n+0.05\n"), "1 wait 23\n2 wait 0\n3 wait 1\n");
}

static void test_a_trace_that_does_not_fit_is_refused(void) {
    ASSERT_CONTAINS(FAILURE_OF(script_of("@move 0\n@move 1\n")), "no move '@move 1'");
    CU_ASSERT_EQUAL(last_failure.at.line, 2);
    ASSERT_CONTAINS(FAILURE_OF(script_of("@move 0\n@guess no() = true\n")), "no guess named");
    ASSERT_CONTAINS(FAILURE_OF(script_of("@move 0\n@guess ok() = 2\n")), "are false, true");
    ASSERT_CONTAINS(FAILURE_OF(script_of("@move 0\n@choose n = -3\n")), "whole number from -2");
}

static void test_an_output_never_replaces_an_input(void) {
    const char *chart = scratch_file("chart.scxml", "precious");
    const char *alias = string_format("%s/./chart.scxml", scratch_directory());
    ASSERT_CONTAINS(FAILURE_OF(output_require_apart(alias, (Names){&chart, 1, 1})), "overwrite");
}

static const char *cache_make(const char *name) {
    setenv("LURCH_CACHE", string_format("%s/%s/cache", scratch_directory(), name), true);
    return cache_open();
}

static bool cache_has(const char *folder, const char *key) {
    int descriptor = cache_get(folder, key);
    return descriptor >= 0 && close(descriptor) == 0;
}

static void entry_put(const char *folder, const char *key) {
    Text content = {0};
    text_print(&content, "the program for %s", key);
    cache_put(folder, key, &content);
    workspace_clear();
}

static void test_a_damaged_entry_is_a_miss(void) {
    const char *folder = cache_make("damaged"), *key = string_format("%032d", 0);
    CU_ASSERT_FALSE(cache_has(folder, key));
    entry_put(folder, key);
    CU_ASSERT(cache_has(folder, key));
    const char *path = string_format("%s/checker-%s", folder, key);
    Text content = {0};
    CU_ASSERT_FATAL(file_load(path, &content));
    content.bytes[3] ^= 1;
    CU_ASSERT(file_store(path, content.bytes, content.length, 0700));
    CU_ASSERT_FALSE(cache_has(folder, key));
    entry_put(folder, key);
    CU_ASSERT(cache_has(folder, key));
}

static void test_the_cache_is_private_and_bounded(void) {
    const char *folder = cache_make("bounded"), *other = scratch_file("bounded/cache/other", "");
    for (int number = 0; number < CACHE_ENTRIES + 5; number++)
        scratch_file(string_format("bounded/cache/checker-%032d", number), "");
    entry_put(folder, string_format("%032d", -1));
    int kept = cache_has(folder, string_format("%032d", -1));
    for (int number = 0; number < CACHE_ENTRIES + 5; number++)
        kept += access(string_format("%s/checker-%032d", folder, number), F_OK) == 0;
    CU_ASSERT_EQUAL(kept, CACHE_ENTRIES);
    CU_ASSERT_EQUAL(access(other, F_OK), 0);
    CU_ASSERT_EQUAL(chmod(folder, 0777), 0);
    CU_ASSERT_PTR_NULL(cache_open());
}

SUITE(drive, TEST(test_options_go_to_their_readers), TEST(test_mistaken_usage_is_named),
      TEST(test_a_trace_becomes_numbers), TEST(test_a_trace_that_does_not_fit_is_refused),
      TEST(test_an_output_never_replaces_an_input), TEST(test_a_damaged_entry_is_a_miss),
      TEST(test_the_cache_is_private_and_bounded))
