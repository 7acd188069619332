/* The moves of `semantics scxml`: each chart is a machine, and a step is one macrostep. */
#ifndef LOWER_SCXML_H
#define LOWER_SCXML_H

void scxml_lower(void);

#endif
