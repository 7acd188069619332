#include "drive/reports.h"

#include "base/file.h"
#include "base/workspace.h"
#include "convert/html.h"
#include "convert/junit.h"
#include "convert/sarif.h"
#include "drive/launch.h"
#include "drive/output.h"
#include "lurch_kinds.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

static volatile sig_atomic_t child;

static void report_write(const Run *run, const char *format, const char *path,
                         const char *templates) {
    Text text = string_equal(format, "junit")   ? junit_write(run)
                : string_equal(format, "sarif") ? sarif_write(run)
                                                : html_write(run, templates);
    output_write(path, &text, 0666);
}

void reports_convert(const Request *request, const char *templates) {
    const char *path = request->charts.items[0];
    bool piped = string_equal(path, "-");
    Source source = {.path = piped ? "<stdin>" : path};
    Text json = {0};
    if (!(piped ? descriptor_load(STDIN_FILENO, &json) : file_load(path, &json)))
        fail_at((Location){.source = &source}, "cannot read the file: %s", strerror(errno));
    const Run *run = run_parse(source.path, json);
    Names inputs = request->charts;
    EACH (state, run->model.states)
        if (state.at.source)
            names_add(&inputs, state.at.source->path);
    output_require_apart(request->output, inputs);
    report_write(run, request->format, request->output, templates);
}

static bool prints_report(const Request *request) {
    EACH (report, request->reports)
        if (string_equal(report.path, "-"))
            return true;
    return false;
}

/* The last --json is the one that counts. With `-` it also takes the place of the text. */
static _Noreturn void checker_become(int checker, const Request *request, int channel) {
#ifdef __linux__
    (void)prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    bool silent = prints_report(request);
    if (silent && dup2(channel, STDOUT_FILENO) < 0)
        fail_tool("cannot run the checker: %s", strerror(errno));
    Names arguments = request->checker_arguments;
    PUSH(arguments, "--json");
    PUSH(arguments, silent ? "-" : string_format("/dev/fd/%d", channel));
    checker_launch(checker, arguments);
}

static void signal_forward(int number) {
    kill(child, number);
}

/* An interrupted checker still reports what it had, so this process must outlive it. */
static void signals_forward(void) {
    struct sigaction action = {.sa_handler = signal_forward, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

/* Returns the checker's exit status. */
static int checker_run(int checker, const Request *request, Text *json) {
    int ends[2], status = 0;
    if (pipe(ends) != 0 || (child = fork()) < 0)
        fail_tool("cannot run the checker: %s", strerror(errno));
    close(ends[child ? 1 : 0]);
    if (!child)
        checker_become(checker, request, ends[1]);
    signals_forward();
    if (!descriptor_load(ends[0], json) || waitpid(child, &status, 0) < 0)
        fail_tool("cannot read the checker's report: %s", strerror(errno));
    close(ends[0]);
    workspace_catch_signals();
    if (WIFSIGNALED(status))
        fail_tool("the checker was killed by signal %d", WTERMSIG(status));
    return WEXITSTATUS(status);
}

void reports_check(int checker, const Request *request, const char *templates) {
    Text json = {0};
    int status = checker_run(checker, request, &json);
    if (status == LURCH_EXIT_FOR_LANES)
        return;
    if (status == STATUS_BAD_INPUT || status == STATUS_TOOL_FAILED || !json.length)
        exit(status);
    const Run *run = run_parse("the checker's report", json);
    EACH (report, request->reports)
        if (string_equal(report.format, "json"))
            output_write(report.path, &json, 0666);
        else
            report_write(run, report.format, report.path, templates);
    exit(status);
}
