#include "drive/request.h"

#include "base/diagnostic.h"
#include "drive/host/code.h"
#include "lurch_options.h"
#include "read/settings.h"

#include <string.h>

static const char *const COMMANDS[] = {"check",  "gen",  "build", "replay", "export",
                                       "report", "init", "tests", "diff"};

/* Sets of commands. */
enum {
    CHECK = 1 << COMMAND_CHECK,
    REPLAY = 1 << COMMAND_REPLAY,
    EXPORT = 1 << COMMAND_EXPORT,
    WRITERS = 1 << COMMAND_GEN | 1 << COMMAND_BUILD | EXPORT,
    REPORT = 1 << COMMAND_REPORT,
    INIT = 1 << COMMAND_INIT,
    TESTS = 1 << COMMAND_TESTS,
    DIFF = 1 << COMMAND_DIFF,
    EVERY = CHECK | REPLAY | WRITERS | INIT | TESTS | DIFF /* that reads charts */
};

typedef enum { FOR_DRIVER, FOR_CHECKER, FOR_SETTINGS } Reader;

typedef struct {
    const char *name;
    bool takes_value;
    int commands;
    Reader reader;
} Option;

/* A row of lurch_options.h. What a checker takes is only a string here, as it reads that itself. */
#define CHECKER_OPTION(name, takes, users, ...)                                                    \
    {name, sizeof(takes) > 1,                                                                      \
     ((users)&LURCH_FOR_CHECK ? CHECK : 0) | ((users)&LURCH_FOR_REPLAY ? REPLAY : 0) |             \
         ((users)&LURCH_FOR_TESTS ? TESTS : 0) | ((users)&LURCH_FOR_DIFF ? DIFF : 0),              \
     FOR_CHECKER},

static const Option OPTIONS[] = {{"--help", false, EVERY | REPORT, FOR_DRIVER},
                                 {"-h", false, EVERY | REPORT, FOR_DRIVER},
                                 {"--version", false, EVERY | REPORT, FOR_DRIVER},
                                 {"--dump", false, EVERY, FOR_DRIVER},
                                 {"--settings", true, EVERY, FOR_DRIVER},
                                 {"--allow", true, EVERY, FOR_DRIVER},
                                 {"--cflags", true, EVERY, FOR_DRIVER},
                                 {"-o", true, WRITERS | REPORT | INIT | TESTS, FOR_DRIVER},
                                 {"--output", true, WRITERS | REPORT | INIT | TESTS, FOR_DRIVER},
                                 {"--to", true, EXPORT | REPORT, FOR_DRIVER},
                                 {"--driver", true, TESTS, FOR_DRIVER},
                                 {"--depfile", true, WRITERS, FOR_DRIVER},
                                 {"--engine", true, WRITERS & ~EXPORT, FOR_DRIVER},
                                 {"--standalone", false, 1 << COMMAND_GEN, FOR_DRIVER},
                                 {"--mpi", false, 1 << COMMAND_BUILD, FOR_DRIVER},
                                 {"--each", false, CHECK, FOR_DRIVER},
                                 {"--baseline", true, CHECK, FOR_DRIVER},
                                 {"--junit", true, CHECK, FOR_DRIVER},
                                 {"--sarif", true, CHECK, FOR_DRIVER},
                                 {"--html", true, CHECK, FOR_DRIVER},
                                 {"--trace", true, REPLAY, FOR_DRIVER},
                                 {"--beside", true, DIFF, FOR_DRIVER},
                                 LURCH_OPTIONS(CHECKER_OPTION)};

#define FAIL_USAGE(...) fail_at((Location){0}, __VA_ARGS__)

static Option option_find(const char *name, Command command) {
    const Option *elsewhere = NULL;
    for (int at = 0; at < COUNT_OF(OPTIONS); at++) {
        if (!string_equal(OPTIONS[at].name, name) || !OPTIONS[at].commands)
            continue;
        if (OPTIONS[at].commands & 1 << command)
            return OPTIONS[at];
        elsewhere = &OPTIONS[at];
    }
    if (elsewhere) {
        bool for_built = command == COMMAND_BUILD && elsewhere->commands & CHECK &&
                         elsewhere->reader == FOR_CHECKER;
        FAIL_USAGE("'lurch %s' does not take %s%s", COMMANDS[command], name,
                   for_built ? "; give it to the checker when you run that" : "");
    }
    Option setting = {.name = name, .reader = FOR_SETTINGS};
    if (command == COMMAND_REPORT || !string_starts(name, "--") ||
        !settings_has_keyword(name + 2, &setting.takes_value))
        FAIL_USAGE("unknown option '%s'; see 'lurch %s --help'", name, COMMANDS[command]);
    return setting;
}

static void path_set(const char **path, const char *option, const char *value) {
    if (*path)
        FAIL_USAGE("%s is given twice", option);
    if (!value || !*value)
        FAIL_USAGE("%s needs a file's name", option);
    *path = value;
}

static void report_add(Request *request, const char *option, const char *value) {
    ReportFile added = {.format = option + 2};
    EACH (report, request->reports) {
        if (string_equal(report.format, added.format))
            added.path = report.path;
        else if (string_equal(report.path, value))
            FAIL_USAGE("--%s and %s cannot both write '%s'", report.format, option, value);
    }
    path_set(&added.path, option, value);
    PUSH(request->reports, added);
}

static void switch_note(Request *request, const char *name) {
    request->help |= string_among(name, "--help -h");
    request->version |= string_equal(name, "--version");
    request->dump |= string_equal(name, "--dump");
    request->standalone |= string_equal(name, "--standalone");
    request->mpi |= string_equal(name, "--mpi");
    request->each |= string_equal(name, "--each");
    request->quiet |= string_equal(name, "--quiet");
}

static void value_note(Request *request, const char *name, const char *value) {
    if (string_equal(name, "--engine") && !string_among(value, "auto scalar lanes"))
        FAIL_USAGE("--engine takes " LURCH_ENGINES ", not '%s'", value);
    if (string_equal(name, "--driver") && !string_among(value, "c qt"))
        FAIL_USAGE("--driver takes c or qt, not '%s'", value);
    if (string_equal(name, "--allow"))
        PUSH(request->allowed_folders, value);
    else if (string_equal(name, "--cflags"))
        PUSH(request->cflags, value);
    else if (string_equal(name, "--settings"))
        path_set(&request->settings_file, name, value);
    else if (string_among(name, "-o --output"))
        path_set(&request->output, name, value);
    else if (string_equal(name, "--trace"))
        path_set(&request->trace, name, value);
    else if (string_equal(name, "--beside"))
        path_set(&request->beside, name, value);
    else if (string_equal(name, "--baseline"))
        path_set(&request->baseline, name, value);
    else if (string_equal(name, "--depfile"))
        path_set(&request->depfile, name, value);
    else if (string_among(name, "--json --junit --sarif --html"))
        report_add(request, name, value);
    else if (string_equal(name, "--to"))
        request->format = value;
    else if (string_equal(name, "--driver"))
        request->driver = value;
    else if (string_equal(name, "--engine"))
        request->engine = value;
    else if (string_equal(name, "--mode"))
        request->mode = value;
    else if (string_equal(name, "--jobs"))
        request->jobs = value;
}

static void option_apply(Request *request, Option option, const char *value) {
    if (option.reader == FOR_SETTINGS)
        PUSH(request->settings, (SettingFlag){option.name + 2, value});
    if (option.reader == FOR_CHECKER)
        PUSH(request->checker_arguments, option.name);
    if (option.reader == FOR_CHECKER && value)
        PUSH(request->checker_arguments, value);
    if (value)
        value_note(request, option.name, value);
    else
        switch_note(request, option.name);
}

/* Reads the option at the start of `arguments`, and returns how many of them it took. */
static int option_read(Request *request, char **arguments) {
    size_t length = strcspn(arguments[0], "=");
    Option option = option_find(string_slice(arguments[0], length), request->command);
    const char *joined = arguments[0][length] ? arguments[0] + length + 1 : NULL;
    if (joined && !option.takes_value)
        FAIL_USAGE("%s takes no value", option.name);
    bool follows = option.takes_value && !joined;
    if (follows && !arguments[1])
        FAIL_USAGE("%s needs a value", option.name);
    option_apply(request, option, follows ? arguments[1] : joined);
    if (option.reader == FOR_SETTINGS || option.commands == EVERY)
        for (int at = 0; at <= follows; at++)
            PUSH(request->model_options, arguments[at]);
    return 1 + follows;
}

static Command command_find(const char *name) {
    for (Command command = COMMAND_CHECK; command < COMMAND_NONE; command++)
        if (string_equal(name, COMMANDS[command]))
            return command;
    FAIL_USAGE("unknown command '%s'; the commands are check, gen, build, replay, export, report, "
               "init, tests and diff",
               name);
}

static void report_require_complete(const Request *request) {
    if (request->charts.count != 1)
        FAIL_USAGE("'lurch report' needs one JSON report; see 'lurch report --help'");
    if (!string_among(request->format, "junit sarif html"))
        FAIL_USAGE("'lurch report' needs --to junit, --to sarif or --to html");
    if (!request->output)
        FAIL_USAGE("'lurch report' needs -o FILE");
}

static void request_require_complete(const Request *request) {
    const char *command = COMMANDS[request->command];
    if (request->command == COMMAND_REPORT)
        report_require_complete(request);
    if (request->command == COMMAND_DIFF && request->charts.count != 2)
        FAIL_USAGE("'lurch diff' needs two charts, OLD and NEW; see 'lurch diff --help'");
    if (!request->charts.count)
        FAIL_USAGE("'lurch %s' needs a chart; see 'lurch %s --help'", command, command);
    if (1 << request->command & WRITERS && !request->output && !request->dump)
        FAIL_USAGE("'lurch %s' needs -o FILE", command);
    if (request->command == COMMAND_TESTS && !request->dump &&
        (!request->output || string_equal(request->output, "-")))
        FAIL_USAGE("'lurch tests' needs -o DIR");
    if (request->command == COMMAND_EXPORT && !request->dump &&
        !string_among(request->format, "promela smv dot"))
        FAIL_USAGE("'lurch export' needs --to promela, --to smv or --to dot");
    if (request->each && request->dump)
        FAIL_USAGE("--dump prints one model, so it cannot go with --each");
    if (request->standalone && string_equal(request->engine, "lanes"))
        FAIL_USAGE("a --standalone checker has no lanes");
    if (request->depfile && string_equal(request->depfile, request->output))
        FAIL_USAGE("-o and --depfile cannot both write '%s'", request->output);
    if (request->command == COMMAND_REPLAY && !request->trace)
        FAIL_USAGE("'lurch replay' needs --trace FILE");
}

static void file_add(Request *request, const char *path) {
    bool is_c = request->command != COMMAND_REPORT && path_is_c(path);
    PUSH(*(is_c ? &request->c_files : &request->charts), path);
}

Request request_parse(int argc, char **argv) {
    if (argc < 2)
        FAIL_USAGE("no command; try 'lurch check CHART', or see 'lurch --help'");
    if (string_equal(argv[1], "--version"))
        return (Request){.command = COMMAND_NONE, .version = true};
    if (string_among(argv[1], "--help -h help"))
        return (Request){.command = argc > 2 ? command_find(argv[2]) : COMMAND_NONE, .help = true};
    Request request = {.command = command_find(argv[1])};
    bool options_ended = false;
    for (int at = 2; at < argc && !request.help && !request.version;) {
        bool is_piped = request.command == COMMAND_REPORT && string_equal(argv[at], "-");
        if (options_ended || is_piped || argv[at][0] != '-')
            file_add(&request, argv[at++]);
        else if (string_equal(argv[at], "--"))
            options_ended = ++at;
        else
            at += option_read(&request, argv + at);
    }
    if (!request.help && !request.version)
        request_require_complete(&request);
    return request;
}

Names request_model_arguments(const Request *request) {
    Names words = {0};
    EACH (path, request->charts)
        if (path_at)
            PUSH(words, *path == '-' ? string_format("./%s", path) : path);
    EACH (path, request->c_files)
        PUSH(words, *path == '-' ? string_format("./%s", path) : path);
    EACH (word, request->model_options)
        PUSH(words, word);
    return words;
}
