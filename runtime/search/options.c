#define _GNU_SOURCE /* NOLINT: for sched_getaffinity */
#include "search/options.h"

#include <errno.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

enum { MOST_JOBS = 1024, USUAL_MEGABYTES = 1024 };

/* A word is one of those in `takes`, which bars separate. */
typedef enum { FLAG, WORD, WHOLE, SECONDS, FILE_NAME } Kind;

typedef struct {
    const char *name, *takes;
    Kind kind;
    size_t offset;
    uint64_t least, most;
    const char *help;
} Option;

#define AT(field) offsetof(Options, field)
static const Option table[] = {
    {"--mode", "auto|walk|exhaust", WORD, AT(mode), 0, 0, "walk, visit every state, or both"},
    {"--paths", "N", WHOLE, AT(paths), 1, INT64_MAX, "the most paths to walk"},
    {"--depth", "N", WHOLE, AT(depth), 1, 1000000000, "the most steps in a path"},
    {"--time", "SECONDS", SECONDS, AT(seconds), 0, 0, "search for at most this long"},
    {"--seed", "N", WHOLE, AT(seed), 0, UINT64_MAX, "another seed walks other paths"},
    {"--jobs", "N", WHOLE, AT(jobs), 1, MOST_JOBS, "threads; results do not depend on it"},
    {"--memory", "MB", WHOLE, AT(megabytes), 1, 1 << 30, "the most that a proof may use"},
    {"--first", "", FLAG, AT(first), 0, 0, "stop at the first error"},
    {"--strategy", "auto|uniform", WORD, AT(strategy), 0, 0, "uniform walks have no guidance"},
    {"--engine", "auto|scalar|lanes", WORD, AT(engine), 0, 0, "lanes run many walks at once"},
    {"--strict", "", FLAG, AT(strict), 0, 0, "warnings fail the run too"},
    {"--require", "saturated|complete|exact", WORD, AT(require), 0, 0, "fail on a weaker verdict"},
    {"--json", "FILE", FILE_NAME, AT(json), 0, 0, "write the report; - is standard output"},
    {"--script", "FILE", FILE_NAME, AT(script), 0, 0, "run a trace that lurch replay prepared"},
    {"--trace-name", "FILE", FILE_NAME, AT(trace_name), 0, 0, "with --script, the trace's name"},
    {"--states", "", FLAG, AT(states), 0, 0, "with --script, print only the active states"},
    {"--help", "", FLAG, AT(help), 0, 0, "print this"},
    {0}};

static uint64_t usable_cpus(void) {
#ifdef CPU_COUNT
    cpu_set_t set;
    if (sched_getaffinity(0, sizeof set, &set) == 0)
        return CPU_COUNT(&set);
#endif
    return MAX(1, MIN(sysconf(_SC_NPROCESSORS_ONLN), MOST_JOBS));
}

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

static bool refuse(const char *message) {
    fprintf(stderr, "lurch: error: %s\n", message);
    return false;
}

bool lurch_options_parse(Options *options, int argc, char **argv) {
    *options = (Options){.require = REQUIRE_NOTHING, .seed = 1, .jobs = usable_cpus()};
    options->trace_name = "trace";
    options->megabytes = usable_megabytes();
    for (int i = 1; i < argc; i++) {
        const char *word = argv[i];
        size_t length = strcspn(word, "=");
        const Option *option = table;
        while (option->name && (strncmp(option->name, word, length) != 0 || option->name[length]))
            option++;
        if (!option->name)
            return refuse(lurch_format("unknown option '%s'; --help lists them", word));
        void *field = (char *)options + option->offset;
        if (option->kind == FLAG) {
            if (word[length])
                return refuse(lurch_format("%s takes no value", option->name));
            *(bool *)field = true;
            continue;
        }
        const char *text = word[length] ? word + length + 1 : i + 1 < argc ? argv[++i] : "";
        const char *expected = parse_value(option, text, field);
        if (expected)
            return refuse(lurch_format("%s takes %s, not '%s'", option->name, expected, text));
    }
    return !options->states || options->script || refuse("--states is only for a replay");
}

void lurch_options_help(const char *program, const char *chart) {
    printf("usage: %s [OPTION]...\nSearches the chart '%s' for faults.\n\n", program, chart);
    for (const Option *option = table; option->name; option++)
        printf("  %-36s%s\n", lurch_format("%s %s", option->name, option->takes), option->help);
    puts("\nExit status: 0 no error found, 1 an error found, 2 bad usage, 3 the checker failed,\n"
         "4 --require not met, 130 interrupted.");
}
