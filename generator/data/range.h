/* The `range` settings. */
#ifndef DATA_RANGE_H
#define DATA_RANGE_H

/* Ties each to its slot, or complains. */
void ranges_bind(void);

#endif
