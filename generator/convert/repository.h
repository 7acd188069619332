/* The files of a run, as the repository that holds them names them. */
#ifndef CONVERT_REPOSITORY_H
#define CONVERT_REPOSITORY_H

#include "base/map.h"
#include "convert/run.h"

typedef struct {
    const char *root; /* a real path that ends in a slash, or NULL if there is none */
    Map paths;        /* the answers so far */
} Repository;

/* The Git repository of the working directory if that holds the chart, and otherwise
 * the chart's own. If neither is in one, the working directory stands in. `chart` may be NULL. */
Repository repository_find(const Source *chart);

/* The file's real path, relative to the root unless it lies outside. A relative path that leads to
 * no file was written in some other directory, so it is only tidied. */
const char *repository_path(Repository *repository, const char *path);

/* What was checked, as in `lamps/door+lamps/bell+night.lurch`: the paths of the charts without
 * `.scxml`, and then that of a settings file that was named. */
const char *repository_run_name(Repository *repository, const Run *run);
/* The same for a chart that gave no run. */
const char *repository_chart_name(Repository *repository, const char *path);

#endif
