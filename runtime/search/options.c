#define _GNU_SOURCE /* NOLINT: for sched_getaffinity */
#include "search/options.h"

#include "lurch_cpus.h"
#include "lurch_options.h"

#include <errno.h>
#include <sys/resource.h>

enum { USUAL_MEGABYTES = 1024 };

/* A word is one of those in `takes`, which bars separate. */
typedef enum { FLAG, WORD, WHOLE, SECONDS, FILE_NAME } Kind;

typedef struct {
    const char *name, *takes;
    Kind kind;
    size_t offset;
    uint64_t least, most;
    const char *help;
} Option;

#define ROW(name, takes, users, help, kind, field, least, most)                                    \
    {name, takes, kind, offsetof(Options, field), least, most, help},
static const Option table[] = {LURCH_OPTIONS(ROW){0}};

/* Arrays double as they grow, so a limit on address space is met long before it is filled. */
static uint64_t usable_megabytes(void) {
    struct rlimit limit;
    uint64_t most = getrlimit(RLIMIT_AS, &limit) == 0 ? limit.rlim_cur >> 22 : USUAL_MEGABYTES;
    return MAX(1, MIN(most, USUAL_MEGABYTES));
}

static bool parse_word(const char *words, const char *text, int *index) {
    for (*index = 0; *words; ++*index) {
        size_t length = strcspn(words, "|");
        if (length == strlen(text) && strncmp(words, text, length) == 0)
            return true;
        words += length + (words[length] == '|');
    }
    return false;
}

/* Stores the value, or else says what was expected. */
static const char *parse_value(const Option *option, const char *text, void *field) {
    char *end;
    errno = 0;
    if (option->kind == WORD)
        return parse_word(option->takes, text, field) ? NULL : option->takes;
    if (option->kind == SECONDS) {
        double seconds = *(double *)field = strtod(text, &end);
        return !*end && seconds > 0 && seconds < 1e9 ? NULL : "a number of seconds above 0";
    }
    if (option->kind == FILE_NAME)
        return *(*(const char **)field = text) ? NULL : "a file name";
    uint64_t number = *(uint64_t *)field = strtoull(text, &end, 10);
    if (*text >= '0' && *text <= '9' && !*end && !errno && number >= option->least &&
        number <= option->most)
        return NULL;
    return lurch_format("a whole number from %ju to %ju", (uintmax_t)option->least,
                        (uintmax_t)option->most);
}

const char *lurch_options_parse(Options *options, int argc, char **argv) {
    *options = (Options){.require = REQUIRE_NOTHING, .seed = 1, .jobs = lurch_usable_cpus()};
    options->trace_name = "trace";
    options->megabytes = usable_megabytes();
    for (int i = 1; i < argc; i++) {
        const char *word = argv[i];
        size_t length = strcspn(word, "=");
        const Option *option = table;
        while (option->name && (strncmp(option->name, word, length) != 0 || option->name[length]))
            option++;
        if (!option->name)
            return lurch_format("unknown option '%s'; --help lists them", word);
        void *field = (char *)options + option->offset;
        if (option->kind == FLAG) {
            if (word[length])
                return lurch_format("%s takes no value", option->name);
            *(bool *)field = true;
            continue;
        }
        const char *text = word[length] ? word + length + 1 : i + 1 < argc ? argv[++i] : "";
        const char *expected = parse_value(option, text, field);
        if (expected)
            return lurch_format("%s takes %s, not '%s'", option->name, expected, text);
    }
    return options->states && !options->script ? "--states is only for a replay" : NULL;
}

void lurch_options_help(const char *program, const char *chart) {
    printf("usage: %s [OPTION]...\nSearches the chart '%s' for faults.\n\n", program, chart);
    for (const Option *option = table; option->name; option++)
        printf("  %-36s%s\n", lurch_format("%s %s", option->name, option->takes), option->help);
    puts("\nExit status: 0 no error found, 1 an error found, 2 bad usage, 3 the checker failed,\n"
         "4 --require not met, 130 interrupted.");
}
