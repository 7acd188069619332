#include "drive/launch.h"

#include "base/diagnostic.h"
#include "base/file.h"
#include "base/workspace.h"
#include "drive/output.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

void die_with_parent(int number) {
#ifdef __linux__
    (void)prctl(PR_SET_PDEATHSIG, number);
#else
    (void)number;
#endif
}

/* A builder's output is its channel to the checker. It has a process group of its own, so that
 * only the checker ends it. */
static pid_t builder_start(Builder task, int *channel) {
    int ends[2];
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    pid_t builder = socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0 ? fork() : -1;
    if (builder == 0) {
        (void)signal(SIGTERM, SIG_DFL); /* in case lurch was started with it ignored */
        workspace_catch_signals();
        die_with_parent(SIGTERM);
        setpgid(0, 0);
        dup2(ends[1], STDOUT_FILENO);
        dup2(ends[1], STDERR_FILENO);
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    if (builder < 0)
        fail_tool("cannot run the checker: %s", strerror(errno));
    close(ends[builder ? 1 : 0]);
    if (builder == 0) {
        task.work(task.context);
        _exit(0);
    }
    *channel = ends[0];
    return builder;
}

void builder_send(int object) {
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof object)] = {0};
    struct msghdr message = {.msg_iov = &(struct iovec){(char[]){0}, 1},
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    struct cmsghdr *header = CMSG_FIRSTHDR(&message);
    *header = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(sizeof object), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(header), &object, sizeof object);
    if (sendmsg(STDOUT_FILENO, &message, 0) < 0)
        fail_tool("cannot hand compiled code to the checker: %s", strerror(errno));
}

static void loader_arguments_add(Names *command, Program program) {
    int channel = -1, slice_channel = -1;
    pid_t builder = program.tiers.work ? builder_start(program.tiers, &channel) : 0;
    pid_t slicer = program.slices.work ? builder_start(program.slices, &slice_channel) : 0;
    fcntl(program.object, F_SETFD, 0);
    long numbers[] = {program.object,       channel,       builder,
                      program.switch_after, slice_channel, slicer};
    for (int at = 0; at < COUNT_OF(numbers); at++)
        PUSH(*command, string_format("%ld", numbers[at]));
}

/* The descriptor stays open, since an emulator that the kernel starts must open the name again. */
Program program_of_descriptor(int checker) {
    fcntl(checker, F_SETFD, 0);
    return (Program){string_format("/dev/fd/%d", checker), .object = -1};
}

_Noreturn void checker_launch(Program program, Names arguments) {
    Names command = {0};
    PUSH(command, "lurch");
    if (program.object >= 0)
        loader_arguments_add(&command, program);
    EACH (argument, arguments)
        PUSH(command, argument);
    PUSH(command, NULL);
    execv(program.executable, (char *const *)command.items);
    fail_tool("cannot run the checker: %s; set LURCH_CACHE to a folder that programs may run from",
              strerror(errno));
}

/* The script is removed at once, and lives on only as a descriptor that the checker inherits. */
_Noreturn void checker_launch_script(Program program, Names arguments, const Text *script) {
    const char *path = workspace_path("script");
    int descriptor =
        file_store(path, script->bytes, script->length, 0600) ? open(path, O_RDONLY) : -1;
    if (descriptor < 0)
        fail_tool("cannot write '%s': %s", path, strerror(errno));
    workspace_clear();
    PUSH(arguments, "--script");
    PUSH(arguments, string_format("/dev/fd/%d", descriptor));
    checker_launch(program, arguments);
}

void checker_save(int checker, const char *path) {
    Text executable = {0};
    if (lseek(checker, 0, SEEK_SET) != 0 || !descriptor_load(checker, &executable))
        fail_tool("cannot read the compiled checker: %s", strerror(errno));
    output_write(path, &executable, 0777);
}

static volatile sig_atomic_t child, forwarded;

/* The last --json is the one that counts. With `-` it also takes the place of the text. */
static _Noreturn void checker_become(Program program, Names arguments, bool silent, int channel) {
    die_with_parent(SIGKILL);
    if (silent && dup2(channel, STDOUT_FILENO) < 0)
        fail_tool("cannot run the checker: %s", strerror(errno));
    PUSH(arguments, "--json");
    PUSH(arguments, silent ? "-" : string_format("/dev/fd/%d", channel));
    checker_launch(program, arguments);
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

/* Returns the exit status of a checker that reported. */
static int status_judge(int waited, bool reported) {
    int status = WIFEXITED(waited) ? WEXITSTATUS(waited) : 0;
    if (status == STATUS_BAD_INPUT || status == STATUS_TOOL_FAILED ||
        (status > STATUS_SIGNALLED && !reported))
        exit(status); /* it has said why */
    if (forwarded && !reported)
        fail_signalled(forwarded);
    if (WIFSIGNALED(waited))
        fail_tool("the checker was killed by signal %d", WTERMSIG(waited));
    if (!reported)
        fail_tool("the checker ended with status %d and no report", status);
    return status;
}

Ending checker_supervise(Program program, Names arguments, bool silent) {
    int ends[2], waited = 0;
    if (pipe(ends) != 0)
        fail_tool("cannot run the checker: %s", strerror(errno));
    child_fork();
    close(ends[child ? 1 : 0]);
    if (!child)
        checker_become(program, arguments, silent, ends[1]);
    Text json = {0};
    if (!descriptor_load(ends[0], &json) || waitpid(child, &waited, 0) < 0)
        fail_tool("cannot read the checker's report: %s", strerror(errno));
    close(ends[0]);
    workspace_catch_signals();
    return (Ending){status_judge(waited, json.length > 0), json};
}
