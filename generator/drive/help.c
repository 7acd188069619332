/* What --help prints. */
#include "drive/request.h"

#include "lurch_options.h"

#include <string.h>

static const char OVERVIEW[] =
    "usage: lurch COMMAND CHART... [OPTION]...\n"
    "\n"
    "Compiles SCXML state charts into a checker that searches them for faults.\n"
    "Several charts form one system. Any .c and .h files among them are compiled into\n"
    "the checker, and the charts then call that C.\n"
    "\n"
    "Commands:\n"
    "  check CHART...                  generate, compile, search and report\n"
    "  gen CHART... -o FILE.c          write the specialised C source\n"
    "  build CHART... -o CHECKER       build a checker that runs on its own\n"
    "  replay CHART... --trace FILE    run one trace through the model\n"
    "  export CHART... --to FORMAT     write the model for SPIN, NuSMV or Graphviz\n"
    "  report RUN.json --to FORMAT     convert a report to JUnit XML, SARIF or HTML\n"
    "  init CHART...                   write a first settings file\n"
    "  tests CHART... -o DIR           write tests for an implementation of the charts\n"
    "  diff OLD NEW                    show a run on which two versions of a chart differ\n"
    "\n"
    "'lurch COMMAND --help' lists a command's options, and 'lurch --version' the version.\n";

static const char CHECK[] = "usage: lurch check CHART... [SETTING]... [OPTION]...\n"
                            "\n"
                            "Searches the charts for faults, and shows the path to each.\n"
                            "\n"
                            "Search options:\n";

static const char OTHER_REPORTS[] =
    "  --junit FILE                write it as JUnit XML\n"
    "  --sarif FILE                write it as SARIF 2.1.0\n"
    "  --html FILE                 write it as a page that steps through each trace\n"
    "  --each                      check each chart by itself, not as one system\n";

static const char GEN[] =
    "usage: lurch gen CHART... -o FILE.c [SETTING]...\n"
    "\n"
    "Writes the checker's C source. With '-o -' it goes to standard output.\n"
    "\n"
    "  --standalone                add a tiny runtime, so that 'cc FILE.c -lm' builds it\n"
    "  --engine auto|scalar|lanes  the engines to include\n"
    "  --depfile FILE              write a Make rule that names the files that were read\n";

static const char BUILD[] =
    "usage: lurch build CHART... -o CHECKER [SETTING]...\n"
    "\n"
    "Builds a checker that needs neither lurch nor the charts to run. It takes the\n"
    "search options of 'lurch check'.\n"
    "\n"
    "  --engine auto|scalar|lanes  with lanes, include them even if slow to compile\n"
    "  --mpi                       make a checker for mpirun or Slurm; needs mpicc\n"
    "  --depfile FILE              write a Make rule that names the files that were read\n";

static const char REPLAY[] =
    "usage: lurch replay CHART... --trace FILE [SETTING]... [OPTION]...\n"
    "\n"
    "Runs one trace through the model, and exits 1 if it shows an error.\n"
    "\n"
    "Options:\n"
    "  --trace FILE                one step a line; '-' is standard input\n";

static const char EXPORT[] =
    "usage: lurch export CHART... --to promela|smv|dot -o FILE [SETTING]...\n"
    "\n"
    "Writes the model and its settings for SPIN or NuSMV, or draws the charts for\n"
    "Graphviz. The file's first comment says how to run it. With '-o -' it goes to\n"
    "standard output.\n"
    "\n"
    "  --depfile FILE              write a Make rule that names the files that were read\n";

static const char REPORT[] =
    "usage: lurch report RUN.json --to junit|sarif|html -o FILE\n"
    "\n"
    "Converts the report that --json wrote. Either file may be '-'. The exit status is\n"
    "0 whatever the report says, 2 if it is no report, and 3 if the tool failed.\n";

static const char INIT[] =
    "usage: lurch init CHART... [-o FILE] [SETTING]...\n"
    "\n"
    "Writes what lurch infers about the charts, and the requirements that it suggests, as a\n"
    "commented settings file: NAME.lurch beside NAME.scxml, or FILE, which may be '-'.\n"
    "It never overwrites a file.\n";

static const char TESTS[] =
    "usage: lurch tests CHART... -o DIR [--driver c|qt] [SETTING]... [OPTION]...\n"
    "\n"
    "Writes a few short runs that fire every transition that can fire. Each is DIR/NAME.trace,\n"
    "and DIR/tests.json says what to expect at each step.\n"
    "\n"
    "Options:\n"
    "  --driver c|qt               add the source of a test for C code, or for Qt's interpreter\n";

static const char DIFF[] =
    "usage: lurch diff OLD NEW [SETTING]... [OPTION]...\n"
    "\n"
    "Gives two charts the same inputs, times and guesses. Exits 1 with the shortest trace on\n"
    "which they differ in what they send or call, in when they do, in whether they finish, or in\n"
    "which of their common states are active. A setting on the command line is for both.\n"
    "\n"
    "Options:\n"
    "  --beside FILE               the charts are copies of FILE, and use the files beside it\n";

static const char SETTINGS[] =
    "\n"
    "Settings, each also a line without its '--' in NAME.lurch beside NAME.scxml:\n"
    "  --semantics scxml|sync|interleave\n"
    "  --invariant EXPR            holds in every stable state\n"
    "  --reachable COND            holds at some moment of some run\n"
    "  --never 'COND [after COND] [until COND | for TIME]'\n"
    "                              holds at no moment, or at none within that span\n"
    "  --progress COND             no fair run stays for ever where it is false\n"
    "  --leads-to 'COND ~> COND [within TIME]'\n"
    "                              the second follows the first on every fair run\n"
    "  --recoverable EXPR          from every stable state, some run reaches it\n"
    "  --ltl FORMULA               holds on every fair run, as in 'G({COND} -> F{COND})'\n"
    "  --assume FORMULA            only runs on which it holds count as fair\n"
    "  --fairness weak|strong|none\n"
    "                              weak: a machine that can always move does; strong: so does\n"
    "                              one that often can; none: every run counts\n"
    "  --fair EVENT                this input does arrive, if it is awaited again and again\n"
    "  --reply 'REQUEST -> ANSWER [| ANSWER]... [within TIME]'\n"
    "                              the host gives one of these answers to each request\n"
    "  --end EXPR                  stopping here is no deadlock\n"
    "  --range 'NAME LO..HI'       a variable stays in this range\n"
    "  --input 'EVENT [FIELD=LO..HI | FIELD=a,b,c]... [when EXPR]'\n"
    "                              an outside event, its payload, and when it can arrive\n"
    "  --internal EVENT            this event never arrives from outside\n"
    "  --set 'NAME VALUE'          this <data> starts with that value\n"
    "  --host NAME                 this name belongs to the host program\n"
    "  --volatile NAME             this host name can give a new answer at each read\n"
    "  --closed                    there is no host\n"
    "  --queue N                   the most events in one queue or timer list\n"
    "  --tick MS                   the grain at which an input can fall between deadlines\n"
    "  --races N                   inputs that can overtake queued events and due timers\n"
    "  --latency MS                an event between two charts can take this long\n"
    "  --standard                  warn of forms that the Recommendation does not define\n"
    "  --ignore 'RULE STATE [EVENT]'\n"
    "                              accept a finding\n"
    "\n"
    "  --settings FILE             read this file in place of NAME.lurch\n"
    "  --allow DIR                 let the charts read files in this folder too\n"
    "  --cflags FLAGS              compile the .c and .h files on the command line with these\n"
    "  --dump                      print the model that the charts become, and stop\n"
    "\n"
    "EXPR is over the chart's data and In('state'). A COND may also name Entered('state'),\n"
    "Left('state'), Got('event'), Dropped('event'), Sent('event') and Called('name').\n"
    "A requirement may start with a label, as in --invariant '[SR-12] n < 3'.\n";

static const char STATUSES[] =
    "\n"
    "Exit status: 0 no error found, 1 an error found, 2 bad input or usage,\n"
    "3 the tool failed, 4 --require not met, 130 interrupted.\n";

/* The checker's own options that a command passes on. */
static const char *checker_options(int user) {
#define HELP_ROW(name, takes, users, help, ...) {name " " takes, help, users},
    static const struct {
        const char *form, *help;
        int users;
    } rows[] = {LURCH_OPTIONS(HELP_ROW)};
    enum { COLUMN = 26 };
    Text text = {0};
    for (int at = 0; at < COUNT_OF(rows); at++) {
        if (!(rows[at].users & user))
            continue;
        bool fits = strlen(rows[at].form) <= COLUMN;
        if (!fits)
            text_print(&text, "  %s\n", rows[at].form);
        text_print(&text, "  %-*s  %s\n", COLUMN, fits ? rows[at].form : "", rows[at].help);
    }
    return text_string(&text);
}

const char *help_text(Command command) {
    static const char *const pages[] = {
        [COMMAND_CHECK] = CHECK,   [COMMAND_GEN] = GEN,       [COMMAND_BUILD] = BUILD,
        [COMMAND_REPLAY] = REPLAY, [COMMAND_EXPORT] = EXPORT, [COMMAND_INIT] = INIT,
        [COMMAND_TESTS] = TESTS,   [COMMAND_DIFF] = DIFF,     [COMMAND_NONE] = OVERVIEW};
    if (command == COMMAND_REPORT)
        return REPORT;
    const char *options =
        command == COMMAND_CHECK
            ? string_format("%s%s", checker_options(LURCH_FOR_CHECK), OTHER_REPORTS)
        : command == COMMAND_REPLAY ? checker_options(LURCH_FOR_REPLAY)
        : command == COMMAND_TESTS  ? checker_options(LURCH_FOR_TESTS)
        : command == COMMAND_DIFF   ? checker_options(LURCH_FOR_DIFF)
                                    : "";
    return string_format("%s%s%s%s", pages[command], options,
                         command == COMMAND_NONE ? "" : SETTINGS, STATUSES);
}
