/* The hardware. A target has drivers for these, and stand_ins.c takes their place in a check. */
#ifndef BOARD_H
#define BOARD_H

#include <stdbool.h>

void motor_run(bool on);
int pressure_read(void); /* in bar, from 0 to 4 */

#endif
