/* The exchange over MPI. It is compiled with each checker, by the MPI that will run it.
 *
 * MPI's own waits spin, so these poll and sleep. An error in MPI ends the whole job. */
#ifndef _XOPEN_SOURCE
#define _XOPEN_SOURCE 700 /* NOLINT: for nanosleep and setenv */
#endif
#include "lurch_exchange.h"

#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* lurch defines it as a digest of all that the checker is built from. */
#ifndef LURCH_BUILD
#define LURCH_BUILD ""
#endif

enum { TAG_MESSAGE, TAG_STOP };
enum { SHORTEST_NAP = 20, LONGEST_NAP = 2000, WATCH_NAP = 20000 }; /* microseconds */
enum { EXIT_BROKEN = 3 };

static LurchRank own;
static bool (*is_interrupted)(void);
static atomic_bool closing;
static pthread_t watcher;
static pthread_mutex_t mpi_lock = PTHREAD_MUTEX_INITIALIZER;

#define LOCKED(call) (pthread_mutex_lock(&mpi_lock), (call), pthread_mutex_unlock(&mpi_lock))

static int rank_at(int link) {
    return link == LURCH_PARENT ? (own.rank - 1) / LURCH_MOST_CHILDREN
                                : LURCH_MOST_CHILDREN * own.rank + 1 + link;
}

static void sleep_for(long microseconds) {
    nanosleep(&(struct timespec){.tv_nsec = 1000 * microseconds}, NULL);
}

/* Each nap is a little longer than the last, so a wait overruns by only a small part of itself. */
static long nap_after(long last) {
    sleep_for(last);
    return last < LONGEST_NAP ? last + last / 16 : last;
}

static bool is_done(MPI_Request *request) {
    int done;
    LOCKED(MPI_Test(request, &done, MPI_STATUS_IGNORE));
    return done;
}

static void await(MPI_Request *request) {
    for (long nap = SHORTEST_NAP; !is_done(request);)
        nap = nap_after(nap);
}

/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it does not know that MPI_Test can wait */
static void send_tagged(int link, int tag, const void *bytes, int size) {
    MPI_Request request;
    LOCKED(MPI_Isend(bytes, size, MPI_BYTE, rank_at(link), tag, MPI_COMM_WORLD, &request));
    await(&request);
}

static void receive_tagged(int link, int tag, void *bytes, int size) {
    MPI_Request request;
    LOCKED(MPI_Irecv(bytes, size, MPI_BYTE, rank_at(link), tag, MPI_COMM_WORLD, &request));
    await(&request);
}
/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */

/* The size of the message that waits, or -1. */
static int probe(int source, int tag) {
    int found, size = -1;
    MPI_Status status;
    LOCKED(MPI_Iprobe(source, tag, MPI_COMM_WORLD, &found, &status));
    if (found)
        LOCKED(MPI_Get_count(&status, MPI_BYTE, &size));
    return size;
}

void lurch_exchange_send(int link, const void *bytes, int size) {
    send_tagged(link, TAG_MESSAGE, bytes, size);
}

int lurch_exchange_peek(int link) {
    int size;
    for (long nap = SHORTEST_NAP; (size = probe(rank_at(link), TAG_MESSAGE)) < 0;)
        nap = nap_after(nap);
    return size;
}

void lurch_exchange_receive(int link, void *bytes, int size) {
    receive_tagged(link, TAG_MESSAGE, bytes, size);
}

/* Spreads an interruption while the ranks are busy. One stop goes each way along every link, so
 * that none is left over: a byte for an interruption, or nothing for an ordinary end. */
static void *watch(void *unused) {
    int first_link = own.rank ? LURCH_PARENT : 0;
    char byte = 0;
    while (!closing && !is_interrupted()) {
        if (probe(MPI_ANY_SOURCE, TAG_STOP) > 0)
            raise(SIGTERM);
        else
            sleep_for(WATCH_NAP);
    }
    for (int link = first_link; link < own.children; link++)
        send_tagged(link, TAG_STOP, &byte, !closing);
    for (int link = first_link; link < own.children; link++)
        receive_tagged(link, TAG_STOP, &byte, 1);
    return unused;
}

static void require(bool condition, const char *complaint) {
    if (condition)
        return;
    fprintf(stderr, "lurch: error: rank %d %s\n", own.rank, complaint);
    MPI_Abort(MPI_COMM_WORLD, EXIT_BROKEN);
}

LurchRank lurch_exchange_open(bool (*interrupted)(void)) {
    /* mpirun gives each rank a terminal, wherever its own output goes. */
    setenv("NO_COLOR", "1", true);
    int threading;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &own.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &own.ranks);
    require(threading >= MPI_THREAD_SERIALIZED, "has an MPI that does not allow threads");
    char build[] = LURCH_BUILD;
    MPI_Bcast(build, sizeof build, MPI_CHAR, 0, MPI_COMM_WORLD);
    require(strcmp(build, LURCH_BUILD) == 0,
            "runs another checker than rank 0; copy the same file to every machine");
    while (own.children < LURCH_MOST_CHILDREN && rank_at(own.children) < own.ranks)
        own.children++;
    is_interrupted = interrupted;
    require(pthread_create(&watcher, NULL, watch, NULL) == 0, "cannot start a thread");
    return own;
}

void lurch_exchange_close(void) {
    closing = true;
    pthread_join(watcher, NULL);
    MPI_Finalize();
}
