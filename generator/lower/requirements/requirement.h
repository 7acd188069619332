/* Turns the settings' claims into parts of the model: conditions, monitors and obligations. */
#ifndef LOWER_REQUIREMENTS_REQUIREMENT_H
#define LOWER_REQUIREMENTS_REQUIREMENT_H

/* Call the first before any of the charts is lowered, and the second after the moves. */
void requirements_begin(void);
void requirements_end(void);
/* After the last pass: checks the names of happenings, and builds the automata. */
void requirements_describe(void);

#endif
