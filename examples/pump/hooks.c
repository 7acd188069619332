/* How the generated tests drive pump.c. */
#include "driver.h"
#include "pump.h"

#include <string.h>

static const char *const EVENTS[] = {"request", "stop", "midnight", "reset"};
static const char *const STATES[] = {"idle", "dosing", "locked", "alarm"};

void test_reset(void) {
    pump_start();
}

void test_event(const char *name) {
    for (PumpEvent event = PUMP_REQUEST; event <= PUMP_RESET; event++)
        if (strcmp(name, EVENTS[event]) == 0)
            pump_handle(event);
}

void test_wait(long milliseconds) {
    while (milliseconds-- > 0)
        pump_tick();
}

bool test_in(const char *state) {
    return strcmp(state, STATES[pump_state()]) == 0;
}
