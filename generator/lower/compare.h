/* Lowers a chart as one side of `lurch diff`. */
#ifndef LOWER_COMPARE_H
#define LOWER_COMPARE_H

#include "lower/events/common.h"
#include "lower/lower.h"
#include "model/compared.h"

/* Keeps only the settings that say what the chart does, and what can arrive. Fails on one that
 * `diff` cannot honour. The result is made for `comparison`, and common_gather may follow. */
ComparedModel compared_lower(Chart *chart, const Settings *settings, const Comparison *comparison);

#endif
