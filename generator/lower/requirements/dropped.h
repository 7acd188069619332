/* What the model of a slice gets in place of the regions and timers that it dropped. */
#ifndef LOWER_REQUIREMENTS_DROPPED_H
#define LOWER_REQUIREMENTS_DROPPED_H

/* Call it once the moves are lowered. It does nothing unless the settings are a slice's. */
void dropped_parts_allow_for(void);

#endif
