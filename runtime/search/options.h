/* The checker's command line. */
#ifndef RUNTIME_OPTIONS_H
#define RUNTIME_OPTIONS_H

#include "support/support.h"

/* A checker's exit statuses. For `lurch diff`, what is found is a difference. */
enum { EXIT_FOUND = 1, EXIT_USAGE, EXIT_BROKEN, EXIT_UNMET, EXIT_INTERRUPTED = 130 };

/* Each is in the order of its words in lurch_options.h. */
enum { MODE_AUTO, MODE_WALK, MODE_EXHAUST };
enum { STRATEGY_AUTO, STRATEGY_UNIFORM };
enum { ENGINE_AUTO, ENGINE_SCALAR, ENGINE_LANES };
enum { REQUIRE_SATURATED, REQUIRE_COMPLETE, REQUIRE_EXACT, REQUIRE_NOTHING };

typedef struct {
    int mode, strategy, engine, require;
    uint64_t paths, depth; /* 0 where not given */
    uint64_t seed, jobs, megabytes;
    double seconds; /* likewise */
    bool first, strict, quiet, states, cover, help;
    const char *baseline, *json, *script, *trace_name;
} Options;

/* Returns NULL, or what is wrong with them. */
const char *lurch_options_parse(Options *options, int argc, char **argv);
void lurch_options_help(const char *program, const char *chart);

#endif
