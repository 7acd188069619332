/* A signal handler cannot safely remove a folder. So while temporary files exist, the handler only
 * records the signal and kills the running child. workspace_clear then removes the files and exits
 * for the signal. With no temporary files, the handler exits at once. */
#include "base/workspace.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { REMOVAL_TRIES = 50 };

static const char *folder;
static Names adopted;
static volatile sig_atomic_t in_use, caught_signal, child_group;

static void signal_handle(int number) {
    if (!in_use)
        fail_signalled(number);
    caught_signal = number;
    if (child_group)
        kill(-child_group, SIGKILL);
}

void workspace_catch_signals(void) {
    static const int fatal[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXCPU};
    struct sigaction action = {.sa_handler = signal_handle, .sa_flags = SA_RESTART}, old;
    for (int at = 0; at < COUNT_OF(fatal); at++)
        if (sigaction(fatal[at], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(fatal[at], &action, NULL);
    /* With these, writing past the limit on file size is an ordinary error, and waitpid gives a
     * child's status even if lurch was started with SIGCHLD ignored. */
    (void)signal(SIGXFSZ, SIG_IGN);
    (void)signal(SIGCHLD, SIG_DFL);
}

static void folder_empty(void) {
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));)
        unlinkat(dirfd(listing), entry->d_name, 0);
    closedir(listing);
}

void workspace_clear(void) {
    /* A compiler that has just been killed may still create one more file. */
    for (int tries = 0; folder && tries < REMOVAL_TRIES; tries++) {
        folder_empty();
        if (rmdir(folder) == 0 || errno != ENOTEMPTY)
            break;
        nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
    }
    EACH (path, adopted)
        unlink(path);
    folder = NULL;
    adopted.count = 0;
    in_use = false;
    if (caught_signal)
        fail_signalled(caught_signal);
}

static void workspace_enter(void) {
    static bool registered;
    if (!registered && atexit(workspace_clear) != 0)
        fail_tool("out of memory");
    registered = true;
    in_use = true;
}

void workspace_adopt(const char *path) {
    workspace_enter();
    PUSH(adopted, path);
}

static const char *folder_make(const char *parent) {
    return parent && *parent ? mkdtemp((char *)string_format("%s/lurch-XXXXXX", parent)) : NULL;
}

const char *workspace_path(const char *name) {
    workspace_enter();
    if (!folder)
        folder = folder_make(getenv("TMPDIR"));
    if (!folder)
        folder = folder_make("/tmp");
    if (!folder)
        fail_tool("cannot make a temporary folder: %s; set TMPDIR to a writable one",
                  strerror(errno));
    return string_format("%s/%s", folder, name);
}

int workspace_await(pid_t child) {
    child_group = child;
    if (caught_signal)
        kill(-child, SIGKILL);
    int status = 0;
    if (waitpid(child, &status, 0) < 0)
        fail_tool("cannot wait for a child process: %s", strerror(errno));
    if (WIFSIGNALED(status))
        kill(-child, SIGKILL);
    child_group = 0;
    if (caught_signal)
        workspace_clear();
    return status;
}
