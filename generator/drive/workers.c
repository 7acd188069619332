#include "drive/workers.h"

#include "base/workspace.h"
#include "drive/launch.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OUTPUT, ERRORS, RESULT, STREAMS };
/* Each takes three descriptors, and a process often may have only 1,024. */
enum { MOST_AT_ONCE = 256 };
/* A signal that comes just before poll is noticed after this long. */
enum { POLL_MS = 200 };

typedef struct {
    pid_t process; /* 0 unless it runs */
    int pipes[STREAMS];
    Work work;
} Worker;

static volatile sig_atomic_t interrupted;

static void signal_note(int number) {
    (void)number;
    interrupted = true;
}

static _Noreturn void fail_system(void) {
    fail_tool("cannot check the charts side by side: %s", strerror(errno));
}

static void worker_start(Worker *worker, Tasks tasks, int number) {
    int ends[STREAMS][2];
    for (int stream = 0; stream < STREAMS; stream++)
        if (pipe(ends[stream]) != 0)
            fail_system();
    worker->process = fork();
    if (worker->process < 0)
        fail_system();
    for (int stream = 0; stream < STREAMS; stream++) {
        worker->pipes[stream] = ends[stream][0];
        close(ends[stream][worker->process ? 1 : 0]);
    }
    if (worker->process)
        return;
    die_with_parent(SIGTERM);
    workspace_catch_signals();
    if (dup2(ends[OUTPUT][1], STDOUT_FILENO) < 0 || dup2(ends[ERRORS][1], STDERR_FILENO) < 0)
        fail_system();
    if (interrupted)
        fail_signalled(SIGINT);
    tasks.work(tasks.context, number, ends[RESULT][1]);
    exit(0);
}

static void worker_end(Worker *worker) {
    int waited;
    if (waitpid(worker->process, &waited, 0) < 0)
        fail_system();
    worker->process = 0;
    worker->work.status = WIFEXITED(waited) ? WEXITSTATUS(waited) : STATUS_TOOL_FAILED;
    if (WIFSIGNALED(waited))
        text_print(&worker->work.errors, "lurch: error: the checker was killed by signal %d\n",
                   WTERMSIG(waited));
}

/* Returns whether that was the end of the worker. */
static bool worker_read(Worker *worker, int stream) {
    Text *texts[] = {&worker->work.output, &worker->work.errors, &worker->work.result};
    char bytes[1 << 14];
    ssize_t length = read(worker->pipes[stream], bytes, sizeof bytes);
    if (length < 0)
        fail_system();
    if (length > 0) {
        text_append(texts[stream], bytes, (size_t)length);
        return false;
    }
    close(worker->pipes[stream]);
    worker->pipes[stream] = -1;
    for (int other = 0; other < STREAMS; other++)
        if (worker->pipes[other] >= 0)
            return false;
    worker_end(worker);
    return true;
}

/* Waits for any of them to write, and returns how many have ended. */
static int workers_listen(Worker *workers, int count) {
    struct pollfd polls[STREAMS * MOST_AT_ONCE];
    Worker *owners[MOST_AT_ONCE];
    int used = 0, ended = 0;
    for (Worker *worker = workers; worker < workers + count; worker++)
        for (int stream = 0; worker->process && stream < STREAMS; stream++) {
            owners[used / STREAMS] = worker;
            polls[used++] = (struct pollfd){worker->pipes[stream], POLLIN, 0};
        }
    if (poll(polls, (nfds_t)used, POLL_MS) < 0 && errno != EINTR)
        fail_system();
    for (int at = 0; at < used; at++)
        if (polls[at].revents)
            ended += worker_read(owners[at / STREAMS], at % STREAMS);
    return ended;
}

void workers_run(Tasks tasks, int jobs) {
    struct sigaction action = {.sa_handler = signal_note, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    Worker *workers = NEW_ARRAY(Worker, tasks.count);
    bool passed_on = false;
    for (int started = 0, told = 0, running = 0; told < tasks.count;) {
        for (; !interrupted && started < tasks.count && running < jobs && running < MOST_AT_ONCE;
             started++, running++)
            worker_start(&workers[started], tasks, started);
        if (interrupted && !passed_on) {
            for (int at = told; at < started; at++)
                if (workers[at].process)
                    kill(workers[at].process, SIGINT);
            for (; started < tasks.count; started++)
                workers[started].work.status = STATUS_INTERRUPTED;
            passed_on = true;
        }
        if (running)
            running -= workers_listen(workers + told, started - told);
        for (; told < started && !workers[told].process; told++)
            tasks.done(tasks.context, told, &workers[told].work);
    }
    workspace_catch_signals();
}
