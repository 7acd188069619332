#include "drive/launch.h"

#include "base/diagnostic.h"
#include "base/file.h"
#include "base/workspace.h"
#include "drive/output.h"
#include "lurch_library.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

extern char **environ;

_Noreturn void checker_launch(int checker, Names arguments) {
    Names command = {0};
    PUSH(command, "lurch");
    EACH (argument, arguments)
        PUSH(command, argument);
    PUSH(command, NULL);
    fexecve(checker, (char *const *)command.items, environ);
    fail_tool("cannot run the checker: %s; set LURCH_CACHE to a folder that programs may run from",
              strerror(errno));
}

/* The script is removed at once, and lives on only as a descriptor that the checker inherits. */
_Noreturn void checker_launch_script(int checker, Names arguments, const Text *script) {
    const char *path = workspace_path("script");
    int descriptor =
        file_store(path, script->bytes, script->length, 0600) ? open(path, O_RDONLY) : -1;
    if (descriptor < 0)
        fail_tool("cannot write '%s': %s", path, strerror(errno));
    workspace_clear();
    PUSH(arguments, "--script");
    PUSH(arguments, string_format("/dev/fd/%d", descriptor));
    checker_launch(checker, arguments);
}

void checker_save(int checker, const char *path) {
    Text executable = {0};
    if (lseek(checker, 0, SEEK_SET) != 0 || !descriptor_load(checker, &executable))
        fail_tool("cannot read the compiled checker: %s", strerror(errno));
    output_write(path, &executable, 0777);
}

static volatile sig_atomic_t child, forwarded;

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* The last --json is the one that counts. With `-` it also takes the place of the text. */
static _Noreturn void checker_become(int checker, Names arguments, bool silent, int channel) {
#ifdef __linux__
    (void)prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    if (silent && dup2(channel, STDOUT_FILENO) < 0)
        fail_tool("cannot run the checker: %s", strerror(errno));
    PUSH(arguments, "--json");
    PUSH(arguments, silent ? "-" : string_format("/dev/fd/%d", channel));
    checker_launch(checker, arguments);
}

static void signal_forward(int number) {
    forwarded = number;
    kill(child, number);
}

/* The signals wait meanwhile, so that none finds a child without also finding its number. */
static void child_fork(void) {
    struct sigaction action = {.sa_handler = signal_forward, .sa_flags = SA_RESTART};
    sigset_t before;
    sigemptyset(&action.sa_mask);
    sigaddset(&action.sa_mask, SIGINT);
    sigaddset(&action.sa_mask, SIGTERM);
    sigprocmask(SIG_BLOCK, &action.sa_mask, &before);
    child = fork();
    if (child < 0)
        fail_tool("cannot run the checker: %s", strerror(errno));
    if (child) {
        sigaction(SIGINT, &action, NULL);
        sigaction(SIGTERM, &action, NULL);
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
}

/* Returns the exit status of a checker that reported, or gave way to the lanes. */
static int status_judge(int waited, bool reported) {
    int status = WIFEXITED(waited) ? WEXITSTATUS(waited) : 0;
    if (status == STATUS_BAD_INPUT || status == STATUS_TOOL_FAILED ||
        (status > STATUS_SIGNALLED && !reported))
        exit(status); /* it has said why */
    if (forwarded && !reported)
        fail_signalled(forwarded);
    if (WIFSIGNALED(waited))
        fail_tool("the checker was killed by signal %d", WTERMSIG(waited));
    if (!reported && status != LURCH_EXIT_FOR_LANES)
        fail_tool("the checker ended with status %d and no report", status);
    return status;
}

Ending checker_supervise(int checker, Names arguments, bool silent) {
    double began = seconds_now();
    int ends[2], waited = 0;
    if (pipe(ends) != 0)
        fail_tool("cannot run the checker: %s", strerror(errno));
    child_fork();
    close(ends[child ? 1 : 0]);
    if (!child)
        checker_become(checker, arguments, silent, ends[1]);
    Text json = {0};
    if (!descriptor_load(ends[0], &json) || waitpid(child, &waited, 0) < 0)
        fail_tool("cannot read the checker's report: %s", strerror(errno));
    close(ends[0]);
    workspace_catch_signals();
    return (Ending){status_judge(waited, json.length > 0), json, seconds_now() - began};
}
