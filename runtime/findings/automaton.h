/* Exact questions about an obligation's automaton. The core's cycle check follows only one of its
 * runs, so it can miss a lap that these accept. */
#ifndef RUNTIME_AUTOMATON_H
#define RUNTIME_AUTOMATON_H

#include "findings/chart.h"

/* A state that the automaton can get to, and every mark on any way there. */
typedef struct {
    int state;
    uint32_t marks;
} Arrival;
typedef LIST(Arrival) Arrivals;

/* Replaces the list with where the word can take the obligation's automaton from a state. */
void lurch_automaton_run(const LurchModel *model, int obligation, int from, Numbers word,
                         Arrivals *arrivals);

/* Whether it accepts the word, repeated for ever, from one of the states that are marked `in`. */
bool lurch_automaton_accepts(const LurchModel *model, int obligation, const uint8_t *in,
                             Numbers word);

#endif
