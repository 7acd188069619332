/* What the command line asks for. */
#ifndef DRIVE_REQUEST_H
#define DRIVE_REQUEST_H

#include "base/text.h"

typedef enum {
    COMMAND_CHECK,
    COMMAND_GEN,
    COMMAND_BUILD,
    COMMAND_REPLAY,
    COMMAND_EXPORT,
    COMMAND_NONE
} Command;

typedef struct {
    const char *keyword;
    const char *value; /* NULL for a setting that takes none */
} SettingFlag;

typedef struct {
    Command command;
    bool help, version; /* with either, the rest may be incomplete */
    bool dump;
    Names charts, allowed_folders;
    const char *settings_file, *output, *trace, *json;
    const char *format; /* that --to names */
    LIST(SettingFlag) settings;
    Names checker_arguments; /* the options that the checker reads for itself */
} Request;

/* Fails on an unknown option, a missing value, or an option that the command does not take. */
Request request_parse(int argc, char **argv);

#endif
