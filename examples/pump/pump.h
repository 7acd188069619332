/* The firmware's own implementation of pump.scxml. */
#ifndef PUMP_H
#define PUMP_H

typedef enum { PUMP_IDLE, PUMP_DOSING, PUMP_LOCKED, PUMP_ALARM } PumpState;
typedef enum { PUMP_REQUEST, PUMP_STOP, PUMP_MIDNIGHT, PUMP_RESET } PumpEvent;

void pump_start(void);
void pump_handle(PumpEvent event);
/* Call it every millisecond. */
void pump_tick(void);
PumpState pump_state(void);

#endif
