/* The loader is a checker with no model. `lurch check` and `lurch replay` become it, and hand it
 * one as a shared object, which is far quicker than linking a program.
 *
 *     loader MODEL CHANNEL BUILDER SWITCH [OPTION]...
 *
 * MODEL is a descriptor. BUILDER is a child process, or 0, that compiles the later tiers and sends
 * each over the socket CHANNEL, as one byte with a descriptor. Any other bytes say what went wrong.
 * SWITCH is -1, or for tests, the number of polls after which to wait for the faster code. */
#include "loader/stride.h"
#include "support/clock.h"
#include "support/support.h"
#include "support/tiers.h"

#include <dlfcn.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>

enum { OWN_ARGUMENTS = 4, WAIT_MS = 5 };

static int channel;
static long polls_to_switch;
static bool ended; /* the builder has no more to send */
static char complaint[4096];
static const LurchModel *faster;
static const LurchLanePlan *lanes;

static void *object_open(int descriptor) {
    char path[32];
    (void)snprintf(path, sizeof path, "/dev/fd/%d", descriptor);
    void *object = dlopen(path, RTLD_NOW);
    if (!object)
        (void)snprintf(complaint, sizeof complaint,
                       "cannot run the checker: %s; set LURCH_CACHE to a folder that programs may "
                       "run from",
                       dlerror());
    return object;
}

static const void *exported(void *object, const char *name) {
    const void *const *pointer = object ? dlsym(object, name) : NULL;
    return pointer ? *pointer : NULL;
}

/* Takes one byte, if one comes within the time. */
static bool receive(int milliseconds) {
    if (ended || poll(&(struct pollfd){channel, POLLIN, 0}, 1, milliseconds) <= 0)
        return false;
    char byte;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
    struct msghdr message = {.msg_iov = &(struct iovec){&byte, 1},
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    ended = recvmsg(channel, &message, 0) <= 0;
    if (!ended && CMSG_FIRSTHDR(&message)) {
        int descriptor;
        memcpy(&descriptor, CMSG_DATA(CMSG_FIRSTHDR(&message)), sizeof descriptor);
        void *object = object_open(descriptor);
        faster = faster ? faster : exported(object, "lurch_model");
        lanes = exported(object, "lurch_lane_plan");
    } else if (!ended && strlen(complaint) + 1 < sizeof complaint) {
        complaint[strlen(complaint)] = byte;
    }
    return !ended;
}

static const LurchModel *faster_take(void) {
    if (polls_to_switch > 0) {
        polls_to_switch--;
        return NULL;
    }
    while (!faster && (receive(0) || (polls_to_switch == 0 && !ended && !lurch_interrupted())))
        (void)receive(polls_to_switch == 0 ? WAIT_MS : 0);
    return faster;
}

/* The builder's last line is its error, which starts as this program's own would. */
static const char *failure(void) {
    static const char PREFIX[] = "lurch: error: ";
    char *reason = strstr(complaint, PREFIX);
    reason = reason ? reason + strlen(PREFIX) : complaint;
    if (*reason && reason[strlen(reason) - 1] == '\n')
        reason[strlen(reason) - 1] = '\0';
    return *reason ? reason : "the process that compiles the lanes ended without them";
}

static const LurchLanePlan *lanes_await(double deadline) {
    while (!lanes && !ended && !lurch_must_stop(deadline))
        (void)receive(WAIT_MS);
    if (!lanes && ended)
        lurch_fail(failure());
    return lanes;
}

int main(int argc, char **argv) {
    const LurchModel *loaded =
        argc > OWN_ARGUMENTS ? exported(object_open((int)strtol(argv[1], NULL, 10)), "lurch_model")
                             : NULL;
    if (!loaded) {
        fprintf(stderr, "lurch: error: %s\n", *complaint ? complaint : "the checker has no model");
        return 3;
    }
    channel = (int)strtol(argv[2], NULL, 10);
    pid_t builder = (pid_t)strtol(argv[3], NULL, 10);
    polls_to_switch = strtol(argv[4], NULL, 10);
    ended = !builder;
    LurchModel model = *loaded;
    if (!model.stride)
        lurch_stride_supply(&model, loaded);
    argv[OWN_ARGUMENTS] = argv[0];
    int status = lurch_main_in_tiers(&model, &(Tiers){faster_take, lanes_await},
                                     argc - OWN_ARGUMENTS, argv + OWN_ARGUMENTS);
    if (builder) {
        kill(builder, SIGTERM);
        waitpid(builder, NULL, 0);
    }
    return status;
}
