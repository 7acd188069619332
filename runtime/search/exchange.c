/* The exchange of a checker without MPI. Its one rank has no link to send or receive on. */
#include "lurch_exchange.h"

#include <stdlib.h>

LurchSeat lurch_exchange_open(bool (*interrupted)(void)) {
    (void)interrupted;
    return (LurchSeat){.ranks = 1};
}

void lurch_exchange_close(void) {}

void lurch_exchange_send(int link, const void *bytes, int size) {
    (void)link, (void)bytes, (void)size;
    abort();
}

int lurch_exchange_peek(int link) {
    (void)link;
    abort();
}

void lurch_exchange_receive(int link, void *bytes, int size) {
    (void)link, (void)bytes, (void)size;
    abort();
}
