/* From a file to a Chart: the reader's passes, in order. */
#ifndef READ_LOAD_H
#define READ_LOAD_H

#include "read/chart.h"

/* Reads a file that the user named. Fails on a defect whose meaning is not plain. */
Chart *chart_read(const char *path);

/* Reads the chart that `reference` (an <invoke>'s `src`) names, relative to the file of `at`. The
 * same file gives the same Chart. Returns NULL, and says why, if no SCXML file may be read there.
 */
Chart *chart_read_invoked(const char *reference, Location at, const char **why_not);

/* Forgets the allowed folders and the charts read, as is needed before the arena is released. */
void chart_forget_files(void);

#endif
