#include "board.h"

#include <lurch_host.h>

bool motor_running;

void motor_run(bool on) {
    motor_running = on;
}

int pressure_read(void) {
    return (int)lurch_any(0, 4);
}
