/* A trace on the HTML page: its steps as a table, and the command that replays it. */
#ifndef CONVERT_HTML_TRACE_H
#define CONVERT_HTML_TRACE_H

#include "convert/run.h"

void html_trace_write(Text *out, const Run *run, const RunTrace *trace);

/* Numbers of states or transitions, as the page's script reads them from an attribute. */
const char *html_numbers(Numbers numbers);

#endif
