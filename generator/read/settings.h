/* The settings of a check, from a side file and from flags. */
#ifndef READ_SETTINGS_H
#define READ_SETTINGS_H

#include "read/claim.h"

#include <stdint.h>

typedef enum { SEMANTICS_SCXML, SEMANTICS_SYNC, SEMANTICS_INTERLEAVE } Semantics;

typedef struct {
    Location at;
    const char *name;
    int64_t low, high;
    int claim; /* its place among the claims */
} RangeSetting;

typedef struct {
    const char *name;      /* `a.b` for a nested field; "" for the whole of _event.data */
    LIST(Constant) values; /* none for the integers low..high */
    int64_t low, high;
} FieldSetting;

typedef struct {
    Location at;
    const char *event;
    LIST(FieldSetting) fields;
    Node *when; /* may be NULL */
} InputSetting;

typedef struct {
    Location at;
    const char *rule, *state;
    const char *event; /* may be NULL */
} IgnoreSetting;

typedef struct {
    Location at;
    const char *name;
    Node *value;
} SetSetting;

typedef struct {
    Location at;
    const char *text;
    Happening request; /* a Sent or a Called */
    Remarks answers;   /* each Remark's text is an event */
    TimeLimit limit;
} ReplySetting;

/* All zeros is the default. */
typedef struct {
    Semantics semantics;
    LurchFairness fairness;
    bool closed, standard;
    int queue;
    int races; /* 1 more than the setting, or 0 */
    int64_t tick, latency;
    LIST(Claim) claims;
    LIST(RangeSetting) ranges;
    LIST(InputSetting) inputs;
    LIST(IgnoreSetting) ignores;
    LIST(SetSetting) sets;
    LIST(ReplySetting) replies;
    Remarks internal, host, volatiles, fair; /* each Remark's text is a name */
    /* No user sets these. They are for a slice; see lower/requirements/dropped.c. */
    bool is_slice, drops_timers;
    bool for_tests;                      /* the model also tells what a test expects of each step */
    struct HostCode *code;               /* the C on the command line, or NULL; see model/host.h */
    const struct Comparison *comparison; /* for `lurch diff`, or NULL; see lower/events/common.h */
} Settings;

/* The most inputs that may overtake queued events and due timers, between two calm states. */
static inline int settings_races(const Settings *settings) {
    return settings->races ? settings->races - 1 : 1;
}

/* The highest count of the answers that a `reply` owes, which stands for all larger ones too. */
static inline int settings_most_owed(const Settings *settings) {
    return 1 + (settings->queue ? settings->queue : 3);
}

/* Whether `--keyword` is a setting, and if so whether a value follows it. */
bool settings_has_keyword(const char *keyword, bool *takes_value);
/* Each fails on a mistake. Add the flags after the file, so that they override a setting that has
 * only one value. */
void settings_read_file(Settings *settings, const char *path);
void settings_add_flag(Settings *settings, const char *keyword, const char *value);

#endif
