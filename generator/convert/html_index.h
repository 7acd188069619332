/* The HTML page's list of charts, for a report of --each. */
#ifndef CONVERT_HTML_INDEX_H
#define CONVERT_HTML_INDEX_H

#include "convert/batch.h"

/* Its links are `#chart-N`, where the first run is 1. */
void html_index_write(Text *out, const Batch *batch);

#endif
