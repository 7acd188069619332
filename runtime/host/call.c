/* A call of the user's C, and every way in which it can end.
 *
 * It runs on the thread's own copy. If it fails, a jump takes the thread out of it, from a stand-in
 * for `assert` or from the handler of a signal, and what it changed is undone. A call that never
 * returns is caught by a count of the basic blocks that it runs, so no result depends on a clock.
 * A sanitizer holds locks while it reports, so the jump waits for the C's next block. */
#define _DEFAULT_SOURCE /* NOLINT: for SA_ONSTACK */
#include "host/failure.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <unistd.h>

enum {
    LAPS_A_FAILURE = 1 << 13, /* the effort of finding its place, and of a sanitizer's report */
    LAPS_A_REPORT = 1 << 19,
    LARGEST_STACK = 1 << 30,
    STATUS_BAD_CONSTRUCTOR = 2
};

typedef enum { RUNNING, FAILED, WAS_CUT } Ending;

typedef struct {
    Copy *copy;
    int *error_number;
    const LurchHostSite *site; /* NULL between calls */
    Runner *runner;            /* NULL in a setting's call */
    bool is_loading;           /* and so the C's constructors may be running */
    int draws;
    Ending ending;
    LurchHostCut cut;
    uintptr_t stack_top;
    uint64_t laps; /* that a failure cost */
    sigjmp_buf way_out;
    Symptom symptom;
} Call;

static _Thread_local Call call __attribute__((tls_model("initial-exec")));

/* ---- Failures. */

/* Only the first counts. A broken stack may crash the search for the place, which is then lost. */
static void failure_note(const char *message, const char *kind, LurchPlace at, bool wanders) {
    if (call.ending != RUNNING)
        return;
    call.ending = FAILED;
    call.laps = LAPS_A_FAILURE + (uint64_t)(LURCH_MOST_BLOCKS - call.copy->link->blocks_left);
    call.symptom = (Symptom){.kind = kind, wanders, at};
    (void)snprintf(call.symptom.message, sizeof call.symptom.message, "%s", message);
    if (!at.file)
        call.symptom.at = lurch_failure_place(call.copy);
}

static _Noreturn void on_failure(const char *what, const char *file, int line) {
    failure_note(what, NULL, (LurchPlace){file, line}, false);
    siglongjmp(call.way_out, 1);
}

/* For a failure that belongs to the whole call, and not to one line. */
static _Noreturn void call_fail(const char *what, LurchPlace at) {
    char message[sizeof call.symptom.message];
    (void)snprintf(message, sizeof message, "'%s' %s", call.site->name, what);
    failure_note(message, NULL, at, true);
    siglongjmp(call.way_out, 1);
}

/* How deep it got differs from thread to thread, so neither the place nor the effort goes by that.
 */
static _Noreturn void stack_overflow(void) {
    call.copy->link->blocks_left = LURCH_MOST_BLOCKS - LAPS_A_REPORT;
    call_fail("overflows the stack", lurch_failure_recursion(call.copy));
}

static void on_out_of_blocks(void) {
    _Static_assert(LURCH_MOST_BLOCKS == 10000000, "the message names the limit");
    call_fail("does not return within 10 million blocks of code", (LurchPlace){0});
}

static _Noreturn void on_cut(LurchHostCut why) {
    if (call.ending == RUNNING) {
        call.ending = WAS_CUT;
        call.cut = why;
        call.laps = (uint64_t)(LURCH_MOST_BLOCKS - call.copy->link->blocks_left);
    }
    siglongjmp(call.way_out, 1);
}

static const char *signal_explain(int number, uintptr_t offset) {
    if (number == SIGFPE)
        return "the C crashes in a division, by zero or with an overflow";
    if (number == SIGILL || number == SIGTRAP)
        return "the C crashes at a trap, which compilers put for certain undefined behaviour";
    return offset - call.copy->host->end < LURCH_HOST_MOAT
               ? "the C runs past the end of its static data"
               : "the C crashes on a bad address, such as a null pointer";
}

/* A constructor has no link yet, so however it fails, it crashes. No jump may leave the dynamic
 * linker, and so the process ends here. */
static _Noreturn void constructor_fail(void) {
    static const char MESSAGE[] = "lurch: error: a constructor in the C fails, does not return, or "
                                  "calls lurch_any(); call its code from the chart to see where\n";
    (void)!write(fileno(stderr), MESSAGE, sizeof MESSAGE - 1);
    _exit(STATUS_BAD_CONSTRUCTOR);
}

/* A crash of lurch's own takes its usual course. */
static void on_signal(int number, siginfo_t *info, void *context) {
    (void)context;
    if (call.is_loading)
        constructor_fail();
    if (!call.site) {
        (void)signal(number, SIG_DFL);
        (void)raise(number);
        return;
    }
    uintptr_t address = (uintptr_t)info->si_addr, offset = address - call.copy->base;
    if (number == SIGSEGV && call.stack_top - address < LARGEST_STACK &&
        offset > call.copy->host->end + LURCH_HOST_MOAT) {
        stack_overflow();
    } else {
        on_failure(signal_explain(number, offset), NULL, 0);
    }
}

/* A message with an address in it would differ from run to run. */
void lurch_host_sanitizer_reports(const char *tool, const char *kind, const char *detail,
                                  LurchPlace at) {
    char message[sizeof call.symptom.message];
    if (!call.site)
        return;
    (void)snprintf(message, sizeof message, "%s: %s", tool, strstr(detail, "0x") ? kind : detail);
    failure_note(message, kind, at, false);
    call.laps += LAPS_A_REPORT;
    call.copy->link->blocks_left = 0;
}

/* ---- Choices and output. */

/* A path records the value itself, which is what a trace should show. */
static long on_any(long low, long high) {
    const int64_t limit = INT64_C(1) << 53;
    Runner *runner = call.runner;
    if (!runner) {
        const char *name = call.site->name;
        call.site = NULL;
        lurch_refuse(lurch_format("a setting cannot use '%s', which calls lurch_any()", name));
    }
    if (low > high)
        on_failure("lurch_any() is given a low bound above the high one", NULL, 0);
    if (++call.draws > LURCH_MOST_DRAWS || low <= -limit || high >= limit)
        on_cut(call.draws > LURCH_MOST_DRAWS ? LURCH_CUT_DRAWS : LURCH_CUT_NUMBER);
    int recorded = runner->made.count;
    runner->lowest = low;
    long value = low + lurch_choose(&runner->run, call.copy->host->choice, high - low + 1);
    runner->lowest = 0;
    if (runner->made.count > recorded)
        runner->made.items[recorded].value = value;
    return value;
}

static void on_print(const char *bytes, unsigned long count) {
    (void)fwrite(bytes, 1, count, stderr);
}

static int null_file;

/* The sanitizers write to descriptor 2. So that leads nowhere, except in a call that is shown, and
 * the checker's own messages get another. Only glibc lets a program replace `stderr`. */
static void sanitizers_silence(void) {
    null_file = STDERR_FILENO;
#ifdef __GLIBC__
    FILE *errors = fdopen(dup(STDERR_FILENO), "w");
    null_file = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (!errors || null_file < 0 || setvbuf(errors, NULL, _IONBF, 0) != 0)
        return;
    stderr = errors;
    dup2(null_file, STDERR_FILENO);
#endif
}

static void output_show(bool shown) {
    call.copy->link->print = shown ? on_print : NULL;
    if (call.copy->host->sanitized)
        dup2(shown ? fileno(stderr) : null_file, STDERR_FILENO);
}

/* ---- Calls. */

static void crashes_catch(void) {
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
    struct sigaction action = {.sa_sigaction = on_signal,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    for (size_t at = 0; at < sizeof crashes / sizeof *crashes; at++)
        sigaction(crashes[at], &action, NULL);
}

static __attribute__((noinline)) void thread_prepare(const LurchHost *host) {
    static pthread_once_t caught = PTHREAD_ONCE_INIT, silenced = PTHREAD_ONCE_INIT;
    pthread_once(&caught, crashes_catch);
    call.is_loading = true;
    call.copy = lurch_copy_borrow(host);
    call.is_loading = false;
    call.error_number = &errno;
    call.stack_top = (uintptr_t)__builtin_frame_address(0);
    LurchHostLink *link = call.copy->link;
    link->fail = on_failure;
    link->cut = on_cut;
    link->out_of_blocks = on_out_of_blocks;
    link->any = on_any;
    if (host->sanitized)
        pthread_once(&silenced, sanitizers_silence);
}

LURCH_INLINE void call_begin(const LurchHostSite *site, Runner *runner, LurchHostLink *link) {
    call.site = site;
    call.runner = runner;
    call.draws = *call.error_number = 0;
    link->blocks_left = LURCH_MOST_BLOCKS;
}

/* Undoes a call that did not end well, and returns the fault for it. */
static int call_undo(const LurchHostSite *site, LurchHostNotes *notes) {
    Ending ending = call.ending;
    call.site = NULL;
    call.ending = RUNNING;
    lurch_copy_revert(call.copy);
    if (ending == WAS_CUT)
        return call.copy->host->cuts[call.cut];
    notes->failure = lurch_failure_record(&call.symptom, site->name);
    return site->fault;
}

/* Gets the thread's copy ready for a state whose data it may not hold. */
static __attribute__((noinline)) void copy_ready(const LurchHost *host, const LurchState *state) {
    if (!call.copy)
        thread_prepare(host);
    lurch_copy_load(call.copy, state);
}

/* A sanitizer may report in the C's last block, so a call that returns may still have failed. */
bool lurch_host_call(LurchRun *run, LurchState *state, LurchHostNotes *notes, const LurchHost *host,
                     int site, const double *arguments) {
    if (__builtin_expect(!call.copy || notes->stamp != call.copy->stamp, 0))
        copy_ready(host, state);
    if (__builtin_expect(((Runner *)run)->shows, 0))
        output_show(true);
    call_begin(&host->sites[site], (Runner *)run, call.copy->link);
    if (sigsetjmp(call.way_out, 0) == 0) {
        LurchHostLink *link = call.copy->link;
        notes->result = link->entries[call.site->entry](arguments);
        if (call.ending == RUNNING && call.site->writes && !lurch_copy_store(call.copy, state))
            on_cut(LURCH_CUT_POINTER);
    }
    if (__builtin_expect(((Runner *)run)->shows, 0))
        output_show(false);
    if (__builtin_expect(call.ending != RUNNING, 0)) {
        run->laps += call.laps;
        lurch_fault(run, call_undo(call.site, notes));
        return false;
    }
    call.site = NULL;
    notes->stamp = call.copy->stamp;
    run->laps += (uint64_t)(LURCH_MOST_BLOCKS - call.copy->link->blocks_left);
    return true;
}

/* A proof asks about states of which it has unpacked only a part, so the stamp is not trusted. */
double lurch_host_peek(const LurchState *state, const LurchHostNotes *notes, const LurchHost *host,
                       int site, const double *arguments) {
    if (notes->pending)
        return 0;
    copy_ready(host, state);
    call_begin(&host->sites[site], NULL, call.copy->link);
    if (sigsetjmp(call.way_out, 0) == 0) {
        double result = call.copy->link->entries[call.site->entry](arguments);
        if (call.ending == RUNNING) {
            call.site = NULL;
            lurch_copy_revert(call.copy);
            return result;
        }
    }
    LurchHostNotes *changed = (LurchHostNotes *)notes;
    changed->pending = 1 + call_undo(call.site, changed);
    return 0;
}

/* The step's other faults may rest on the 0 that the failed call gave. */
bool lurch_host_abandon(LurchRun *run, const LurchHostNotes *notes) {
    ((Runner *)run)->faults.count = 0;
    run->laps += call.laps;
    lurch_fault(run, (int)notes->pending - 1);
    return false;
}
