/* Reads a chart from its file. */
#ifndef READ_LOAD_H
#define READ_LOAD_H

#include "read/chart.h"

/* Reads a file that the user named. Fails on a defect whose meaning is not plain. */
Chart *chart_read(const char *path);
/* The same, but where the chart takes a name from its file, it takes it from the file `named`. */
Chart *chart_read_as(const char *path, const char *named);

/* Reads the chart that the `src` of an <invoke> names, relative to the file of `at`. The same file
 * gives the same Chart. Returns NULL, and says why, if there is no SCXML file to read. */
Chart *chart_read_invoked(const char *reference, Location at, const char **why_not);

/* Forgets the allowed folders and the charts that were read. Call it before releasing the arena. */
void chart_forget_files(void);

#endif
