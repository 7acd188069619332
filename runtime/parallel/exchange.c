/* The exchange of a checker without MPI. Its one rank has no link to send or receive on. */
#include "lurch_exchange.h"

#include "support/support.h"

static const char NO_LINK[] = "a lone rank has no other to talk to; this is a bug in lurch";

LurchRank lurch_exchange_open(bool (*interrupted)(void)) {
    (void)interrupted;
    return (LurchRank){.ranks = 1};
}

void lurch_exchange_close(void) {}

void lurch_exchange_send(int link, const void *bytes, int size) {
    (void)link, (void)bytes, (void)size;
    lurch_fail(NO_LINK);
}

int lurch_exchange_peek(int link) {
    (void)link;
    lurch_fail(NO_LINK);
}

void lurch_exchange_receive(int link, void *bytes, int size) {
    (void)link, (void)bytes, (void)size;
    lurch_fail(NO_LINK);
}
