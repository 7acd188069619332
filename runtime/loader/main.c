/* The loader is a checker with no model. `lurch check` and `lurch replay` become it, and hand it
 * one as a shared object, which is far quicker than linking a program. `lurch diff` hands it a
 * pair of models in the same way.
 *
 *     loader MODEL CHANNEL BUILDER SWITCH SLICE_CHANNEL SLICER [OPTION]...
 *
 * MODEL is a descriptor. BUILDER is a child process, or 0, that compiles the later tiers and sends
 * each over the socket CHANNEL, as one byte with a descriptor. Any other bytes say what went wrong.
 * SWITCH is -1, or for tests, the number of polls after which to wait for the faster code.
 *
 * SLICER is another such process, or 0. It waits for two ints: a claim, and whether to optimise. It
 * answers with that claim's slice, or with a zero byte alone if there is none. */
#include "loader/stride.h"
#include "lurch_pair.h"
#include "support/clock.h"
#include "support/support.h"
#include "support/tiers.h"

#include <dlfcn.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>

enum { OWN_ARGUMENTS = 6, WAIT_MS = 5 };

typedef struct {
    int channel;
    pid_t process;
    bool ended; /* it has no more to send */
    char complaint[4096];
} Builder;

static Builder builder, slicer;
static long polls_to_switch;
static const LurchModel *faster;
static const LurchLanePlan *lanes;

static void *object_open(Builder *from, int descriptor) {
    char path[32];
    (void)snprintf(path, sizeof path, "/dev/fd/%d", descriptor);
    void *object = dlopen(path, RTLD_NOW);
    if (!object)
        (void)snprintf(from->complaint, sizeof from->complaint,
                       "cannot run the checker: %s; set LURCH_CACHE to a folder that programs may "
                       "run from",
                       dlerror());
    return object;
}

static const void *exported(void *object, const char *name) {
    const void *const *pointer = object ? dlsym(object, name) : NULL;
    return pointer ? *pointer : NULL;
}

typedef enum { GOT_NOTHING, GOT_TEXT, GOT_ANSWER } Received;

/* Takes one byte, if one comes within the time. An answer sets `object`, perhaps to NULL. */
static Received receive(Builder *from, int milliseconds, void **object) {
    if (from->ended || poll(&(struct pollfd){from->channel, POLLIN, 0}, 1, milliseconds) <= 0)
        return GOT_NOTHING;
    char byte;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
    struct msghdr message = {.msg_iov = &(struct iovec){&byte, 1},
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    from->ended = recvmsg(from->channel, &message, 0) <= 0;
    if (from->ended)
        return GOT_NOTHING;
    if (CMSG_FIRSTHDR(&message)) {
        int descriptor;
        memcpy(&descriptor, CMSG_DATA(CMSG_FIRSTHDR(&message)), sizeof descriptor);
        *object = object_open(from, descriptor);
    } else if (strlen(from->complaint) + 1 < sizeof from->complaint) {
        from->complaint[strlen(from->complaint)] = byte;
    }
    return byte ? GOT_TEXT : GOT_ANSWER;
}

static bool tier_receive(int milliseconds) {
    void *object = NULL;
    Received received = receive(&builder, milliseconds, &object);
    if (received == GOT_ANSWER) {
        faster = faster ? faster : exported(object, "lurch_model");
        lanes = exported(object, "lurch_lane_plan");
    }
    return received != GOT_NOTHING;
}

static const LurchModel *faster_take(void) {
    if (polls_to_switch > 0) {
        polls_to_switch--;
        return NULL;
    }
    while (!faster &&
           (tier_receive(0) || (polls_to_switch == 0 && !builder.ended && !lurch_interrupted())))
        (void)tier_receive(polls_to_switch == 0 ? WAIT_MS : 0);
    return faster;
}

/* A builder's last line is its error, which starts as this program's own would. */
static const char *failure(Builder *from, const char *otherwise) {
    static const char PREFIX[] = "lurch: error: ";
    char *reason = strstr(from->complaint, PREFIX);
    reason = reason ? reason + strlen(PREFIX) : from->complaint;
    if (*reason && reason[strlen(reason) - 1] == '\n')
        reason[strlen(reason) - 1] = '\0';
    return *reason ? reason : otherwise;
}

static const LurchLanePlan *lanes_await(double deadline) {
    while (!lanes && !builder.ended && !lurch_must_stop(deadline))
        (void)tier_receive(WAIT_MS);
    if (!lanes && builder.ended)
        lurch_fail(failure(&builder, "the process that compiles the lanes ended without them"));
    return lanes;
}

/* The deadline must be the same each time, so that no request follows one that is unanswered. */
static const LurchSlice *slice_await(int claim, bool optimised, double deadline) {
    int request[] = {claim, optimised};
    void *object = NULL;
    if (lurch_must_stop(deadline))
        return NULL;
    (void)send(slicer.channel, request, sizeof request, MSG_NOSIGNAL);
    while (receive(&slicer, WAIT_MS, &object) != GOT_ANSWER) {
        if (lurch_must_stop(deadline))
            return NULL;
        if (slicer.ended)
            lurch_fail(failure(&slicer, "the process that compiles the slices ended without them"));
    }
    return exported(object, "lurch_slice");
}

static Builder builder_of(const char *channel, const char *process) {
    pid_t number = (pid_t)strtol(process, NULL, 10);
    return (Builder){(int)strtol(channel, NULL, 10), number, .ended = !number};
}

static void builder_end(const Builder *child) {
    if (child->process) {
        kill(child->process, SIGTERM);
        waitpid(child->process, NULL, 0);
    }
}

int main(int argc, char **argv) {
    void *object =
        argc > OWN_ARGUMENTS ? object_open(&builder, (int)strtol(argv[1], NULL, 10)) : NULL;
    const LurchPair *pair = exported(object, "lurch_pair");
    if (pair)
        return lurch_diff_main(pair, argc - OWN_ARGUMENTS, argv + OWN_ARGUMENTS);
    const LurchModel *loaded = exported(object, "lurch_model");
    if (!loaded) {
        fprintf(stderr, "lurch: error: %s\n", failure(&builder, "the checker has no model"));
        return 3;
    }
    builder = builder_of(argv[2], argv[3]);
    polls_to_switch = strtol(argv[4], NULL, 10);
    slicer = builder_of(argv[5], argv[6]);
    LurchModel model = *loaded;
    if (!model.stride)
        lurch_stride_supply(&model, loaded);
    argv[OWN_ARGUMENTS] = argv[0];
    Tiers tiers = {faster_take, lanes_await, slicer.process ? slice_await : NULL};
    int status = lurch_main_in_tiers(&model, &tiers, argc - OWN_ARGUMENTS, argv + OWN_ARGUMENTS);
    builder_end(&builder);
    builder_end(&slicer);
    return status;
}
