#include "base/child.h"

#include "base/file.h"
#include "base/workspace.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

/* Points TMPDIR at the workspace, so that the child's temporary files are removed with it, and sets
 * the C locale, so that cause_find can recognise the child's error messages. */
static Names child_environment(void) {
    Names entries = {0};
    for (char **entry = environ; *entry; entry++)
        if (!string_starts(*entry, "TMPDIR=") && !string_starts(*entry, "LC_ALL="))
            PUSH(entries, *entry);
    PUSH(entries, string_format("TMPDIR=%s", workspace_path("")));
    PUSH(entries, "LC_ALL=C");
    PUSH(entries, NULL);
    return entries;
}

/* The child leads a process group, so that its own children can be killed with it. */
static int child_start(pid_t *child, Names command, const char *output, const char *errors) {
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, errors, O_WRONLY | O_CREAT, 0600);
    if (output)
        posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, output,
                                         O_WRONLY | O_CREAT | O_TRUNC, 0600);
    else
        posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    PUSH(command, NULL);
    int error =
        posix_spawnp(child, command.items[0], &files, &attributes, (char *const *)command.items,
                     (char *const *)child_environment().items);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return error;
}

/* Fills a small file with zeros, and says whether that fitted on the disk. */
static bool room_reserve(const char *path) {
    static const char block[1 << 12];
    return file_store(path, block, sizeof block, 0600);
}

Outcome child_run(Names command, const char *output) {
    const char *errors = workspace_path("errors");
    /* With space reserved for its errors, a child that fills the disk can still say so. */
    (void)room_reserve(errors);
    pid_t child;
    Outcome outcome = {.start_error = child_start(&child, command, output, errors), .errors = ""};
    if (outcome.start_error)
        return outcome;
    int status = workspace_await(child);
    Text text = {0};
    (void)file_load(errors, &text);
    outcome.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    outcome.status = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
    outcome.errors = text_string(&text);
    return outcome;
}

static const char *cause_find(const char *errors) {
    static const struct {
        const char *symptom, *meaning;
    } causes[] = {{"No space left", "found the disk full"},
                  {"quota exceeded", "found the disk full"},
                  {"File too large", "met the limit on a file's size"},
                  {"File size limit", "met the limit on a file's size"},
                  {"out of memory", "ran out of memory"},
                  {"memory exhausted", "ran out of memory"},
                  {"Cannot allocate memory", "ran out of memory"},
                  {"failed to map segment", "ran out of memory"},
                  {"Killed", "was killed, perhaps for want of memory"}};
    for (int at = 0; at < COUNT_OF(causes); at++)
        if (strstr(errors, causes[at].symptom))
            return causes[at].meaning;
    return NULL;
}

/* A tool that is short of memory may crash, or blame something else. */
static const char *memory_limit_hint(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return "";
    return string_format(", under a memory limit of %llu MB",
                         (unsigned long long)limit.rlim_cur >> 20);
}

void outcome_require(Outcome outcome, const char *what, const char *program, const char *remedy) {
    if (outcome.start_error)
        fail_tool("cannot run %s '%s': %s; %s", what, program, strerror(outcome.start_error),
                  remedy);
    if (outcome.signal)
        fail_tool("%s '%s' was killed by signal %d%s", what, program, outcome.signal,
                  memory_limit_hint());
    if (!outcome.status)
        return;
    const char *cause = cause_find(outcome.errors);
    if (cause || !room_reserve(workspace_path("room")))
        fail_tool("%s '%s' %s", what, program, cause ? cause : "found the disk full");
    const char *debug = getenv("LURCH_DEBUG");
    if (debug && *debug)
        fail_tool("%s '%s' failed with status %d:\n%s", what, program, outcome.status,
                  outcome.errors);
    fail_tool("%s '%s' failed with status %d%s; set LURCH_DEBUG=1 to see what it said", what,
              program, outcome.status, memory_limit_hint());
}
