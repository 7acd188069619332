/* The options of a checker. It reads them from this table, and so does the `lurch` command, which
 * passes them on. */
#ifndef LURCH_OPTIONS_H
#define LURCH_OPTIONS_H

/* Which of `lurch check`, `lurch replay`, `lurch tests` and `lurch diff` take an option. */
enum { LURCH_FOR_NEITHER, LURCH_FOR_CHECK, LURCH_FOR_REPLAY, LURCH_FOR_BOTH, LURCH_FOR_TESTS };
enum { LURCH_FOR_DIFF = 8, LURCH_FOR_VERDICTS = LURCH_FOR_CHECK | LURCH_FOR_DIFF };
enum { LURCH_FOR_SEARCHES = LURCH_FOR_CHECK | LURCH_FOR_TESTS };

enum { LURCH_MOST_JOBS = 1024 };
#define LURCH_ENGINES "auto|scalar|lanes"

/* Each row is OPTION(name, what it takes, whom it is for, help, kind, field, least, most). The last
 * four say how a checker stores it; see search/options.c. */
/* clang-format off */
#define LURCH_OPTIONS(OPTION) \
    OPTION("--mode", "auto|walk|exhaust", LURCH_FOR_VERDICTS, \
           "walk at random, visit every state, or (auto) both", WORD, mode, 0, 0) \
    OPTION("--paths", "N", LURCH_FOR_VERDICTS, \
           "the most random paths", WHOLE, paths, 1, INT64_MAX) \
    OPTION("--depth", "N", LURCH_FOR_VERDICTS, \
           "the most steps in one", WHOLE, depth, 1, 1000000000) \
    OPTION("--time", "SECONDS", LURCH_FOR_VERDICTS, \
           "search for at most this long", SECONDS, seconds, 0, 0) \
    OPTION("--seed", "N", LURCH_FOR_SEARCHES | LURCH_FOR_DIFF, \
           "of the random choices; fixed by default", WHOLE, seed, 0, UINT64_MAX) \
    OPTION("--jobs", "N", LURCH_FOR_SEARCHES, \
           "threads; by default, one for each CPU", WHOLE, jobs, 1, LURCH_MOST_JOBS) \
    OPTION("--memory", "MB", LURCH_FOR_SEARCHES | LURCH_FOR_DIFF, \
           "the most that a proof may use", WHOLE, megabytes, 1, 1 << 30) \
    OPTION("--first", "", LURCH_FOR_CHECK, "stop at the first error", FLAG, first, 0, 0) \
    OPTION("--strategy", "auto|uniform", LURCH_FOR_CHECK, \
           "uniform is the published algorithm, with no guidance", WORD, strategy, 0, 0) \
    OPTION("--engine", LURCH_ENGINES, LURCH_FOR_CHECK, \
           "one walk at a time, or hundreds in vector registers", WORD, engine, 0, 0) \
    OPTION("--strict", "", LURCH_FOR_BOTH, "warnings fail the run too", FLAG, strict, 0, 0) \
    OPTION("--require", "saturated|complete|exact", LURCH_FOR_VERDICTS, \
           "exit 4 when the verdict is weaker than this", WORD, require, 0, 0) \
    OPTION("--baseline", "RUN.json", LURCH_FOR_CHECK, \
           "accept the findings of this earlier report", FILE_NAME, baseline, 0, 0) \
    OPTION("--quiet", "", LURCH_FOR_BOTH, \
           "print only the findings and the last line", FLAG, quiet, 0, 0) \
    OPTION("--json", "FILE", LURCH_FOR_BOTH | LURCH_FOR_DIFF, \
           "write the report as JSON too; - is standard output", FILE_NAME, json, 0, 0) \
    OPTION("--states", "", LURCH_FOR_REPLAY, \
           "print only the active atomic states after each line", FLAG, states, 0, 0) \
    OPTION("--script", "FILE", LURCH_FOR_NEITHER, \
           "replay a trace that `lurch replay` prepared", FILE_NAME, script, 0, 0) \
    OPTION("--trace-name", "FILE", LURCH_FOR_NEITHER, \
           "with --script, the trace's name", FILE_NAME, trace_name, 0, 0) \
    OPTION("--cover", "", LURCH_FOR_NEITHER, \
           "write covering runs as JSON, for `lurch tests`", FLAG, cover, 0, 0) \
    OPTION("--help", "", LURCH_FOR_NEITHER, "print this", FLAG, help, 0, 0)
/* clang-format on */

#endif
