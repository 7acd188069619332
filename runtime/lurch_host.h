/* For stand-ins of hardware, in C that lurch compiles into a checker. */
#ifndef LURCH_HOST_H
#define LURCH_HOST_H

/* Any value from `low` to `high`. A search tries them all, and a trace says which it was. */
long lurch_any(long low, long high);

/* Puts an event in the first chart's external queue. */
void lurch_send(const char *event);

#endif
