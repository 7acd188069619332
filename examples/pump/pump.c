#include "pump.h"

#include "board.h"
#include "dose.h"

enum { STROKE_MS = 2000 };

static PumpState state;
static int stroke_left;

static void go(PumpState next) {
    if (state == PUMP_DOSING)
        motor_run(false);
    state = next;
    if (state == PUMP_DOSING) {
        dose_record(DOSE_ML);
        motor_run(true);
        stroke_left = STROKE_MS;
    }
}

void pump_start(void) {
    state = PUMP_IDLE;
}

void pump_handle(PumpEvent event) {
    if (event == PUMP_REQUEST && state == PUMP_IDLE) {
        go(dose_allowed() ? PUMP_DOSING : PUMP_LOCKED);
    } else if (event == PUMP_MIDNIGHT && (state == PUMP_IDLE || state == PUMP_LOCKED)) {
        dose_forget();
        go(PUMP_IDLE);
    } else if ((event == PUMP_STOP && state == PUMP_DOSING) ||
               (event == PUMP_RESET && state == PUMP_ALARM)) {
        go(PUMP_IDLE);
    }
}

void pump_tick(void) {
    if (state == PUMP_DOSING && --stroke_left == 0)
        go(line_is_blocked() ? PUMP_ALARM : PUMP_IDLE);
}

PumpState pump_state(void) {
    return state;
}
