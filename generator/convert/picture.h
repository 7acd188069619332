/* The pictures on the HTML page. */
#ifndef CONVERT_PICTURE_H
#define CONVERT_PICTURE_H

#include "convert/run.h"

/* The charts as Graphviz draws them: an <svg> element, with the ids that emit/drawing.h gives and
 * the class `unreached`. NULL, with the reason in `why_not`, if Graphviz is missing or fails. */
const char *picture_diagram(const Run *run, const char *templates, const char **why_not);

/* The states as nested lists, where each item's `data-state` is its number. */
void picture_outline(Text *out, const Run *run);

/* The states seen against the steps taken, as an <svg> element. */
void picture_curve(Text *out, const Run *run);

#endif
