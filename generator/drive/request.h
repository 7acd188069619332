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
    COMMAND_REPORT,
    COMMAND_INIT,
    COMMAND_TESTS,
    COMMAND_DIFF,
    COMMAND_NONE
} Command;

typedef struct {
    const char *keyword;
    const char *value; /* NULL for a setting that takes none */
} SettingFlag;

typedef struct {
    const char *format, *path;
} ReportFile;

typedef struct {
    Command command;
    bool help, version; /* with either, the rest may be incomplete */
    bool dump, mpi, standalone, each, quiet;
    Names charts; /* for `report`, the JSON report */
    Names c_files, cflags;
    Names allowed_folders;
    const char *settings_file, *output, *trace, *depfile, *beside;
    const char *baseline;             /* it is not among the checker_arguments */
    LIST(ReportFile) reports;         /* from --json, --junit, --sarif and --html */
    const char *format;               /* that --to names */
    const char *driver;               /* that --driver names, or NULL */
    const char *engine, *mode, *jobs; /* as the options spell them, or NULL */
    LIST(SettingFlag) settings;
    Names model_options;     /* the words of the options that every command on charts takes */
    Names checker_arguments; /* the options that the checker reads for itself */
} Request;

/* Fails on an unknown option, a missing value, or an option that the command does not take. */
Request request_parse(int argc, char **argv);

/* What another command needs after the first chart, to make the same model. */
Names request_model_arguments(const Request *request);

/* For one command, or for COMMAND_NONE an overview. */
const char *help_text(Command command);

#endif
