/* How much input is read. Each limit is far above any real chart; docs/limits.md lists them. */
#ifndef BASE_LIMITS_H
#define BASE_LIMITS_H

enum {
    LIMIT_FILE_MEGABYTES = 32, /* one file, and also the sum of a chart's includes */
    LIMIT_FILE_BYTES = LIMIT_FILE_MEGABYTES << 20,
    LIMIT_NESTING = 200,     /* elements within elements, through includes too */
    LIMIT_ATTRIBUTES = 1000, /* on one element */
    LIMIT_STATES = 100000,
    LIMIT_TRANSITIONS = 200000,
    LIMIT_INCLUDES = 1000,
    LIMIT_INCLUDE_NESTING = 32,
    LIMIT_ENTITY_BYTES = 1 << 20, /* the text that the entities of one file expand to */
    LIMIT_SCRIPT_NESTING = 500,   /* the depth of a tree, so that it is safe to recurse on */
    LIMIT_ARRAY_LENGTH = 100000,  /* of a literal, or in a trace's payload */
    LIMIT_QUEUE = 4096,           /* the `queue` setting */
    LIMIT_PAYLOAD_NESTING = 64,   /* of the JSON in a trace */
    LIMIT_FORMULA_NESTING = 100,
    /* These hold for one requirement together with the assumptions. */
    LIMIT_FORMULA_ATOMS = 30,
    LIMIT_FORMULA_PROMISES = 30, /* operators that something must come: F, U, and G under a not */
    LIMIT_AUTOMATON_STATES = 256,
    LIMIT_AUTOMATON_EDGES = 8192
};

#define LIMIT_WHOLE_NUMBER 9007199254740991.0 /* in a setting, and a wait in a trace */

#endif
